#pragma once

#include "ui/canvas/canvas.h"
#include "ui/panels/charts.h"
#include "ui/panels/curve_table.h"
#include "ui/panels/region_table.h"

class QLabel;
class QTableView;
class QTableWidget;

namespace limn {

// Measurements of each curve, region and class. It works only while visible.
class MeasurePanel : public QWidget {
  Q_OBJECT

 public:
  MeasurePanel(Canvas& canvas, const QList<QAction*>& scaleActions, QAction& fillRegions);

  void setDocument(Document& document);
  [[nodiscard]] QSize sizeHint() const override { return {500, 500}; }

 protected:
  void showEvent(QShowEvent* /*event*/) override { remeasure(); }

 private:
  void remeasure();
  void show(const std::shared_ptr<const Measurements>& measurements);
  void showTotals(const Measurements& measurements);
  void showSelection();
  void selectRows();
  void selectRegion();

  Canvas& canvas_;
  QPointer<Document> document_;
  CurveTable model_;
  QTableView* curves_;
  RegionTable regionModel_;
  QTableView* regions_;
  QAction& fillRegions_;
  QTableWidget* totals_;
  Charts* charts_ = new Charts;
  QLabel* scale_;
  bool isSyncing_ = false;
  MeasureJob job_;
};

}  // namespace limn
