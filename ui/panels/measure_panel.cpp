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

constexpr int kMostListedRegions = 500;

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

}  // namespace

MeasurePanel::MeasurePanel(Canvas& canvas, const QList<QAction*>& scaleActions)
    : canvas_(canvas), curves_(new QTableView), totals_(new QTableWidget), scale_(new QLabel) {
  curves_->setObjectName("curves");
  curves_->setModel(&model_);
  prepare(*curves_, tr("Curves"));
  curves_->verticalHeader()->hide();
  curves_->setSelectionBehavior(QAbstractItemView::SelectRows);
  curves_->setSortingEnabled(true);
  curves_->sortByColumn(CurveTable::Length, Qt::DescendingOrder);
  curves_->addActions(canvas.actions());
  prepare(*totals_, tr("Totals"));
  auto* tabs = new QTabWidget;
  tabs->addTab(curves_, tr("Curves"));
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
                   tr("Closed regions"),
                   tr("Their total area (%1)").arg(squared),
                   tr("Their median area (%1)").arg(squared)};
  const qsizetype firstRegion = rows.size();
  totals_->clear();
  totals_->setColumnCount(countOf(measurements.classes));
  for (int column = 0; const Measurements::OfClass& totals : measurements.classes) {
    const std::vector<double>& areas = totals.regionAreas;
    QStringList cells{
        QString::number(totals.curves),
        measuredText(totals.length),
        measuredText(totals.density),
        QString::number(totals.ends),
        QString::number(totals.branchings),
        QString::number(totals.crossings),
        QString::number(areas.size()),
        measuredText(std::accumulate(areas.begin(), areas.end(), 0.0)),
        areas.empty() ? QString() : measuredText((areas[areas.size() / 2] + areas[(areas.size() - 1) / 2]) / 2)};
    std::transform(areas.begin(), areas.begin() + std::min(countOf(areas), kMostListedRegions),
                   std::back_inserter(cells), measuredText);
    while (rows.size() < cells.size()) {
      rows << tr("Region %1 (%2)").arg(rows.size() - firstRegion + 1).arg(squared);
    }
    totals_->setRowCount(countOf(rows));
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
  QItemSelection rows;
  for (int first = 0, last = 0; first < model_.rowCount(); first = ++last) {
    while (last < model_.rowCount() && document_->isSelected(model_.curveAt(last)->id)) {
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
      chosen.push_back(model_.curveAt(row));
    }
  }
  document_->select(chosen);
  if (chosen.size() == 1) {
    canvas_.reveal(boundsOf(chosen.front()->points));
  }
}

}  // namespace limn
