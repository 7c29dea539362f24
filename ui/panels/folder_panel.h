#pragma once

#include <QComboBox>
#include <QLabel>
#include <QListView>
#include <QWidget>

#include "ui/panels/folder_list.h"

namespace limn {

// The folder's images, with their states.
class FolderPanel : public QWidget {
  Q_OBJECT

 public:
  FolderPanel(const FolderJob& folder, FolderList& list, const QList<QAction*>& actions);

  // -1 for none.
  void setCurrent(int image);
  [[nodiscard]] QSize sizeHint() const override { return {270, 500}; }

 Q_SIGNALS:
  void chosen(const QString& path);
  void uncertaintiesWanted();

 private:
  void sort();
  void count();

  const FolderJob& folder_;
  FolderList& list_;
  QListView* view_ = new QListView;
  QComboBox* order_ = new QComboBox;
  QLabel* counts_ = new QLabel;
  int current_ = -1;
};

}  // namespace limn
