#include "worker/output/statistics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "worker/output/shedding.h"

namespace cumulo {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// A signal from t = 0 to 1.
Series Sampled(const std::function<double(double)>& signal, int intervals = 400) {
  Series series;
  for (int i = 0; i <= intervals; ++i) {
    series.time.push_back(1.0 * i / intervals);
    series.value.push_back(signal(series.time.back()));
  }
  return series;
}

// Noise of zero mean and unit variance, each sample correlated with the last by `memory`.
Series Noise(double memory, std::mt19937& random) {
  std::normal_distribution<double> normal;
  double value = normal(random);
  return Sampled([&](double) {
    return value = memory * value + std::sqrt(1 - memory * memory) * normal(random);
  });
}

TEST(Statistic, WeighsSamplesByTime) {
  const v1::Statistic statistic = StatisticOf({{0, 1, 2, 3, 3.001}, {-50, 1, 2, 3, 3.001}}, 1);
  EXPECT_NEAR(statistic.mean(), 2.0005, 1e-12);
  EXPECT_EQ(statistic.min(), 1);
  EXPECT_EQ(statistic.max(), 3.001);
  EXPECT_EQ(statistic.last(), 3.001);
  EXPECT_FALSE(statistic.has_uncertainty());
}

TEST(Statistic, HasOnlyTheLastValueBeforeTheWindow) {
  const Series series{{0.1, 0.3}, {5, 7}};
  EXPECT_FALSE(StatisticOf(series, 0.4).has_mean());
  EXPECT_EQ(StatisticOf(series, 0.4).last(), 7);
  EXPECT_EQ(StatisticOf(series, 3 * 0.1).mean(), 7);
}

TEST(Statistic, OfAConstantIsExact) {
  const v1::Statistic statistic = StatisticOf(Sampled([](double) { return 0.1; }), 0);
  EXPECT_EQ(statistic.mean(), 0.1);
  EXPECT_EQ(statistic.rms(), 0);
  EXPECT_TRUE(statistic.has_uncertainty());
  EXPECT_EQ(statistic.uncertainty(), 0);
}

TEST(Uncertainty, CoversTheMeanOfCorrelatedNoise19TimesIn20) {
  std::mt19937 random(1);
  for (const double memory : {0.0, 0.9}) {
    int covered = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const Series noise = Noise(memory, random);
      covered += std::abs(Mean(noise)) < *Uncertainty(noise);
    }
    EXPECT_NEAR(covered, 950, 25) << memory;
  }
}

TEST(Uncertainty, OfAPeriodicSignalCoversItsBrokenPeriodAndNoMore) {
  for (int trial = 0; trial < 200; ++trial) {
    const double periods = 5 + 0.13 * trial;
    const Series wave =
        Sampled([&](double t) { return 3 + std::sin(kTurn * periods * t + trial); });
    EXPECT_LE(std::abs(Mean(wave) - 3), *Uncertainty(wave));
    EXPECT_LT(*Uncertainty(wave), 1.1 / periods);
    EXPECT_NEAR(RmsAboutMean(wave), std::sqrt(0.5), 0.02);
    EXPECT_EQ(Drift(wave), 0) << periods;
  }
}

TEST(Drift, FindsTrendsAndTransients) {
  EXPECT_NEAR(Drift(Sampled([](double t) { return t; })), 0.5, 1e-9);
  EXPECT_NEAR(Drift(Sampled([](double t) { return std::exp(-20 * t); })), -0.1, 1e-3);
  EXPECT_NEAR(Drift(Sampled([](double t) { return t + 0.3 * std::sin(100 * t); })), 0.5, 0.03);
}

TEST(Drift, SeldomMistakesNoiseForATrend) {
  std::mt19937 random(2);
  int alarms = 0;
  for (int trial = 0; trial < 500; ++trial) alarms += Drift(Noise(0.8, random)) != 0;
  EXPECT_LE(alarms, 15);
}

TEST(Shedding, IsExactFromFourPeriods) {
  for (int trial = 0; trial < 200; ++trial) {
    const double frequency = 4 + 0.037 * trial;
    Series lift = Sampled(
        [&](double t) {
          const double phase = kTurn * frequency * t + trial;
          return 5 + 0.3 * t + std::sin(phase) + 0.2 * std::sin(2 * phase + 1) +
                 0.1 * std::sin(3 * phase);
        },
        100);
    lift.time.push_back(1.0001);
    lift.value.push_back(lift.value.back());
    EXPECT_NEAR(SheddingFrequency(lift, 1e-3).value_or(0) / frequency, 1, 0.002) << frequency;
  }
}

TEST(Shedding, IsNearlyAlwaysFoundInATurbulentWake) {
  std::mt19937 random(3);
  int missed = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Series lift = Noise(0.7, random);
    for (size_t i = 0; i < lift.size(); ++i) {
      const double t = lift.time[i];
      lift.value[i] = 0.5 * lift.value[i] + (1 + 0.4 * std::sin(15 * t + trial)) *
                                                std::sin(kTurn * 20 * t + std::sin(9 * t + trial));
    }
    const std::optional<double> frequency = SheddingFrequency(lift, 1e-3);
    missed += !frequency;
    EXPECT_NEAR(frequency.value_or(20), 20, 2) << trial;
  }
  // A swing that happens to shrink all through the window looks like a transient.
  EXPECT_LE(missed, 15);
}

TEST(Shedding, IsAbsentWithoutALastingSwing) {
  const std::vector<std::function<double(double)>> signals = {
      [](double) { return 2; },
      [](double t) { return 2 + t * t; },
      [](double t) { return std::exp(-5 * t); },
      [](double t) { return std::exp(5 * t); },
      [](double t) { return 1e-6 * std::sin(kTurn * 8 * t); },
      [](double t) { return std::exp(-t) * std::sin(kTurn * 8 * t); },
      [](double t) { return std::exp(-10 * t) * std::sin(kTurn * 8 * t); },
      [](double t) { return std::sin(kTurn * 1.7 * t); },
      [](double t) { return std::cos(kTurn * 200 * t); }};
  for (size_t i = 0; i < signals.size(); ++i) {
    EXPECT_FALSE(SheddingFrequency(Sampled(signals[i]), 1e-3)) << i;
  }
  EXPECT_FALSE(SheddingFrequency({}, 0));
}

TEST(Shedding, IsSeldomSeenInNoise) {
  std::mt19937 random(4);
  for (const double memory : {0.0, 0.9}) {
    int seen = 0;
    for (int trial = 0; trial < 200; ++trial) {
      seen += SheddingFrequency(Noise(memory, random), 1e-3).has_value();
    }
    EXPECT_LE(seen, memory == 0 ? 0 : 10) << memory;
  }
}

}  // namespace
}  // namespace cumulo
