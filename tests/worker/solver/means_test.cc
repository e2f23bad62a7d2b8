#include <numbers>

#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"
#include "worker/output/field_reader.h"
#include "worker/output/vtk_array.h"
#include "worker/solver/inspect.h"

namespace cumulo {
namespace {

using testing::Contains;
using testing::Not;

constexpr double kMeanWave = 2 * std::numbers::pi;

auto HasWarning(const std::string& code) {
  return testing::Property(&v1::Summary::warnings,
                           Contains(testing::Property(&v1::Warning::code, code)));
}

class MeanFile {
 public:
  explicit MeanFile(const std::filesystem::path& path)
      : bytes_(Contents(path)), flow_(Must(ParseField(bytes_))) {}

  const Field& flow() const { return flow_; }
  double Note(const std::string& name) const { return NumberAfter(name, ">"); }

  // A component of an array in every cell.
  std::vector<float> Values(const std::string& name, int component = 0) const {
    const auto components = static_cast<size_t>(NumberAfter(name, "NumberOfComponents=\""));
    const size_t start =
        bytes_.find("\n_") + 2 + static_cast<size_t>(NumberAfter(name, "offset=\""));
    std::vector<float> all(components * flow_.cells());
    EXPECT_TRUE(UnpackArray(bytes_.substr(start), false, all.data(), all.size() * sizeof(float)));
    std::vector<float> values(flow_.cells());
    for (size_t i = 0; i < values.size(); ++i) values[i] = all[i * components + component];
    return values;
  }

 private:
  double NumberAfter(const std::string& name, const std::string& key) const {
    const size_t at = bytes_.find(key, bytes_.find("Name=\"" + name + "\""));
    return std::stod(bytes_.substr(at, 60).substr(key.size()));
  }

  std::string bytes_;
  Field flow_;
};

auto AllNear(double value, double tolerance) {
  return testing::Each(testing::FloatNear(value, tolerance));
}

class MeansTest : public DeviceTest {
 protected:
  // Runs to the end, and leaves a checkpoint of the first step it sees from `step` on.
  v1::Summary Start(const v1::Case& spec, int64_t step = 0) {
    const auto simulation = Must(Simulation::Create(device(), {spec, {}, first_.path()}));
    while (!simulation->done() && simulation->progress().step() < step) Must(simulation->Advance());
    Must(Must(simulation->TakeCheckpoint()).write(checkpoint_));
    return Must(Complete(*simulation)).summary;
  }

  v1::Summary Resume(Device& on, const v1::Case& spec) {
    return Must(Complete(*Must(Simulation::Create(on, {spec, {}, second_.path(), checkpoint_}))))
        .summary;
  }

  MeanFile First(const std::string& name = "mean.vti") { return MeanFile(first_.path() / name); }
  MeanFile Second() { return MeanFile(second_.path() / "mean.vti"); }

