// Files that can hold the curves of many images.
#pragma once

#include "app/exchange/writers.h"

namespace limn {

class Collection {
 public:
  Collection() = default;
  virtual ~Collection() = default;
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  // Takes in one image. If it throws, the collection is as it was.
  virtual void add(Export& job) = 0;
  // Writes what has been added. If one of these throws, the file is lost.
  virtual void flush() = 0;
  virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<Collection> openListing(const StagedFile& file, const OutputFormat::Listing& listing);
[[nodiscard]] std::unique_ptr<Collection> openGeoJson(const StagedFile& file, const LayerOptions& options);
[[nodiscard]] std::unique_ptr<Collection> openGeoPackage(const StagedFile& file, const LayerOptions& options);
[[nodiscard]] std::unique_ptr<Collection> openShapefile(const StagedFile& file, const LayerOptions& options);

// The coordinates of a layer: those of the first image in it.
class LayerSpace {
 public:
  // Moves the job's curves into them. Throws FileError if there is no way to.
  void place(Export& job);

  [[nodiscard]] bool isMap() const { return isMap_; }
  // Empty if it has none.
  [[nodiscard]] const std::string& system() const { return system_; }

 private:
  QString firstImage_;
  bool isMap_ = false;
  std::string system_;
};

}  // namespace limn
