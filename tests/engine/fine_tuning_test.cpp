// Training the network on finished work.
#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "engine/core/parallel.h"
#include "engine/core/stop.h"
#include "engine/training/trainer.h"
#include "engine/training/truth.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

const cv::Size kSize(288, 240);
constexpr double kLittleEffort = 0.15;

// Rings that are all alike, but for a dot in the middle of every second one. No detector tells them apart.
struct Rings {
  explicit Rings(int seed) {
    Drawing drawing(kSize);
    cv::RNG random(seed + 1);
    for (int i = 0; i < 30; ++i) {
      const Point centre = Point(cv::Point(24 + 48 * (i % 6), 24 + 48 * (i / 6))) +
                           Point(random.uniform(-4., 4.), random.uniform(-4., 4.));
      const bool hasDot = (i + i / 6 + seed) % 2 == 0;
      drawing.line((hasDot ? dotted : plain).emplace_back(circle(centre, random.uniform(11., 15.))), -50);
      drawing.line(circle(centre, 1), hasDot ? 60 : 0, 2);
    }
    snapshot = drawing.noise(4, seed + 1).snapshot();
  }

  [[nodiscard]] Snapshot finished() const {
    Snapshot done = marked(dotted, kDefaultLabel, snapshot);
    done.areas = {wholeImage(kSize, 0)};
    return done;
  }

  static Snapshot marked(std::span<const Polyline> lines, const std::string& label, Snapshot snapshot) {
    for (const Polyline& line : lines) {
      snapshot.marks.push_back({.points = line, .exact = true, .label = label});
    }
    return snapshot;
  }

  std::vector<Polyline> dotted;
  std::vector<Polyline> plain;
  Snapshot snapshot;
};

TrainingWork workOf(const std::vector<Snapshot>& items) {
  return {countOf(items), [items](int item) { return std::vector{items[item]}; }};
}

Training trainedOn(const std::vector<Snapshot>& items, const TrainingOptions& options = {.effort = kLittleEffort}) {
  return train(workOf(items), testBackbone(), options);
}

double shareFound(std::span<const Polyline> lines, const Model& model, Snapshot image,
                  const std::string& label = kDefaultLabel) {
  image.model = std::make_shared<Model>(model);
  std::vector<Curve> curves = Pipeline().run(image).curves();
  std::erase_if(curves, [&label](const Curve& curve) { return curve.label != label; });
  double total = 0;
  for (const Polyline& line : lines) {
    total += coverage(curves, line) / countOf(lines);
  }
  return total;
}

TEST(FineTuning, LearnsWhatNoDetectorTellsApartAndStrokesRefineIt) {
  const Training training = trainedOn({Rings(0).finished(), Rings(1).finished()});
  ASSERT_TRUE(training.model.classes.at(kDefaultLabel).detectors.trained);
  EXPECT_GT(training.score, 0.9);
  EXPECT_EQ(training.earlierScore, 0);
  Rings next(2);
  EXPECT_GT(shareFound(next.dotted, training.model, next.snapshot), 0.95);
  EXPECT_LT(shareFound(next.plain, training.model, next.snapshot), 0.05);

  next.snapshot.marks = {strokeAlong(next.dotted[0], 0, 50, MarkKind::NotEdge), {.points = next.plain[9]}};
  EXPECT_LT(shareFound(std::span(next.dotted).first(1), training.model, next.snapshot), 0.1);
  EXPECT_GT(shareFound(std::span(next.dotted).subspan(1), training.model, next.snapshot), 0.95);
  EXPECT_LT(shareFound(std::span(next.plain).first(9), training.model, next.snapshot), 0.05);
  next.snapshot.model = std::make_shared<Model>(training.model);
  const std::shared_ptr<const Model> taught = Pipeline().run(next.snapshot).taught;
  EXPECT_THAT(taught->trainedDetectors(), testing::IsEmpty());
  EXPECT_EQ(merged(*taught, {&training.model, 1}).trainedDetectors(), training.model.trainedDetectors());
}

TEST(FineTuning, GivesTheSameModelOnOneThreadAndScoresAnEarlierOneAlike) {
  const Training shared = trainedOn({Rings(0).finished()}, {.effort = kLittleEffort / 2});
  ASSERT_EQ(shared.model.trainedDetectors().size(), 1);
  const OneThread scope;
  const Training alone =
      trainedOn({Rings(0).finished()}, {.effort = kLittleEffort / 2, .earlier = std::make_shared<Model>(shared.model)});
  EXPECT_TRUE(alone.model == shared.model);
  EXPECT_EQ(alone.earlierScore, shared.score);
}

