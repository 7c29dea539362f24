#include "ui/panels/measure_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabWidget>
#include <QTableWidget>
#include <numeric>

#include "engine/core/numbers.h"

namespace limn {
namespace {

void prepare(QTableView& table, const QString& name) {
  table.setAccessibleName(name);
  table.setEditTriggers(QAbstractItemView::NoEditTriggers);
  table.setTabKeyNavigation(false);
  table.setAlternatingRowColors(true);
  table.setShowGrid(false);
  table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 6);
  table.horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table.horizontalHeader()->setHighlightSections(false);
}

void prepareList(QTableView& table, QAbstractItemModel& model, const QString& name) {
  table.setModel(&model);
  prepare(table, name);
  table.verticalHeader()->hide();
  table.setSelectionBehavior(QAbstractItemView::SelectRows);
  table.setSortingEnabled(true);
}

}  // namespace

MeasurePanel::MeasurePanel(Canvas& canvas, const QList<QAction*>& scaleActions, QAction& fillRegions)
    : canvas_(canvas),
      curves_(new QTableView),
      regions_(new QTableView),
      fillRegions_(fillRegions),
      totals_(new QTableWidget),
      scale_(new QLabel) {
  curves_->setObjectName("curves");
  prepareList(*curves_, model_, tr("Curves"));
  curves_->sortByColumn(CurveTable::Length, Qt::DescendingOrder);
  curves_->addActions(canvas.actions());
  regions_->setObjectName("regions");
  prepareList(*regions_, regionModel_, tr("Regions"));
  regions_->setSelectionMode(QAbstractItemView::SingleSelection);
  regions_->sortByColumn(RegionTable::Number, Qt::AscendingOrder);
  prepare(*totals_, tr("Totals"));
  auto* tabs = new QTabWidget;
  tabs->addTab(curves_, tr("Curves"));
  tabs->addTab(regions_, tr("Regions"));
  tabs->addTab(totals_, tr("Totals"));
  tabs->addTab(charts_, tr("Charts"));

  scale_->setTextFormat(Qt::PlainText);
  scale_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* setScale = new QPushButton(tr("Scale"));
  setScale->setMenu(new QMenu(setScale));
  setScale->menu()->addActions(scaleActions);
  auto* foot = new QHBoxLayout;
  foot->addWidget(scale_, 1);
  foot->addWidget(setScale);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 4, 6, 4);
  column->addWidget(tabs);
  column->addLayout(foot);

  connect(&job_, &MeasureJob::finished, this, &MeasurePanel::show);
  connect(&job_, &MeasureJob::failed, scale_, &QLabel::setText);
  connect(&model_, &QAbstractItemModel::modelReset, this, &MeasurePanel::showSelection);
  connect(curves_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MeasurePanel::selectRows);
  connect(&regionModel_, &QAbstractItemModel::modelReset, this, &MeasurePanel::showSelection);
  connect(regions_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MeasurePanel::selectRegion);
}

void MeasurePanel::setDocument(Document& document) {
  document_ = &document;
  connect(&document, &Document::curvesChanged, this, &MeasurePanel::remeasure);
  connect(&document, &Document::selectionChanged, this, &MeasurePanel::showSelection);
  show(std::make_shared<Measurements>());
  remeasure();
}

void MeasurePanel::remeasure() {
  if (document_ && isVisible()) {
    job_.post(*document_);
  }
}

void MeasurePanel::show(const std::shared_ptr<const Measurements>& measurements) {
  model_.setMeasurements(measurements);
  regionModel_.setMeasurements(measurements);
  charts_->setMeasurements(measurements);
  showTotals(*measurements);
  const Calibration& pixel = measurements->calibration;
  scale_->setText(pixel == Calibration() ? tr("In pixels") : tr("One pixel is %1").arg(pixelText(pixel)));
}

