#pragma once

#include <array>

namespace limn {

// How the curves of a class hang together.
enum class Form {
  Lines,     // They may end anywhere.
  Cells,     // Walls that tile the image: they fork, and end only on the frame.
  Outlines,  // Of objects: they close, or end on the frame.
};

// As files and the command line spell them.
inline constexpr std::array<const char*, 3> kFormNames{"lines", "cells", "outlines"};

}  // namespace limn
