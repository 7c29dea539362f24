#include "ui/panels/region_table.h"

#include "ui/panels/curve_table.h"

namespace limn {

std::vector<const Region*> RegionTable::rowsOf(const Measurements& measurements) const { return measurements.regions; }

bool RegionTable::isLess(const Region& a, const Region& b, int column) const {
  return column == Number  ? a.number < b.number
         : column == Class ? a.spot.label < b.spot.label
         : column == Area  ? a.area < b.area
                           : !a.isCut && b.isCut;
}

int RegionTable::rowAt(const Spot& spot) const {
  const Region* region = measurements().topology ? limn::regionAt(measurements().topology->regions, spot) : nullptr;
  const auto row = std::ranges::find(rows(), region);
  return row == rows().end() ? -1 : static_cast<int>(row - rows().begin());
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
                     measuredText(region.area * measurements().calibration.area()), region.isCut ? tr("yes") : ""}
      .at(index.column());
}

QVariant RegionTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == AtBorder) {
    return tr("The image's border or an excluded area closes it, so it may be larger.");
  }
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
    return {};
  }
  const QString unit = QString::fromStdString(measurements().calibration.unit);
  return QStringList{tr("Number"), tr("Class"), tr("Area\n%1").arg(unit + "²"), tr("At border")}.at(section);
}

}  // namespace limn
