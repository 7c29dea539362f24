// Going through many images, where one bad file does not stop the rest.
#pragma once

#include "app/exchange/export.h"
#include "app/formats/model_file.h"

namespace limn {

struct Batch {
  QStringList images;
  std::stop_token stop{};
  OnProgress progress{};
  std::function<void(const QString& problem)> onFailure{};
};

// Returns whether the work on that image succeeded. Anything that it throws but Stopped goes to `onFailure`.
bool attempt(const Batch& batch, const QString& image, const std::function<void()>& work);

// Attempts work(index) for each image, several at a time if they are small. Returns how many failed. The callbacks are
// called one at a time.
int forEachImage(const Batch& batch, const std::function<void(int index)>& work);

// FOLDER/STEM.SUFFIX for each image. Throws FileError if two are the same, or if one is an input.
[[nodiscard]] QStringList outputsFor(const QStringList& images, const QString& folder, const OutputFormat& format);

// Throws FileError.
void makeFolder(const QString& path);

// In the annotations beside the images. Returns how many failed.
int renameClass(const Batch& batch, const std::string& from, const std::string& to);

// Writes the model's proposals beside each untouched image. Returns how many failed.
int applyToUntouched(const Batch& batch, const SavedModel& model);

struct FolderExport {
  const OutputFormat& format;
  ExportOptions options{};
  QString output;  // A folder; or one file, for a listing.
  bool onlyDone = true;
  SavedModel model{};  // For the untouched images.
};

struct FolderReport {
  int written = 0;
  int left = 0;  // Since they are not done.
  int failed = 0;
  ExportReport curves{};
  QString statesFile{};

  [[nodiscard]] QString text() const;
};

// It also lists each image's state in a CSV file.
[[nodiscard]] FolderReport exportFolder(const Batch& batch, const FolderExport& request);

}  // namespace limn
