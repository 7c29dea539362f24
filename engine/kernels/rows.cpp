#include "engine/kernels/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/rows.cpp"
#include <hwy/foreach_target.h>
// Highway must follow foreach_target.h, which includes this file once per instruction set.
#include <hwy/contrib/math/math-inl.h>

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::Rebind<std::uint16_t, decltype(kFloats)> kShorts;

void toProbabilities(std::span<const float> logits, std::uint16_t* probabilities) {
  CV_Assert(logits.size() % kFilterBlock == 0);
  for (int i = 0; i < countOf(logits); i += kLanes) {
    const Floats against = hn::Clamp(hn::Neg(at(logits.data(), i)), all(-20), all(20));
    const Floats scaled = all(kCertain) / (all(1) + hn::Exp(kFloats, against));
    hn::StoreU(hn::DemoteTo(kShorts, hn::NearestInt(scaled)), kShorts, probabilities + i);
  }
}

// Plain enough for the compiler to vectorise for each instruction set.
void addWeighted(std::span<const std::uint16_t> values, float weight, float* sums) {
  for (size_t i = 0; i < values.size(); ++i) {
    sums[i] += weight * static_cast<float>(values[i]);
  }
}

void averageBox(std::span<const float* const> rows, cv::Range columns, int depth, float* mean) {
  const Floats share = all(1 / static_cast<float>(countOf(rows) * columns.size()));
  for (int channel = 0; channel < depth; channel += kLanes) {
    Floats sum = all(0);
    for (const float* row : rows) {
      for (std::ptrdiff_t x = columns.start; x < columns.end; ++x) {
        sum += at(row, x * depth + channel);
      }
    }
    put(mean, channel, sum * share);
  }
}

HWY_INLINE Floats blendedAt(const EnlargedRow& row, std::ptrdiff_t i) {
  return hn::MulAdd(at(row.below, i) - at(row.above, i), all(row.down), at(row.above, i));
}

void mergeEnlarged(const EnlargedRow& coarse, Merge merge, const float* fine, float* output) {
  const int width = coarse.width;
  const int depth = coarse.depth;
  const int factor = coarse.factor;
  if (factor == 1 && merge == Merge::Add) {
    for (int i = 0; i < width * depth; i += kLanes) {
      put(output, i, at(fine, i) + at(coarse.above, i));
    }
    return;
  }
  const float partWidth = 1 / static_cast<float>(factor);
  for (int channel = 0; channel < depth; channel += kLanes) {
    Floats here = blendedAt(coarse, channel);
    Floats before = here;
    std::ptrdiff_t i = channel;
    for (int x = 0; x < width; ++x) {
      const Floats after = blendedAt(coarse, std::min(x + 1, width - 1) * depth + channel);
      for (int part = 0; part < factor; ++part, i += depth) {
        const float offset = (static_cast<float>(part) + 0.5F) * partWidth - 0.5F;
        const Floats enlarged = hn::MulAdd(offset < 0 ? here - before : after - here, all(offset), here);
        put(output, i, merge == Merge::Add ? at(fine, i) + enlarged : at(fine, i) / enlarged);
      }
      before = here;
      here = after;
    }
  }
}

void bestOfEachGroup(std::span<const float> scores, GroupWinners& winners) {
  for (int group = 0; group < kFilterBlock; group += kLanes) {
    Floats best = at(scores.data(), group);
    auto index = hn::Iota(kInts, group);
    auto bestIndex = index;
    for (int i = group + kFilterBlock; i < countOf(scores); i += kFilterBlock) {
      const Floats score = at(scores.data(), i);
      index = hn::Add(index, hn::Set(kInts, kFilterBlock));
      bestIndex = hn::IfThenElse(hn::RebindMask(kInts, hn::Gt(score, best)), index, bestIndex);
      best = hn::Max(best, score);
    }
    put(winners.scores.data(), group, best);
    hn::StoreU(bestIndex, kInts, &winners.indices[group]);
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(toProbabilities);
void toProbabilities(std::span<const float> logits, std::uint16_t* probabilities) {
  HWY_DYNAMIC_DISPATCH(toProbabilities)(logits, probabilities);
}

HWY_EXPORT(addWeighted);
void addWeighted(std::span<const std::uint16_t> values, float weight, float* sums) {
  HWY_DYNAMIC_DISPATCH(addWeighted)(values, weight, sums);
}

HWY_EXPORT(averageBox);
void averageBox(std::span<const float* const> rows, cv::Range columns, int depth, float* mean) {
  HWY_DYNAMIC_DISPATCH(averageBox)(rows, columns, depth, mean);
}

HWY_EXPORT(mergeEnlarged);
void mergeEnlarged(const EnlargedRow& coarse, Merge merge, const float* fine, float* output) {
  HWY_DYNAMIC_DISPATCH(mergeEnlarged)(coarse, merge, fine, output);
}

HWY_EXPORT(bestOfEachGroup);
GroupWinners bestOfEachGroup(std::span<const float> scores) {
  GroupWinners winners{};
  HWY_DYNAMIC_DISPATCH(bestOfEachGroup)(scores, winners);
  return winners;
}

}  // namespace limn
#endif
