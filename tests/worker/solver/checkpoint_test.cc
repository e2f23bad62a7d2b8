#include <random>

#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"
#include "worker/solver/checkpoint_file.h"

namespace cumulo {
namespace {

class CheckpointTest : public DeviceTest {
 protected:
  static v1::Case Spec(Settings settings = {}) {
    settings.insert(settings.begin(),
                    {"domain.cell_size=0.05", "time.end=0.9", "output.fields.every=0.1003"});
    return ParseCase(kBusy, settings);
  }

  // Runs until it has passed a step, and returns the samples up to the checkpoint.
  std::vector<v1::Sample> Interrupt(const v1::Case& spec, int64_t step) {
    const auto simulation = Must(Simulation::Create(device(), {spec, {}, broken_.path()}));
    std::vector<v1::Sample> samples;
    while (!simulation->done() && simulation->progress().step() < step) {
      samples.append_range(Must(simulation->Advance()));
    }
    const Checkpoint taken = Must(simulation->TakeCheckpoint());
    samples.insert(samples.end(), taken.samples.begin(), taken.samples.end());
    // The run goes on while the checkpoint waits to be written.
    Must(Complete(*simulation));
    Must(taken.write(checkpoint_));
    return samples;
  }

  absl::StatusOr<Outcome> Resume(Device& on, const v1::Case& spec) {
    CUMULO_ASSIGN_OR_RETURN(const auto simulation,
                            Simulation::Create(on, {spec, {}, resumed_.path(), checkpoint_}));
    return Complete(*simulation);
  }

  absl::StatusOr<Outcome> StartFrom(const std::filesystem::path& file, Settings settings) {
    const std::string digest(64, 'a');
    settings.push_back("initial.from={digest: " + digest + "}");
    CUMULO_ASSIGN_OR_RETURN(
        const auto simulation,
        Simulation::Create(device(), {Spec(settings), {{digest, file}}, resumed_.path()}));
    return Complete(*simulation);
  }

