#pragma once

#include <QString>
#include <iosfwd>

#include "engine/diffusion/flow_settings.h"

namespace limn {

struct DerivativesOptions {
  QString image;
  QString output;
  FlowSettings settings;
};

// `limn derivatives`. Throws Error, and then writes nothing.
void derivatives(const DerivativesOptions& options, std::ostream& errors);

}  // namespace limn
