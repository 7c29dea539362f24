#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScrollArea>
#include <QSlider>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

#include "ui/panels/derivative_panel.h"
#include "ui/panels/dialogs.h"
#include "ui/panels/lesson_panel.h"
#include "ui/window/menu.h"
#include "ui/window/status_bar.h"
#include "ui/window/theme.h"
#include "ui/window/welcome.h"

namespace limn {
namespace {

constexpr double kZoomStep = 1.5;
constexpr int kSensitivityStep = 5;

QString droppedFile(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile(); }

}  // namespace

MainWindow::MainWindow()
    : canvas_(new Canvas),
      pages_(new QStackedWidget),
      sensitivity_(new QSlider(Qt::Horizontal)),
      workbench_(*canvas_),
      filing_(*this, workbench_) {
  setTheme(rememberedTheme());
  setWindowIcon(themedIcon("limn"));
  setAcceptDrops(true);
  resize(1200, 720);

  auto* welcome = new Welcome;
  connect(welcome, &Welcome::openRequested, &filing_, &Filing::askToOpen);
  connect(welcome, &Welcome::sampleChosen, &filing_, &Filing::openSample);
  pages_->addWidget(welcome);
  pages_->addWidget(canvas_);
  setCentralWidget(pages_);

  auto* status = new StatusBar(workbench_, *canvas_);
  setStatusBar(status);
  connect(&workbench_, &Workbench::announced, status, &StatusBar::announce);
  connect(&filing_, &Filing::announced, status, &StatusBar::announce);
  connect(&workbench_, &Workbench::documentChanged, this, &MainWindow::showDocument);
  connect(&workbench_, &Workbench::failed, this,
          [this](const QString& reason) { showProblem(this, tr("The edges could not be computed."), reason); });

  addFileMenu(Menu(menuBar()->addMenu(tr("&File"))));
  addEditMenu(Menu(menuBar()->addMenu(tr("&Edit"))));
  addToolsMenu(Menu(menuBar()->addMenu(tr("&Tools"))));
  addViewMenu(Menu(menuBar()->addMenu(tr("&View"))));
  addHelpMenu(Menu(menuBar()->addMenu(tr("&Help"))));
  fillToolBar();
}

// The widgets refer to the members, so they go first.
MainWindow::~MainWindow() { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

QAction* MainWindow::needingDocument(QAction* action) {
  action->setEnabled(false);
  documentActions_ << action;
  return action;
}

void MainWindow::addFileMenu(Menu menu) {
  menu.add({"open", tr("&Open…"), {QKeySequence::Open}}, [this] { filing_.askToOpen(); });
  needingDocument(menu.add({"save", tr("&Save"), {QKeySequence::Save}}, [this] { filing_.save(); }));
  needingDocument(menu.add({"save-as", tr("Save &As…"), {tr("Ctrl+Shift+S")}}, [this] { filing_.saveAs(); }));
  needingDocument(
      menu.add({"export", tr("&Export…"), {tr("Ctrl+E")}, tr("Write the edges as a mask or as GeoJSON curves")},
               [this] { filing_.askToExport(); }));
  menu.separate();
  menu.add({"quit", tr("&Quit"), {tr("Ctrl+Q")}}, [this] { close(); });
}

void MainWindow::addEditMenu(Menu menu) {
  menu.adopt({"undo", tr("&Undo"), {QKeySequence::Undo}}, histories_.createUndoAction(this));
  menu.adopt({"redo", tr("&Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}}, histories_.createRedoAction(this));
  menu.separate();
  const auto nudge = [this](int step) {
    return [this, step] { sensitivity_->setValue(sensitivity_->value() + step); };
  };
  needingDocument(menu.add({"more", tr("Find &More"), {Qt::Key_BracketRight}}, nudge(kSensitivityStep)));
  needingDocument(menu.add({"fewer", tr("Find &Fewer"), {Qt::Key_BracketLeft}}, nudge(-kSensitivityStep)));
}

void MainWindow::addToolsMenu(Menu menu) {
  auto* tools = new QActionGroup(this);
  const auto addTool = [&](const Command& command, Tool& tool) {
    return needingDocument(tools->addAction(menu.addToggle(command, [this, &tool](bool on) {
      if (on) {
        canvas_->setTool(&tool);
      }
    })));
  };
  addTool({"edge", tr("&Edge"), {Qt::Key_E}, tr("Draw along an edge that you want. Hold Shift to draw exactly.")},
          edgePen_)
      ->setChecked(true);
  addTool({"not-edge", tr("&Not Edge"), {Qt::Key_N}, tr("Draw along a curve that you do not want")}, notEdgePen_);
  addTool({"erase", tr("E&rase"), {Qt::Key_X}, tr("Remove your own strokes")}, eraser_);
  menu.separate();
  needingDocument(menu.add({"doubt", tr("Next &Doubt"), {Qt::Key_Q}, tr("Go to where a stroke would teach the most")},
                           [this] { workbench_.showNextDoubt(); }));
}

void MainWindow::addViewMenu(Menu menu) {
  needingDocument(menu.add({"zoom-in", tr("Zoom &In"), {QKeySequence::ZoomIn, tr("Ctrl+=")}},
                           [this] { canvas_->zoomBy(kZoomStep); }));
  needingDocument(
      menu.add({"zoom-out", tr("Zoom &Out"), {QKeySequence::ZoomOut}}, [this] { canvas_->zoomBy(1 / kZoomStep); }));
  needingDocument(menu.add({"fit", tr("&Fit to Window"), {tr("Ctrl+F")}}, [this] { canvas_->fit(); }));
  needingDocument(menu.add({"actual-size", tr("&Actual Size"), {tr("Ctrl+0")}}, [this] { canvas_->showActualSize(); }));
  menu.separate();
  addMapsTo(menu);
  menu.separate();
  addPanelsTo(menu);

  Menu themes = menu.submenu(tr("&Theme"));
  auto* group = new QActionGroup(this);
  for (const auto& [theme, command] : {std::pair<Theme, Command>{Theme::System, {"system", tr("&System")}},
                                       {Theme::Light, {"light", tr("&Light")}},
                                       {Theme::Dark, {"dark", tr("&Dark")}}}) {
    QAction* action = group->addAction(themes.add(command, [chosen = theme] { setTheme(chosen); }));
    action->setCheckable(true);
    action->setChecked(theme == rememberedTheme());
  }
}

void MainWindow::addMapsTo(Menu& menu) {
  QAction* hide = needingDocument(menu.addToggle({"hide", tr("&Hide Curves"), {Qt::Key_T}, tr("Show the bare image")},
                                                 [this](bool on) { canvas_->setAnnotationsHidden(on); }));
  connect(canvas_, &Canvas::toolPressed, hide, [hide] { hide->setChecked(false); });
  auto* maps = new QActionGroup(this);
  maps->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  const auto addMap = [&](const Command& command, MapChoice::Kind kind) {
    needingDocument(maps->addAction(menu.addToggle(command, [this, maps, hide, kind](bool on) {
      hide->setChecked(false);
      if (on || maps->checkedAction() == nullptr) {
        workbench_.showMap(on ? kind : MapChoice::Kind::None);
      }
    })));
  };
  addMap({"probability", tr("Edge &Probability"), {Qt::Key_P}, tr("Brighter where an edge is likelier")},
         MapChoice::Kind::Probability);
  addMap({"uncertainty", tr("&Uncertainty"), {Qt::Key_U}, tr("Brighter where Limn is less sure")},
         MapChoice::Kind::Uncertainty);
  needingDocument(
      menu.add({"replay", tr("&Watch Propagation"), {Qt::Key_W}, tr("Step through the sweeps of belief propagation")},
               [this, hide] {
                 hide->setChecked(false);
                 workbench_.replay();
               }));
}

void MainWindow::addPanelsTo(Menu& menu) {
  const auto addPanel = [&](const Command& command, QWidget* panel) {
    auto* dock = new QDockWidget(QString(command.text).remove('&'), this);
    dock->setObjectName(command.name + "-dock");
    dock->setWidget(panel);
    addDockWidget(Qt::RightDockWidgetArea, dock);
    dock->hide();
    needingDocument(menu.adopt(command, dock->toggleViewAction()));
  };
  auto* lesson = new LessonPanel;
  connect(&workbench_, &Workbench::learned, lesson, &LessonPanel::setLesson);
  auto* scroller = new QScrollArea;
  scroller->setWidget(lesson);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setMinimumWidth(lesson->minimumWidth() + 20);
  addPanel({"lesson", tr("What Was &Learned"), {Qt::Key_F2}}, scroller);
  auto* derivatives = new DerivativePanel(*canvas_);
  connect(&workbench_, &Workbench::documentChanged, derivatives, &DerivativePanel::setDocument);
  addPanel({"derivatives", tr("&Derivative Fields"), {Qt::Key_F3}}, derivatives);
}

void MainWindow::addHelpMenu(Menu menu) {
  menu.add({"about", tr("&About Limn")}, [this] {
    QMessageBox::about(this, tr("About Limn"),
                       tr("<h3>Limn</h3><p>Draw a few strokes, and the rest of an image's edges appear as curves.</p>"
                          "<p>The filter bank was trained on drawn scenes and on BSDS500 "
                          "(Arbeláez, Maire, Fowlkes and Malik), which is for research and education.</p>"));
  });
}

void MainWindow::fillToolBar() {
  QToolBar* bar = addToolBar(tr("Tools"));
  bar->setObjectName("tools");
  bar->setMovable(false);
  bar->setIconSize({22, 22});
  bar->toggleViewAction()->setVisible(false);
  const auto addGroup = [&](const QStringList& names, Qt::ToolButtonStyle style) {
    for (const QString& name : names) {
      auto* action = findChild<QAction*>(name);
      bar->addAction(action);
      qobject_cast<QToolButton*>(bar->widgetForAction(action))->setToolButtonStyle(style);
    }
    bar->addSeparator();
  };
  addGroup({"open", "save", "export"}, Qt::ToolButtonIconOnly);
  addGroup({"undo", "redo"}, Qt::ToolButtonIconOnly);
  addGroup({"edge", "not-edge", "erase"}, Qt::ToolButtonTextBesideIcon);

  sensitivity_->setRange(qRound(100 * Settings::kLeastSensitivity), qRound(100 * Settings::kMostSensitivity));
  sensitivity_->setValue(qRound(100 * Settings().sensitivity));
  sensitivity_->setFixedWidth(140);
  sensitivity_->setFocusPolicy(Qt::TabFocus);
  sensitivity_->setAccessibleName(tr("Sensitivity"));
  sensitivity_->setToolTip(tr("Sensitivity ([ and ])\nTo the right, less certain edges are proposed too"));
  connect(sensitivity_, &QSlider::valueChanged, this, [this](int value) { document()->setSensitivity(value / 100.0); });
  auto* label = new QLabel(tr("Sensitivity"));
  label->setMargin(6);
  needingDocument(bar->addWidget(label));
  needingDocument(bar->addWidget(sensitivity_));
  bar->addSeparator();

  addGroup({"doubt", "hide", "probability", "uncertainty", "replay"}, Qt::ToolButtonIconOnly);
  addGroup({"fit", "lesson", "derivatives"}, Qt::ToolButtonIconOnly);
}

void MainWindow::showDocument(Document& document) {
  const auto describe = [this, &document] {
    setWindowModified(document.isModified());
    const QSignalBlocker quiet(sensitivity_);
    sensitivity_->setValue(qRound(100 * document.annotation().settings.sensitivity));
  };
  connect(&document, &Document::edited, this, describe);
  connect(&document, &Document::saved, this, describe);
  setWindowTitle(QFileInfo(document.annotation().imagePath).fileName() + "[*]");
  describe();
  histories_.addStack(&document.history());
  histories_.setActiveStack(&document.history());
  for (QAction* action : documentActions_) {
    action->setEnabled(true);
  }
  pages_->setCurrentWidget(canvas_);
  canvas_->setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(std::exchange(mayClose_, false));
  if (!event->isAccepted()) {
    filing_.whenSafeToLeave([this] {
      mayClose_ = true;
      QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) { event->setAccepted(!droppedFile(*event).isEmpty()); }

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  // Later, so that a question about unsaved work does not hold up the program that the drag came from.
  QMetaObject::invokeMethod(
      this, [this, path = droppedFile(*event)] { open(path); }, Qt::QueuedConnection);
}

}  // namespace limn
