#pragma once

#include "engine/core/curve.h"

namespace limn {

// Where proposals of two classes run along each other within `reach`, only the likelier keeps that
// stretch. Crossings are left alone.
[[nodiscard]] std::vector<Curve> withoutRivals(std::vector<Curve> proposals, double reach);

}  // namespace limn
