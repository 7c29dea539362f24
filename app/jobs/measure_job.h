#pragma once

#include "app/document/document.h"
#include "app/document/topology_cache.h"
#include "app/jobs/mailbox.h"
#include "engine/measures/curve_measures.h"

namespace limn {

// Of the edges of the visible classes, proposals included, in the calibration's unit.
struct Measurements {
  static constexpr int kRoseSectors = 18;

  struct Row {
    CurvePtr curve;  // A whole one.
    Curves parts;    // The document's curves that it is made of.
    CurveMeasures measures;
  };
  struct OfClass {
    EdgeClass edgeClass;
    int curves = 0;
    double length = 0;
    double density = 0;  // Length over area, both outside what is excluded.
    NodeCounts nodes{};
    std::array<double, kRoseSectors> rose{};  // The length that runs in each direction.
  };

  Calibration calibration;
  std::vector<Row> rows;
  std::vector<OfClass> classes;
  std::shared_ptr<const Topology> topology{};
  std::vector<const Region*> regions{};  // Its regions that are shown.
};

// Measures a document in the background.
class MeasureJob : public QObject {
  Q_OBJECT

 public:
  MeasureJob();

  void post(const Document& document);

 Q_SIGNALS:
  void finished(const std::shared_ptr<const limn::Measurements>& measurements);
  void failed(const QString& reason);

 private:
  [[nodiscard]] std::vector<CurveMeasures> measuresOf(const Curves& curves,
                                                      const std::function<Calibration(Point)>& calibrationAt,
                                                      const std::stop_token& stop);
  [[nodiscard]] Measurements measureAll(const Frozen& frozen, TopologyCache& topologies, const ImageFile& file,
                                        const std::stop_token& stop);

  // Widths are slow to measure, so they are kept by the curve's points. Only the mailbox's thread touches these.
  std::shared_ptr<const TileSource> image_;
  Calibration calibration_;
  std::unordered_map<Fingerprint, CurveMeasures> known_;
  Mailbox mailbox_;
};

}  // namespace limn
