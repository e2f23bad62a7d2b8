#include <tbb/global_control.h>

#include "tests/support/csv_table.h"
#include "tests/worker/solver/particle_bench.h"
#include "worker/solver/capacity.h"

namespace cumulo {
namespace {

class ParticleReleaseTest : public DeviceTest {};

TEST_P(ParticleReleaseTest, AnInletReleasesWithItsFlowAndTheChannelsResidenceTimesFollow) {
  for (const char* refinement : {"[]", "[{level: 1, box: {min: [0, 0], max: [0.5, 0.3]}}]"}) {
    ParticleBench bench(device(), kParticleChannel, {absl::StrCat("refinement=", refinement)});
    const Census start = bench.At(6.02);
    for (const double y : {0.1, 0.25, 0.5, 0.8}) {
      EXPECT_NEAR(ShareWith(start, [&](const auto& one) { return one.point.y < y; }),
                  y * y * (3 - 2 * y), 0.012);
    }
    const v1::ResidenceTime time = bench.Summary().gone_through().at("x_max").residence_time();
    EXPECT_NEAR(time.min(), 2 / 1.5, 0.02);
    // Half of the flow is within 0.3473 of the half width from the middle.
    EXPECT_NEAR(time.median(), 2 / 1.5 / (1 - 0.3473 * 0.3473), 0.03);
  }
}

TEST_P(ParticleReleaseTest, ParticlesPassThroughAnAskewVesselFromOpeningToOpening) {
  ParticleBench bench(device(), R"yaml(
domain: {min: [-1, -0.8, -0.6], max: [1, 0.8, 0.6], cell_size: 0.04}
fluid: {density: 1, kinematic_viscosity: 0.05}
bodies:
  - name: pipe
    cylinder: {center: [0, 0, 0], axis: [6, 3, 2], radius: 0.3, length: 1.4}
    fluid: inside
    openings:
      - {name: in, near: [-0.6, -0.3, -0.2], inlet: {flow_rate: 0.28274}}
      - {name: out, near: [0.6, 0.3, 0.2], outlet: {}}
particles: [{name: dye, inlet: in, start: 1.5, count: 5000}]
time: {end: 4}
)yaml");
  const Vec3 axis = Vec3{6, 3, 2} / 7;
  // The core with half of the area carries three quarters of the flow.
  EXPECT_NEAR(
      ShareWith(bench.At(1.51),
                [&](const auto& one) { return Norm(Cross(axis, one.point)) < 0.3 / std::sqrt(2); }),
      0.75, 0.025);
  for (const ParticleRecord& one : bench.AtEnd()) {
    ASSERT_LT(Norm(Cross(axis, one.point)), 0.3);
    if (one.fate == Fate::kGone) {
      ASSERT_NEAR(Dot(axis, one.point), 0.7, 1e-4);
    }
  }
  // Taylor's 1 - (t0 / t)^2 have left by the time t, where t0 is that of the middle.
  const v1::ParticleSummary summary = bench.Summary();
  EXPECT_EQ(summary.gone_through().size(), 1);
  EXPECT_NEAR(summary.gone_through().at("out").count() / 5000., 1 - std::pow(0.7 / 2.5, 2), 0.02);
  EXPECT_NEAR(summary.residence_time().min(), 0.7, 0.03);
}

TEST_P(ParticleReleaseTest, ARateSpacesParticlesEvenlyWhateverTheSteps) {
  ParticleBench bench(
      device(), kParticleChannel,
      {"boundaries.x_min.inlet.velocity=[1, 0]", "boundaries.y_min=slip", "boundaries.y_max=slip",
       "initial={velocity: [1, 0]}",
       "particles=[{name: a, points: [[0, 0.2], [0, 1]], rate: 300, start: 0.25, stop: 1.25}]",
       "time.end=2.5"});
  EXPECT_TRUE(bench.At(0.2).empty());
  const Census census = bench.AtEnd();
  ASSERT_EQ(census.size(), 300);
  for (int i = 0; i < 300; ++i) {
    const double age = std::min(2.25 - i / 300., 2.);
    EXPECT_NEAR(census[i].release_time, 0.25 + i / 300., 1e-12);
    EXPECT_NEAR(census[i].age, age, 1e-4);
    EXPECT_LT(Norm(census[i].point - Vec3{age, i % 2 == 0 ? 0.2 : 1}), 1e-4);
  }
}

TEST_P(ParticleReleaseTest, ABoxFillsItsFluidEvenlyAndItsSeedDecidesHow) {
  const auto release = [&](int seed) {
    return ParticleBench(
               device(), kStillAir,
               {"bodies=[{name: post, cylinder: {center: [0.5, 0.5], radius: 0.3}}]",
                "refinement=[{level: 1, box: {min: [0.5, 0.5], max: [1, 1]}}]",
                absl::StrCat(
                    "particles=[{name: a, box: {min: [-1, 0], max: [1, 2]}, count: 40000, seed: ",
                    seed, "}]")})
        .At(0.01);
  };
  const Census census = release(1);
  const auto within = [&](double radius) {
    return ShareWith(census,
                     [&](const auto& one) { return Norm(one.point - Vec3{0.5, 0.5}) < radius; });
  };
  EXPECT_EQ(within(0.3), 0);
  EXPECT_NEAR(within(0.325), M_PI * (0.325 * 0.325 - 0.09) / (1 - M_PI * 0.09), 0.004);
  EXPECT_NEAR(
      ShareWith(census, [](const auto& one) { return one.point.x > 0.5 && one.point.y > 0.5; }),
      0.25, 0.007);
  EXPECT_TRUE(release(1).bytes() == census.bytes());
  EXPECT_FALSE(release(2)[0].point == census[0].point);
}

TEST_P(ParticleReleaseTest, WhatTheGridCannotReleaseIsRefused) {
  const std::pair<std::string, const char*> faults[] = {
      {"points: [[0.1, 0.1], [1, 0.5]]", "particles[0].points[1]: (1, 0.5) is not in the fluid"},
      {"box: {min: [0.9, 0.4], max: [1.1, 0.6]}", "particles[0].box: under one part in 2048"},
      {"inlet: x_max", R"(inlet: "x_max" is no inlet)"},
      {"inlet: x_min, diameter: 1e-5, density: 1, except_on: [pots]",
       "is no wall; did you mean post?"},
      {"inlet: x_min, diameter: 1e-5, density: 1, velocity: [1e30, 0]", "velocity: would take"}};
  for (const auto& [group, fault] : faults) {
    const v1::Case spec = ParseCase(
        kParticleChannel, {"bodies=[{name: post, cylinder: {center: [1, 0.5], radius: 0.2}}]",
                           "particles=[{name: a, " + group + "}]"});
    EXPECT_THAT(MakeSetup(device(), spec, {}), FailsWith(fault));
  }
}

class ParticleRunTest : public DeviceTest {
 protected:
  static v1::Case Spec(Settings settings = {}) {
    settings.insert(
        settings.begin(),
        {"domain.cell_size=0.1", "time.end=3", "output={fields: none, particles: {every: 0.5003}}",
         "refinement=[{level: 1, body: ball, distance: 0.1}]",
         "particles=[{name: smoke, inlet: x_min, rate: 700}, {name: sand, box: {min: [0, 0, 0], "
         "max: [3, 1.6, 0.7]}, start: 0.2, "
         "diameter: 0.01, density: 5000, gravity: [0, -0.3, 0], velocity: [1, 0, 0], except_on: "
         "[ball], restitution: "
         "0.8}]"});
    return ParseCase(kBusy, settings);
  }

