#include "ui/window/docks.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QScrollArea>
#include <QSlider>
#include <QToolBar>
#include <QToolButton>
#include <QUndoView>

#include "app/document/edits.h"
#include "ui/panels/class_list.h"
#include "ui/panels/derivative_panel.h"
#include "ui/panels/dialogs.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/explanation_panel.h"
#include "ui/panels/folder_panel.h"
#include "ui/panels/measure_panel.h"
#include "ui/panels/overview.h"
#include "ui/panels/score_curve.h"

namespace limn {
namespace {

QList<QAction*> actionsNamed(const Desk& desk, const QStringList& names) {
  QList<QAction*> actions;
  for (const QString& name : names) {
    actions << desk.window.findChild<QAction*>(name);
  }
  return actions;
}

template <typename Panel>
Panel* followingDocument(const Desk& desk, Panel* panel) {
  QObject::connect(&desk.workbench, &Workbench::documentChanged, panel, &Panel::setDocument);
  return panel;
}

QWidget* classPanel(const Desk& desk) {
  auto* buttons = new QToolBar;
  buttons->setIconSize({18, 18});
  buttons->addActions(
      actionsNamed(desk, {"add-class", "rename-class", "colour-class", "move-to-class", "remove-class"}));
  ClassList* list = followingDocument(desk, new ClassList(*desk.window.findChild<QMenu*>("forms")));
  QObject::connect(&desk.workbench, &Workbench::formsChanged, list, &ClassList::setForms);
  auto* panel = new QWidget;
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(list);
  column->addWidget(buttons);
  return panel;
}

QWidget* explanationPanel(const Desk& desk) {
  ExplanationPanel* panel = followingDocument(desk, new ExplanationPanel);
  QObject::connect(&desk.workbench, &Workbench::learned, panel, &ExplanationPanel::setExplanation);
  QObject::connect(panel, &ExplanationPanel::placeChosen, &desk.canvas, &Canvas::pointOut);
  auto* scroller = new QScrollArea;
  scroller->setWidget(panel);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setMinimumWidth(panel->minimumWidth() + 20);
  return scroller;
}

QWidget* folderPanel(const Desk& desk) {
  Browsing& browsing = desk.browsing;
  auto* panel = new FolderPanel(browsing.folder(), browsing.list(),
                                actionsNamed(desk, {"previous", "next", "apply", "export-all"}));
  auto* curve = new ScoreCurve(desk.training.job());
  panel->layout()->addWidget(curve);
  curve->hide();
  QObject::connect(curve, &ScoreCurve::hasScoresChanged, curve, &QWidget::setVisible);
  QObject::connect(&browsing, &Browsing::currentChanged, panel, &FolderPanel::setCurrent);
  QObject::connect(panel, &FolderPanel::chosen, &browsing, &Browsing::open);
  QObject::connect(panel, &FolderPanel::uncertaintiesWanted, &browsing, [&desk] {
    if (desk.workbench.document() != nullptr &&
        confirm(&desk.window,
                Desk::tr("Some images have no proposals yet, and so no uncertainty. Work them out now?"))) {
      desk.models.applyToAll();
    }
  });
  return panel;
}

QWidget* displayPanel(const Desk& desk) {
  DisplayPanel* panel = followingDocument(desk, new DisplayPanel);
  QObject::connect(panel, &DisplayPanel::announced, &desk.workbench, &Workbench::announced);
  return panel;
}

struct SettingSlider {
  QString name;
  QString hint;
  double Settings::*setting;
  double least;
  double most;
  double stepsPerUnit;
};

void addSlider(QToolBar& bar, const Desk& desk, const SettingSlider& spec) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setRange(qRound(spec.least * spec.stepsPerUnit), qRound(spec.most * spec.stepsPerUnit));
  slider->setValue(qRound(Settings().*spec.setting * spec.stepsPerUnit));
  slider->setFixedWidth(100);
  slider->setFocusPolicy(Qt::TabFocus);
  slider->setAccessibleName(spec.name);
  slider->setToolTip(spec.hint);
  const auto show = [&desk, slider, spec] {
    const QSignalBlocker quiet(slider);
    slider->setValue(qRound(desk.document().setup().settings.*spec.setting * spec.stepsPerUnit));
  };
  QObject::connect(&desk.workbench, &Workbench::busyChanged, slider, show);
  QObject::connect(slider, &QSlider::valueChanged, slider, [&desk, spec, show](int value) {
    Settings settings = desk.document().setup().settings;
    settings.*spec.setting = value / spec.stepsPerUnit;
    desk.document().apply(changeSettings(desk.document(), spec.name, settings));
    show();
    Q_EMIT desk.workbench.announced(QString("%1: %2").arg(spec.name).arg(settings.*spec.setting));
  });
  auto* label = new QLabel(spec.name);
  label->setMargin(6);
  Menu::requireDocument(bar.addWidget(label));
  Menu::requireDocument(bar.addWidget(slider));
}

}  // namespace

