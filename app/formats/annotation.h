// The annotation file, IMAGE.limn.json. docs/formats.md describes it.
#pragma once

#include <QString>

#include "engine/core/curve.h"
#include "engine/pipeline/settings.h"

namespace limn {

inline constexpr int kAnnotationVersion = 1;
inline constexpr const char* kAnnotationSuffix = ".limn.json";
inline constexpr int kMostMarks = 100'000;

struct Annotation {
  QString imagePath{};  // Empty for a plain file of marks.
  cv::Size imageSize{};
  std::vector<Mark> marks{};
  Settings settings{};
  std::vector<Curve> curves{};    // As the user saw them.
  bool curvesAreCurrent = false;  // Otherwise they were saved before the engine had caught up.
};

// These throw FileError for a file that is damaged or from a newer version.
[[nodiscard]] Annotation readAnnotation(const QString& path);
// Takes a plain FeatureCollection of marks as well.
[[nodiscard]] Annotation readMarks(const QString& path);

// Throws if the annotation, read from `path`, was made on an image of another size.
void requireSize(const Annotation& annotation, const QString& path, cv::Size imageSize);

// Atomically, and never over a file that readAnnotation would refuse. Throws FileError.
void writeAnnotation(const QString& path, const Annotation& annotation);

}  // namespace limn
