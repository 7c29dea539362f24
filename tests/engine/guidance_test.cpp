// How decisions, classes and areas bear on the proposals.
#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "tests/support/scenes.h"

namespace limn {
namespace {

// Waves that are in turn faint and strong.
class Decisions : public testing::Test {
 protected:
  Decisions() {
    for (size_t i = 0; i < courses.size(); ++i) {
      drawing.line(courses[i], i % 2 == 0 ? -25 : -80);
    }
    snapshot = drawing.noise(3).snapshot({strokeAlong(courses[0], 50, 110)});
  }

  void decide(const Polyline& course, MarkKind kind, Teaching teaching) {
    snapshot.marks.push_back({.kind = kind, .points = course, .exact = true, .teaching = teaching});
  }

  [[nodiscard]] std::vector<Curve> proposals(const std::string& label = kDefaultLabel) const {
    std::vector<Curve> curves = Pipeline().run(snapshot).curves();
    std::erase_if(curves,
                  [&label](const Curve& curve) { return curve.state != CurveState::Proposed || curve.label != label; });
    return curves;
  }

  std::vector<Polyline> courses = wavesAcross({400, 400});
  Drawing drawing{{400, 400}};
  Snapshot snapshot;
};

TEST_F(Decisions, OneRejectionTeachesAndADeletionDoesNot) {
  decide(courses[1], MarkKind::NotEdge, Teaching::None);
  EXPECT_LT(coverage(proposals(), courses[1]), 0.01);
  EXPECT_GT(coverage(proposals(), courses[5]), 0.95);
  snapshot.marks.back().teaching = Teaching::Full;
  EXPECT_LT(coverage(proposals(), courses[1]), 0.01);
  EXPECT_LT(coverage(proposals(), courses[5]), 0.05);
}

TEST_F(Decisions, BulkNeverOutweighsStrokes) {
  snapshot.marks.push_back(strokeAlong(courses[1], 50, 110));
  for (int start = 0; start < 360; start += 20) {
    decide(strokeAlong(courses[3], start, start + 20).points, MarkKind::NotEdge, Teaching::Bulk);
    decide(strokeAlong(courses[5], start, start + 20).points, MarkKind::NotEdge, Teaching::Bulk);
  }
  EXPECT_GT(coverage(proposals(), courses[7]), 0.95);
}

TEST_F(Decisions, AnAcceptedCurveIsNeitherMovedNorProposedAgain) {
  const Polyline shifted = transformed(courses[2], 1, {0, 1.2});
  decide(shifted, MarkKind::Edge, Teaching::Bulk);
  EXPECT_THAT(Pipeline().run(snapshot).curves(), testing::Contains(testing::Field(&Curve::points, shifted)));
  EXPECT_LT(coverage(proposals(), courses[2]), 0.02);
}

TEST_F(Decisions, RejectingACurveLeavesWholeTheOnesThatCrossIt) {
  const Polyline crossing{{200, 100}, {205, 300}};
  snapshot = drawing.line(crossing, -25).snapshot(snapshot.marks);
  decide(crossing, MarkKind::NotEdge, Teaching::None);
  EXPECT_THAT(
      proposals(),
      testing::Contains(testing::Truly([this](const Curve& curve) { return coverage({curve}, courses[4]) > 0.97; })));
}

TEST_F(Decisions, AStrokeAcrossACurveStrikesItOut) {
  snapshot.marks.push_back(
      {.kind = MarkKind::NotEdge, .points = {courses[2][200] - Point(0, 18), courses[2][200] + Point(0, 18)}});
  EXPECT_LT(coverage(proposals(), courses[2]), 0.02);
}

TEST_F(Decisions, ClassesTakeEachOthersMarksAsCounterExamples) {
  snapshot.marks.push_back(strokeAlong(courses[1], 50, 110));
  snapshot.marks.back().label = "strong";
  for (int i = 2; i < 8; ++i) {
    EXPECT_NEAR(coverage(proposals(), courses[i]), i % 2 == 0 ? 1 : 0, 0.06) << i;
    EXPECT_NEAR(coverage(proposals("strong"), courses[i]), i % 2 == 0 ? 0 : 1, 0.06) << i;
  }
}

TEST_F(Decisions, TwoClassesNeverProposeTheSameCurve) {
  snapshot.marks.push_back(strokeAlong(courses[2], 50, 110));
  snapshot.marks.back().label = "alike";
  snapshot.settings.sensitivity = 0.9;
  EXPECT_NEAR(coverage(proposals(), courses[4]) + coverage(proposals("alike"), courses[4]), 1, 0.08);
}

TEST_F(Decisions, AreasCutProposalsExactly) {
  snapshot.areas = {{AreaKind::Limit, outlineOf({0, 0, 300, 400})},
                    {AreaKind::Excluded, outlineOf({0, 100, 50, 300})},
                    {AreaKind::Checked, outlineOf({0, 280, 400, 120})}};
  const Curve found =
      std::ranges::max(proposals(), {}, [this](const Curve& curve) { return coverage({curve}, courses[4]); });
  EXPECT_EQ(boundsOf(found.points).x, 50);
  EXPECT_EQ(boundsOf(found.points).br().x, 300);
  EXPECT_EQ(coverage(proposals(), courses[6]), 0);
}

TEST_F(Decisions, WhatIsLeftUnmarkedInACheckedAreaCountsAsOffEdge) {
  snapshot.areas = {{AreaKind::Checked, outlineOf({0, 55, 400, 40})}};
  const Result result = Pipeline().run(snapshot);
  EXPECT_THAT(result.explanation->patches, testing::Contains(testing::Truly([this](const Explanation::Patch& patch) {
                return !patch.isEdge && distanceTo(courses[1], patch.middle) < 2;
              })));
  EXPECT_LT(coverage(result.curves(), courses[5]), coverage(result.curves(), courses[4]) + 0.02);
  const auto probabilityOnAStrongWave = [this] {
    return Pipeline().probabilityMap(snapshot)(cv::Rect(200, 240, 1, 30));
  };
  const double checked = cv::norm(probabilityOnAStrongWave(), cv::NORM_INF);
  snapshot.areas = {};
  EXPECT_LT(checked, cv::norm(probabilityOnAStrongWave(), cv::NORM_INF) - 5);
}

}  // namespace
}  // namespace limn
