#include "engine/inference/propagation.h"

#include <array>
#include <utility>

#include "engine/core/numbers.h"
#include "engine/core/stop.h"

namespace limn {
namespace {

enum Side { Left, Above, Right, Below };

constexpr Side opposite(Side side) { return static_cast<Side>((side + 2) % 4); }

class Messages {
 public:
  Messages(const Field& evidence, const Affinity& affinity, float tolerance)
      : evidence_(evidence),
        affinity_(affinity),
        tolerance_(tolerance),
        heard_(evidence.states.size(), {1, 1, 1, 1}),
        hasNews_(evidence.cells.area(), {true, true, true, true}) {}

  void sweepForward() {
    const auto [columns, rows] = std::pair(evidence_.cells.width, evidence_.cells.height);
    for (int row = 0, cell = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column, ++cell) {
        if (column + 1 < columns) {
          send<Right>(cell, cell + 1);
        }
        if (row + 1 < rows) {
          send<Below>(cell, cell + columns);
        }
      }
    }
  }

  void sweepBackward() {
    const int columns = evidence_.cells.width;
    for (int row = evidence_.cells.height - 1, cell = evidence_.cells.area() - 1; row >= 0; --row) {
      for (int column = columns - 1; column >= 0; --column, --cell) {
        if (column > 0) {
          send<Left>(cell, cell - 1);
        }
        if (row > 0) {
          send<Above>(cell, cell - columns);
        }
      }
    }
  }

  [[nodiscard]] Field beliefs() const {
    Field field = evidence_;
    for (int cell = 0; cell < field.cells.area(); ++cell) {
      float total = 0;
      for (int i = field.starts[cell]; i < field.starts[cell + 1]; ++i) {
        total += field.states[i].weight *= heard_[i][Left] * heard_[i][Above] * heard_[i][Right] * heard_[i][Below];
      }
      for (int i = field.starts[cell]; i < field.starts[cell + 1]; ++i) {
        field.states[i].weight /= total;
      }
    }
    return field;
  }

 private:
  // Room for the states of any cell.
  template <typename T>
  using ForStates = std::array<T, Field::kMostStates>;

  // m_(q->p)(x_p) = sum over x_q of m_q(x_q) psi(x_q, x_p) prod_(r != p) m_(r->q)(x_q)
  template <Side Towards>
  void send(int q, int p) {
    const std::span<const State> targets = evidence_.of(p);
    if (targets.size() == 1 || !std::exchange(hasNews_[q][Towards], false)) {
      return;
    }
    const AxisAffinity& psi = Towards == Left || Towards == Right ? affinity_.across : affinity_.down;
    const auto offsetOf = [&psi](int patch, bool first) -> std::ptrdiff_t {
      return first ? psi.rowOf[patch] * psi.table.cols : psi.columnOf[patch];
    };
    constexpr bool kSenderIsFirst = Towards == Right || Towards == Below;
    // Four targets at a time, so that their sums run side by side.
    constexpr int kAtOnce = 4;
    ForStates<const float*> lines;
    ForStates<float> message{};
    const int count = countOf(targets);
    for (int k = 0; k < roundUp(count, kAtOnce); ++k) {
      lines[k] = psi.table[0] + offsetOf(targets[std::min(k, count - 1)].patch, !kSenderIsFirst);
    }
    for (int i = evidence_.starts[q]; i < evidence_.starts[q + 1]; ++i) {
      const auto& heard = heard_[i];
      const float others = heard[(Towards + 1) % 4] * heard[(Towards + 2) % 4] * heard[(Towards + 3) % 4];
      const float weight = evidence_.states[i].weight * others;
      const std::ptrdiff_t offset = offsetOf(evidence_.states[i].patch, kSenderIsFirst);
      for (int first = 0; first < count; first += kAtOnce) {
        for (int k = first; k < first + kAtOnce; ++k) {
          message[k] += weight * lines[k][offset];
        }
      }
    }
    deliver(p, opposite(Towards), std::span(message).first(count));
  }

  void deliver(int cell, Side from, std::span<const float> message) {
    const float scale = 1 / std::ranges::max(message);
    bool moved = false;
    for (int i = 0; i < countOf(message); ++i) {
      float& heard = heard_[evidence_.starts[cell] + i][from];
      const float value = message[i] * scale;
      moved |= std::abs(value - heard) > tolerance_ * value;
      heard = value;
    }
    for (int side = 0; side < 4; ++side) {
      hasNews_[cell][side] |= moved && side != from;
    }
  }

  const Field& evidence_;
  const Affinity& affinity_;
  float tolerance_;
  std::vector<std::array<float, 4>> heard_;   // For each state, the message from each side.
  std::vector<std::array<bool, 4>> hasNews_;  // For each cell, whether its message to each side is stale.
};

}  // namespace

Field propagate(const Field& evidence, const Affinity& affinity, const PropagationOptions& options,
                const std::stop_token& stop) {
  Messages messages(evidence, affinity, options.tolerance);
  for (int sweep = 0;; ++sweep) {
    throwIfStopped(stop);
    if (options.observer) {
      options.observer(messages.beliefs());
    }
    if (sweep == options.maxSweeps) {
      return messages.beliefs();
    }
    sweep % 2 == 0 ? messages.sweepForward() : messages.sweepBackward();
  }
}

}  // namespace limn
