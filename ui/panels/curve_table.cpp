#include "ui/panels/curve_table.h"

#include <QLocale>
#include <numeric>

namespace limn {
namespace {

// What the column sorts by.
std::optional<double> numberIn(const Measurements::Row& row, int column) {
  switch (column) {
    case CurveTable::State:
      return static_cast<double>(row.curve->state);
    case CurveTable::Length:
      return row.measures.length;
    case CurveTable::Width:
      return row.measures.width;
    case CurveTable::Direction:
      return row.measures.direction;
    case CurveTable::Tortuosity:
      return row.measures.tortuosity;
    case CurveTable::Probability:
      return row.curve->probability;
    default:
      return std::nullopt;
  }
}

}  // namespace

QString measuredText(double value) {
  const int wholeDigits = value == 0 ? 4 : static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  return wholeDigits < -3 ? QLocale().toString(value, 'g', 4)
                          : QLocale().toString(value, 'f', std::max(4 - wholeDigits, 0));
}

QString pixelText(const Calibration& pixel) {
  const QString width = QLocale().toString(pixel.width, 'g', 4);
  const QString height = QLocale().toString(pixel.height, 'g', 4);
  return (width == height ? width : width + " × " + height) + ' ' + QString::fromStdString(pixel.unit);
}

std::vector<const Measurements::Row*> CurveTable::rowsOf(const Measurements& measurements) const {
  std::vector<const Measurements::Row*> all(measurements.rows.size());
  std::iota(all.begin(), all.end(), measurements.rows.data());
  return all;
}

bool CurveTable::isLess(const Measurements::Row& a, const Measurements::Row& b, int column) const {
  return column == Class ? a.curve->label < b.curve->label : numberIn(a, column) < numberIn(b, column);
}

QVariant CurveTable::data(const QModelIndex& index, int role) const {
  const Measurements::Row& row = *rows()[index.row()];
  if (role == Qt::TextAlignmentRole) {
    return static_cast<int>(Qt::AlignVCenter | (index.column() < Length ? Qt::AlignLeft : Qt::AlignRight));
  }
  const std::optional<double> number = numberIn(row, index.column());
  if (role != Qt::DisplayRole || (!number && index.column() != Class)) {
    return {};
  }
  switch (index.column()) {
    case Class:
      return QString::fromStdString(row.curve->label);
    case State:
      return QStringList{tr("drawn"), tr("proposed"), tr("accepted")}.at(static_cast<int>(row.curve->state));
    case Direction:
      return QLocale().toString(*number, 'f', 1);
    case Probability:
      return QLocale().toString(*number, 'f', 2);
    default:
      return measuredText(*number);
  }
}

QVariant CurveTable::headerData(int section, Qt::Orientation orientation, int role) const {
  const QString unit = QString::fromStdString(measurements().calibration.unit);
  if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
    return {};
  }
  if (role == Qt::ToolTipRole) {
    return QStringList{"",
                       "",
                       tr("Along the smooth curve"),
                       tr("At half the line's depth. A step has none."),
                       tr("From end to end, clockwise from up"),
                       tr("The length over the distance between the ends"),
                       tr("That the proposal is right")}
        .at(section);
  }
  return QStringList{
      tr("Class"),      tr("State"), tr("Length\n%1").arg(unit), tr("Width\n%1").arg(unit), tr("Direction\n°"),
      tr("Tortuosity"), tr("Prob.")}
      .at(section);
}

}  // namespace limn
