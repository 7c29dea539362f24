// Masks whose inks were blended with the ground by smoothing, or blurred by lossy compression.
#pragma once

#include "engine/masks/inks.h"

namespace limn {

// How far each colour is from the first, which is the ground's.
[[nodiscard]] std::vector<float> strengthsOf(const std::vector<Colour>& palette);

// Gives each pixel to the ground, whose colour comes first, or to an ink. Empty if it is a picture.
[[nodiscard]] std::optional<Inks> withoutBlends(const IndexedImage& image);

}  // namespace limn
