#pragma once

#include <memory>

#include "app/formats/annotation.h"
#include "app/images/picture.h"

namespace limn {

// All that is read from disk to start a document.
struct OpenedImage {
  std::shared_ptr<const TileSource> image;
  Picture picture;
  Annotation annotation;
  QString annotationPath;  // Empty if the file in that place was refused,
  QString refusal;         // for this reason.
};

// `path` is an image, which brings the annotation beside it, or an annotation, which names its
// image. Throws Error.
[[nodiscard]] OpenedImage openForAnnotating(const QString& path, const std::stop_token& stop = {});

}  // namespace limn
