// Every kind of forcing, with the rest of the product.

#include "common/case/case_file.h"
#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"
#include "worker/solver/fields.h"
#include "worker/solver/initial.h"
#include "worker/solver/inspect.h"

namespace cumulo {
namespace {

constexpr char kBusyTown[] = R"yaml(
domain: {min: [0, 0, 0], max: [3.5, 1.2, 0.6], cell_size: 0.1, periodic: [x, y]}
fluid: {density: 1.2, kinematic_viscosity: 0.01}
boundaries: {z_min: wall, z_max: slip}
bodies: [{name: house, box: {min: [1, 0.5, -1], max: [1.33, 0.8, 0.31]}}]
acceleration: [0, "0.2 * z", 0]
flow_control: {bulk_velocity: 0.5}
rotating_frame: {rpm: 2, velocities: relative}
zones:
  - name: tree
    sphere: {center: [2, 0.3, 0.25], radius: 0.25}
    porous: {darcy: [10, 20, 30], forchheimer: 5, first_direction: [1, 1, 0]}
  - {name: fan, cylinder: {center: [0.4, 0.8, 0.3], radius: 0.2, axis: x, length: 0.2}, fan: {velocity: [1, 0, "0.1 * y"]}}
  - {name: disc, actuator_disc: {center: [2.8, 0.8, 0.3], axis: x, radius: 0.25, thrust: 0.01}}
  - name: street
    traffic: {points: [[0, 0.3, 0], [3.5, 0.3, 0]], vehicles: 5, speed_limit: 1, length: 0.2, width: 0.2, height: 0.2}
probes: [{name: wake, point: [1.6, 0.6, 0.2]}]
time: {end: 1}
)yaml";

constexpr char kBusyRotor[] = R"yaml(
domain: {min: [-1, -0.8, -0.8], max: [1.4, 0.8, 0.8], cell_size: 0.1}
fluid: {density: 1.2, kinematic_viscosity: 0.08}
wind: {speed: 1, yaw: 10}
rotating_frame: {axis: x, rpm: 10}
bodies: [{name: blade, box: {min: [-0.1, -0.12, -0.5], max: [0.13, 0.12, 0.5]}}]
zones: [{name: mesh, box: {min: [0.5, -0.3, -0.3], max: [0.6, 0.3, 0.3]}, porous: {forchheimer: 10}}]
probes: [{name: wake, point: [0.8, 0.1, 0.2]}]
time: {end: 0.8}
)yaml";

class ForcingTest : public DeviceTest {
 protected:
  // Returns the samples up to the checkpoint.
  std::vector<v1::Sample> Interrupt(const v1::Case& spec, int64_t step) {
    const auto simulation = Must(Simulation::Create(device(), {spec, {}, folder_.path()}));
    std::vector<v1::Sample> samples;
    while (!simulation->done() && simulation->progress().step() < step) {
      samples.append_range(Must(simulation->Advance()));
    }
    const Checkpoint taken = Must(simulation->TakeCheckpoint());
    samples.insert(samples.end(), taken.samples.begin(), taken.samples.end());
    Must(taken.write(checkpoint_));
    return samples;
  }

  Outcome Resume(Device& on, const v1::Case& spec) {
    return Must(Complete(*Must(Simulation::Create(on, {spec, {}, folder_.path(), checkpoint_}))));
  }

  TestFolder folder_;
  std::filesystem::path checkpoint_ = folder_.path() / "checkpoint";
};

TEST_P(ForcingTest, HowStepsAreBatchedChangesNoBit) {
  for (const v1::Case& spec : {ParseCase(kBusyTown), ParseCase(kBusyRotor, {"zones=null"}),
                               ParseCase(kBusyRotor, {"solver.precision=mixed"})}) {
    const cumulo::Setup setup = Must(MakeSetup(device(), spec, {}));
    Nest nest(device(), setup);
    Must(Initialize(device(), setup, nest));
    while (nest.step() < setup.plan.steps) nest.Step({});
    EXPECT_TRUE(WholeField(device(), setup, nest).velocity == Solve(device(), spec).last.velocity);
  }
}