void addDocks(QMainWindow& window, Menu menu, const Desk& desk) {
  QDockWidget* firstWide = nullptr;
  const auto add = [&](const Command& command, Qt::DockWidgetArea area, QWidget* panel) {
    auto* dock = new QDockWidget(QString(command.text).remove('&'), &window);
    dock->setObjectName(command.name + "-dock");
    dock->setWidget(panel);
    window.addDockWidget(area, dock);
    if (area == Qt::RightDockWidgetArea) {  // Each of these needs the whole height.
      firstWide != nullptr ? window.tabifyDockWidget(firstWide, dock) : static_cast<void>(firstWide = dock);
    }
    dock->hide();
    QObject::connect(menu.adopt(command, dock->toggleViewAction()), &QAction::triggered, dock, &QWidget::raise);
    return dock;
  };
  add({"learned", Desk::tr("What Was &Learned"), {Qt::Key_F2}}, Qt::RightDockWidgetArea, explanationPanel(desk));
  add({"derivatives", Desk::tr("&Derivative Fields"), {Qt::Key_F3}}, Qt::RightDockWidgetArea,
      followingDocument(desk, new DerivativePanel(desk.canvas)));
  add({"measurements", Desk::tr("&Measurements"), {Qt::Key_F4}}, Qt::RightDockWidgetArea,
      followingDocument(desk, new MeasurePanel(desk.canvas, actionsNamed(desk, {"scale", "print-scale", "file-scale"}),
                                               *desk.window.findChild<QAction*>("regions"))));
  add({"classes", Desk::tr("&Classes"), {Qt::Key_F5}}, Qt::LeftDockWidgetArea, classPanel(desk));
  add({"overview", Desk::tr("&Overview"), {Qt::Key_F6}}, Qt::LeftDockWidgetArea,
      followingDocument(desk, new Overview(desk.canvas)));
  auto* history = new QUndoView(&desk.histories);
  history->setAccessibleName(Desk::tr("History"));
  history->setEmptyLabel(Desk::tr("As opened"));
  add({"history", Desk::tr("&History"), {Qt::Key_F7}}, Qt::LeftDockWidgetArea, history);
  QDockWidget* folder = add({"images", Desk::tr("&Folder"), {Qt::Key_F8}}, Qt::LeftDockWidgetArea, folderPanel(desk));
  QObject::connect(&desk.browsing.folder(), &FolderJob::listed, folder,
                   [folder, &desk] { folder->setVisible(!desk.browsing.folder().images().isEmpty()); });
  add({"display", Desk::tr("Dis&play"), {Qt::Key_F9}}, Qt::LeftDockWidgetArea, displayPanel(desk));
}

void addToolBars(QMainWindow& window, const Desk& desk) {
  const auto addBar = [&window](const QString& name, Qt::ToolBarArea area) {
    auto* bar = new QToolBar(name);
    bar->setObjectName(QString("bar-%1").arg(area));
    bar->setMovable(false);
    // The style's own mark for the chosen tool is too faint in the dark theme.
    bar->setStyleSheet(
        "QToolButton:checked { background: rgba(0, 140, 220, 90); border: 1px solid rgb(0, 114, 178); border-radius: "
        "3px }");
    bar->setIconSize({22, 22});
    bar->toggleViewAction()->setVisible(false);
    window.addToolBar(area, bar);
    return bar;
  };
  const auto addGroup = [&desk](QToolBar* bar, const QStringList& names,
                                Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly) {
    if (!bar->actions().isEmpty()) {
      bar->addSeparator();
    }
    for (QAction* action : actionsNamed(desk, names)) {
      bar->addAction(action);
      qobject_cast<QToolButton*>(bar->widgetForAction(action))->setToolButtonStyle(style);
    }
  };
  QToolBar* top = addBar(Desk::tr("Main"), Qt::TopToolBarArea);
  addGroup(top, {"open", "folder", "export"});
  addGroup(top, {"undo", "redo"});
  addGroup(top, {"edge", "not-edge", "erase"}, Qt::ToolButtonTextBesideIcon);
  top->addSeparator();
  addSlider(
      *top, desk,
      {Desk::tr("Sensitivity"), Desk::tr("Sensitivity ([ and ])\nTo the right, less certain edges are proposed too"),
       &Settings::sensitivity, Settings::kLeastSensitivity, Settings::kMostSensitivity, 100});
  addSlider(
      *top, desk,
      {Desk::tr("Shortest"), Desk::tr("Shortest proposal (, and .)\nProposals of fewer pixels than this are left out"),
       &Settings::shortest, 0, Settings::kMostShortest, 1});
  addGroup(top, {"hide", "regions", "probability", "uncertainty", "replay"});
  addGroup(top, {"display", "classes", "measurements", "learned", "derivatives"});

  QToolBar* side = addBar(Desk::tr("Tools"), Qt::LeftToolBarArea);
  addGroup(side, {"accept", "reject"});
  addGroup(side, {"select", "trace", "cut", "redraw"});
  addGroup(side, {"object", "prune", "split"});
  addGroup(side, {"check", "exclude", "limit", "scale"});
  addGroup(side, {"doubt", "review", "done", "pause"});
}

}  // namespace limn