  TestFolder first_, second_;
  std::filesystem::path checkpoint_ = first_.path() / "checkpoint";
};

// A shear wave that drifts through the cells once a second, and hardly decays.
constexpr char kDriftingWave[] = R"yaml(
parameters: {drift: 1}
domain: {min: [0, 0], max: [0.0625, 1], cell_size: 1 / 64, periodic: [x, y]}
fluid: {density: 1.2, kinematic_viscosity: 1e-5}
initial: {velocity: ["0.5 + 0.2 * sin(2*pi*y)", drift]}
time: {end: 2, average_from: 0}
output: {means: {}}
)yaml";

v1::Case DecayingWave(Settings settings) {
  settings.insert(settings.begin(), {"parameters.drift=0", "fluid.kinematic_viscosity=0.02",
                                     "time.average_from=0.5"});
  return ParseCase(kDriftingWave, settings);
}

TEST_P(MeansTest, TheMeanOfADecayingWaveIsItsGeometricSum) {
  const v1::Summary summary =
      Start(DecayingWave({"output.means={every_steps: 300, uncertainty: true}"}));
  const MeanFile mean = First();
  const double rate = 0.02 * kMeanWave * kMeanWave;
  const double ratio = std::exp(-rate * 300 * summary.time_step());
  const double samples = mean.Note("samples");
  EXPECT_EQ(samples, std::floor(1.5 / summary.time_step() / 300) + 1);
  EXPECT_NEAR(mean.Note("first_time"), 0.5, summary.time_step());
  const double amplitude =
      0.2 * std::exp(-rate * 0.5) * (1 - std::pow(ratio, samples)) / (1 - ratio) / samples;
  ForEachFluidCell(mean.flow(), [&](const Int3&, const Vec3& point, const Vec3& u, double p) {
    EXPECT_NEAR(u.x, 0.5 + amplitude * std::sin(kMeanWave * point.y), 1e-4);
    EXPECT_NEAR(p, 0, 1e-4);
  });
  EXPECT_THAT(summary, HasWarning("means_drift"));
}

TEST_P(MeansTest, AnOscillationHasHalfItsSquaredAmplitudeAsVariance) {
  const v1::Summary summary = Start(ParseCase(
      kDriftingWave,
      {"output.means={every_steps: 1, uncertainty: true, speed_percentiles: [0, 75, "
       "100], quantities: [velocity, pressure, reynolds_stress, turbulence_intensity, speed]}"}));
  const MeanFile mean = First();
  EXPECT_THAT(mean.Values("velocity"), AllNear(0.5, 3e-4));
  EXPECT_THAT(mean.Values("reynolds_stress"), AllNear(0.02, 1e-4));
  for (int k = 1; k < 6; ++k) EXPECT_THAT(mean.Values("reynolds_stress", k), AllNear(0, 2e-5));
  EXPECT_THAT(mean.Values("turbulence_intensity"), AllNear(std::sqrt(0.02 / 2 / 1.25), 3e-4));

  const auto speed = [](double angle) { return std::hypot(0.5 + 0.2 * std::sin(angle), 1); };
  double mean_speed = 0;
  for (int i = 0; i < 100; ++i) mean_speed += speed(kMeanWave * i / 100) / 100;
  EXPECT_THAT(mean.Values("speed"), AllNear(mean_speed, 3e-4));
  EXPECT_THAT(mean.Values("speed_p0"), AllNear(speed(-kMeanWave / 4), 1e-3));
  EXPECT_THAT(mean.Values("speed_p75"), AllNear(speed(kMeanWave / 8), 0.015));
  EXPECT_THAT(mean.Values("speed_p100"), AllNear(speed(kMeanWave / 4), 1e-3));
  // Ten batches of a fifth of a period, whose means have an rms of 0.2 sinc(pi / 5) / sqrt(2).
  EXPECT_THAT(mean.Values("velocity_uncertainty"), AllNear(2.262 * 0.1323 / 3, 2e-3));
  EXPECT_THAT(summary, Not(HasWarning("means_drift")));
}

TEST_P(MeansTest, ReynoldsStressesAreInVtksOrder) {
  Start(ParseCase(
      kDriftingWave,
      {"domain={min: [0, 0, 0], max: [1, 1 / 32, 1 / 32], cell_size: 1 / 64, periodic: [x, y, z]}",
       "initial.velocity=[1, 0.1 * sin(2*pi*x), -0.2 * sin(2*pi*x)]"}));
  const std::array wanted = {0., 0.005, 0.02, 0., -0.01, 0.};
  for (int k = 0; k < 6; ++k)
    EXPECT_THAT(First().Values("reynolds_stress", k), AllNear(wanted[k], 2e-4));
}

TEST_P(MeansTest, PhaseMeansHoldTheWaveStill) {
  const Settings phases = {"output.means.phases={period: 1, count: 4}", "time.average_from=0.3"};
  EXPECT_THAT(Start(ParseCase(kDriftingWave, phases)), Not(HasWarning("missing_phases")));
  for (int phase = 0; phase < 4; ++phase) {
    const MeanFile file = First("phases/000" + std::to_string(phase) + ".vti");
    EXPECT_EQ(file.Note("samples"), phase == 1 ? 1 : 2);
    ForEachFluidCell(file.flow(), [&](const Int3&, const Vec3& point, const Vec3& u, double) {
      EXPECT_NEAR(u.x, 0.5 + 0.2 * std::sin(kMeanWave * (point.y - phase / 4.)), 2e-3);
    });
  }
  EXPECT_THAT(Start(ParseCase(kDriftingWave, {"output.means.phases.period=5"})),
              HasWarning("missing_phases"));
}

// The inflow swings about 0.5, and the outlet's pressure is 2000 times it.
TEST_P(MeansTest, MeansFollowAWindkesselsPressure) {
  constexpr char kPulsing[] = R"yaml(
domain: {min: [0, 0], max: [0.5, 0.2], cell_size: 0.05, periodic: [y]}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {flow_rate: 0.5, modulation: "1 - 0.5 * cos(pi * t)"}}
  x_max:
    outlet: {windkessel: {proximal_resistance: 1000, distal_resistance: 1000, compliance: 1e-9}}
output:
  means: {quantities: [velocity, pressure, speed], uncertainty: true, phases: {period: 2, count: 2}}
time: {end: 6, average_from: 2})yaml";
  EXPECT_NEAR(Start(ParseCase(kPulsing)).boundaries().at("x_max").pressure().last(), 500, 5);
  const MeanFile whole = First();
  EXPECT_THAT(whole.Values("pressure"), AllNear(1000, 5));
  EXPECT_THAT(whole.Values("pressure_uncertainty"), testing::Each(testing::Gt(50)));
  // The flow is along x alone.
  EXPECT_NEAR(whole.Values("speed_uncertainty")[0] / whole.Values("velocity_uncertainty")[0], 1,
              1e-4);

  Start(ParseCase(kPulsing, {"time.end=10"}));
  EXPECT_THAT(First("phases/0000.vti").Values("pressure"), AllNear(500, 5));
  const MeanFile peak = First("phases/0001.vti");
  EXPECT_THAT(peak.Values("pressure"), AllNear(1500, 5));
  // Each period is like the last.
  EXPECT_THAT(peak.Values("pressure_uncertainty"), AllNear(0, 1));
  EXPECT_THAT(peak.Values("velocity_uncertainty"), AllNear(0, 1e-3));
}