TEST_P(ForcingTest, ResumesBitForBitAndOnOtherBricks) {
  for (const v1::Case& spec : {ParseCase(kBusyTown), ParseCase(kBusyRotor),
                               ParseCase(kBusyTown, {"solver.turbulence=wale"})}) {
    const Outcome unbroken = Must(Simulate(device(), spec));
    std::vector<v1::Sample> samples = Interrupt(spec, 5);
    ASSERT_LT(samples.size(), unbroken.samples.size());
    samples.append_range(Resume(device(), spec).samples);
    EXPECT_TRUE(Bytes(samples) == Bytes(unbroken.samples));
    EXPECT_NEAR(Resume(*OpenDevice("cpu:sse4"), spec).Probe("wake").velocity_x().last(),
                unbroken.Probe("wake").velocity_x().last(), 1e-4);
  }
}

TEST_P(ForcingTest, ARunStartsFromACheckpointOfARotatingFrame) {
  const v1::Sample end = Interrupt(ParseCase(kBusyRotor), 1'000'000).back();
  const std::string digest(64, 'a');
  const v1::Case spec =
      ParseCase(kBusyRotor, {"initial.from={digest: " + digest + "}", "time.end=0.01"});
  const v1::Sample start = Must(Complete(*Must(Simulation::Create(
                                    device(), {spec, {{digest, checkpoint_}}, folder_.path()}))))
                               .samples.front();
  EXPECT_NEAR(start.probes(0).velocity_y(), end.probes(0).velocity_y(), 1e-5);
  EXPECT_NEAR(start.monitors().kinetic_energy() / end.monitors().kinetic_energy(), 1, 1e-5);
}

TEST_P(ForcingTest, EveryCollisionAndPrecisionGivesTheSameLoads) {
  const Outcome town = Run(kBusyTown), rotor = Run(kBusyRotor);
  for (const char* setting :
       {"solver.precision=mixed", "solver.precision=double", "solver.collision=cumulant4",
        "solver.collision=cascaded", "solver.collision=regularized", "solver.collision=mrt",
        "solver.collision=trt", "solver.collision=bgk", "solver.turbulence=amd"}) {
    const auto drag = [](const Outcome& run) {
      return run.summary.zones().at("tree").force_x().mean();
    };
    EXPECT_NEAR(drag(Run(kBusyTown, {setting})) / drag(town), 1, 0.1) << setting;
    EXPECT_NEAR(Run(kBusyRotor, {setting}).Body("blade").thrust().mean() /
                    rotor.Body("blade").thrust().mean(),
                1, 0.15)
        << setting;
  }
}

TEST_P(ForcingTest, WritesItsHistoriesAndAResolvedCaseThatRunsTheSame) {
  const auto run = [&](const v1::Case& spec) {
    return Must(Complete(*Must(Simulation::Create(device(), {spec, {}, folder_.path()}))));
  };
  for (const char* yaml : {kBusyTown, kBusyRotor}) {
    const Outcome first = run(ParseCase(yaml));
    EXPECT_TRUE(Bytes(run(ParseCase(Contents(folder_.path() / "case.resolved.yaml"))).samples) ==
                Bytes(first.samples));
  }
  EXPECT_THAT(Contents(folder_.path() / "forces.csv"),
              testing::HasSubstr("yaw_coefficient,thrust,torque,power\n"));
  EXPECT_THAT(Contents(folder_.path() / "zones.csv"),
              testing::StartsWith("time,zone,force_x,force_y,force_z,power,flow_rate,"));
  EXPECT_THAT(Contents(folder_.path() / "flow_control.csv"),
              testing::StartsWith("time,acceleration,flow_rate,bulk_velocity\n"));
}

TEST_P(ForcingTest, ACheckTellsTheZonesVolumesAndTheirMemory) {
  const auto check = [&](const Settings& settings) {
    return Must(Inspect(device(), {ParseCase(kBusyTown, settings), {}, folder_.path()}));
  };
  const v1::Summary summary = check({});
  EXPECT_NEAR(summary.zones().at("street").volume(), 3.5 * 0.2 * 0.2, 1e-9);
  EXPECT_NEAR(summary.zones().at("tree").volume() / (4.19 * 0.25 * 0.25 * 0.25), 1, 0.05);
  EXPECT_GT(summary.device_bytes() - check({"zones=null", "acceleration=null"}).device_bytes(),
            12 * summary.cells());
}