  Outcome RunIn(const TestFolder& folder, const v1::Case& spec,
                const std::optional<std::filesystem::path>& checkpoint = {}) {
    return Must(
        Complete(*Must(Simulation::Create(device(), {spec, {}, folder.path(), checkpoint}))));
  }

  static void ExpectSameFiles(const TestFolder& a, const TestFolder& b,
                              const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const std::string bytes = Contents(a.path() / "particles" / name);
      EXPECT_GT(bytes.size(), 200) << name;
      EXPECT_TRUE(bytes == Contents(b.path() / "particles" / name)) << name;
    }
  }

  TestFolder first_;
};

TEST_P(ParticleRunTest, ReleasedEqualsInsidePlusDepositedPlusGone) {
  const Outcome outcome = RunIn(first_, Spec());
  for (const auto& [name, released] : {std::pair("smoke", 2100), {"sand", 1000}}) {
    const v1::ParticleSummary& group = outcome.summary.particles().at(name);
    int64_t deposited = 0, gone = 0;
    for (const auto& [wall, end] : group.deposited_on()) deposited += end.count();
    for (const auto& [face, end] : group.gone_through()) gone += end.count();
    EXPECT_EQ(group.released(), released);
    EXPECT_EQ(group.inside() + deposited + gone, released);
    EXPECT_EQ(group.deposited(), deposited);
    EXPECT_EQ(group.gone(), gone);
    EXPECT_GT(gone, 0);
    EXPECT_GT(group.inside(), 0);
    const std::vector<double> times =
        CsvTable(Contents(first_.path() / "particles" / absl::StrCat(name, ".csv")))
            .Column("residence_time");
    ASSERT_EQ(std::ssize(times), deposited + gone);
    EXPECT_EQ(std::ranges::max(times), group.residence_time().max());
  }
  EXPECT_EQ(outcome.summary.particles().at("smoke").deposited(), 0);
  const auto& walls = outcome.summary.particles().at("sand").deposited_on();
  EXPECT_TRUE(walls.contains("y_min") && walls.contains("block") && !walls.contains("ball"));
}

TEST_P(ParticleRunTest, TheyChangeNoFlowAndNeitherOutputNorThreadsChangeThem) {
  const Outcome outcome = RunIn(first_, Spec());
  EXPECT_TRUE(Bytes(outcome.samples) ==
              Bytes(Must(Simulate(device(), Spec({"particles=[]", "output={}"}))).samples));
  const TestFolder other;
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  RunIn(other, Spec({"output={fields: {every: 0.37}}"}));
  ExpectSameFiles(first_, other, {"smoke.csv", "sand.csv"});
  EXPECT_TRUE(Contents(first_.path() / "particles/smoke/0005.vtp") ==
              Contents(other.path() / "particles/smoke/0000.vtp"));
}

TEST_P(ParticleRunTest, AResumedRunEqualsAnUnbrokenOneBitForBit) {
  const auto simulation = Must(Simulation::Create(device(), {Spec(), {}, first_.path()}));
  std::vector<std::filesystem::path> checkpoints;
  for (const double time : {0., 0.1, 1.}) {
    while (simulation->progress().time() < time) Must(simulation->Advance());
    checkpoints.push_back(first_.path() / absl::StrCat("checkpoint", time));
    Must(Must(simulation->TakeCheckpoint()).write(checkpoints.back()));
    // As for a job that is paused.
    Must(simulation->WriteResults());
  }
  Must(Complete(*simulation));
  for (const std::filesystem::path& checkpoint : checkpoints) {
    const TestFolder resumed;
    RunIn(resumed, Spec(), checkpoint);
    ExpectSameFiles(first_, resumed,
                    {"smoke.csv", "sand.csv", "smoke.pvd", "smoke/0005.vtp", "sand/0005.vtp"});
  }

  // A longer run goes on releasing.
  Must(Must(simulation->TakeCheckpoint()).write(checkpoints[0]));
  const TestFolder extended, direct;
  EXPECT_EQ(RunIn(extended, Spec({"time.end=4"}), checkpoints[0])
                .summary.particles()
                .at("smoke")
                .released(),
            2800);
  RunIn(direct, Spec({"time.end=4"}), checkpoints[1]);
  ExpectSameFiles(extended, direct, {"smoke.csv", "sand.csv"});
}

TEST_P(ParticleRunTest, ThePlanCountsTheirMemoryAndFilesAndSpellsOutTheirDefaults) {
  const v1::Case spec =
      Spec({"particles[1].count=100000", "time.end=0.3", "output.particles.every=0.1"});
  const double estimate = RunBytes(spec, Must(MakeSetup(device(), spec, {})));
  const v1::Summary summary = RunIn(first_, spec).summary;
  EXPECT_NEAR(estimate / static_cast<double>(summary.device_bytes()), 1, 0.05);
  int64_t written = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(first_.path() / "particles")) {
    if (file.is_regular_file()) written += static_cast<int64_t>(file.file_size());
  }
  EXPECT_GT(written, 4'000'000);
  EXPECT_LT(written, summary.output_bytes());
  const v1::Case resolved = ParseCase(Contents(first_.path() / "case.resolved.yaml"));
  EXPECT_EQ(resolved.particles(0).stop(), 0.3);
  EXPECT_EQ(resolved.particles(0).every_steps(), 4);
  EXPECT_EQ(resolved.particles(1).drag(), v1::ParticleGroup::DRAG_SCHILLER_NAUMANN);
  EXPECT_EQ(resolved.particles(1).walls(), v1::ParticleGroup::WALLS_DEPOSIT);
}

CUMULO_ON_CPU_AND_GPU(ParticleReleaseTest);
CUMULO_ON_CPU_AND_GPU(ParticleRunTest);

}  // namespace
}  // namespace cumulo
