#pragma once

#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QPushButton>

#include "tests/support/driver.h"
#include "tests/support/workspace.h"
#include "ui/panels/folder_panel.h"

namespace limn {

// The real window, open on the workspace's image.
class WindowFixture : public Workspace, public Driver {
 protected:
  WindowFixture() { open(image); }

  void strokeWave(int index, Qt::KeyboardModifiers modifiers = {}) {
    drag(transformed(strokeAlong(waves[index], 40, 100).points, 1, {0, 1}), modifiers);
    waitForProposals();
  }

  // With two more copies of the image.
  void openFolder() {
    for (const char* name : {"waves2.png", "waves3.png"}) {
      QFile::copy(image, path(name));
    }
    open(folder.path());
  }

  void pressAndSettle(const QString& keys) {
    press(keys);
    settle();
  }

  [[nodiscard]] bool isFlashing() const { return canvas().changeFlash().isActive(); }

  // Has `act` use the next modal dialog of that type, once it is up.
  template <typename Dialog>
  void onNext(const std::function<void(Dialog&)>& act) {
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, [timer, act] {
      if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
        timer->stop();
        act(*dialog);
      }
    });
    timer->start(1);
  }

  void answerNext(QMessageBox::StandardButton button) {
    onNext<QMessageBox>([button](QMessageBox& box) { QTest::mouseClick(box.button(button), Qt::LeftButton); });
  }

  void nameNextFile(const QString& name) {
    onNext<QFileDialog>([name](QFileDialog& dialog) {
      auto* edit = dialog.findChild<QLineEdit*>("fileNameEdit");
      edit->setText(name);
      static_cast<QDialog&>(dialog).accept();
    });
  }

  void nameNextExport(const QString& name) {
    onNext<QDialog>([name](QDialog& dialog) {
      dialog.findChild<QLineEdit*>(QString(), Qt::FindDirectChildrenOnly)->setText(name);
      dialog.accept();
    });
  }

  void typeNext(const QString& text) {
    onNext<QInputDialog>([text](QInputDialog& dialog) {
      dialog.setTextValue(text);
      dialog.accept();
    });
  }

  // The one that runs nearest to the place.
  [[nodiscard]] Curve curveAt(Point place) const {
    return std::ranges::min(annotation().curves, {}, [place](const Curve& curve) {
      return distanceTo(curve.points, place) + (curve.isDeleted() ? 1 : 0);
    });
  }

  // Of the list of the folder's images.
  [[nodiscard]] std::string rowText(int row) const {
    const QAbstractItemModel& list =
        *window.findChild<FolderPanel*>()->findChild<QListView*>(QString(), Qt::FindDirectChildrenOnly)->model();
    return list.data(list.index(row, 0)).toString().toStdString();
  }

  static QMessageBox& nextMessage() {
    QMessageBox* box = nullptr;
    waitUntil([&box] { return (box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) != nullptr; });
    return *box;
  }

  // Waits for a message, dismisses it and returns its text.
  static std::string takeMessage() {
    QMessageBox& box = nextMessage();
    std::string text = box.text().toStdString();
    box.close();
    return text;
  }

  // Whether that colour is painted within three screen pixels of the place.
  [[nodiscard]] static bool isPainted(const QImage& screen, QPointF place, QColor colour) {
    for (int i = 0; i < 49; ++i) {
      const QColor seen = screen.pixelColor(place.toPoint() + QPoint(i % 7 - 3, i / 7 - 3));
      if (std::abs(seen.red() - colour.red()) + std::abs(seen.green() - colour.green()) +
              std::abs(seen.blue() - colour.blue()) <
          110) {
        return true;
      }
    }
    return false;
  }
  [[nodiscard]] bool isPainted(Point place, const Ink& ink) const {
    return isPainted(canvas().grab().toImage(), onScreen(place), ink.colour);
  }
};

}  // namespace limn
