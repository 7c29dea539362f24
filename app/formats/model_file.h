// What was learned, for use on other images. docs/formats.md describes the file.
#pragma once

#include "app/formats/annotation.h"

namespace limn {

inline constexpr int kModelVersion = 2;
inline constexpr const char* kModelSuffix = ".limnmodel";

struct SavedModel {
  SharedModel learned{};
  std::vector<EdgeClass> classes{};  // At least those that were learned.
  Settings settings{};

  bool operator==(const SavedModel&) const = default;
};

// Throws FileError for a file that is damaged or from a newer version.
[[nodiscard]] SavedModel readModel(const QString& path);
[[nodiscard]] QByteArray modelText(const SavedModel& model);
// Atomically. It replaces no file but a model that it can read. Throws FileError.
void writeModel(const QString& path, const SavedModel& model);

// The one inside the program, which finds object boundaries in photographs.
[[nodiscard]] SavedModel objectModel();

// What the annotation's own marks have taught, with the classes that they are of.
[[nodiscard]] SavedModel taughtModelOf(const Annotation& annotation);
// All that the annotation started from and has added.
[[nodiscard]] SavedModel modelOf(const Annotation& annotation);

// The setup with the model and its classes. If it is untouched, it takes the settings too,
// and keeps none of its own classes. Throws Error if there would be too many classes.
[[nodiscard]] Setup startingFrom(const SavedModel& model, Setup setup, bool isUntouched);

// An untouched setup starts again from the model. Any other keeps the one that it started from, and
// only gains the classes that there is room for.
[[nodiscard]] Setup withOffer(Setup setup, const SavedModel& model, bool isUntouched);

}  // namespace limn
