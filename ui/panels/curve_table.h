#pragma once

#include <QAbstractTableModel>

#include "app/jobs/measure_job.h"

namespace limn {

// Numbers as the measurements show them.
[[nodiscard]] QString measuredText(double value);

// Such as "0.25 µm".
[[nodiscard]] QString pixelText(const Calibration& pixel);

// A row of measurements for each curve.
class CurveTable : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { Class, State, Length, Width, Direction, Tortuosity, Probability, ColumnCount };

  void setMeasurements(std::shared_ptr<const Measurements> measurements);
  [[nodiscard]] const CurvePtr& curveAt(int row) const { return rows_[row]->curve; }
  [[nodiscard]] const Curves& partsAt(int row) const { return rows_[row]->parts; }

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
  std::vector<const Measurements::Row*> rows_;
  int sortColumn_ = Length;
  Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
};

}  // namespace limn
