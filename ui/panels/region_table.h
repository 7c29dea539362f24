#pragma once

#include "ui/panels/measurement_table.h"

namespace limn {

// A row for each region.
class RegionTable : public MeasurementTable<Region> {
  Q_OBJECT

 public:
  enum Column { Number, Class, Area, AtBorder, ColumnCount };

  RegionTable() : MeasurementTable(ColumnCount) {}

  [[nodiscard]] const Region& regionAt(int row) const { return *rows()[row]; }
  // Or -1.
  [[nodiscard]] int rowAt(const Spot& spot) const;

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  [[nodiscard]] std::vector<const Region*> rowsOf(const Measurements& measurements) const override;
  [[nodiscard]] bool isLess(const Region& a, const Region& b, int column) const override;
};

}  // namespace limn
