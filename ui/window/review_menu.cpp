#include "app/document/areas.h"
#include "app/document/queries.h"
#include "ui/window/menus.h"

namespace limn {
namespace {

void toggleDone(const Desk& desk) {
  Document& document = desk.document();
  if (!isDone(document)) {
    desk.workbench.check(document.image()->bounds(), [](const Document& some) { return setDone(some, true); });
  } else if (desk.filing.isLeaving()) {
    // The key was most likely meant for the image that is on its way.
    Q_EMIT desk.workbench.announced(Desk::tr("This image is done already, and the next is not open yet."));
  } else {
    document.applyLarge([](const Document& some) { return setDone(some, false); });
  }
}

}  // namespace

void addReviewMenu(Menu menu, const Desk& desk) {
  const auto onView = [&desk](CurveEdit decide) {
    return [&desk, decide] {
      desk.document().applyLarge(
          [decide, view = outlineOf(fromQt(desk.canvas.viewport().visible()))](const Document& document) {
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
           [&desk] { desk.workbench.checkArea(outlineOf(fromQt(desk.canvas.viewport().visible()))); });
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

}  // namespace limn
