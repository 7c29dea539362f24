#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>

#include "ui/panels/dialogs.h"
#include "ui/window/docks.h"
#include "ui/window/status_bar.h"
#include "ui/window/theme.h"
#include "ui/window/welcome.h"

namespace limn {
namespace {

QString droppedFile(const QDropEvent& event) { return event.mimeData()->urls().value(0).toLocalFile(); }

}  // namespace

MainWindow::MainWindow()
    : canvas_(new Canvas),
      pages_(new QStackedWidget),
      workbench_(*canvas_),
      filing_(*this, workbench_),
      tour_(workbench_, *canvas_),
      tools_(workbench_.maps(), [this](double pixels) { askForScale(desk_, pixels); }),
      desk_{*this, *canvas_, workbench_, filing_, tour_, tools_, histories_} {
  setTheme(rememberedTheme());
  setWindowIcon(themedIcon("limn"));
  setAcceptDrops(true);
  resize(1280, 720);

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
  connect(&tour_, &Tour::announced, status, &StatusBar::announce);
  connect(&workbench_, &Workbench::documentChanged, this, &MainWindow::showDocument);
  connect(&workbench_, &Workbench::failed, this,
          [this](const QString& reason) { showProblem(this, tr("The edges could not be computed."), reason); });

  const auto menu = [this](const QString& title) { return Menu(menuBar()->addMenu(title)); };
  addFileMenu(menu(tr("&File")), desk_);
  addEditMenu(menu(tr("&Edit")), desk_);
  addToolsMenu(menu(tr("&Tools")), desk_);
  addReviewMenu(menu(tr("&Review")), desk_);
  addClassMenu(menu(tr("&Classes")), desk_);
  addViewMenu(menu(tr("&View")), desk_);
  addDocks(*this, menu(tr("&Panels")), desk_);
  addHelpMenu(menu(tr("&Help")), desk_);
  addToolBars(*this, desk_);
  status->followTools(*findChild<QAction*>("edge")->actionGroup());
}

// The widgets refer to the members, so they go first.
MainWindow::~MainWindow() { qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly)); }

void MainWindow::showDocument(Document& document) {
  histories_.addStack(&document.history());
  histories_.setActiveStack(&document.history());
  Menu::enableDocumentActions(*this);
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