TEST(FineTuning, ClassesAndFurtherChannelsTrainTogether) {
  // Three channels of clutter fill the picture that the encoder sees, and the stain shows only in what is left.
  const auto hidden = [](const Rings& rings, int seed) {
    const cv::Mat1f pixels = rings.snapshot.image->read({{}, kSize});
    cv::Mat1f dots(kSize, 0.0F);
    for (const Polyline& ring : seed % 2 == 0 ? rings.plain : rings.dotted) {
      cv::circle(dots, pixelAt(middleOf(ring)), 8, 60, cv::FILLED);
    }
    std::vector<cv::Mat> channels;
    for (int channel = 0; channel < 6; ++channel) {
      cv::Mat1f clutter(kSize / 48);
      cv::RNG(seed * 3 + channel / 2 + 1).fill(clutter, cv::RNG::UNIFORM, 0, 200);
      cv::resize(clutter, clutter, kSize, 0, 0, cv::INTER_CUBIC);
      channels.emplace_back(clutter + pixels + (channel % 2 == 0 ? 0.5 : -0.5) * dots);
    }
    cv::Mat merged;
    cv::merge(channels, merged);
    return Snapshot{.image = std::make_shared<MemorySource>(merged), .backbone = testBackbone()};
  };
  std::vector<Snapshot> items;
  for (int seed = 0; seed < 4; ++seed) {
    const Rings rings(seed);
    Snapshot item = Rings::marked(rings.plain, seed % 2 == 0 ? "stained" : "clear", hidden(rings, seed));
    items.push_back(Rings::marked(rings.dotted, seed % 2 == 0 ? "clear" : "stained", item));
    items.back().areas = {wholeImage(kSize, 0)};
  }
  const Model model = trainedOn(items, {.effort = 2 * kLittleEffort}).model;
  const std::vector<TrainedDetector> heads = model.trainedDetectors();
  ASSERT_EQ(heads.size(), 2);
  EXPECT_EQ(heads[0].network, heads[1].network);
  const Rings next(6);
  EXPECT_GT(shareFound(next.plain, model, hidden(next, 6), "stained"), 0.85);
  EXPECT_GT(shareFound(next.dotted, model, hidden(next, 6), "clear"), 0.85);
}

TEST(FineTuning, StrokesAloneTrainNoNetworkAndWhatTheyLeaveUnmarkedIsUnknown) {
  const Rings begun(1);
  const Snapshot unfinished = Rings::marked(std::span(begun.dotted).first(2), kDefaultLabel, begun.snapshot);
  const Training quick = trainedOn({unfinished});
  EXPECT_THAT(quick.model.trainedDetectors(), testing::IsEmpty());
  EXPECT_FALSE(quick.score);
  EXPECT_EQ(quick.taught, 1);
  const Model model = trainedOn({Rings(0).finished(), unfinished, unfinished, unfinished}).model;
  EXPECT_GT(shareFound(begun.dotted, model, begun.snapshot), 0.95);
}

TEST(FineTuning, StopsWhenAsked) {
  std::stop_source source;
  double last = 0;
  const auto progress = [&](double done) {
    last = done;
    if (done > 0.05) {
      source.request_stop();
    }
  };
  EXPECT_THROW(
      std::ignore = train(workOf({Rings(0).finished()}), testBackbone(), {.progress = progress}, source.get_token()),
      Stopped);
  EXPECT_LT(last, 0.06);
}

TEST(Truth, WeighsWhatIsKnownAndNothingThatIsHeldBackOrExcluded) {
  Snapshot person = Drawing({300, 200}).noise(3).snapshot();
  person.areas = {{AreaKind::Checked, outlineOf({0, 0, 140, 200})}, {AreaKind::Excluded, outlineOf({60, 90, 20, 20})}};
  person.marks = {{.points = {{0, 50.5}, {140, 50.5}}, .exact = true, .teaching = Teaching::Bulk, .isAccepted = true},
                  {.kind = MarkKind::NotEdge, .points = {{60, 150}, {80, 150}}},
                  {.points = {{200, 100.5}, {260, 100.5}}, .exact = true}};
  const Truth truth = Truth::ofEach({&person, 1}).front();
  const Viewport view{person.image->bounds()};
  const cv::Mat1f weights = truth.weights(view);
  EXPECT_EQ(weights(50, 70), 1);
  EXPECT_EQ(weights(20, 70), 1);
  EXPECT_EQ(weights(100, 70), 0);
  EXPECT_EQ(weights(150, 70), 3);
  EXPECT_EQ(weights(103, 230), 3);
  EXPECT_EQ(weights(120, 230), 0);
  const cv::Mat1b heldBack = truth.maskOf(Truth::Part::HeldBack, view);
  EXPECT_NEAR(cv::countNonZero(heldBack), 20 * 200, 2 * 200);
  EXPECT_EQ(cv::norm(weights, cv::NORM_L1, heldBack), 0);
  EXPECT_EQ(cv::countNonZero(heldBack & truth.maskOf(Truth::Part::Learned, view)), 0);
  const cv::Mat1f target = truth.target(kDefaultLabel, view);
  EXPECT_NEAR(target(100, 230), 1, 0.02);
  EXPECT_FLOAT_EQ(target(99, 230), target(101, 230));
  EXPECT_LT(target(150, 70), 1e-3);
}

}  // namespace
}  // namespace limn
