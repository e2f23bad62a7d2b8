#include "worker/solver/forcing/forcing.h"

#include <absl/strings/str_cat.h>

#include "common/case/frame.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// The last place of an FP32 number of this size.
float LastPlace(double size) { return std::ldexp(1.F, std::ilogb(size) - 23); }

// That of a momentum of up to twice the expected speed.
float MomentumQuantum(const Plan& plan) { return LastPlace(2 * plan.timing.expected_speed); }

// FP64 loses no force. But a frame's velocity is added to the kicks in FP32.
float KickQuantum(const Setup& setup) {
  const bool exact =
      setup.plan.format.precision == Precision::kDouble && !Frame::Of(setup.resolved).converts;
  return (exact ? 0x1p-29F : 1) * MomentumQuantum(setup.plan);
}

// Fans, discs and a flow control start as smoothly as an inlet.
std::vector<Signal> StartOfForcing(const v1::Case& spec, const Plan& plan) {
  const bool needed = spec.has_flow_control() || !spec.zones().empty();
  if (!needed || plan.timing.ramp_steps == 0) return {};
  return {Ramp(plan.timing.ramp_steps)};
}

}  // namespace

size_t ForcingTotals::Bytes(const Setup& setup) {
  return sizeof(FlowControlTotals) + setup.zones.size() * sizeof(ZoneTotals) +
         setup.levels[0].zones.streets.size() * sizeof(Total);
}

ForcingTotals ForcingTotals::At(std::byte* bytes, const Setup& setup) {
  auto* zones = reinterpret_cast<ZoneTotals*>(bytes + sizeof(FlowControlTotals));
  return {reinterpret_cast<FlowControlTotals*>(bytes), zones,
          reinterpret_cast<Total*>(zones + setup.zones.size())};
}

BodyForce MakeBodyForce(const v1::Case& spec, const Plan& plan) {
  const Vec3 force = UniformAcceleration(spec) / plan.units.acceleration();
  if (force == Vec3{}) return {};
  BodyForce quantised;
  // FP64 loses no force, so there it is the last place of the force itself.
  const bool exact = plan.format.precision == Precision::kDouble;
  quantised.quantum = exact ? LastPlace(std::max(Norm(force), 1e-30)) : MomentumQuantum(plan);
  for (int axis = 0; axis < 3; ++axis) {
    quantised.mean[axis] = static_cast<float>(force[axis]);
    quantised.rate[axis] = std::llround(std::ldexp(force[axis] / quantised.quantum, 32));
  }
  return quantised;
}

Forcing::Forcing(Device& device, const Setup& setup, const LevelSetup& level,
                 const Forcing* coarsest)
    : device_(device),
      lattice_(level.plan.lattice),
      at_seams_(setup.levels.size() > 1),
      force_(MakeBodyForce(setup.resolved, level.plan)),
      quantum_(KickQuantum(setup)),
      number_bytes_(setup.plan.format.number_bytes()),
      signals_(device, StartOfForcing(setup.resolved, level.plan), level.plan.steps),
      ramp_(signals_.view().columns - 1),
      tiles_(device, level.field.tiles),
      cells_(device, level.field.cells),
      accelerations_(device, level.field.accelerations),
      spin_(ToVector<float>(level.plan.units.time * Frame::Of(setup.resolved).spin())),
      converts_(Frame::Of(setup.resolved).converts),
      fluid_cells_(setup.fluid_volume),
      laws_(device, level.zones.laws),
      streets_(device, level.zones.streets),
      roads_(device, level.zones.sites) {
  for (const ZoneLayer& layer : level.zones.layers) {
    layers_.push_back({Buffer(device, layer.zones), Buffer(device, layer.cells),
                       Buffer(device, layer.data), Buffer<float>(device, 3 * layer.cells.size())});
  }
  if (!setup.resolved.has_flow_control()) return;
  const v1::FlowControl& control = setup.resolved.flow_control();
  const Lattice& lattice = setup.plan.lattice;
  control_ = Buffer<FlowControlState>(device, coarsest == nullptr ? 1 : 0);
  shared_control_ = (coarsest == nullptr ? this : coarsest)->control_.data();
  control_axis_ = ToVector<float>(Normalized(Vec3::From(control.axis())));
  held_ = HeldVelocity(control, lattice, fluid_cells_ / static_cast<double>(lattice.cells())) /
          setup.plan.units.velocity();
}

