#include "worker/solver/instruments/running_means.h"

#include <random>

#include "tests/worker/solver/harness.h"
#include "worker/kernels/kernel.h"
#include "worker/solver/instruments/saved_arrays.h"
#include "worker/solver/instruments/speed_histograms.h"

namespace cumulo {
namespace {

// A tile of cells whose velocities along x the test sets.
class Signals {
 public:
  explicit Signals(Device& device) : device_(device), flows_(device, kListTile) {
    std::vector<CellId> ids(kListTile);
    std::iota(ids.begin(), ids.end(), 1);
    cells = Buffer<CellId>(device, ids);
  }

  Buffer<float> StateOf(const std::vector<float>& velocities) {
    Buffer<float> state(device_, size_t{1024} * kBaseWords);
    Set(velocities, state);
    return state;
  }

  void Set(const std::vector<float>& velocities, const Buffer<float>& state) {
    std::vector<Flow<float>> flows(kListTile);
    for (int i = 0; i < kListTile; ++i) flows[i].velocity[0] = velocities[i];
    flows_.Upload(flows);
    WriteFlow write = {};
    write.items = kListTile;
    write.state = {state.data(), {}};
    write.cells = cells.data();
    write.flows = flows_.data();
    device_.Launch(write);
  }

  Buffer<CellId> cells;

 private:
  Device& device_;
  Buffer<Flow<float>> flows_;
};

using RunningMeansTest = DeviceTest;

TEST_P(RunningMeansTest, AMillionSamplesKeepASmallVarianceOnALargeMean) {
  Signals signals(device());
  constexpr float kMean = 0.1F;
  const std::array values = {kMean * 0.9999F, kMean * 1.0001F};
  const std::array states = {signals.StateOf(std::vector(kListTile, values[0])),
                             signals.StateOf(std::vector(kListTile, values[1]))};
  RunningMeans means(device(), signals.cells, {.products = true, .speed = true});
  std::mt19937 random(1);
  double high = 0;
  constexpr int kSamples = 1000000;
  for (int i = 0; i < kSamples; ++i) {
    const int which = random() % 4 == 0 ? 1 : 0;
    high += 1. * which / kSamples;
    means.Add({states[which].data(), {}}, {});
  }
  const RunningMeans::Means found = means.Of(7, means.Download());
  const double gap = values[1] - values[0];
  EXPECT_NEAR(found[1], values[0] + high * gap, 0.02 * gap);
  EXPECT_NEAR(found[means.words().speed_word()], found[1], 0.02 * gap);
  EXPECT_NEAR(found[MeanWords::kFlow] / (high * (1 - high) * gap * gap), 1, 0.01);
}

TEST_P(RunningMeansTest, BatchesCoverTheTrueMeanOfACorrelatedSignal) {
  Signals signals(device());
  std::vector<float> velocities(kListTile);
  const Buffer<float> state = signals.StateOf(velocities);
  RunningMeans means(device(), signals.cells, {});
  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(-1e-3, 1e-3);
  constexpr int kTrials = 10;
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    means.Restart(200);
    // Samples taken as independent would give a quarter of the width, and cover 35%.
    for (int i = 0; i < 2000; ++i) {
      for (float& u : velocities) u = 0.9F * u + noise(random);
      signals.Set(velocities, state);
      means.Add({state.data(), {}}, {});
    }
    const HostArray<float> block = means.Download();
    const HalfWidth half_width(means.samples(), means.batch_samples());
    for (int cell = 0; cell < kListTile; ++cell) {
      covered +=
          std::abs(means.Of(cell, block)[1]) < half_width.Of(means.BatchesOf(cell, 1)) ? 1 : 0;
    }
  }
  EXPECT_NEAR(1. * covered / (kTrials * kListTile), 0.95, 0.035);
}

TEST_P(RunningMeansTest, PercentilesKeepTheirBoundWhateverTheRange) {
  Signals signals(device());
  std::vector<float> velocities(kListTile);
  const Buffer<float> state = signals.StateOf(velocities);
  Buffer<uint32_t> histograms(device(), size_t{kListTile} * AddToHistograms::kWords);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> share(0, 1);
  std::vector<std::vector<float>> speeds(kListTile);
  for (int i = 0; i <= 1000; ++i) {
    for (int cell = 0; cell < kListTile; ++cell) {
      // At rest, steady, growing from nothing, and gusty.
      const std::array kinds = {0.F, 1.F, 1e-6F * static_cast<float>(i * i),
                                share(random) * share(random)};
      speeds[cell].push_back(velocities[cell] = kinds[cell % 4] * std::pow(0.6F, cell));
    }
    signals.Set(velocities, state);
    device().Launch(CountSpeeds({state.data(), {}}, {}, signals.cells, histograms));
  }
  const HostArray<uint32_t> counted = CopyOf(histograms);
  for (int cell = 0; cell < kListTile; ++cell) {
    std::ranges::sort(speeds[cell]);
    for (const int rank : {0, 50, 500, 950, 1000}) {
      const double allowed = rank % 1000 == 0 || cell % 4 == 1 ? 1e-6 : 0.015;
      EXPECT_NEAR(SpeedQuantile(counted, cell, rank / 1000.), speeds[cell][rank],
                  allowed * speeds[cell].back())
          << cell << " " << rank;
    }
  }
}

CUMULO_ON_CPU_AND_GPU(RunningMeansTest);

}  // namespace
}  // namespace cumulo
