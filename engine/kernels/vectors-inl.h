// The kernels' vector of floats. Highway compiles each kernel's file once per instruction set, and
// flips HWY_TARGET_TOGGLE in between, which opens this guard again. Include it after foreach_target.h.
#if defined(LIMN_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LIMN_VECTORS_INL_H
#undef LIMN_VECTORS_INL_H
#else
#define LIMN_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "engine/kernels/filters.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kFilterBlock> kFloats;
inline constexpr std::ptrdiff_t kLanes = hn::MaxLanes(kFloats);
using Floats = hn::Vec<decltype(kFloats)>;

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats at(const float* values, std::ptrdiff_t i) { return hn::LoadU(kFloats, values + i); }
HWY_INLINE void put(float* values, std::ptrdiff_t i, Floats value) { hn::StoreU(value, kFloats, values + i); }

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
