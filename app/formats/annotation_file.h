// IMAGE.limn.json, and plain files of marks. docs/formats.md describes both.
#pragma once

#include "app/formats/annotation.h"

namespace limn {

inline constexpr int kAnnotationVersion = 1;
inline constexpr const char* kAnnotationSuffix = ".limn.json";
inline constexpr int kMostStrokes = 100'000;

// These throw FileError for a file that is damaged or from a newer version.
[[nodiscard]] Annotation readAnnotation(const QString& path);
// Takes a plain FeatureCollection of marks as well.
[[nodiscard]] Annotation readMarks(const QString& path);

// Throws if the annotation, read from `path`, was made on an image of another size.
void requireSize(const Annotation& annotation, const QString& path, cv::Size imageSize);

// Throws if there is a file at `path` that could not be opened with an image of this size: what
// Limn cannot read, it must not destroy.
void requireReplaceable(const QString& path, cv::Size imageSize);

// The text of a file at `path`. Only the reference to the image depends on that.
[[nodiscard]] QByteArray annotationText(const QString& path, const Annotation& annotation);

// Atomically, if the file there is replaceable. Throws FileError.
void writeAnnotation(const QString& path, const Annotation& annotation);

}  // namespace limn
