#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "engine/core/error.h"
#include "engine/core/numbers.h"
#include "engine/diffusion/estimator.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/scenes.h"

namespace limn {
namespace {

using Planes = std::array<cv::Mat1d, 3>;  // I, V1, V2

cv::Mat1f randomPlane(cv::Size size, int seed, double deviation = 1) {
  cv::Mat1f plane(size);
  cv::RNG(seed).fill(plane, cv::RNG::NORMAL, 0, deviation);
  return plane;
}

DerivativeField randomField() { return {randomPlane({9, 7}, 1), randomPlane({9, 7}, 2), randomPlane({9, 7}, 3)}; }

Planes doublesOf(const DerivativeField& field) {
  return {cv::Mat1d(field.image), cv::Mat1d(field.dx), cv::Mat1d(field.dy)};
}

DerivativeField estimated(const cv::Mat& pixels, const FlowSettings& settings = {}, int channel = 0) {
  const MemorySource image(pixels);
  return FieldEstimator(image, parametersFor(settings, measureNoise(image))).estimate(image.bounds()).at(channel);
}

double rms(const cv::Mat& plane) { return cv::norm(plane) / std::sqrt(plane.total()); }

// The energy, written straight from its formula, under the metric of one state.
class Energy {
 public:
  Energy(Planes data, const Planes& shape, const FlowParameters& parameters)
      : data_(std::move(data)), weights_(parameters), size_(data_[0].size()) {
    for (int i = 0; i < size_.area(); ++i) {
      cv::Matx22d metric = cv::Matx22d::eye();
      for (const cv::Mat1d& f : shape) {
        const cv::Matx21d slope = slopeOf(f, {i % size_.width, i / size_.width}) * weights_.beta[0];
        metric += slope * slope.t();
      }
      metrics_.push_back(metric);
    }
  }

  [[nodiscard]] double area(cv::Point at) const {
    return std::sqrt(cv::determinant(metrics_[at.y * size_.width + at.x]));
  }

  [[nodiscard]] double operator()(const Planes& state) const {
    double total = 0;
    for (int i = 0; i < size_.area(); ++i) {
      const cv::Point at(i % size_.width, i / size_.width);
      const bool isInner = cv::Rect(1, 1, size_.width - 2, size_.height - 2).contains(at);
      const cv::Matx22d inverse = metrics_[i].inv();
      double density = isInner ? weights_.c3 * square(slopeOf(state[1], at)(1) - slopeOf(state[2], at)(0)) : 0;
      for (int f = 0; f < 3; ++f) {
        const cv::Matx21d slope = slopeOf(state[f], at);
        density += (f == 0 ? weights_.c0 : weights_.c1) * square(state[f](at) - data_[f](at));
        density += weights_.c2 * (inverse(0, 0) * meanSquareStep(state[f], at, {1, 0}) +
                                  inverse(1, 1) * meanSquareStep(state[f], at, {0, 1}) +
                                  (isInner ? 2 * inverse(0, 1) * slope(0) * slope(1) : 0));
      }
      total += area(at) * density / 2;
    }
    return total;
  }

  // One explicit step down the numerical gradient, divided by sqrt(g).
  [[nodiscard]] Planes descend(const Planes& state) const {
    Planes next;
    for (int f = 0; f < 3; ++f) {
      Planes nudged{state[0].clone(), state[1].clone(), state[2].clone()};
      next[f] = state[f].clone();
      for (int i = 0; i < size_.area(); ++i) {
        nudged[f](i) = state[f](i) + 1e-3;
        const double above = (*this)(nudged);
        nudged[f](i) = state[f](i) - 1e-3;
        next[f](i) -= weights_.step * (above - (*this)(nudged)) / 2e-3 / area({i % size_.width, i / size_.width});
        nudged[f](i) = state[f](i);
      }
    }
    return next;
  }

 private:
  [[nodiscard]] cv::Point inside(cv::Point at) const {
    return {std::clamp(at.x, 0, size_.width - 1), std::clamp(at.y, 0, size_.height - 1)};
  }

  [[nodiscard]] cv::Matx21d slopeOf(const cv::Mat1d& f, cv::Point at) const {
    const auto along = [&](cv::Point step) {
      return (f(inside(at + step)) - f(inside(at - step))) / cv::norm(inside(at + step) - inside(at - step));
    };
    return {along({1, 0}), along({0, 1})};
  }

