#pragma once

#include <QWidget>

#include "app/jobs/training_job.h"

namespace limn {

// The model's score on held-back work against the amount that is finished, and whether it still rises.
class ScoreCurve : public QWidget {
  Q_OBJECT

 public:
  explicit ScoreCurve(const TrainingJob& job);

  [[nodiscard]] QSize sizeHint() const override;

 Q_SIGNALS:
  void hasScoresChanged(bool hasScores);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void follow();

  const TrainingJob& job_;
  std::map<int, double> scores_;
};

}  // namespace limn
