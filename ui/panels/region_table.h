#pragma once

#include <QAbstractTableModel>

#include "app/jobs/measure_job.h"

namespace limn {

// A row for each region.
class RegionTable : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { Number, Class, Area, AtBorder, ColumnCount };

  void setMeasurements(std::shared_ptr<const Measurements> measurements);
  [[nodiscard]] const Region& regionAt(int row) const { return *rows_[row]; }
  // Or -1.
  [[nodiscard]] int rowAt(const Spot& spot) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : ColumnCount;
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  std::shared_ptr<const Measurements> measurements_ = std::make_shared<Measurements>();
  std::vector<const Region*> rows_;
  int sortColumn_ = Number;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace limn
