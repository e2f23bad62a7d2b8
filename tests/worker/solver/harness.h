#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "common/plan/plan.h"
#include "cumulo/v1/sample.pb.h"
#include "tests/support/status.h"

#include "worker/output/field.h"
#include "worker/solver/nest.h"
#include "worker/solver/simulation.h"

namespace cumulo {

using Settings = std::vector<std::string>;

// A little of everything, on a grid of several bricks along each axis.
inline constexpr char kBusy[] = R"yaml(
domain: {min: [0, 0, 0], max: [3.31, 1.62, 0.7], cell_size: 0.025, periodic: [z]}
fluid: {density: 1.2, kinematic_viscosity: 0.004}
boundaries:
  x_min: {inlet: {velocity: ["1 + 0.1 * y", 0, "0.05 * y"]}}
  x_max: outlet
  y_min: {wall: {velocity: [0.5, 0, 0]}}
  y_max: slip
bodies:
  - {name: ball, sphere: {center: [0.9, 0.8, 0.1], radius: 0.2}}
  - {name: block, box: {min: [1.4, 1.01, -1], max: [2.4, 2, 1]}}
acceleration: [0, 0, 0.1]
probes: [{name: wake, point: [1.3, 0.8, 0.1]}]
time: {end: 0.3}
)yaml";

// For comparing runs bit for bit.
std::string Bytes(const std::vector<v1::Sample>& samples);

v1::Case ParseCase(const std::string& yaml, const Settings& settings = {});

struct Outcome {
  v1::Summary summary;
  std::vector<v1::Sample> samples;

  const v1::BodySummary& Body(const std::string& name) const { return summary.bodies().at(name); }
  const v1::BoundarySummary& Face(const std::string& name) const {
    return summary.boundaries().at(name);
  }
  const v1::ProbeSummary& Probe(const std::string& name) const { return summary.probes().at(name); }
};

// Runs a simulation to its end, and writes its results.
absl::StatusOr<Outcome> Complete(Simulation& simulation);

// Runs a case from set-up to results.
absl::StatusOr<Outcome> Simulate(Device& device, const v1::Case& spec);

// In the coarsest cells.
Field WholeField(Device& device, const Setup& setup, const Nest& nest);

struct Flows {
  Plan plan;
  Field first, last;
};

// Runs a case with no measurements, and reads its whole field.
Flows Solve(Device& device, const v1::Case& spec, bool from_equilibrium = false);

// Calls visit(cell, centre, velocity, pressure) for each fluid cell.
void ForEachFluidCell(
    const Field& field,
    const std::function<void(const Int3&, const Vec3&, const Vec3&, double)>& visit);

// The L2 norm of the velocity's error over that of the exact velocity.
double RelativeError(const Field& field, const std::function<Vec3(const Vec3&)>& exact);

// A test that runs on each device that it is instantiated with, and skips those that are absent.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  Device& device() { return *device_; }
  Outcome Run(const std::string& yaml, const Settings& settings = {}) {
    return Must(Simulate(*device_, ParseCase(yaml, settings)));
  }
  Flows Fields(const std::string& yaml, const Settings& settings = {}) {
    return Solve(*device_, ParseCase(yaml, settings));
  }

 private:
  std::unique_ptr<Device> device_;
};

// "cpu:avx2" is CpuAvx2.
std::string DeviceLabel(const testing::TestParamInfo<std::string>& info);

#define CUMULO_ON_CPU_AND_GPU(suite) \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("cpu", "cuda"), DeviceLabel)

}  // namespace cumulo
