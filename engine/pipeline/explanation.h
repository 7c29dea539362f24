// What has been learned of one class, in terms that can be shown.
#pragma once

#include <map>
#include <string>

#include "engine/core/form.h"
#include "engine/core/geometry.h"

namespace limn {

struct Classifier;

struct Explanation {
  // A piece of a mark, as the dictionary remembers it. In the image's coordinates.
  struct Patch {
    bool isEdge;
    Point middle;
    Point inside;  // Beside it. For an edge, on the side that Limn takes for the inside.
  };

  Form form = Form::Lines;
  double scale = 1;                    // Pixels of the image in one of those that it is looked at in.
  std::map<std::string, float> kinds;  // Each kind of detector's share, such as that of "dark-line".
  float sideContrast = 0;              // How different the two sides of the edges are, from 0 to 1.
  float fromOtherImages = 0;           // The model's share beside this image's own marks.
  // Each is the one most unlike all before it of its kind, so that the first few show the range.
  std::vector<Patch> patches{};
};

[[nodiscard]] Explanation explanationOf(const Classifier& classifier);

}  // namespace limn
