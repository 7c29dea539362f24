#include "ui/panels/region_table.h"

#include "ui/panels/curve_table.h"

namespace limn {

void RegionTable::setMeasurements(std::shared_ptr<const Measurements> measurements) {
  beginResetModel();
  measurements_ = std::move(measurements);
  rows_ = measurements_->regions;
  std::ranges::stable_sort(rows_, [this](const Region* a, const Region* b) {
    if (sortOrder_ == Qt::DescendingOrder) {
      std::swap(a, b);
    }
    return sortColumn_ == Number  ? a->number < b->number
           : sortColumn_ == Class ? a->spot.label < b->spot.label
           : sortColumn_ == Area  ? a->area < b->area
                                  : !a->isCut && b->isCut;
  });
  endResetModel();
}

int RegionTable::rowAt(const Spot& spot) const {
  const Region* region = measurements_->topology ? limn::regionAt(measurements_->topology->regions, spot) : nullptr;
  const auto row = std::ranges::find(rows_, region);
  return row == rows_.end() ? -1 : static_cast<int>(row - rows_.begin());
}

void RegionTable::sort(int column, Qt::SortOrder order) {
  sortColumn_ = column;
  sortOrder_ = order;
  setMeasurements(measurements_);
}

QVariant RegionTable::data(const QModelIndex& index, int role) const {
  const Region& region = regionAt(index.row());
  if (role == Qt::TextAlignmentRole) {
    return static_cast<int>(Qt::AlignVCenter | (index.column() == Area ? Qt::AlignRight : Qt::AlignHCenter));
  }
  if (role != Qt::DisplayRole) {
    return {};
  }
  return QStringList{QString::number(region.number), QString::fromStdString(region.spot.label),
                     measuredText(region.area * measurements_->calibration.area()), region.isCut ? tr("yes") : ""}
      .at(index.column());
}

QVariant RegionTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == AtBorder) {
    return tr("The image's border or an excluded area closes it, so it may be larger.");
  }
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
    return {};
  }
  const QString unit = QString::fromStdString(measurements_->calibration.unit);
  return QStringList{tr("Number"), tr("Class"), tr("Area\n%1").arg(unit + "²"), tr("At border")}.at(section);
}

}  // namespace limn
