// The menus that change the document.
#include <QActionGroup>
#include <QColorDialog>
#include <QInputDialog>
#include <QRegularExpression>

#include "app/document/areas.h"
#include "app/document/reshaping.h"
#include "engine/core/numbers.h"
#include "ui/panels/dialogs.h"
#include "ui/window/menus.h"

namespace limn {
namespace {

constexpr double kSensitivityStep = 0.05;
constexpr double kShortestStep = 10;

using CurveEdit = Edit (*)(const Document&, const Curves&);

std::function<void()> onSelection(const Desk& desk, CurveEdit edit) {
  return [&desk, edit] {
    if (desk.document().selectedIds()->empty()) {
      Q_EMIT desk.workbench.announced(Desk::tr("Select curves first (V)."));
    }
    desk.document().applyLarge([edit, ids = desk.document().selectedIds()](const Document& document) { return edit(document, document.shownAmong(*ids)); });
  };
}

std::function<void()> nudging(const Desk& desk, const QString& text, double Settings::*setting, double step,
                              double least, double most) {
  return [=, &desk] {
    Settings settings = desk.document().setup().settings;
    settings.*setting = std::clamp(std::round(100 * (settings.*setting + step)) / 100, least, most);
    desk.document().apply(changeSettings(desk.document(), text, settings));
  };
}

// Its key works only where curves are selected, since elsewhere it has other uses.
void confineToCanvas(const Desk& desk, QAction* action) {
  action->setShortcutContext(Qt::WidgetShortcut);
  desk.canvas.addAction(action);
}

void addSelectMenu(Menu menu, const Desk& desk) {
  const auto selecting = [&desk](std::optional<CurveState> state) {
    return [&desk, state] {
      Curves curves = desk.document().kept().all();
      std::ranges::move(desk.document().proposals().all(), std::back_inserter(curves));
      std::erase_if(curves, [&](const CurvePtr& curve) { return (state ? curve->state != state : !curve->isEdge()) || !desk.document().isShown(*curve); });
      desk.document().select(curves);
    };
  };
  menu.add({"select-all", Desk::tr("&All Edges"), {QKeySequence::SelectAll}}, selecting(std::nullopt));
  menu.add({"select-drawn", Desk::tr("All &Drawn"), {Desk::tr("Ctrl+1")}}, selecting(CurveState::Drawn));
  menu.add({"select-proposed", Desk::tr("All &Proposed"), {Desk::tr("Ctrl+2")}}, selecting(CurveState::Proposed));
  menu.add({"select-accepted", Desk::tr("All A&ccepted"), {Desk::tr("Ctrl+3")}}, selecting(CurveState::Accepted));
  menu.add({"select-rejected", Desk::tr("All &Rejected"), {Desk::tr("Ctrl+4")}}, selecting(CurveState::Rejected));
}

void usePrintScale(const Desk& desk) {
  const std::optional<Calibration> printed = desk.document().file()->printed;
  if (!printed) {
    Q_EMIT desk.workbench.announced(Desk::tr("The image file gives no print resolution."));
  } else if (confirm(&desk.window, Desk::tr("The file says %1 dots per inch. That is the true scale of a scan, but not "
                                            "of a photograph. Use it?")
                                       .arg(qRound(25.4 / printed->width)))) {
    desk.document().apply(calibrate(desk.document(), printed));
  }
}

// Stale proposals must not be accepted, nor a part that has none yet be called empty.
void toggleDone(const Desk& desk) {
  Document& document = desk.document();
  if (isDone(document) || desk.workbench.isPaused()) {
    document.applyLarge([done = !isDone(document)](const Document& some) { return setDone(some, done); });
    return;
  }
  desk.workbench.whenCaughtUp([&document, slice = document.slice()] {
    if (document.slice() == slice && document.state().sheet().proposals.areCurrent) {
      document.applyLarge([](const Document& some) { return setDone(some, true); });
    }
  });
}

// Empty if the user cancels.
std::string askForClassName(const Desk& desk, const QString& title, const std::string& name) {
  std::string answer =
      QInputDialog::getText(&desk.window, title, Desk::tr("Name:"), QLineEdit::Normal, QString::fromStdString(name))
          .simplified()
          .toStdString();
  if (answer != name && desk.document().setup().classNamed(answer) != nullptr) {
    showProblem(&desk.window, Desk::tr("There is a class of that name already."), QString::fromStdString(answer));
    return {};
  }
  return answer;
}

}  // namespace

void addEditMenu(Menu menu, const Desk& desk) {
  menu.adopt({.name = "undo", .text = Desk::tr("&Undo"), .keys = {QKeySequence::Undo}, .needsDocument = false},
             desk.histories.createUndoAction(&desk.window));
  menu.adopt({.name = "redo",
              .text = Desk::tr("&Redo"),
              .keys = {Desk::tr("Ctrl+Shift+Z"), Desk::tr("Ctrl+Y")},
              .needsDocument = false},
             desk.histories.createRedoAction(&desk.window));
  menu.separate();
  addSelectMenu(menu.submenu(Desk::tr("Se&lect")), desk);
  confineToCanvas(desk, menu.add({"delete",
                                  Desk::tr("&Delete"),
                                  {Qt::Key_Delete},
                                  Desk::tr("Remove the selected curves for good, without teaching")},
                                 [&desk] { desk.tour.decide(deleteCurves); }));
  menu.add({"join", Desk::tr("&Join"), {Qt::Key_J}, Desk::tr("Join the selected curves by their nearest ends")},
           onSelection(desk, join));
  menu.add({"close", Desk::tr("&Close"), {Desk::tr("Shift+J")}, Desk::tr("Join each selected curve's own two ends")},
           onSelection(desk, closeCurves));
  menu.add(
      {"smooth", Desk::tr("&Smooth"), {Qt::Key_S}, Desk::tr("Smooth the selected curves; ends and junctions stay")},
      onSelection(desk, smooth));
  menu.separate();
  for (const auto& [command, sign] :
       {std::pair<Command, int>{{"more", Desk::tr("Find &More"), {Qt::Key_BracketRight}}, 1},
        {{"fewer", Desk::tr("Find &Fewer"), {Qt::Key_BracketLeft}}, -1}}) {
    menu.add(command, nudging(desk, Desk::tr("Sensitivity"), &Settings::sensitivity, sign * kSensitivityStep,
                              Settings::kLeastSensitivity, Settings::kMostSensitivity));
  }
  for (const auto& [command, sign] :
       {std::pair<Command, int>{{"longer", Desk::tr("&Hide More Short Proposals"), {Qt::Key_Period}}, 1},
        {{"shorter", Desk::tr("Sho&w More Short Proposals"), {Qt::Key_Comma}}, -1}}) {
    menu.add(command, nudging(desk, Desk::tr("Shortest Proposal"), &Settings::shortest, sign * kShortestStep, 0,
                              Settings::kMostShortest));
  }
  menu.separate();
  menu.add({"print-scale", Desk::tr("Use the &Print Resolution as Scale…"), {Desk::tr("Shift+M")}},
           [&desk] { usePrintScale(desk); });
  menu.add({"file-scale",
            Desk::tr("Reset the Sc&ale"),
            {Desk::tr("Ctrl+Shift+M")},
            Desk::tr("Back to the image file's calibration, or to pixels")},
           [&desk] { desk.document().apply(calibrate(desk.document(), std::nullopt)); });
}

void addToolsMenu(Menu menu, const Desk& desk) {
  auto* group = new QActionGroup(&desk.window);
  Toolbox& tools = desk.tools;
  const auto add = [&](const Command& command, Tool& tool) {
    return group->addAction(menu.addToggle(command, [&desk, &tool](bool on) {
      if (on) {
        desk.canvas.setTool(&tool);
        desk.workbench.setGuideWanted(&tool == &desk.tools.tracer || &tool == &desk.tools.redrawer);
      }
    }));
  };
  desk.canvas.setPenEraser(&tools.eraser);
  add({"edge",
       Desk::tr("&Edge"),
       {Qt::Key_E},
       Desk::tr("Draw along an edge that you want. Hold Shift to draw exactly.")},
      tools.edgePen)
      ->setChecked(true);
  add({"not-edge", Desk::tr("&Not Edge"), {Qt::Key_N}, Desk::tr("Draw along a curve that you do not want.")},
      tools.notEdgePen);
  add({"erase",
       Desk::tr("Era&se"),
       {Qt::Key_X},
       Desk::tr("Click or sweep to take back your strokes, decisions and areas.")},
      tools.eraser);
  menu.separate();
  add({"accept",
       Desk::tr("&Accept"),
       {Qt::Key_Y},
       Desk::tr("Click a proposal to accept it, sweep across several, or hold Shift for a lasso.")},
      tools.acceptor);
  add({"reject",
       Desk::tr("&Reject"),
       {Qt::Key_R},
       Desk::tr("Click a proposal to reject it, sweep across several, or hold Shift for a lasso.")},
      tools.rejector);
  menu.separate();
  add({"select",
       Desk::tr("Se&lect"),
       {Qt::Key_V},
       Desk::tr("Click or lasso to select. Drag a point to move it, drag the curve to add one, right-click one to "
                "remove it.")},
      tools.selector);
  add({"trace",
       Desk::tr("&Trace"),
       {Qt::Key_L},
       Desk::tr(
           "Click along an edge, and finish with Enter. Start on a curve's end to extend it. Shift goes straight.")},
      tools.tracer);
  add({"cut", Desk::tr("&Cut"), {Qt::Key_K}, Desk::tr("Click a curve, or drag across curves, to cut there.")},
      tools.knife);
  add({"redraw",
       Desk::tr("Re&draw"),
       {Qt::Key_B},
       Desk::tr("Start on a curve and draw its better course. Hold Shift to draw exactly.")},
      tools.redrawer);
  menu.separate();
  add({"check",
       Desk::tr("Chec&k Area"),
       {Qt::Key_C},
       Desk::tr("Drag a box or a lasso around finished work: its proposals are accepted, and it stays as it is.")},
      tools.checker);
  add({"exclude",
       Desk::tr("E&xclude Area"),
       {Desk::tr("Shift+X")},
       Desk::tr("Drag a box or a lasso around what is to be left out.")},
      tools.excluder);
  add({"limit",
       Desk::tr("L&imit to Area"),
       {Desk::tr("Shift+L")},
       Desk::tr("Drag a box or a lasso around the only part to work on.")},
      tools.limiter);
  add({"scale",
       Desk::tr("&Measure a Scale Bar"),
       {Qt::Key_M},
       Desk::tr("Drag from one end of a scale bar to the other.")},
      tools.ruler);
}

void addReviewMenu(Menu menu, const Desk& desk) {
  const auto onView = [&desk](CurveEdit decide) {
    return [&desk, decide] {
      desk.document().applyLarge([decide, view = outlineOf(fromQt(desk.canvas.viewport().visible()))](const Document& document) {
        return decide(document, inState(curvesInside(document, view), CurveState::Proposed));
      });
    };
  };
  menu.add(
      {"review", Desk::tr("&Next Proposal"), {Qt::Key_G}, Desk::tr("Step through the proposals, least certain first")},
      [&desk] { desk.tour.nextProposal(); });
  confineToCanvas(desk, menu.add({"accept-selection", Desk::tr("&Accept Selection"), {Qt::Key_Return, Qt::Key_Enter}},
                                 [&desk] { desk.tour.decide(accept); }));
  confineToCanvas(desk, menu.add({"reject-selection", Desk::tr("&Reject Selection"), {Qt::Key_Backspace}},
                                 [&desk] { desk.tour.decide(reject); }));
  menu.add({"accept-view", Desk::tr("Accept All in &View"), {Desk::tr("Ctrl+Return")}}, onView(accept));
  menu.add({"reject-view", Desk::tr("Re&ject All in View"), {Desk::tr("Ctrl+Backspace")}}, onView(reject));
  menu.separate();
  menu.add({"doubt", Desk::tr("Next &Doubt"), {Qt::Key_Q}, Desk::tr("Go to where a stroke would teach the most")},
           [&desk] { desk.workbench.showNextDoubt(); });
  menu.add({"loose-end", Desk::tr("Next &Loose End"), {Qt::Key_Z}}, [&desk] { desk.tour.nextLooseEnd(); });
  menu.separate();
  menu.add({"check-view",
            Desk::tr("&Check This View"),
            {Desk::tr("Shift+C")},
            Desk::tr("Accept its proposals and keep it as it is")},
           [&desk] {
             desk.document().applyLarge([view = outlineOf(fromQt(desk.canvas.viewport().visible()))](const Document& document) { return addArea(document, AreaKind::Checked, view); });
           });
  menu.add({"unchecked", Desk::tr("Next &Unchecked View"), {Qt::Key_O}}, [&desk] { desk.tour.nextUncheckedView(); });
  QAction* done = menu.add({"done",
                            Desk::tr("&Image Is Done"),
                            {Desk::tr("Ctrl+D")},
                            Desk::tr("Accept all proposals and keep the whole image, or slice, as it is")},
                           [&desk] { toggleDone(desk); });
  done->setCheckable(true);
  const auto showDone = [&desk, done] { done->setChecked(isDone(desk.document())); };
  QObject::connect(&desk.workbench, &Workbench::busyChanged, done, showDone);
  QObject::connect(done, &QAction::triggered, done, showDone);
  menu.separate();
  menu.addToggle({"pause",
                  Desk::tr("&Pause Learning"),
                  {Desk::tr("Ctrl+P")},
                  Desk::tr("Keep the proposals as they are while you edit")},
                 [&desk](bool on) { desk.workbench.setPaused(on); });
  menu.add({"fill",
            Desk::tr("Cancel or Resume &Filling In"),
            {Desk::tr("Ctrl+.")},
            Desk::tr("Whether Limn goes on from the view to the rest of a large image")},
           [&desk] { desk.workbench.setFilling(!desk.workbench.isBusy()); });
}

void addClassMenu(Menu menu, const Desk& desk) {
  const auto changing = [&desk](const std::function<void(EdgeClass&)>& change) {
    return [&desk, change] {
      const std::string name = desk.document().currentClass().name;
      EdgeClass changed = desk.document().currentClass();
      change(changed);
      if (desk.document().apply(changeClass(desk.document(), name, changed))) {
        desk.document().setCurrentClass(changed.name);
        if (changed.name != name) {
          desk.browsing.followRenaming(name, changed.name);
        }
      }
    };
  };
  menu.add({"add-class", Desk::tr("&New Class…"), {Desk::tr("Ctrl+N")}}, [&desk] {
    if (const std::string name = askForClassName(desk, Desk::tr("New Class"), "");
        desk.document().apply(addClass(desk.document(), name))) {
      desk.document().setCurrentClass(name);
    }
  });
  menu.add({"rename-class", Desk::tr("&Rename Class…"), {Desk::tr("Ctrl+Shift+N")}},
           changing([&desk](EdgeClass& changed) {
             changed.name = askForClassName(desk, Desk::tr("Rename Class"), changed.name);
           }));
  menu.add({"colour-class", Desk::tr("Class &Colour…"), {Desk::tr("Ctrl+K")}}, changing([&desk](EdgeClass& changed) {
             const QColor colour = QColorDialog::getColor(changed.colour, &desk.window);
             changed.colour = colour.isValid() ? QColor(colour.rgb()) : changed.colour;
           }));
  menu.add({"show-class", Desk::tr("&Show or Hide Class"), {Desk::tr("Ctrl+H")}},
           changing([](EdgeClass& changed) { changed.visible = !changed.visible; }));
  menu.add({"lock-class", Desk::tr("&Lock or Unlock Class"), {Desk::tr("Ctrl+L")}},
           changing([](EdgeClass& changed) { changed.locked = !changed.locked; }));
  menu.add({"remove-class",
            Desk::tr("Remo&ve Class"),
            {Desk::tr("Ctrl+Shift+Del")},
            Desk::tr("Remove the class and its curves")},
           [&desk] { desk.document().applyLarge([name = desk.document().currentClass().name](const Document& document) { return document.setup().classNamed(name) != nullptr ? removeClass(document, name) : Edit(); }); });
  menu.separate();
  menu.add({"move-to-class",
            Desk::tr("&Move Selection to Class"),
            {Desk::tr("Ctrl+M")},
            Desk::tr("Give the selected curves the current class")},
           onSelection(desk, moveToCurrentClass));
  Menu choices = menu.submenu(Desk::tr("C&hoose Class"));
  for (int number = 1; number <= 9; ++number) {
    choices.add({QString("class-%1").arg(number), Desk::tr("Class &%1").arg(number), {QString::number(number)}},
                [&desk, number] {
                  if (const std::vector<EdgeClass>& classes = desk.document().setup().classes;
                      number <= countOf(classes)) {
                    desk.document().setCurrentClass(classes[number - 1].name);
                  }
                });
  }
}

void askForScale(const Desk& desk, double pixels) {
  // "1,000" could be one or a thousand, so it is not taken.
  static const QRegularExpression kLength(R"(^(?![1-9]\d{0,2},\d{3}(?!\d))(\d*[.,]?\d+) ?([^\d., ].{0,11})$)");
  const QString question =
      Desk::tr("The line is %1 pixels long. Its true length and unit, such as 50 µm:").arg(pixels, 0, 'f', 1);
  QString answer;
  for (bool answered = true;;) {
    answer = QInputDialog::getText(&desk.window, Desk::tr("Scale"), question, QLineEdit::Normal, answer, &answered)
                 .simplified();
    const QRegularExpressionMatch match = kLength.match(answer);
    const double size = match.captured(1).replace(',', '.').toDouble() / pixels;
    if (answered && size > 1e-20 && size < 1e20) {
      desk.document().apply(
          calibrate(desk.document(), Calibration{size, size, match.captured(2).replace("um", "µm").toStdString()}));
    } else if (answered) {
      continue;
    }
    return;
  }
}

}  // namespace limn
