#pragma once

#include <QMainWindow>
#include <QUndoGroup>

#include "ui/tools/eraser.h"
#include "ui/tools/pen.h"
#include "ui/window/filing.h"

class QSlider;
class QStackedWidget;

namespace limn {

class Menu;

// Menus, toolbar and docks around the canvas.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  void open(const QString& path) { filing_.open(path); }

  [[nodiscard]] Document* document() const { return workbench_.document(); }
  [[nodiscard]] Canvas& canvas() const { return *canvas_; }
  [[nodiscard]] bool isBusy() const { return filing_.isBusy() || workbench_.isBusy(); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addFileMenu(Menu menu);
  void addEditMenu(Menu menu);
  void addToolsMenu(Menu menu);
  void addViewMenu(Menu menu);
  void addMapsTo(Menu& menu);
  void addPanelsTo(Menu& menu);
  void addHelpMenu(Menu menu);
  void fillToolBar();
  void showDocument(Document& document);
  QAction* needingDocument(QAction* action);

  Pen edgePen_{MarkKind::Edge};
  Pen notEdgePen_{MarkKind::NotEdge};
  Eraser eraser_;
  Canvas* canvas_;
  QStackedWidget* pages_;
  QSlider* sensitivity_;
  QList<QAction*> documentActions_;
  QUndoGroup histories_;
  Workbench workbench_;
  Filing filing_;
  bool mayClose_ = false;
};

}  // namespace limn
