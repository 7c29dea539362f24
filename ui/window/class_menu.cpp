#include <QActionGroup>
#include <QColorDialog>
#include <QInputDialog>

#include "app/document/edits.h"
#include "engine/core/numbers.h"
#include "ui/panels/dialogs.h"
#include "ui/window/menus.h"

namespace limn {
namespace {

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

void addForms(Menu menu, const Desk& desk) {
  menu.widget()->setObjectName("forms");
  menu.widget()->setToolTipsVisible(true);
  auto* group = new QActionGroup(&desk.window);
  const auto add = [&](const Command& command, std::optional<Form> form) {
    QAction* action =
        group->addAction(menu.add(command, [&desk, form] { desk.document().apply(setForm(desk.document(), form)); }));
    action->setCheckable(true);
    QObject::connect(menu.widget(), &QMenu::aboutToShow, action, [&desk, action, form] {
      action->setChecked(desk.workbench.document() != nullptr && desk.document().currentClass().form == form);
    });
  };
  add({"form-automatic",
       Desk::tr("&Automatic Form"),
       {Desk::tr("Alt+0")},
       Desk::tr("Limn infers the form from your strokes")},
      std::nullopt);
  menu.separate();
  add({"form-lines",
       Desk::tr("&Lines"),
       {Desk::tr("Alt+1")},
       Desk::tr("Curves that may end anywhere, such as cracks or fibres")},
      Form::Lines);
  add({"form-cells",
       Desk::tr("&Cells That Tile the Image"),
       {Desk::tr("Alt+2")},
       Desk::tr("Walls that neighbours share. What cannot close is left out.")},
      Form::Cells);
  add({"form-outlines",
       Desk::tr("&Outlines of Objects"),
       {Desk::tr("Alt+3")},
       Desk::tr("A ring around each object. What cannot close is left out.")},
      Form::Outlines);
}

}  // namespace

void addClassMenu(Menu menu, const Desk& desk) {
  const auto changing = [&desk](const std::function<void(EdgeClass&)>& change) {
    return [&desk, change] {
      const std::string name = desk.document().currentClass().name;
      EdgeClass changed = desk.document().currentClass();
      change(changed);
      Document& document = desk.document();
      if (changed.name == name || changed.name.empty() || document.isReadOnly()) {
        document.apply(changeClass(document, name, changed));
        return;
      }
      document.applyLarge([name, changed](const Document& some) {
        return some.setup().classNamed(name) != nullptr ? changeClass(some, name, changed) : Edit();
      });
      document.setCurrentClass(changed.name);
      desk.models.followRenaming(name, changed.name);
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
  addForms(menu.submenu(Desk::tr("&Form")), desk);
  menu.add({"show-class", Desk::tr("&Show or Hide Class"), {Desk::tr("Ctrl+H")}},
           changing([](EdgeClass& changed) { changed.visible = !changed.visible; }));
  menu.add({"lock-class", Desk::tr("&Lock or Unlock Class"), {Desk::tr("Ctrl+L")}},
           changing([](EdgeClass& changed) { changed.locked = !changed.locked; }));
  menu.add({"remove-class",
            Desk::tr("Remo&ve Class"),
            {Desk::tr("Ctrl+Shift+Del")},
            Desk::tr("Remove the class and its curves")},
           [&desk] {
             desk.document().applyLarge([name = desk.document().currentClass().name](const Document& document) {
               return document.setup().classNamed(name) != nullptr ? removeClass(document, name) : Edit();
             });
           });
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

}  // namespace limn