TEST(ForcingRulesTest, AMistakeNamesItsPlaceAndItsFix) {
  struct Mistake {
    const char *yaml, *setting, *message;
  };
  for (const auto& [yaml, setting, message] : std::vector<Mistake>{
           {kBusyTown, "acceleration=[t, 0, 0]", "acceleration[0]: "},
           {kBusyTown, "flow_control.axis=z", "flow_control.axis: must be one of the axes in"},
           {kBusyTown, "flow_control={axis: x}", "flow_control: holds nothing"},
           {kBusyRotor, "flow_control.flow_rate=1",
            "flow_control: needs an axis in domain.periodic"},
           {kBusyTown, "zones[1].name=tree", "zones[1].name: \"tree\" is used twice"},
           {kBusyTown, "zones[0]={name: a, porous: {darcy: 1}}", "zones[0]: has no shape"},
           {kBusyTown, "zones[0].porous={}", "zones[0].porous: has no resistance"},
           {kBusyTown, "zones[0].porous.darcy=[1, 2]",
            "porous.darcy: needs one number, or one for"},
           {kBusyTown, "zones[0].porous.forchheimer=-1", "forchheimer: cannot be negative"},
           {kBusyTown, "zones[0].porous.permeability=1", "cannot be given together with darcy"},
           {kBusyTown, "zones[0].porous.second_direction=x", "must be perpendicular to first"},
           {kBusyTown, "zones[0].porous.darcy=1", "first_direction: has no effect"},
           {kBusyTown, "zones[1].fan.velocity=[1, 0]", "fan.velocity: needs 3 numbers"},
           {kBusyTown, "zones[2].actuator_disc.thrust=null", "thrust: is missing"},
           {kBusyTown, "zones[2].actuator_disc.thickness=0.1", "must be at least two cells"},
           {kBusyTown, "zones[2].sphere={center: [0, 0, 0], radius: 1}", "shapes of their own"},
           {kBusyTown, "zones[3].traffic.vehicles=11", "must be from 0 to 10"},
           {kBusyTown, "zones[3].traffic.points=[[0, 0, 0]]", "points: needs at least two"},
           {kBusyTown, "zones[3].traffic.points[1]=[0, 0.3, 0]", "points[1]: is the same as"},
           {kBusyTown, "zones[3].traffic.points[1]=[1e9, 0, 0]", "from 2 to 10000 times"},
           {kBusyTown, "zones[3].traffic.dawdling=20", "20% is 0.2"},
           {kBusyTown, "rotating_frame.velocities=null", "domain.periodic: a flow that repeats"},
           {kBusyRotor, "rotating_frame.rpm=null", "rotating_frame.rpm: is missing"},
           {kBusyRotor, "boundaries.y_min=wall", "boundaries.y_min: this face sweeps round"},
           {kBusyRotor, "boundaries.x_min.inlet.velocity=[2 + y, 0, 0]",
            "symmetric about the axis"},
           {kBusyRotor, "bodies[0].surface.wall.velocity=[0, 1, 0]", "a wall's own motion"},
           {kBusyRotor, "wind.turbulence.intensity=0.1", "wind.turbulence: is not available"},
           {kBusyRotor, "absorbing_layers=[{faces: x_max, thickness: 0.3}]", "would damp a wind"},
           {kBusyRotor, "solver.collision=cumulant4_advection", "use cumulant4"}}) {
    EXPECT_THAT(CaseFile::Parse(yaml, "case.yaml", {setting}), FailsWith(message)) << setting;
  }
  v1::Case spec = ParseCase(kBusyTown);
  while (spec.zones_size() <= 1000) spec.add_zones();
  EXPECT_THAT(MakePlan(spec), FailsWith("zones: has 1001 entries, past the limit"));
}

CUMULO_ON_CPU_AND_GPU(ForcingTest);

}  // namespace
}  // namespace cumulo
