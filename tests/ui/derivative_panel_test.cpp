#include "ui/panels/derivative_panel.h"

#include <QCheckBox>
#include <QComboBox>

#include "tests/support/command.h"
#include "tests/support/window_fixture.h"

namespace limn {
namespace {

class Panel : public WindowFixture {
 protected:
  Panel() {
    press("F3");
    waitUntil([this] { return view().progress() == 1; });
  }

  [[nodiscard]] FieldView& view() const { return *window.findChild<FieldView*>(); }

  template <typename Widget>
  [[nodiscard]] Widget* control(const QString& name) const {
    const QList<Widget*> all = window.findChild<DerivativePanel*>()->findChildren<Widget*>();
    return *std::ranges::find_if(
        all, [&](Widget* one) { return one->accessibleName() == name || one->property("text") == name; });
  }

  void expectNewPictureAfter(const std::function<void()>& act) {
    const QImage before = view().grab().toImage();
    act();
    EXPECT_NO_THROW(waitUntil([&] { return view().progress() == 1 && view().grab().toImage() != before; }));
  }
};

TEST_F(Panel, FollowsTheViewAndTheControls) {
  expectNewPictureAfter([this] { press("Ctrl+0"); });
  EXPECT_EQ(view().paneViewport().zoom, canvas().viewport().zoom);
  expectNewPictureAfter([this] { QTest::keyClick(control<QSlider>("Strength"), Qt::Key_Home); });
  expectNewPictureAfter([this] { QTest::keyClick(control<QComboBox>("Model"), Qt::Key_Down); });
  for (int quantity = 0; quantity < 7; ++quantity) {
    expectNewPictureAfter([this] { QTest::keyClick(control<QComboBox>("What to show"), Qt::Key_Down); });
  }
  expectNewPictureAfter([this] { QTest::mouseClick(&view(), Qt::LeftButton, {}, {30, 80}); });
}

TEST_F(Panel, ExportsTheCommandLinesField) {
  nameNextFile(path("panel.tif"));
  QTest::mouseClick(control<QPushButton>("Export…"), Qt::LeftButton);
  waitUntil([this] { return QFile::exists(path("panel.tif")); });
  ASSERT_EQ(runLimn({"derivatives", image, "-o", path("command.tif")}).code, 0);
  EXPECT_EQ(contentsOf(path("panel.tif")), contentsOf(path("command.tif")));
}

TEST_F(Panel, OneSwitchSaysWhetherTheEngineDenoises) {
  strokeWave(0);
  const std::vector<Curve> denoised = annotation().curves;
  QTest::mouseClick(control<QCheckBox>("Find edges in the denoised image"), Qt::LeftButton, {}, {8, 8});
  settle();
  EXPECT_NE(annotation().curves, denoised);
  EXPECT_GT(coverage(annotation().curves, waves[2]), 0.95);
  press("Ctrl+Z");
  settle();
  EXPECT_EQ(annotation().curves, denoised);
}

}  // namespace
}  // namespace limn
