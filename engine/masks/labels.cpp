#include "engine/masks/labels.h"

#include <opencv2/imgproc.hpp>

namespace limn {

double Component::extent() const {
  const cv::Rect bounds = cv::boundingRect(pixels);
  return std::hypot(bounds.width, bounds.height);
}

void forEachComponent(const cv::Mat1i& labels, const std::function<void(const Component&)>& visit) {
  cv::Mat1b waiting = labels != 0;
  forEachPixel(labels.size(), [&](cv::Point start) {
    if (waiting(start) == 0) {
      return;
    }
    Component component{.label = labels(start), .pixels = {start}};
    waiting(start) = 0;
    for (size_t i = 0; i < component.pixels.size(); ++i) {
      forEachNeighbour(component.pixels[i], labels.size(), [&](cv::Point next) {
        if (labels(next) != component.label) {
          component.contacts += static_cast<int>(labels(next) != 0);
        } else if (waiting(next) != 0) {
          waiting(next) = 0;
          component.pixels.push_back(next);
        }
      });
    }
    visit(component);
  });
}

cv::Mat1i filledFromNearest(const cv::Mat1i& labels, const cv::Mat1b& known) {
  cv::Mat1f distances;
  cv::Mat1i nearest;  // Which known pixel, counting from 1 in raster order.
  cv::distanceTransform(known == 0, distances, nearest, cv::DIST_L2, cv::DIST_MASK_5, cv::DIST_LABEL_PIXEL);
  std::vector<int> table{0};
  forEachPixel(labels.size(), [&](cv::Point pixel) {
    if (known(pixel) != 0) {
      table.push_back(labels(pixel));
    }
  });
  return lookedUp(nearest, table);
}

}  // namespace limn