void MeasurePanel::showTotals(const Measurements& measurements) {
  const QString unit = QString::fromStdString(measurements.calibration.unit);
  const QString squared = unit + "²";
  QStringList rows{tr("Curves"),
                   tr("Total length (%1)").arg(unit),
                   tr("Density (%1/%2)").arg(unit, squared),
                   tr("Free ends"),
                   tr("Branchings"),
                   tr("Crossings"),
                   tr("Regions"),
                   tr("Those not at the border"),
                   tr("Their total area (%1)").arg(squared),
                   tr("Their median area (%1)").arg(squared)};

  totals_->clear();
  totals_->setRowCount(countOf(rows));
  totals_->setColumnCount(countOf(measurements.classes));
  for (int column = 0; const Measurements::OfClass& totals : measurements.classes) {
    int regions = 0;
    std::vector<double> areas;
    for (const Region* region : measurements.regions) {
      const bool isOwn = region->spot.label == totals.edgeClass.name;
      regions += static_cast<int>(isOwn);
      if (isOwn && !region->isCut) {
        areas.push_back(region->area * measurements.calibration.area());
      }
    }
    std::ranges::sort(areas);
    QStringList cells{
        QString::number(totals.curves),
        measuredText(totals.length),
        measuredText(totals.density),
        QString::number(totals.nodes.ends),
        QString::number(totals.nodes.branchings),
        QString::number(totals.nodes.crossings),
        QString::number(regions),
        QString::number(areas.size()),
        measuredText(std::accumulate(areas.begin(), areas.end(), 0.0)),
        areas.empty() ? QString() : measuredText((areas[areas.size() / 2] + areas[(areas.size() - 1) / 2]) / 2)};
    totals_->setHorizontalHeaderItem(column, new QTableWidgetItem(QString::fromStdString(totals.edgeClass.name)));
    for (int row = 0; row < cells.size(); ++row) {
      totals_->setItem(row, column, new QTableWidgetItem(cells[row]));
      totals_->item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    ++column;
  }
  totals_->setVerticalHeaderLabels(rows);
}

void MeasurePanel::showSelection() {
  if (isSyncing_ || !document_) {
    return;
  }
  const QScopedValueRollback syncing(isSyncing_, true);
  const std::optional<Spot>& spot = document_->selectedRegion();
  const int regionRow = spot ? regionModel_.rowAt(*spot) : -1;
  regionRow < 0 ? regions_->clearSelection() : regions_->selectRow(regionRow);

  const auto isSelected = [this](const CurvePtr& curve) { return document_->isSelected(curve->id); };
  QItemSelection rows;
  for (int first = 0, last = 0; first < model_.rowCount(); first = ++last) {
    while (last < model_.rowCount() && std::ranges::any_of(model_.partsAt(last), isSelected)) {
      ++last;
    }
    if (last > first) {
      rows.select(model_.index(first, 0), model_.index(last - 1, CurveTable::ColumnCount - 1));
    }
  }
  curves_->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
  if (!rows.isEmpty()) {
    curves_->scrollTo(rows.front().topLeft());
  }
}

void MeasurePanel::selectRows() {
  if (isSyncing_) {
    return;
  }
  const QScopedValueRollback syncing(isSyncing_, true);
  Curves chosen;
  for (const QItemSelectionRange& range : curves_->selectionModel()->selection()) {
    for (int row = range.top(); row <= range.bottom(); ++row) {
      std::ranges::copy(model_.partsAt(row), std::back_inserter(chosen));
    }
  }
  document_->select(chosen);
  regions_->clearSelection();
  if (const QItemSelection rows = curves_->selectionModel()->selection();
      rows.size() == 1 && rows.front().height() == 1) {
    canvas_.reveal(boundsOf(model_.curveAt(rows.front().top())->points));
  }
}

void MeasurePanel::selectRegion() {
  const QModelIndexList rows = regions_->selectionModel()->selectedRows();
  if (isSyncing_ || rows.isEmpty()) {
    return;
  }
  const Region& region = regionModel_.regionAt(rows.front().row());
  document_->selectRegion(region.spot);
  fillRegions_.setChecked(true);
  canvas_.reveal(boundsOf(region.rings.front()));
}

}  // namespace limn
