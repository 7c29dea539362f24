#include "engine/kernels/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/rows.cpp"
#include <hwy/foreach_target.h>
// Highway must follow foreach_target.h, which includes this file once per instruction set.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kFilterBlock> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::Rebind<std::uint16_t, decltype(kFloats)> kShorts;
constexpr int kStep = hn::MaxLanes(kFloats);

void toProbabilities(std::span<const float> logits, std::uint16_t* probabilities) {
  CV_Assert(logits.size() % kFilterBlock == 0);
  for (size_t i = 0; i < logits.size(); i += kStep) {
    const auto against =
        hn::Clamp(hn::Neg(hn::LoadU(kFloats, &logits[i])), hn::Set(kFloats, -20), hn::Set(kFloats, 20));
    const auto scaled = hn::Div(hn::Set(kFloats, kCertain), hn::Add(hn::Set(kFloats, 1), hn::Exp(kFloats, against)));
    hn::StoreU(hn::DemoteTo(kShorts, hn::NearestInt(scaled)), kShorts, probabilities + i);
  }
}

// Plain enough for the compiler to vectorise for each instruction set.
void addWeighted(std::span<const std::uint16_t> values, float weight, float* sums) {
  for (size_t i = 0; i < values.size(); ++i) {
    sums[i] += weight * static_cast<float>(values[i]);
  }
}

void enlargeRow(std::span<const float> above, const float* below, float down, int depth, int factor, float* output) {
  const int width = countOf(above) / depth;
  for (int channel = 0; channel < depth; channel += kStep) {
    const auto blendedAt = [&](int x) HWY_ATTR {
      const int index = std::min(x, width - 1) * depth + channel;
      const auto top = hn::LoadU(kFloats, &above[index]);
      return hn::MulAdd(hn::Sub(hn::LoadU(kFloats, below + index), top), hn::Set(kFloats, down), top);
    };
    auto before = blendedAt(0);
    auto here = before;
    float* out = output + channel;
    for (int x = 0; x < width; ++x) {
      const auto after = blendedAt(x + 1);
      for (int part = 0; part < factor; ++part, out += depth) {
        const float offset = (static_cast<float>(part) + 0.5F) / static_cast<float>(factor) - 0.5F;
        const auto slope = offset < 0 ? hn::Sub(here, before) : hn::Sub(after, here);
        hn::StoreU(hn::MulAdd(slope, hn::Set(kFloats, offset), here), kFloats, out);
      }
      before = here;
      here = after;
    }
  }
}

void bestOfEachGroup(std::span<const float> scores, GroupWinners& winners) {
  for (int group = 0; group < kFilterBlock; group += kStep) {
    auto best = hn::LoadU(kFloats, &scores[group]);
    auto index = hn::Iota(kInts, group);
    auto bestIndex = index;
    for (int i = group + kFilterBlock; i < countOf(scores); i += kFilterBlock) {
      const auto score = hn::LoadU(kFloats, &scores[i]);
      index = hn::Add(index, hn::Set(kInts, kFilterBlock));
      bestIndex = hn::IfThenElse(hn::RebindMask(kInts, hn::Gt(score, best)), index, bestIndex);
      best = hn::Max(best, score);
    }
    hn::StoreU(best, kFloats, &winners.scores[group]);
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

HWY_EXPORT(enlargeRow);
void enlargeRow(std::span<const float> above, const float* below, float down, int depth, int factor, float* output) {
  HWY_DYNAMIC_DISPATCH(enlargeRow)(above, below, down, depth, factor, output);
}

HWY_EXPORT(bestOfEachGroup);
GroupWinners bestOfEachGroup(std::span<const float> scores) {
  GroupWinners winners{};
  HWY_DYNAMIC_DISPATCH(bestOfEachGroup)(scores, winners);
  return winners;
}

}  // namespace limn
#endif
