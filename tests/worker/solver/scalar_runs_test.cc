#include "tests/support/files.h"
#include "tests/worker/solver/scalar_bench.h"

namespace cumulo {
namespace {

class ScalarRuns : public DeviceTest {
 protected:
  // kBusy with all that a scalar can do.
  static v1::Case Spec(const Settings& more = {}) {
    Settings settings = {"domain.cell_size=0.05",
                         "time.end=0.15",
                         "fluid.specific_heat=1000",
                         "bodies[0].solid={conductivity: 50, power: 2000}",
                         "refinement=[{level: 1, box: {min: [0.8, 0.6, 0], max: [1.2, 1, 0.7]}}]",
                         "zones=[{name: leak, box: {min: [0.3, 0.3, 0], max: [0.5, 0.5, 0.3]}}]",
                         "scalars[0]={name: c, diffusivity: 1e-5, initial: x > 2}",
                         "scalars[0].sources={leak: {rate: 0.1, decay: 1}}",
                         "scalars[1]={name: temperature, diffusivity: 0.005, initial: 20}",
                         "scalars[1].buoyancy={expansion: 0.003}",
                         "scalars[1].boundaries={block: {value: 30}, x_min: {value: 20 - y}}",
                         "output={means: {}, surfaces: [ball], profiles: [y]}"};
    settings.append_range(more);
    return ParseCase(kBusy, settings);
  }

  // Runs to the end, with a checkpoint once it has passed a step. Returns the samples before that.
  std::vector<v1::Sample> RunPast(const v1::Case& spec, int64_t step) {
    const auto simulation = Must(Simulation::Create(device(), {spec, {}, first_.path()}));
    std::vector<v1::Sample> samples;
    while (!simulation->done() && simulation->progress().step() < step) {
      samples.append_range(Must(simulation->Advance()));
    }
    const Checkpoint taken = Must(simulation->TakeCheckpoint());
    samples.append_range(taken.samples);
    Must(taken.write(checkpoint_));
    Must(Complete(*simulation));
    return samples;
  }

  TestFolder first_, second_;
  std::filesystem::path checkpoint_ = first_.path() / "checkpoint";
};

TEST_P(ScalarRuns, AResumedRunEqualsAnUnbrokenOneBitForBit) {
  for (const Settings& variant :
       {Settings{}, {"refinement=[]", "solver={precision: double, turbulence: wale}"}}) {
    const v1::Case spec = Spec(variant);
    const Outcome unbroken = Must(Simulate(device(), spec));
    std::vector<v1::Sample> samples = RunPast(spec, 2 * unbroken.summary.steps() / 3);
    const auto resumed =
        Must(Simulation::Create(device(), {spec, {}, second_.path(), checkpoint_}));
    samples.append_range(Must(Complete(*resumed)).samples);
    EXPECT_TRUE(Bytes(samples) == Bytes(unbroken.samples));
    for (const char* name :
         {"scalars.csv", "solids.csv", "mean.vti", "surfaces/ball.vtp", "profiles/y.csv"}) {
      EXPECT_TRUE(Contents(second_.path() / name) == Contents(first_.path() / name)) << name;
    }
  }
}

TEST_P(ScalarRuns, AnotherRunStartsWithThemFromACheckpointOrAField) {
  const v1::Sample last = RunPast(Spec({"refinement=[]"}), 1 << 30).back();
  const std::string digest(64, 'a');
  const v1::Case next =
      Spec({"refinement=[]", "time.end=0.01", "initial.from={digest: " + digest + "}",
            "scalars[2]={name: fresh, diffusivity: 0, initial: 4}"});
  for (const std::filesystem::path& file : {checkpoint_, first_.path() / "fields/0000.vti"}) {
    const auto simulation =
        Must(Simulation::Create(device(), {next, {{digest, file}}, second_.path()}));
    const v1::Sample first = Must(Complete(*simulation)).samples[0];
    for (int i = 0; i < 2; ++i) {
      EXPECT_NEAR(first.scalars(i).highest(), last.scalars(i).highest(), 1e-4);
      EXPECT_NEAR(first.scalars(i).average(), last.scalars(i).average(), 3e-3);
    }
    EXPECT_EQ(first.scalars(2).average(), 4);
  }
}

TEST_P(ScalarRuns, APassiveScalarLeavesTheFlowAlone) {
  const Settings coarse = {"domain.cell_size=0.05"};
  Settings with = coarse;
  with.emplace_back("scalars=[{name: c, diffusivity: 1e-4, initial: y}]");
  EXPECT_NEAR(Run(kBusy, with).Body("ball").force_x().last() /
                  Run(kBusy, coarse).Body("ball").force_x().last(),
              1, 1e-4);
}

TEST_P(ScalarRuns, ASteadyFlowWaitsForItsScalars) {
  const Outcome run = Run(kAnnulus, {"scalars[0].boundaries={inner: {value: 1}, outer: {value: 0}}",
                                     "time={end: 100, stop_when_steady: 1e-4}"});
  EXPECT_EQ(run.summary.stop_reason(), "steady");
  EXPECT_NEAR(FluxOut(run, "outer") / FluxOut(run, "inner"), -1, 1e-3);
}

TEST_P(ScalarRuns, StablyLayeredFluidStaysAtRest) {
  const Outcome run =
      Run(kAnnulus, {"scalars[0]={name: c, diffusivity: 1e-4, initial: y, buoyancy: {gravity: [0, "
                     "-1], expansion: 1, reference: 0}}",
                     "fluid.kinematic_viscosity=0.05", "initial.pressure=solve", "time.end=20"});
  // A parcel that fell through the vessel would reach 1 m/s.
  EXPECT_LT(run.samples.back().monitors().max_speed(), 0.005);
}

TEST_P(ScalarRuns, WhatOnlyTheGridCanTellIsRefused) {
  const std::pair<const char*, const char*> refusals[] = {
      {"scalars[0].initial=sqrt(x)", "scalars[0].initial: the formula has no finite value"},
      {"scalars[0].boundaries.inner.flux=ln(y)", "boundaries.inner: the formula has no finite"},
      {"bodies[2]={name: core, sphere: {center: [0, 0], radius: 0.2}, solid: {conductivity: 1, "
       "power: 1}}",
       "has no way out"},
      {"scalars[0].boundaries.x_min.power=1", "no fluid touches that surface"},
      {"scalars[0].boundaries={inner/top: {value: 1}}", "names no part of that body"}};
  for (const auto& [setting, fault] : refusals) {
    EXPECT_THAT(Simulate(device(), ParseCase(kAnnulus, {setting})), FailsWith(fault));
  }
}

CUMULO_ON_CPU_AND_GPU(ScalarRuns);

}  // namespace
}  // namespace cumulo
