#include "app/exchange/collection.h"

namespace limn {
namespace {

class ListingFile final : public Collection {
 public:
  ListingFile(const StagedFile& file, const OutputFormat::Listing& listing)
      : file_(file), listing_(listing), text_(listing.head) {}

  void add(Export& job) override { text_ += listing_.rowsOf(job); }
  void flush() override { file_.append(std::exchange(text_, {})); }
  void finish() override { file_.append(text_ + listing_.tail); }

 private:
  const StagedFile& file_;
  const OutputFormat::Listing& listing_;
  QByteArray text_;
};

}  // namespace

std::unique_ptr<Collection> openListing(const StagedFile& file, const OutputFormat::Listing& listing) {
  return std::make_unique<ListingFile>(file, listing);
}

void LayerSpace::place(Export& job) {
  const std::string own = job.map() != nullptr ? job.map()->system() : "";
  if (firstImage_.isEmpty()) {
    firstImage_ = QFileInfo(job.image.path).fileName();
    isMap_ = job.map() != nullptr;
    system_ = own;
  }
  if (isMap_ != (job.map() != nullptr) || system_.empty() != own.empty()) {
    throw FileError(job.image.path, FileError::tr("it cannot share a layer with %1, since only one of them has a "
                                                  "coordinate system; export them apart, or in pixels")
                                        .arg(firstImage_));
  }
  std::vector<Polyline*> lines;
  for (Curve& curve : job.curves) {
    curve.points = job.placed(curve.points);
    lines.push_back(&curve.points);
  }
  if (own != system_) {
    naming(job.image.path, [&] { reproject(lines, own, system_); });
  }
}

}  // namespace limn
