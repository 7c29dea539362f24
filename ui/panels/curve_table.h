#pragma once

#include "ui/panels/measurement_table.h"

namespace limn {

// Numbers as the measurements show them.
[[nodiscard]] QString measuredText(double value);

// Such as "0.25 µm".
[[nodiscard]] QString pixelText(const Calibration& pixel);

// A row of measurements for each curve.
class CurveTable : public MeasurementTable<Measurements::Row> {
  Q_OBJECT

 public:
  enum Column { Class, State, Length, Width, Direction, Tortuosity, Probability, ColumnCount };

  CurveTable() : MeasurementTable(ColumnCount) {}

  [[nodiscard]] const CurvePtr& curveAt(int row) const { return rows()[row]->curve; }
  [[nodiscard]] const Curves& partsAt(int row) const { return rows()[row]->parts; }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  [[nodiscard]] std::vector<const Measurements::Row*> rowsOf(const Measurements& measurements) const override;
  [[nodiscard]] bool isLess(const Measurements::Row& a, const Measurements::Row& b, int column) const override;
};

}  // namespace limn
