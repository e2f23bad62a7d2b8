#pragma once

#include "tests/support/files.h"
#include "tests/worker/solver/harness.h"
#include "worker/solver/initial.h"
#include "worker/solver/particles/swarm.h"

namespace cumulo {

// A case's flow and its first group of particles, which a test can look at between steps.
class ParticleBench {
 public:
  ParticleBench(Device& device, const v1::Case& spec, const InputFiles& files = {})
      : setup_(Must(MakeSetup(device, spec, files))),
        nest_(device, setup_),
        rig_{device, setup_, schedule_, nest_, watch_, results_} {
    Must(Initialize(device, setup_, nest_));
  }
  ParticleBench(Device& device, const std::string& yaml, const Settings& settings = {})
      : ParticleBench(device, ParseCase(yaml, settings)) {}

  // Runs on to the step that is nearest to a time.
  Census At(double time) {
    const int64_t last = std::llround(time / setup_.plan.units.time);
    while (nest_.step() < last) {
      const int64_t move = swarm_.NextMove(nest_.step());
      nest_.Advance(std::min(last, move) - nest_.step());
      if (nest_.step() == move) swarm_.Move();
    }
    return swarm_.TakeCensus();
  }
  Census AtEnd() { return At(setup_.resolved.time().end()); }
  v1::ParticleSummary Summary() { return SummarizeCensus(AtEnd(), setup_.surfaces); }

  double time() const { return setup_.plan.TimeOf(nest_.step()); }
  const Setup& setup() const { return setup_; }

 private:
  TestFolder folder_;
  Setup setup_;
  Schedule schedule_{setup_, 0};
  Nest nest_;
  FlowWatch watch_{setup_};
  Results results_{setup_.resolved, folder_.path()};
  Rig rig_;
  Swarm swarm_{rig_, std::make_shared<Habitat>(rig_), 0};
};

// The share of some particles for which something holds.
template <class F>
double ShareWith(const Census& census, const F& holds) {
  return static_cast<double>(std::ranges::count_if(census, holds)) /
         static_cast<double>(census.size());
}

// A parabolic flow with a mean of 1 m/s, between walls 1 m apart.
inline constexpr char kParticleChannel[] = R"yaml(
domain: {min: [0, 0], max: [2, 1], cell_size: 0.05}
fluid: {density: 1, kinematic_viscosity: 0.05}
boundaries:
  x_min: {inlet: {velocity: ["6 * y * (1 - y)", 0]}}
  x_max: outlet
  y_min: wall
  y_max: wall
initial: {velocity: ["6 * y * (1 - y)", 0], pressure: "0.6 * (2 - x)"}
particles: [{name: dye, inlet: x_min, count: 10000, start: 6}]
time: {end: 16}
)yaml";

// Air at rest in a box.
inline constexpr char kStillAir[] = R"yaml(
domain: {min: [0, 0], max: [1, 1], cell_size: 0.05}
fluid: {density: 1.2, kinematic_viscosity: 1.5e-5}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
particles: [{name: dust, points: [[0.52, 0.9]], diameter: 1e-4, density: 2000}]
time: {end: 1}
)yaml";

}  // namespace cumulo
