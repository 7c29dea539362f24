// Renewing an image's proposals tile by tile. What they come to does not depend on the order.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/core/curve_store.h"
#include "engine/core/tiling.h"

namespace limn {

struct Proposals {
  CurveStore curves{};
  bool areCurrent = false;         // They reflect the newest marks everywhere.
  std::vector<bool> freshTiles{};  // Until then, where they do. Empty for nowhere.
  std::optional<double>
      uncertainty{};  // One less the F-measure that the engine expects, if it saw all tiles in one run.

  [[nodiscard]] bool isFresh(int tile) const {
    return areCurrent || (tile < std::ssize(freshTiles) && freshTiles[tile]);
  }
  [[nodiscard]] double freshShare() const;
};

// The stretches of a tile's line that are the tile's own, tidied.
[[nodiscard]] std::vector<Polyline> piecesIn(const cv::Rect2d& cut, const Polyline& line);

struct Renewal {
  std::span<const int> tiles;                  // Ascending, and stale so far.
  std::vector<Curve> pieces;                   // All that lies in them.
  double reach;                                // Ends this near each other on a border are joined.
  std::function<bool(const Curve&)> isWanted;  // Asked once a curve can grow no more.
};

// Puts the pieces in place of what the tiles held, and joins them across the borders of fresh tiles.
void renew(Proposals& proposals, const Tiling& tiling, Renewal renewal);

}  // namespace limn
