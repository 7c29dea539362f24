#include <QMimeData>
#include <QStatusBar>
#include <QToolButton>

#include "tests/support/command.h"
#include "tests/support/window_fixture.h"
#include "ui/window/welcome.h"

namespace limn {
namespace {

using testing::HasSubstr;
using Window = WindowFixture;

TEST_F(Window, DrawSeeProposalsUndoSaveAndReopen) {
  drag(strokeAlong(waves[0], 40, 100).points);
  EXPECT_TRUE(isPainted(waves[0][70], kEdgeInk)) << "ink must not wait for the engine";
  settle();
  EXPECT_TRUE(isPainted(waves[2][150], kProposalInk));
  const std::vector<Curve> afterOne = annotation().curves;

  press("N");
  strokeWave(2);
  EXPECT_FALSE(isPainted(waves[2][150], kProposalInk));
  press("Ctrl+Z");
  settle();
  EXPECT_EQ(annotation().curves, afterOne);
  press("Ctrl+Y");
  EXPECT_EQ(annotation().marks.size(), 2);
  press("Ctrl+Z");
  settle();

  EXPECT_TRUE(window.isWindowModified());
  press("Ctrl+S");
  settle();
  EXPECT_FALSE(window.isWindowModified());
  Driver again;
  again.open(image);
  EXPECT_EQ(again.annotation().curves, afterOne);
  EXPECT_EQ(again.annotation().marks.size(), 1);
}

TEST_F(Window, ExportsJustWhatTheCommandLineGives) {
  strokeWave(0);
  press("]");
  EXPECT_EQ(annotation().settings.sensitivity, 0.55);
  press("N");
  drag(strokeAlong(waves[2], 40, 100).points);
  press("Ctrl+S");
  for (const QString suffix : {".png", ".geojson"}) {
    nameNextFile(path("window" + suffix));
    press("Ctrl+E");
    settle();
    ASSERT_EQ(runLimn({"propagate", image, "--marks", image + kAnnotationSuffix, "-o", path("command" + suffix)}).code,
              0);
    EXPECT_EQ(contentsOf(path("window" + suffix)), contentsOf(path("command" + suffix)));
  }
}

TEST_F(Window, ShowsSavedCurvesEvenIfTheEngineWouldFindOthers) {
  const Curve odd{.id = 1, .points = {{20, 50}, {280, 52}}};
  writeAnnotation(image + kAnnotationSuffix, {.imagePath = image,
                                              .imageSize = kSize,
                                              .marks = {strokeAlong(waves[0], 40, 100)},
                                              .curves = {odd},
                                              .curvesAreCurrent = true});
  open(image);
  EXPECT_THAT(annotation().curves, testing::ElementsAre(odd));
  EXPECT_TRUE(isPainted({150, 51}, kProposalInk));
}

TEST_F(Window, ThePenSnapsUnlessShiftIsHeld) {
  strokeWave(0);
  EXPECT_LT(distanceTo(waves[0], annotation().curves[0].points[2]), 0.3);
  press("Ctrl+Z");
  strokeWave(0, Qt::ShiftModifier);
  EXPECT_EQ(annotation().curves[0].points, annotation().marks[0].points);
}

TEST_F(Window, TheEraserRemovesTheStrokeThatItCrosses) {
  strokeWave(0);
  strokeWave(1);
  const std::vector<Mark> both = annotation().marks;
  press("X");
  drag({{80, 10}, {80, 50}});
  EXPECT_THAT(annotation().marks, testing::ElementsAre(both[1]));
  press("Ctrl+Z");
  EXPECT_EQ(annotation().marks, both);
}

TEST_F(Window, ZoomsAtTheCursorAndPans) {
  const Point place(60, 40);
  const QPointF cursor = onScreen(place);
  const double zoom = canvas().viewport().zoom;
  QWheelEvent wheel(cursor, cursor, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&canvas(), &wheel);
  EXPECT_GT(canvas().viewport().zoom, 1.5 * zoom);
  EXPECT_LT(QLineF(onScreen(place), cursor).length(), 0.01);

  const QPointF centre = canvas().viewport().centre;
  QTest::keyPress(&canvas(), Qt::Key_Space);
  drag({{100, 100}, {90, 100}});
  QTest::keyRelease(&canvas(), Qt::Key_Space);
  drag({{100, 100}, {100, 95}}, {}, Qt::MiddleButton);
  EXPECT_LT(QLineF(canvas().viewport().centre, centre + QPointF(10, 5)).length(), 0.01);
  EXPECT_THAT(annotation().marks, testing::IsEmpty());
}

TEST_F(Window, KeysHideTheCurvesAndShowTheMaps) {
  const QImage bare = canvas().grab().toImage();
  strokeWave(0);
  press("T");
  EXPECT_EQ(canvas().grab().toImage(), bare);
  press("T");
  QList<QImage> seen{canvas().grab().toImage()};
  for (const char* key : {"P", "U"}) {
    press(key);
    settle();
    EXPECT_FALSE(seen.contains(canvas().grab().toImage())) << key;
    seen << canvas().grab().toImage();
  }
  press("U");
  settle();
  EXPECT_EQ(canvas().grab().toImage(), seen.front());
  press("W");
  waitUntil([this] { return window.statusBar()->currentMessage().startsWith("Sweep 1"); });
  settle();
  EXPECT_NE(canvas().grab().toImage(), seen.front());
}

TEST_F(Window, ClosingWithUnsavedWorkAsks) {
  strokeWave(0);
  answerNext(QMessageBox::Cancel);
  window.close();
  settle();
  EXPECT_TRUE(window.isVisible());
  answerNext(QMessageBox::Save);
  window.close();
  waitUntil([this] { return !window.isVisible(); });
  EXPECT_EQ(readAnnotation(image + kAnnotationSuffix).marks.size(), 1);
}

TEST_F(Window, ADamagedAnnotationIsNamedAndLeftAlone) {
  const QString damaged = write("waves.png.limn.json", "{\"type\":");
  window.open(image);
  EXPECT_THAT(takeMessage(), HasSubstr("waves.png.limn.json"));
  strokeWave(0);
  nameNextFile(path("rescued"));
  press("Ctrl+S");
  settle();
  EXPECT_EQ(contentsOf(damaged), "{\"type\":");
  open(path("rescued.limn.json"));
  EXPECT_EQ(annotation().marks.size(), 1);
}

TEST_F(Window, OpensADroppedImageAndSurvivesABadOne) {
  window.open(write("notes.png", "no image"));
  EXPECT_THAT(takeMessage(), HasSubstr("notes.png"));
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(write("other.png", contentsOf(image)))});
  QDragEnterEvent enter({50, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QDropEvent drop({50, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &drop);
  settle();
  EXPECT_EQ(annotation().imagePath, path("other.png"));
}

TEST(Welcome, OffersSamples) {
  Driver driver;
  QTest::mouseClick(driver.window.findChild<Welcome*>()->findChild<QToolButton*>(), Qt::LeftButton);
  driver.settle();
  EXPECT_TRUE(driver.annotation().imagePath.endsWith("cells.png"));
  EXPECT_TRUE(driver.canvas().isVisible());
}

}  // namespace
}  // namespace limn
