#pragma once

#include <memory>

#include "app/formats/annotation.h"
#include "app/formats/files.h"
#include "app/images/image_file.h"
#include "app/images/picture.h"

namespace limn {

// The annotation file as it was found.
struct Origin {
  QString path;
  QByteArray digest;         // Of its contents, to notice a change from outside.
  QString refusal;           // Why it could not be opened, if it could not.
  bool isRecovered = false;  // The document holds work that never reached it.
  bool imageHasMoved = false;
};

// All that is read from disk to start a document.
struct OpenedImage {
  std::shared_ptr<const ImageFile> image;
  Picture picture;
  ImageScale scale;
  Annotation annotation;
  Origin origin;
};

// The image that an annotation names is not there.
class MissingImage : public FileError {
 public:
  using FileError::FileError;
};

// `path` is an image, which brings the annotation beside it, or an annotation, which names its
// image unless `movedImage` does. Throws Error.
[[nodiscard]] OpenedImage openForAnnotating(const QString& path, const QString& movedImage = {},
                                            const std::stop_token& stop = {});

}  // namespace limn
