#pragma once

#include "ui/window/browsing.h"

namespace limn {

// Loading, saving and applying what was learned.
class Models : public QObject {
  Q_OBJECT

 public:
  Models(QWidget& window, Workbench& workbench, Browsing& browsing, Tasks& tasks)
      : window_(window), workbench_(workbench), browsing_(browsing), tasks_(tasks) {}

  // All that the folder, or else the open image, started from and has added.
  [[nodiscard]] SavedModel whole() const;
  void updateImage();
  void applyToAll();
  void askToLoad();
  void askToSave();
  // Offers to do the same in the folder's other images.
  void followRenaming(const std::string& from, const std::string& to);

 Q_SIGNALS:
  void announced(const QString& message);

 private:
  void startFrom(const QString& text, const SavedModel& model);

  QWidget& window_;
  Workbench& workbench_;
  Browsing& browsing_;
  Tasks& tasks_;
};

}  // namespace limn
