#pragma once

#include <QPointer>
#include <QTreeWidget>

#include "app/document/document.h"

namespace limn {

// The classes: which is current, and which are shown or locked.
class ClassList : public QTreeWidget {
  Q_OBJECT

 public:
  ClassList();

  void setDocument(Document& document);
  [[nodiscard]] QSize sizeHint() const override { return {240, 130}; }

 private:
  void refresh();

  QPointer<Document> document_;
};

}  // namespace limn
