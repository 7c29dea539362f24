#pragma once

#include <QString>
#include <iosfwd>
#include <optional>
#include <set>

#include "engine/pipeline/settings.h"

namespace limn {

struct PropagateOptions {
  QString image;
  QString marks;
  QString output;
  std::optional<double> sensitivity;
  std::optional<double> shortest;
  std::optional<bool> denoise;
  std::set<std::string> without;
  bool timings = false;
};

// `limn propagate`. Throws Error, and then writes nothing.
void propagate(const PropagateOptions& options, std::ostream& out, std::ostream& errors);

}  // namespace limn
