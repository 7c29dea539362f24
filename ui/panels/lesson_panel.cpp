#include "ui/panels/lesson_panel.h"

#include <QCoreApplication>
#include <QPainter>
#include <numeric>

#include "engine/pipeline/lesson.h"
#include "ui/tools/ink.h"

namespace limn {
namespace {

constexpr int kMargin = 10;
constexpr int kLine = 20;
constexpr int kPlotHeight = 38;
constexpr int kShownDetectors = 4;
constexpr int kPatchColumns = 8;
constexpr int kShownPatches = 24;
constexpr QColor kOnColour(0, 140, 210);

// The indices of the largest values, largest first.
std::vector<int> largest(const std::vector<float>& values, int count) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&values](int index) { return values[index]; });
  order.resize(std::min(count, countOf(order)));
  return order;
}

// Lays the sections out from the top down.
class Poster {
  Q_DECLARE_TR_FUNCTIONS(LessonPanel)

 public:
  Poster(QWidget& widget, const Lesson& lesson)
      : painter_(&widget), palette_(widget.palette()), lesson_(lesson), width_(widget.width() - 2 * kMargin) {
    painter_.setRenderHint(QPainter::Antialiasing);
  }

  void drawDetectors() {
    heading(tr("Kind of edge"));
    for (const int index : largest(lesson_.focus.weights, kShownDetectors)) {
      const float weight = lesson_.focus.weights[index];
      const QRectF row = take(kLine).adjusted(0, 1, 0, -1);
      if (weight > 0) {
        const int kinds = countOf(lesson_.kinds);
        const QString name = QString::fromStdString(lesson_.kinds[index % kinds]).replace('-', ' ');
        painter_.fillRect(QRectF(row.topLeft(), QSizeF(row.width() * weight, row.height())), faded(kOnColour));
        write(row.adjusted(4, 0, 0, 0), tr("%1, scale %2×").arg(name).arg(scaleOf(index / kinds)));
        write(row, tr("%1%").arg(qRound(100 * weight)), Qt::AlignRight);
      }
    }
  }

  void drawMixtures() {
    heading(tr("Mixtures"));
    if (lesson_.likeness.onEdge.size() == 0) {
      write(take(kLine), tr("Too few curves to fit."));
      return;
    }
    const QRectF legend = take(kLine);
    write(legend, tr("▬ on edges"), Qt::AlignLeft, kOnColour);
    write(legend, tr("┅ off edges"), Qt::AlignRight, kNotEdgeInk.colour);
    QRectF row;
    for (int i = 0; i < countOf(lesson_.filters); ++i) {
      row = i % 2 == 0 ? take(kLine + kPlotHeight + 4) : row;
      const QRectF box(row.x() + (i % 2) * (row.width() + kMargin) / 2, row.y(), (row.width() - kMargin) / 2, kLine);
      const Families::OfFilter& family = lesson_.families.filters()[i];
      const QString name = infoOf(lesson_.filters[i]).name;
      write(box, family.relevance > 0.3F ? tr("%1: decides").arg(name) : name);
      plot({box.bottomLeft(), QSizeF(box.width(), kPlotHeight)}, family.columns.first);
    }
  }

  void drawPatches() {
    heading(tr("Likeliest patches"));
    const Dictionary& dictionary = lesson_.dictionary;
    const int side = dictionary.cellSize();
    const double pitch = std::min(width_ / kPatchColumns, 34.0);
    std::vector<float> weights = dictionary.weights;
    for (int patch = 0; patch < countOf(weights); ++patch) {  // By the length of edge that they account for.
      weights[patch] *= static_cast<float>(dictionary.patches[patch].size());
    }
    QRectF row;
    for (int shown = 0; const int patch : largest(weights, kShownPatches)) {
      row = shown % kPatchColumns == 0 ? take(pitch) : row;
      QImage picture(side, side, QImage::Format_RGB32);
      picture.fill(palette_.base().color());
      for (const char16_t pixel : dictionary.patches[patch]) {
        picture.setPixelColor(pixel % side, pixel / side, palette_.text().color());
      }
      painter_.drawImage(QRectF(row.x() + pitch * (shown++ % kPatchColumns), row.y(), pitch - 4, pitch - 4), picture);
    }
  }

 private:
  static QColor faded(QColor colour) { return {colour.red(), colour.green(), colour.blue(), 90}; }

  QRectF take(double height) { return {kMargin, std::exchange(top_, top_ + height), width_, height}; }

  void write(const QRectF& box, const QString& text, Qt::Alignment alignment = Qt::AlignLeft, QColor colour = {}) {
    painter_.setPen(colour.isValid() ? colour : palette_.windowText().color());
    painter_.drawText(box, text, alignment | Qt::AlignVCenter);
  }

  void heading(const QString& text) {
    top_ += kMargin;
    painter_.save();
    QFont bold = painter_.font();
    bold.setBold(true);
    painter_.setFont(bold);
    write(take(kLine), text);
    painter_.restore();
  }

  // Both mixtures' densities along one response.
  void plot(const QRectF& box, int column) {
    constexpr int kSteps = 64;
    const GaussianMixture on = lesson_.likeness.onEdge.marginal(column);
    const GaussianMixture off = lesson_.likeness.offEdge.marginal(column);
    const Eigen::ArrayXf values = Eigen::ArrayXf::LinSpaced(kSteps, (on.means - 3 * on.variances.sqrt()).minCoeff(),
                                                            (on.means + 3 * on.variances.sqrt()).maxCoeff());
    const Eigen::ArrayXf onDensity = on.logDensity(values).exp();
    const Eigen::ArrayXf offDensity = off.logDensity(values).exp();
    const double scale = (box.height() - 3) / onDensity.max(offDensity).maxCoeff();
    const auto curveOf = [&](const Eigen::ArrayXf& density) {
      QPolygonF curve{box.bottomLeft()};
      for (int i = 0; i < kSteps; ++i) {
        curve << QPointF(box.x() + box.width() * i / (kSteps - 1), box.bottom() - scale * density(i));
      }
      return curve << box.bottomRight();
    };
    painter_.fillRect(box, palette_.base());
    painter_.setPen(QPen(kOnColour, 1.2));
    painter_.setBrush(faded(kOnColour));
    painter_.drawPolygon(curveOf(onDensity));
    painter_.setPen(QPen(kNotEdgeInk.colour, 1.5, Qt::DashLine));
    painter_.drawPolyline(curveOf(offDensity));
  }

  QPainter painter_;
  QPalette palette_;
  const Lesson& lesson_;
  double width_;
  double top_ = 0;
};

}  // namespace

LessonPanel::LessonPanel(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("What Limn has learned"));
  setMinimumSize(270, 550);
}

void LessonPanel::setLesson(std::shared_ptr<const Lesson> lesson) {
  lesson_ = std::move(lesson);
  update();
}

void LessonPanel::paintEvent(QPaintEvent* /*event*/) {
  if (!lesson_) {
    QPainter(this).drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                            tr("Draw along an edge\nto see what Limn learns."));
    return;
  }
  Poster poster(*this, *lesson_);
  poster.drawDetectors();
  poster.drawMixtures();
  poster.drawPatches();
}

}  // namespace limn
