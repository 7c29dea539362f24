// Closing small gaps and dropping spurs, all over a part of the image.
#pragma once

#include "app/document/changes.h"
#include "app/document/edits.h"
#include "engine/planar/problems.h"

namespace limn {

// For each editable class, what tidying the loose ends in the box would add and remove.
[[nodiscard]] std::map<std::string, Changes> tidyingOf(const Frozen& frozen, const cv::Rect2d& box, TidyLimits limits,
                                                       const std::stop_token& stop);

// It teaches nothing.
[[nodiscard]] Edit tidy(const Document& document, const cv::Rect2d& box, TidyLimits limits);

}  // namespace limn
