// Pairs of bfloat16, each in the place of one float. A processor with AVX512_BF16 multiplies two such pairs and adds
// both products in one instruction, which Highway 1.0.3 does not offer. The guard is as in vectors-inl.h.
#if defined(LIMN_BFLOAT16_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LIMN_BFLOAT16_INL_H
#undef LIMN_BFLOAT16_INL_H
#else
#define LIMN_BFLOAT16_INL_H
#endif

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3 && !HWY_COMPILER_MSVC
inline constexpr bool kMayHavePairs = true;

inline bool hasPairs() { return static_cast<bool>(__builtin_cpu_supports("avx512bf16")); }

HWY_INLINE Floats addPairProducts(Floats a, Floats b, Floats sums) {
  asm("vdpbf16ps %2, %1, %0" : "+v"(sums.raw) : "v"(a.raw), "v"(b.raw));
  return sums;
}

// Of floats 0 and 1, 2 and 3, and so on. `count` is whole blocks.
inline void pairNeighbours(const float* values, std::ptrdiff_t count, float* pairs) {
  constexpr hn::Half<decltype(kFloats)> kHalf;
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    auto rounded = hn::Zero(kHalf);
    asm("vcvtneps2bf16 %1, %0" : "=v"(rounded.raw) : "v"(at(values, i).raw));
    hn::StoreU(rounded, kHalf, pairs + i / 2);
  }
}
#else
inline constexpr bool kMayHavePairs = false;

inline bool hasPairs() { return false; }
// No pairs are made for these instruction sets, so neither is called.
HWY_INLINE Floats addPairProducts(Floats /*a*/, Floats /*b*/, Floats sums) { return sums; }
inline void pairNeighbours(const float* /*values*/, std::ptrdiff_t /*count*/, float* /*pairs*/) {}
#endif

template <bool InPairs>
HWY_INLINE Floats multiplyAdd(Floats a, Floats b, Floats sums) {
  return InPairs ? addPairProducts(a, b, sums) : hn::MulAdd(a, b, sums);
}

// Of first[i] and second[i], for at least one block.
inline void pairRows(const float* first, const float* second, std::ptrdiff_t count, float* pairs) {
  constexpr hn::RebindToUnsigned<decltype(kFloats)> kBits;
  const auto half = hn::Set(kBits, 0x8000U);
  for (std::ptrdiff_t next = 0; next < count; next += kLanes) {
    const std::ptrdiff_t i = std::min(next, count - kLanes);
    const auto low = hn::ShiftRight<16>(hn::BitCast(kBits, at(first, i)) + half);
    const auto high = hn::And(hn::BitCast(kBits, at(second, i)) + half, hn::Set(kBits, 0xFFFF0000U));
    put(pairs, i, hn::BitCast(kFloats, hn::Or(low, high)));
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