void Forcing::FirstHalves(const StateView& state, const Riders& riders, Clock clock,
                          const ForcingTotals& totals, bool and_second) const {
  if (control_.size() > 0) {
    device_.Launch(ControlFlow{.items = 1,
                               .bytes = static_cast<int64_t>(2 * control_.bytes()),
                               .state = control_.data(),
                               .target = held_,
                               .signals = signals_.view(),
                               .ramp = ramp_,
                               .fluid_cells = fluid_cells_,
                               .clock = clock,
                               .totals = totals.control});
  }
  if (streets_.size() > 0) {
    device_.Launch(DriveVehicles{.items = static_cast<int64_t>(streets_.size()),
                                 .bytes = static_cast<int64_t>(streets_.bytes()),
                                 .streets = streets_.data(),
                                 .roads = roads_.data(),
                                 .clock = clock,
                                 .totals = totals.vehicle_speeds});
  }
  ++clock.offset;
  // With one list of cells, one pass does both halves.
  const bool joined = and_second && layers_.size() + (tiles_.size() > 0 ? 1 : 0) == 1;
  LaunchHalves({state, riders, force_, clock, quantum_, true, joined}, totals.zones);
  if (and_second && !joined) SecondHalves(state, riders, clock);
}

void Forcing::SecondHalves(const StateView& state, const Riders& riders, Clock clock) const {
  LaunchHalves({state, riders, force_, clock, quantum_, false, true}, nullptr);
}

// The field comes first. So the zones' first halves see its force, and its second half sees the
// velocity that they leave.
void Forcing::LaunchHalves(const Push& push, ZoneTotals* totals) const {
  const auto moved = [&](const Buffer<CellId>& cells, size_t more) {
    return static_cast<int64_t>(2 * kConservedWords * (1 + push.riders.count) * number_bytes_ *
                                    cells.size() +
                                cells.bytes() + more);
  };
  if (tiles_.size() > 0) {
    device_.Launch(Accelerate{.items = static_cast<int64_t>(tiles_.size()),
                              .bytes = moved(cells_, tiles_.bytes() + accelerations_.bytes()),
                              .push = push,
                              .field = Field(),
                              .control = shared_control_,
                              .control_axis = control_axis_,
                              .step_share = std::ldexp(1.F, -lattice_.level),
                              .mass_share = static_cast<float>(lattice_.volume_share())});
  }
  for (const Layer& layer : layers_) {
    const size_t halves = layer.second_halves.bytes();
    device_.Launch(PushZones{
        .items = static_cast<int64_t>(layer.zones.size()),
        .bytes = moved(layer.cells, halves + (push.first_half ? halves + layer.data.bytes() : 0)),
        .push = push,
        .laws = laws_.data(),
        .zones = layer.zones.data(),
        .cells = layer.cells.data(),
        .data = layer.data.data(),
        .second_halves = layer.second_halves.data(),
        .streets = streets_.data(),
        .roads = roads_.data(),
        .signals = signals_.view(),
        .ramp = ramp_,
        .at_seams = at_seams_,
        .totals = totals});
  }
}

ForceField Forcing::Field() const {
  return {tiles_.data(), cells_.data(), accelerations_.data(), spin_, converts_};
}

void Forcing::AddAccelerations(const StateView& state, const Riders& riders,
                               const Vector<float>* velocities,
                               Vector<float>* accelerations) const {
  if (tiles_.size() == 0) return;
  device_.Launch(AddStartAcceleration{
      .items = static_cast<int64_t>(tiles_.size()),
      .bytes = static_cast<int64_t>(10 * cells_.bytes() + accelerations_.bytes()),
      .field = Field(),
      .state = state,
      .riders = riders,
      .velocities = velocities,
      .accelerations = accelerations});
}

void Forcing::ListMemories(std::map<std::string, std::span<std::byte>>& memories) const {
  if (control_.size() > 0) memories["flow_control"] = control_.memory();
  if (roads_.size() > 0) memories["roads"] = roads_.memory();
  for (size_t i = 0; i < layers_.size(); ++i) {
    memories[absl::StrCat("zones/", i)] = layers_[i].second_halves.memory();
  }
}

}  // namespace cumulo
