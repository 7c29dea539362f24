#pragma once

#include <QWidget>
#include <memory>

namespace limn {

struct Lesson;

// Shows what the marks have taught: the detectors' weights, the mixtures and the dictionary.
class LessonPanel : public QWidget {
  Q_OBJECT

 public:
  explicit LessonPanel(QWidget* parent = nullptr);

  void setLesson(std::shared_ptr<const Lesson> lesson);
  [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const Lesson> lesson_;
};

}  // namespace limn
