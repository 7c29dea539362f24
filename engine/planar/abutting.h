// Making ends that nearly touch a line end exactly on it.
#pragma once

#include "engine/planar/planar_graph.h"

namespace limn {

// An end this near to a line or to the frame, in pixels, is joined to it.
inline constexpr double kJoiningReach = 2;

// Each end of the pieces that stops within `reach` of another piece, of `placed` or of its own earlier course goes on
// to it, and each that overshoots by no more is cut back.
void abut(std::span<Piece> pieces, std::span<const Piece> placed, double reach, const std::stop_token& stop = {});

}  // namespace limn
