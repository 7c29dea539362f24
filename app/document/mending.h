// Edits that go by the graph: by branches, junctions and regions. `limit` is how far, in pixels, a region may reach
// from the place in question.
#pragma once

#include "app/document/edits.h"
#include "app/document/guide.h"
#include "app/document/local_graph.h"

namespace limn {

// Takes the stretches out of the class's editable curves that pass the filter.
void takeOut(Edit& edit, const Document& document, const std::string& label, const std::vector<Polyline>& stretches,
             const Document::Filter& filter, double tolerance);
// Out of all of them, for good. With teaching they are rejected, and without it deleted.
void strikeOut(Edit& edit, const Document& document, const std::string& label, const std::vector<Polyline>& stretches,
               Teaching teaching);

// Strikes out the branch at a click, or each that a drag crosses. Between two regions their whole wall goes.
[[nodiscard]] Edit prune(const Document& document, const Polyline& gesture, double radius, double limit,
                         Teaching teaching = Teaching::None);
// The region under the stroke's middle, from wall to wall wherever the stroke starts and ends. It teaches nothing,
// since there may be no edge to see.
[[nodiscard]] Edit splitRegion(const Document& document, const Polyline& stroke, double limit);
// Makes one curve of the branches at the two points, through the junction that they share.
[[nodiscard]] Edit continueThrough(const Document& document, Point from, Point to, double radius);

// Draws the outline round a click or a scribble. If that starts in an object, the object grows round it.
[[nodiscard]] Edit outlineObject(const Document& document, const Polyline& scribble, std::span<const TileMaps> maps,
                                 double limit, Teaching teaching);
// The walls that it shares with other objects stay.
[[nodiscard]] Edit removeObject(const Document& document, const Surroundings& object);
// In the current class, if that is not of cells. The user's own object prevails over the proposals in it.
[[nodiscard]] std::optional<Surroundings> objectAt(const Document& document, Point point, double limit);

// In place of what was said of that kind about the region. It is empty for a link within one slice.
[[nodiscard]] Edit pinRegion(const Document& document, const Surroundings& region, Point place, Pin::Kind kind,
                             const Spot& earlier = {});

}  // namespace limn
