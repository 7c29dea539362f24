#pragma once

#include <memory>

namespace limn {

struct Model;

// Made on first use, from the weights inside the program.
[[nodiscard]] std::shared_ptr<const Model> sharedBuiltInModel();

}  // namespace limn