  [[nodiscard]] double meanSquareStep(const cv::Mat1d& f, cv::Point at, cv::Point step) const {
    return (square(f(inside(at + step)) - f(at)) + square(f(inside(at - step)) - f(at))) / 2;
  }

  Planes data_;
  FlowParameters weights_;
  cv::Size size_;
  std::vector<cv::Matx22d> metrics_;
};

void expectPlainDescent(const FlowParameters& parameters) {
  const Planes data = doublesOf(randomField());
  Planes expected = data;
  for (int i = 0; i < parameters.iterations; ++i) {
    expected = Energy(data, expected, parameters).descend(expected);
  }
  onEveryInstructionSet([&] {
    const Planes found = doublesOf(flow({randomField()}, parameters).front());
    for (int f = 0; f < 3; ++f) {
      EXPECT_LT(cv::norm(found[f], expected[f], cv::NORM_INF), 2e-5) << "field " << f;
    }
  });
}

TEST(Flow, TheSmoothingTermDescendsItsEnergy) {
  expectPlainDescent({.c2 = 1, .beta = {0.8F}, .step = 0.02F, .iterations = 1});
}
TEST(Flow, TheCurlTermDescendsItsEnergy) {
  expectPlainDescent({.c3 = 1, .beta = {0.8F}, .step = 0.02F, .iterations = 1});
}

// The fidelity terms are zero at the start, so they show from the second step.
TEST(Flow, TheFidelityTermsDescendTheirEnergy) {
  expectPlainDescent({.c0 = 9, .c2 = 1, .beta = {0.8F}, .step = 0.02F, .iterations = 2});
  expectPlainDescent({.c1 = 9, .c2 = 1, .beta = {0.8F}, .step = 0.02F, .iterations = 2});
}

TEST(Flow, ThePaperPresetEqualsAPlainReference) {
  FlowParameters parameters = parametersFor({.paper = true, .beta = 0.8}, std::vector{ChannelNoise{1, 1}});
  EXPECT_EQ(
      std::tuple(parameters.c0, parameters.c1, parameters.c2, parameters.c3, parameters.step, parameters.iterations),
      std::tuple(0.5F, 0.5F, 1.0F, 8.5F, 0.005F, 150));
  parameters.iterations = 5;
  expectPlainDescent(parameters);
}

TEST(Flow, ARampGivesItsExactSlope) {
  cv::Mat1f ramp(50, 300);
  ramp.forEach([](float& value, const int* at) { value = static_cast<float>(0.75 * at[1] - 2 * at[0]); });
  for (const FlowSettings& settings : {FlowSettings{}, {.model = FlowModel::Euclidean}, {.paper = true}}) {
    const DerivativeField field = estimated(ramp, settings);
    EXPECT_LT(cv::norm(field.dx - 0.75, cv::NORM_INF), 1e-3);
    EXPECT_LT(cv::norm(field.dy + 2, cv::NORM_INF), 1e-3);
  }
}

TEST(Flow, AStepStaysSharpUnderBeltramiAndBlursUnderTheEuclideanModel) {
  cv::Mat1f step = randomPlane({96, 96}, 1, 10);
  step.colRange(48, 96) += 100;
  for (const bool paper : {false, true}) {
    EXPECT_GT(cv::mean(estimated(step, {.paper = paper}).dx.col(48))[0], 45) << paper;
    EXPECT_LT(cv::mean(estimated(step, {.model = FlowModel::Euclidean, .paper = paper}).dx.col(48))[0], 35) << paper;
  }
}

TEST(Flow, TheCurlTermLowersCurl) {
  const DerivativeField start{randomPlane({40, 40}, 1), randomPlane({40, 40}, 2), randomPlane({40, 40}, 3)};
  const auto curlWith = [&start](float c3) {
    const DerivativeField field =
        flow({start}, {.c1 = 0.5F, .c2 = 0.2F, .c3 = c3, .beta = {0.5F}, .step = 0.01F, .iterations = 80}).front();
    return rms(curlOf(field)(cv::Rect(1, 1, 38, 38)));
  };
  EXPECT_LT(curlWith(8.5F), 0.3 * curlWith(0));
}

TEST(Flow, NoSettingDiverges) {
  cv::Mat1f image = randomPlane({48, 40}, 1, 5);
  cv::circle(image, {20, 20}, 11, 200, cv::FILLED);
  cv::RNG random(2);
  const auto wild = [&random] { return random.uniform(0, 8) == 0 ? 0 : std::pow(10, random.uniform(-4.0, 6.0)); };
  for (int trial = 0; trial < 150; ++trial) {
    const DerivativeField field = estimated(image, {.paper = trial % 2 == 0,
                                                    .c0 = wild(),
                                                    .c1 = wild(),
                                                    .c2 = wild(),
                                                    .c3 = wild(),
                                                    .beta = wild(),
                                                    .step = wild() + 1e-4,
                                                    .iterations = trial % 10 == 1 ? 1000 : 100});
    for (const cv::Mat1f& plane : field.planes()) {
      EXPECT_TRUE(cv::checkRange(plane, true, nullptr, -400, 400)) << "trial " << trial;
    }
  }
}

TEST(Flow, ImpossibleValuesAreRefused) {
  for (const FlowSettings& settings :
       {FlowSettings{.strength = 0}, {.c0 = -1}, {.c3 = NAN}, {.beta = INFINITY}, {.step = 0}, {.iterations = -1}}) {
    EXPECT_THROW(validate(settings), Error);
  }
}

Drawing shapes() { return Drawing({500, 300}).step({0, 40}, {500, 260}, 70).line(circle({250, 150}, 90), -60, 2); }

TEST(Flow, MeasuresTheNoiseAndScalesWithTheImage) {
  const cv::Mat1f noisy = shapes().noise(12).pixels();
  EXPECT_NEAR(measureNoise(MemorySource(noisy)).front().noise, 12, 0.4);
  const cv::Mat1f dx = estimated(noisy).dx;
  const cv::Mat1f truth = differencesOf(shapes().pixels()).dx;
  EXPECT_LT(rms(dx - truth), 0.15 * rms(differencesOf(noisy).dx - truth));
  for (const double scale : {1e-12, 1e12}) {
    EXPECT_LT(rms(estimated(noisy * scale).dx / scale - dx), 1e-3) << scale;
  }
}

TEST(Flow, ACleanImageComesBackNearlyUntouched) {
  for (const cv::Mat1f& clean : {shapes().pixels(), cv::Mat1f(30, 40, 7.0F), cv::Mat1f(1, 1, 7.0F)}) {
    EXPECT_LT(cv::norm(estimated(clean).image, clean, cv::NORM_INF), 0.3);
  }
}

TEST(Flow, TilesLeaveNoSeams) {
  const cv::Mat1f noisy = shapes().noise(25).pixels();
  const DerivativeField whole =
      flow({differencesOf(noisy)}, parametersFor({}, measureNoise(MemorySource(noisy)))).front();
  EXPECT_LT(cv::norm(estimated(noisy).dx, whole.dx, cv::NORM_INF), 0.05);
}

TEST(Flow, NoDataDoesNotSpread) {
  cv::Mat1f noisy = randomPlane({120, 90}, 1, 5) + 300;
  noisy(cv::Rect(30, 20, 40, 30)) = NAN;
  for (const cv::Mat1f& plane : estimated(noisy).planes()) {
    EXPECT_EQ(cv::countNonZero(plane == plane), 120 * 90 - 40 * 30);
  }
  cv::Mat1f dx = estimated(noisy).dx;
  cv::patchNaNs(dx);
  EXPECT_LT(cv::norm(dx, cv::NORM_INF), 6);
}

TEST(Flow, AnEdgeInOneChannelProtectsAFaintOneInAnother) {
  std::vector<cv::Mat> planes{randomPlane({96, 200}, 1, 10), randomPlane({96, 200}, 2, 10)};
  planes[0].colRange(48, 96) += 100;
  planes[1].colRange(48, 96) += 10;
  cv::Mat both;
  cv::merge(planes, both);
  EXPECT_GT(cv::mean(estimated(both, {}, 1).dx.col(48))[0], 4);
  EXPECT_LT(cv::mean(estimated(planes[1]).dx.col(48))[0], 3);
}

}  // namespace
}  // namespace limn
