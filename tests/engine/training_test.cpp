// What one image teaches another.
#include <gmock/gmock.h>

#include <numeric>
#include <opencv2/core.hpp>

#include "engine/pipeline/lesson.h"
#include "engine/training/trainer.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

const cv::Size kSize(400, 400);

// Faint and strong lines in turn.
class Learning : public testing::Test {
 protected:
  [[nodiscard]] Snapshot imageNumber(int seed, std::vector<Mark> marks = {}) const {
    Drawing drawing(kSize);
    for (size_t i = 0; i < courses.size(); ++i) {
      drawing.line(courses[i], (i + seed) % 2 == 0 ? -25 : -80);
    }
    return drawing.noise(3, seed + 1).snapshot(std::move(marks));
  }

  [[nodiscard]] Knowledge trainedOn(const std::shared_ptr<const Model>& model, size_t first, size_t step) const {
    std::vector<Mark> marks;
    for (size_t i = first; i < courses.size(); i += step) {
      marks.push_back({.points = courses[i], .exact = true});
    }
    Trainer trainer(model);
    trainer.addFinished(std::array{imageNumber(0, marks)});
    return trainer.finish();
  }

  std::vector<Polyline> courses = wavesAcross(kSize);
};

TEST_F(Learning, TwoStrokesCarryToAnImageWithNoneAndItsOwnOverruleThem) {
  Snapshot next = imageNumber(1);
  next.knowledge =
      Pipeline()
          .run(imageNumber(0, {strokeAlong(courses[0], 50, 110), strokeAlong(courses[1], 50, 110, MarkKind::NotEdge)}))
          .taught;
  const Result carried = Pipeline().run(next);
  EXPECT_GT(coverage(carried.curves(), courses[5]), 0.9);
  EXPECT_LT(coverage(carried.curves(), courses[4]), 0.1);
  EXPECT_THAT(carried.taught->classes, testing::IsEmpty());

  for (int i = 0; i < 6; ++i) {
    next.marks.push_back(strokeAlong(courses[i], 50, 200, i % 2 == 0 ? MarkKind::Edge : MarkKind::NotEdge));
  }
  const std::vector<Curve> overruled = Pipeline().run(next).curves();
  EXPECT_GT(coverage(overruled, courses[6]), 0.9);
  EXPECT_LT(coverage(overruled, courses[7]), 0.1);
}

TEST_F(Learning, AnImageWithNoEdgesStaysEmpty) {
  Snapshot blank = Drawing(kSize).noise(3).snapshot();
  blank.knowledge = std::make_shared<Knowledge>(trainedOn(testModel(), 0, 1));
  EXPECT_LT(totalLength(Pipeline().run(blank).curves()), 100);
}

TEST_F(Learning, TrainingFindsOnlyTheKindThatWasDrawn) {
  Snapshot next = imageNumber(1);
  next.knowledge = std::make_shared<Knowledge>(trainedOn(testModel(), 0, 2));
  const std::vector<Curve> curves = Pipeline().run(next).curves();
  EXPECT_GT(coverage(curves, courses[5]), 0.8);
  EXPECT_LT(coverage(curves, courses[4]), 0.1);
}

TEST_F(Learning, ThePapersPresetHasTwoFiltersLargeCellsAndEquallyLikelyPatches) {
  Snapshot next = imageNumber(1);
  next.model = std::make_shared<Model>(paperModel());
  next.knowledge = std::make_shared<Knowledge>(trainedOn(next.model, 1, 2));
  const Result result = Pipeline().run(next);
  EXPECT_THAT(result.lesson->kinds, testing::ElementsAre("gradient", "laplacian"));
  EXPECT_EQ(result.lesson->trained.onEdge.means.cols(), 2);
  EXPECT_EQ(result.lesson->dictionary.cellSize(), 20);
  EXPECT_THAT(result.lesson->dictionary.weights, testing::Each(result.lesson->dictionary.weights.back()));
  // The gradient finds a line by its flank, which training takes to be right within 3 px.
  EXPECT_GT(coverage(result.curves(), courses[4], 3), 0.6);
  EXPECT_LT(coverage(result.curves(), courses[5], 3), 0.1);
}

TEST(Experience, ThinningKeepsEachKindsWorth) {
  cv::RNG random(5);
  std::vector<Exemplar> exemplars(500);
  std::ranges::generate(exemplars, [&random] {
    return Exemplar{random.uniform(0, 5) > 0, random.uniform(0.1F, 2.0F)};
  });
  const auto worthOf = [](const std::vector<Exemplar>& some, bool isEdge) {
    return std::accumulate(some.begin(), some.end(), 0.0F, [isEdge](float sum, const Exemplar& one) {
      return sum + (one.isEdge == isEdge ? one.worth : 0);
    });
  };
  const std::vector<Exemplar> kept = thinnedOut(exemplars);
  EXPECT_LE(kept.size(), Experience::kMostExemplars);
  for (const bool isEdge : {true, false}) {
    EXPECT_NEAR(worthOf(kept, isEdge), worthOf(exemplars, isEdge), 0.01);
  }
}

}  // namespace

}  // namespace limn
