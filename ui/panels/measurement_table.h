#pragma once

#include <QAbstractTableModel>

#include "app/jobs/measure_job.h"

namespace limn {

// Rows out of the measurements, in the order of one column.
template <typename Row>
class MeasurementTable : public QAbstractTableModel {
 public:
  void setMeasurements(std::shared_ptr<const Measurements> measurements) {
    beginResetModel();
    measurements_ = std::move(measurements);
    rows_ = rowsOf(*measurements_);
    std::ranges::stable_sort(rows_, [this](const Row* a, const Row* b) {
      return sortOrder_ == Qt::AscendingOrder ? isLess(*a, *b, sortColumn_) : isLess(*b, *a, sortColumn_);
    });
    endResetModel();
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : columns_;
  }
  void sort(int column, Qt::SortOrder order) override {
    sortColumn_ = column;
    sortOrder_ = order;
    setMeasurements(measurements_);
  }

 protected:
  explicit MeasurementTable(int columns) : columns_(columns) {}

  [[nodiscard]] virtual std::vector<const Row*> rowsOf(const Measurements& measurements) const = 0;
  [[nodiscard]] virtual bool isLess(const Row& a, const Row& b, int column) const = 0;

  [[nodiscard]] const Measurements& measurements() const { return *measurements_; }
  [[nodiscard]] const std::vector<const Row*>& rows() const { return rows_; }

 private:
  int columns_;
  std::shared_ptr<const Measurements> measurements_ = std::make_shared<Measurements>();
  std::vector<const Row*> rows_;
  int sortColumn_ = 0;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace limn
