// The menus that leave the document as it is.
#include <QActionGroup>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QTreeWidget>

#include "ui/window/menus.h"
#include "ui/window/theme.h"

namespace limn {
namespace {

constexpr double kZoomStep = 1.5;

void addMaps(Menu& menu, const Desk& desk) {
  QAction* hide = menu.addToggle({"hide", Desk::tr("&Hide Curves"), {Qt::Key_T}, Desk::tr("Show the bare image")},
                                 [&desk](bool on) { desk.canvas.setAnnotationsHidden(on); });
  QObject::connect(&desk.canvas, &Canvas::toolPressed, hide, [hide] { hide->setChecked(false); });
  const auto addView = [&](const Command& command, bool GraphViews::*view) {
    menu.addToggle(command, [&desk, view](bool on) { desk.canvas.overlay().setView(view, on); });
  };
  addView({"regions",
           Desk::tr("Fill Closed &Regions"),
           {Qt::Key_I},
           Desk::tr("With their numbers; hatched where the border closes them")},
          &GraphViews::regions);
  addView({"curve-colours",
           Desk::tr("Colour &Each Curve"),
           {Desk::tr("Shift+I")},
           Desk::tr("See where one curve ends and the next begins")},
          &GraphViews::curveColours);
  addView({"problems",
           Desk::tr("Show Pro&blems"),
           {Desk::tr("Shift+P")},
           Desk::tr("Ring stubs, self-crossings, and the loose ends of cells and outlines")},
          &GraphViews::problems);
  addView({"neighbour", Desk::tr("Show &Neighbouring Slice"), {Desk::tr("Shift+N")}, Desk::tr("Its curves, faintly")},
          &GraphViews::neighbour);
  auto* maps = new QActionGroup(&desk.window);
  maps->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  const auto addMap = [&](const Command& command, MapChoice::Kind kind) {
    maps->addAction(menu.addToggle(command, [&desk, maps, hide, kind](bool on) {
      hide->setChecked(false);
      if (on || maps->checkedAction() == nullptr) {
        desk.workbench.showMap(on ? kind : MapChoice::Kind::None);
      }
    }));
  };
  addMap({"probability", Desk::tr("Edge &Probability"), {Qt::Key_P}, Desk::tr("Brighter where an edge is likelier")},
         MapChoice::Kind::Probability);
  addMap({"uncertainty", Desk::tr("&Uncertainty"), {Qt::Key_U}, Desk::tr("Brighter where Limn is less sure")},
         MapChoice::Kind::Uncertainty);
  menu.add(
      {"replay", Desk::tr("&Watch Propagation"), {Qt::Key_W}, Desk::tr("See how your strokes spread along the curves")},
      [&desk, hide] {
        hide->setChecked(false);
        desk.workbench.replay();
      });
}

void addChangesSwitch(Menu& menu, const Desk& desk) {
  QAction* action = menu.addToggle({"changes",
                                    Desk::tr("Highlight &Changes"),
                                    {Qt::Key_H},
                                    Desk::tr("Show for a moment what a stroke added, in green, and removed, in pink")},
                                   [&desk](bool on) { desk.canvas.changeFlash().setEnabled(on); });
  action->setChecked(QSettings().value("highlightChanges", true).toBool());
  QObject::connect(action, &QAction::toggled, action, [](bool on) { QSettings().setValue("highlightChanges", on); });
}

void listKeys(const QList<QAction*>& actions, QTreeWidgetItem* parent) {
  for (const QAction* action : actions) {
    if (const QMenu* submenu = QMenu::menuInAction(action)) {
      listKeys(submenu->actions(), parent);
    } else if (!action->shortcut().isEmpty()) {
      new QTreeWidgetItem(
          parent, {action->iconText(), action->shortcut().toString(QKeySequence::NativeText), action->statusTip()});
    }
  }
}

void showKeys(QWidget& window) {
  auto* tree = new QTreeWidget;
  tree->setHeaderLabels({Desk::tr("Command"), Desk::tr("Key"), Desk::tr("What it does")});
  auto* moving = new QTreeWidgetItem(tree, {Desk::tr("Moving about")});
  new QTreeWidgetItem(moving, {Desk::tr("Pan"), Desk::tr("Space + drag"),
                               Desk::tr("Or drag with the middle button, or use the arrow keys")});
  new QTreeWidgetItem(moving, {Desk::tr("Zoom"), Desk::tr("Wheel"), Desk::tr("At the cursor")});
  new QTreeWidgetItem(moving,
                      {Desk::tr("Cancel"), Desk::tr("Esc"), Desk::tr("The gesture in progress, and the selection")});
  auto* drawing = new QTreeWidgetItem(tree, {Desk::tr("While drawing")});
  new QTreeWidgetItem(drawing,
                      {Desk::tr("Exactly"), Desk::tr("Shift + drag"), Desk::tr("The stroke stays as you draw it")});
  new QTreeWidgetItem(drawing, {Desk::tr("For here only"), Desk::tr("Ctrl + drag"),
                                Desk::tr("The stroke or trace mends its own place, and Limn learns nothing from it")});
  for (const QAction* menu : window.findChild<QMenuBar*>()->actions()) {
    listKeys(QMenu::menuInAction(menu)->actions(), new QTreeWidgetItem(tree, {menu->iconText()}));
  }
  tree->expandAll();
  tree->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  auto* dialog = new QDialog(&window);
  dialog->setWindowTitle(Desk::tr("Tools and Keys"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  (new QVBoxLayout(dialog))->addWidget(tree);
  dialog->resize(1000, 620);
  dialog->show();
}

}  // namespace

void addViewMenu(Menu menu, const Desk& desk) {
  menu.add({"zoom-in", Desk::tr("Zoom &In"), {QKeySequence::ZoomIn, Desk::tr("Ctrl+=")}},
           [&desk] { desk.canvas.zoomBy(kZoomStep); });
  menu.add({"zoom-out", Desk::tr("Zoom &Out"), {QKeySequence::ZoomOut}},
           [&desk] { desk.canvas.zoomBy(1 / kZoomStep); });
  menu.add({"fit", Desk::tr("&Fit to Window"), {Desk::tr("Ctrl+F")}}, [&desk] { desk.canvas.fit(); });
  menu.add({"actual-size", Desk::tr("&Actual Size"), {Desk::tr("Ctrl+0")}}, [&desk] { desk.canvas.showActualSize(); });
  menu.separate();
  addMaps(menu, desk);
  addChangesSwitch(menu, desk);
  menu.separate();
  Menu themes = menu.submenu(Desk::tr("&Theme"));
  auto* group = new QActionGroup(&desk.window);
  for (const auto& [theme, text] : {std::pair(Theme::System, Desk::tr("&System")),
                                    {Theme::Light, Desk::tr("&Light")},
                                    {Theme::Dark, Desk::tr("&Dark")}}) {
    QAction* action = group->addAction(
        themes.add({.name = "theme", .text = text, .needsDocument = false}, [chosen = theme] { setTheme(chosen); }));
    action->setCheckable(true);
    action->setChecked(theme == rememberedTheme());
  }
}

void addHelpMenu(Menu menu, const Desk& desk) {
  menu.add({.name = "keys", .text = Desk::tr("Tools and &Keys"), .keys = {Qt::Key_F1}, .needsDocument = false},
           [&desk] { showKeys(desk.window); });
  menu.add({.name = "about", .text = Desk::tr("&About Limn"), .needsDocument = false}, [&desk] {
    QMessageBox::about(
        &desk.window, Desk::tr("About Limn"),
        Desk::tr("<h3>Limn</h3><p>Draw a few strokes, and the rest of an image's edges appear as curves.</p>"
                 "<p>The filter bank was trained on drawn scenes and on BSDS500 (Arbeláez, Maire, Fowlkes and Malik), "
                 "which is for research and education.</p>"));
  });
}

}  // namespace limn
