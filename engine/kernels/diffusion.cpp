#include "engine/kernels/diffusion.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/diffusion.cpp"
#include <hwy/foreach_target.h>

#include "engine/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limn::HWY_NAMESPACE {

HWY_INLINE Floats slope(const float* plane, std::ptrdiff_t i, std::ptrdiff_t offset) {
  return (at(plane, i + offset) - at(plane, i - offset)) * all(0.5F);
}

void addGradientProducts(Run run, const float* f, float scale, Tensor sums) {
  // Far past where an edge stops all flow, and far short of overflow or of subnormal squares.
  const Floats steepest = all(1e3F);
  const Floats flattest = all(1e-9F);
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    const Floats x = hn::Clamp(slope(f, i, 1) * all(scale), hn::Neg(steepest), steepest) + flattest;
    const Floats y = hn::Clamp(slope(f, i, run.row) * all(scale), hn::Neg(steepest), steepest) + flattest;
    put(sums.xx, i, hn::MulAdd(x, x, at(sums.xx, i)));
    put(sums.xy, i, hn::MulAdd(x, y, at(sums.xy, i)));
    put(sums.yy, i, hn::MulAdd(y, y, at(sums.yy, i)));
  }
}

// By eigenvalues, since the determinant of a steep edge's metric cancels to nothing in floats.
void invertMetric(Run run, Tensor tensor, float steepness, float* area) {
  const Floats one = all(1);
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    const Floats mean = (at(tensor.xx, i) + at(tensor.yy, i)) * all(0.5F);
    const Floats skew = (at(tensor.xx, i) - at(tensor.yy, i)) * all(0.5F);
    const Floats xy = at(tensor.xy, i);
    const Floats radius = hn::Sqrt(skew * skew + xy * xy + all(1e-20F));
    const Floats large = mean + radius;
    const Floats small = hn::Max(mean - radius, all(0));
    const Floats across = one + large * (one + large * all(steepness));
    const Floats along = one + small * (one + small * all(steepness));
    const Floats root = hn::Sqrt(across * along);
    const Floats half = all(0.5F) / root;
    const Floats isotropic = (along + across) * half;
    const Floats directed = (along - across) * half / radius;
    put(tensor.xx, i, isotropic + directed * skew);
    put(tensor.xy, i, directed * xy);
    put(tensor.yy, i, isotropic - directed * skew);
    put(area, i, root);
  }
}

void fillStencil(Run run, Tensor tensor, Stencil stencil) {
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    put(stencil.right, i, (at(tensor.xx, i) + at(tensor.xx, i + 1)) * all(0.5F));
    put(stencil.down, i, (at(tensor.yy, i) + at(tensor.yy, i + run.row)) * all(0.5F));
    put(stencil.downRight, i, (at(tensor.xy, i + 1) + at(tensor.xy, i + run.row)) * all(0.25F));
    put(stencil.downLeft, i, (at(tensor.xy, i - 1) + at(tensor.xy, i + run.row)) * all(-0.25F));
  }
}

// Gershgorin's bound on the flow's fastest rate: a step is stable below 2 / rate.
void limitSteps(Run run, Stencil stencil, const float* area, Rates rates, float* steps) {
  const std::ptrdiff_t row = run.row;
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    const Floats axial =
        at(stencil.right, i) + at(stencil.right, i - 1) + at(stencil.down, i) + at(stencil.down, i - row);
    const Floats a = at(stencil.downRight, i);
    const Floats b = at(stencil.downRight, i - row - 1);
    const Floats c = at(stencil.downLeft, i);
    const Floats d = at(stencil.downLeft, i - row + 1);
    const Floats links = axial + hn::Abs(axial + a + b + c + d) + hn::Abs(a) + hn::Abs(b) + hn::Abs(c) + hn::Abs(d);
    const Floats curls = hn::Max(at(area, i - 1) + at(area, i + 1), at(area, i - row) + at(area, i + row));
    const Floats rate =
        (links * all(rates.smoothing) + curls * all(rates.curl)) / at(area, i) + all(rates.fidelity + 1e-20F);
    put(steps, i, hn::Min(all(rates.step), all(1.8F) / rate));
  }
}

void weightedCurl(Run run, const float* v1, const float* v2, const float* area, float* curl) {
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    put(curl, i, at(area, i) * (slope(v1, i, run.row) - slope(v2, i, 1)));
  }
}

void advance(Run run, Stencil stencil, const float* area, Rates rates, float momentum, const Motion& motion) {
  const std::ptrdiff_t row = run.row;
  const Motion field = motion;  // A copy that the stores cannot alias.
  for (std::ptrdiff_t i = 0; i < run.count; i += kLanes) {
    const Floats here = at(field.now, i);
    const auto pull = [&](const float* weights, std::ptrdiff_t offset) HWY_ATTR {
      return hn::MulAdd(at(weights, i), at(field.now, i + offset) - here,
                        at(weights, i - offset) * (at(field.now, i - offset) - here));
    };
    Floats flux = all(rates.smoothing) * (pull(stencil.right, 1) + pull(stencil.down, row) +
                                          pull(stencil.downRight, row + 1) + pull(stencil.downLeft, row - 1));
    Floats target = at(field.target, i);
    if (field.curl != nullptr) {
      flux = hn::MulAdd(all(rates.curl), slope(field.curl, i, field.curlOffset), flux);
      target = hn::MulAdd(all(field.coupling), slope(field.image, i, field.slopeOffset) - target, target);
    }
    const Floats velocity = hn::MulAdd(all(rates.fidelity), target - here, flux / at(area, i));
    const Floats stepped = hn::MulAdd(at(field.steps, i), velocity, here);
    put(field.other, i, hn::MulAdd(all(momentum), stepped - at(field.other, i), stepped));
  }
}

}  // namespace limn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limn {

HWY_EXPORT(addGradientProducts);
void addGradientProducts(Run run, const float* f, float scale, Tensor sums) {
  HWY_DYNAMIC_DISPATCH(addGradientProducts)(run, f, scale, sums);
}

HWY_EXPORT(invertMetric);
void invertMetric(Run run, Tensor tensor, float steepness, float* area) {
  HWY_DYNAMIC_DISPATCH(invertMetric)(run, tensor, steepness, area);
}

HWY_EXPORT(fillStencil);
void fillStencil(Run run, Tensor tensor, Stencil stencil) { HWY_DYNAMIC_DISPATCH(fillStencil)(run, tensor, stencil); }

HWY_EXPORT(limitSteps);
void limitSteps(Run run, Stencil stencil, const float* area, Rates rates, float* steps) {
  HWY_DYNAMIC_DISPATCH(limitSteps)(run, stencil, area, rates, steps);
}

HWY_EXPORT(weightedCurl);
void weightedCurl(Run run, const float* v1, const float* v2, const float* area, float* curl) {
  HWY_DYNAMIC_DISPATCH(weightedCurl)(run, v1, v2, area, curl);
}

HWY_EXPORT(advance);
void advance(Run run, Stencil stencil, const float* area, Rates rates, float momentum, const Motion& motion) {
  HWY_DYNAMIC_DISPATCH(advance)(run, stencil, area, rates, momentum, motion);
}

}  // namespace limn
#endif
