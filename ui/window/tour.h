#pragma once

#include "app/document/queries.h"
#include "ui/window/workbench.h"

namespace limn {

// Takes the user round what is left to do: proposals, loose ends and unchecked views.
class Tour : public QObject {
  Q_OBJECT

 public:
  Tour(Workbench& workbench, Canvas& canvas);

  void nextProposal();
  // Applies it to the selection. If that is the proposal under review, the review goes on to the
  // next as soon as the engine has learned from it.
  void decide(Edit (*decision)(const Document&, const Curves&));
  void nextLooseEnd();
  void nextUncheckedView();

 Q_SIGNALS:
  void announced(const QString& message);

 private:
  void review(const Curve* after);
  [[nodiscard]] bool isReviewing() const;

  Workbench& workbench_;
  Canvas& canvas_;
  CurvePtr reviewed_;
  bool awaitsEngine_ = false;
  LooseEnd looseEnd_;
};

}  // namespace limn