TEST_P(MeansTest, ASteadyRunsMeanIsItsLastFlow) {
  const v1::Summary summary = Start(DecayingWave({"time.end=100", "time.stop_when_steady=1e-3"}));
  ASSERT_EQ(summary.stop_reason(), "steady");
  const Field last = Must(ParseField(Contents(first_.path() / "fields/0000.vti")));
  EXPECT_THAT(First().flow().velocity, testing::Pointwise(testing::FloatEq(), last.velocity));
  EXPECT_THAT(First().Values("reynolds_stress"), AllNear(0, 1e-12));
}

v1::Case Busy(Settings settings = {}) {
  settings.insert(
      settings.begin(),
      {"domain.cell_size=0.05", "time={end: 0.9, average_from: 0.1}",
       "output.slices=[{name: cut, z: 0.1, every: 0.2, quantities: higher_cumulants}]",
       "output.means={every_steps: 3, uncertainty: true, speed_percentiles: [90], phases: {period: "
       "0.2, count: 2}, box: {min: [0.5, 0, 0], max: [2, 1.5, 0.5]}}"});
  return ParseCase(kBusy, settings);
}

TEST_P(MeansTest, AResumedRunHasTheSameMeansBitForBit) {
  for (const int64_t step : {0, 1, 100, 200, 10000}) {
    Start(Busy(), step);
    EXPECT_THAT(Resume(device(), Busy()), Not(HasWarning("short_window")));
    for (const char* name : {"mean.vti", "phases/0001.vti", "slices/cut.pvd"}) {
      const std::string unbroken = Contents(first_.path() / name);
      EXPECT_TRUE(!unbroken.empty() && unbroken == Contents(second_.path() / name)) << name << step;
    }
  }
}

TEST_P(MeansTest, MeansChangeNoSampleAndGoOnOnAnotherDevice) {
  EXPECT_TRUE(Bytes(Must(Simulate(device(), Busy())).samples) ==
              Bytes(Must(Simulate(device(), Busy({"output={}"}))).samples));
  Start(Busy(), 200);
  Resume(*OpenDevice("cpu:sse4"), Busy());
  EXPECT_THAT(Second().flow().velocity,
              testing::Pointwise(testing::FloatNear(1e-4), First().flow().velocity));
}

TEST_P(MeansTest, AnExtendedRunKeepsItsSumsOnlyIfTheWindowStays) {
  const double time_step = Start(DecayingWave({}), 1 << 30).time_step();
  EXPECT_THAT(Resume(device(), DecayingWave({"time.end=3"})), Not(HasWarning("short_window")));
  EXPECT_EQ(Second().Note("first_time"), First().Note("first_time"));
  EXPECT_NEAR(Second().Note("samples") / First().Note("samples"), 2.5 / 1.5, 0.02);

  EXPECT_THAT(Resume(device(), DecayingWave({"time={end: 3}"})), HasWarning("short_window"));
  EXPECT_NEAR(Second().Note("first_time"), 2, 2 * time_step);
  const double rate = 0.02 * kMeanWave * kMeanWave;
  EXPECT_NEAR(std::ranges::max(Second().Values("velocity")) - 0.5,
              0.2 * (std::exp(-2 * rate) - std::exp(-3 * rate)) / rate, 2e-4);

  EXPECT_THAT(Resume(device(), DecayingWave({"time={end: 5}"})), Not(HasWarning("short_window")));
  EXPECT_NEAR(Second().Note("first_time"), 2.5, time_step);
  EXPECT_THAT(Resume(device(), DecayingWave({"time.end=3", "output.means.stride=2"})),
              HasWarning("short_window"));
}

TEST_P(MeansTest, TheCheckCountsTheirMemory) {
  const Settings all = {"output.means.box=null",
                        "output.means.quantities=[speed, reynolds_stress]"};
  const auto extra = [&](const auto& bytes) {
    return 1. * bytes(Busy(all)) - bytes(Busy({"output.means=null"}));
  };
  const double told = extra([&](const v1::Case& spec) {
    return Must(Inspect(device(), {spec, {}, first_.path()})).device_bytes();
  });
  const double taken = extra(
      [&](const v1::Case& spec) { return Must(Simulate(device(), spec)).summary.device_bytes(); });
  EXPECT_NEAR(told / taken, 1, 0.01);
}

CUMULO_ON_CPU_AND_GPU(MeansTest);

}  // namespace
}  // namespace cumulo
