// What each format's reader gives, and the readers. They throw Error.
#pragma once

#include <QMap>

#include "app/exchange/import.h"

namespace limn {

class JsonFile;

inline constexpr int kMostImportedMegabytes = 1000;

struct Shapes {
  static constexpr int kNoSlice = -1;

  std::vector<Curve> curves{};  // Those with no stroke are finished work.
  Coordinates coordinates = Coordinates::Pixel;
  std::string system{};         // Of map coordinates, if the file names one.
  bool isPlan = false;          // Without a map, y runs up from the bottom, in the image's unit.
  std::set<int> knownSlices{};  // Even if they have no curves.
  std::map<std::string, QColor> colours{};
  QMap<QString, int> skipped{};  // By what they are.
  QStringList notes{};

  // As an accepted curve. Returns it, or null if it is no line. An empty label means the default class.
  Curve* add(Polyline points, bool isClosed, const QString& label, int slice = kNoSlice);
  // The same with the state and the probability that one of Limn's exports gave it, if it did.
  void add(Polyline points, bool isClosed, const QString& label, int slice, const QString& state, double probability);
};

[[nodiscard]] Shapes readGeoJson(const JsonFile& file);
[[nodiscard]] Shapes readLabelme(const JsonFile& file, const ImageFile& image);
// GeoPackage, Shapefile and DXF.
[[nodiscard]] Shapes readGisLayers(const QString& path);
[[nodiscard]] Shapes readCvat(const QByteArray& text, const ImageFile& image);
// Adds one .roi file.
void readRoi(const QByteArray& file, const ImageFile& image, std::optional<Stacking> stacking, Shapes& shapes);
// Adds the lines of one mask, or the borders of its regions.
void readMask(const TileSource& mask, int slice, Shapes& shapes);
// Each person's boundaries, with 255 on them.
[[nodiscard]] std::vector<cv::Mat1b> readBsds(const QString& path);

// A mask's lines as they are, or its regions' borders, with 255 on them.
[[nodiscard]] cv::Mat1b edgePixelsOf(const TileSource& mask);

// Puts the shapes on the image, as an annotation of it.
[[nodiscard]] Imported placedOn(const ImageFile& image, Shapes shapes, const QString& path,
                                const ImportOptions& options);

}  // namespace limn