  TestFolder broken_, resumed_;
  std::filesystem::path checkpoint_ = broken_.path() / "checkpoint";
};

TEST_P(CheckpointTest, AResumedRunEqualsAnUnbrokenOneBitForBit) {
  const Outcome unbroken = Must(Simulate(device(), Spec()));
  for (const int64_t step : {0, 1, 41, 100, 1000}) {
    std::vector<v1::Sample> samples = Interrupt(Spec(), step);
    const Outcome resumed = Must(Resume(device(), Spec()));
    samples.insert(samples.end(), resumed.samples.begin(), resumed.samples.end());
    EXPECT_TRUE(Bytes(samples) == Bytes(unbroken.samples)) << step;
    EXPECT_EQ(resumed.Body("ball").SerializeAsString(), unbroken.Body("ball").SerializeAsString());
    for (const char* name :
         {"forces.csv", "probes.csv", "monitors.csv", "fields.pvd", "fields/0008.vti"}) {
      EXPECT_TRUE(Contents(resumed_.path() / name) == Contents(broken_.path() / name))
          << name << step;
    }
  }
}

TEST_P(CheckpointTest, EveryFormatAndModelResumesBitForBitAndStartsAnotherRun) {
  for (const std::string solver :
       {"{precision: mixed, turbulence: wale}", "{precision: double, turbulence: qr}",
        "{collision: cumulant4_advection, precision: mixed, turbulence: amd}",
        "{collision: cumulant4, precision: double}", "{collision: trt, precision: mixed}"}) {
    const v1::Case spec = Spec({"solver=" + solver, "time.end=0.3"});
    const Outcome unbroken = Must(Simulate(device(), spec));
    for (const int64_t step : {20, 70}) {
      std::vector<v1::Sample> samples = Interrupt(spec, step);
      samples.append_range(Must(Resume(device(), spec)).samples);
      EXPECT_TRUE(Bytes(samples) == Bytes(unbroken.samples)) << solver << step;
    }
    const double energy = unbroken.samples.back().monitors().kinetic_energy();
    EXPECT_NEAR(
        Must(Resume(*OpenDevice("cpu:sse4"), spec)).samples.back().monitors().kinetic_energy(),
        energy, 1e-4 * energy)
        << solver;
    Interrupt(spec, 1000);
    EXPECT_NEAR(
        Must(StartFrom(checkpoint_, {"time.end=0.01"})).samples[0].monitors().kinetic_energy(),
        energy, 1e-4 * energy)
        << solver;
  }
}

TEST_P(CheckpointTest, ResumesOnADeviceWithOtherBricks) {
  Interrupt(Spec(), 41);
  const Outcome resumed = Must(Resume(*OpenDevice("cpu:sse4"), Spec()));
  EXPECT_NEAR(resumed.Body("ball").force_x().last() /
                  Must(Simulate(device(), Spec())).Body("ball").force_x().last(),
              1, 1e-4);
}

TEST_P(CheckpointTest, AFinishedRunExtendsWithItsTimeStep) {
  Interrupt(Spec(), 1000);
  const v1::Summary first = Must(Simulate(device(), Spec())).summary;
  const Outcome longer = Must(Resume(device(), Spec({"time.end=1.8"})));
  EXPECT_EQ(longer.summary.steps(), 2 * first.steps());
  EXPECT_EQ(longer.summary.time_step(), first.time_step());
  EXPECT_GT(longer.samples.front().time(), 0.9);
  EXPECT_THAT(Contents(resumed_.path() / "forces.csv"),
              testing::StartsWith(Contents(broken_.path() / "forces.csv")));
  EXPECT_THAT(Resume(device(), Spec({"time.end=0.5"})), FailsWith("already reached 0.9 s"));
}

TEST_P(CheckpointTest, AnyDamageOrAnotherCaseIsDataLoss) {
  Interrupt(Spec(), 1);
  EXPECT_TRUE(absl::IsDataLoss(Resume(device(), Spec({"fluid.density=2"})).status()));
  const std::string whole = Contents(checkpoint_);
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string damaged = whole;
    const size_t at = random() % (trial % 4 < 2 ? 200 : whole.size());
    if (trial % 2 == 0) {
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << random() % 8);
    } else {
      damaged.resize(at);
    }
    EXPECT_TRUE(absl::IsDataLoss(CheckpointReader::Parse(damaged).status())) << trial;
  }
}

TEST_P(CheckpointTest, ARunStartsFromACheckpointOrAFieldOnAnyGrid) {
  const v1::Sample end = Interrupt(Spec(), 1000).back();
  for (const auto& file : {checkpoint_, broken_.path() / "fields/0008.vti"}) {
    const v1::Sample same = Must(StartFrom(file, {"time.end=0.01"})).samples.front();
    EXPECT_NEAR(same.probes(0).velocity_x(), end.probes(0).velocity_x(), 1e-5);
    EXPECT_NEAR(same.monitors().kinetic_energy() / end.monitors().kinetic_energy(), 1, 1e-5);
    const Outcome finer = Must(StartFrom(
        file, {"time.end=0.01", "domain.cell_size=0.035", "boundaries.x_max.outlet.pressure=1e5"}));
    EXPECT_NEAR(finer.samples.front().monitors().kinetic_energy() / end.monitors().kinetic_energy(),
                1, 0.02);
    EXPECT_NEAR(finer.Face("x_max").pressure().last(), 1e5, 1);
    // The inlet does not start anew. Its cells are 46 * 0.035 high, and its mean speed is 1.0815.
    EXPECT_NEAR(finer.samples[1].boundaries(0).flow_rate(), -46 * 0.035 * 0.7 * 1.0815, 1e-3);
  }
  EXPECT_THAT(StartFrom(broken_.path() / "forces.csv", {}),
              FailsWith("initial.from: it is not a whole field"));
}

CUMULO_ON_CPU_AND_GPU(CheckpointTest);

}  // namespace
}  // namespace cumulo
