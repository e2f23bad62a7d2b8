#include "worker/solver/patches.h"

#include <algorithm>
#include <ranges>

#include "common/case/scalars.h"
#include "worker/solver/eddies.h"

namespace cumulo {
namespace {

// The cell Reynolds number past which the grid cannot resolve the stress on an open boundary.
constexpr double kResolvedCellReynolds = 100;
// How long a boundary that absorbs sound remembers, in crossings of the domain. A long memory lets
// a whole pulse out. A short one only damps ringing, and holds the flow back much less.
constexpr double kLongMemory = 4;
constexpr double kShortMemory = 0.25;

class PatchMaker {
 public:
  PatchMaker(const Setup& setup, const LevelSetup& level)
      : setup_(setup), level_(level), plan_(level.plan), spec_(setup.resolved) {
    tables_.patches.resize(setup.surfaces.size());
    tables_.controls.resize(setup.surfaces.size());
    tables_.first_states.resize(setup.surfaces.size());
  }

  PatchTables Make() && {
    for (int patch = 0; patch < std::ssize(setup_.surfaces); ++patch) Measure(patch);
    for (int patch = 0; patch < std::ssize(setup_.surfaces); ++patch) {
      Control& control = tables_.controls[patch];
      if (control.weight == 0) continue;
      control.signal = AddFactor(patch);
      tables_.first_states[patch].factor =
          control.signal < 0 ? 1 : static_cast<float>(tables_.signals[control.signal].at(0));
      const Rule rule = setup_.surfaces[patch].rule;
      if (rule == Rule::kWall) control.kind = Control::kBalance;
      if (rule == Rule::kInlet) MakeInlet(patch);
      if (rule == Rule::kOutlet) MakeOutlet(patch);
      if (level_.conditions[patch].driven) AddDrive(patch);
      if (rule == Rule::kInlet || rule == Rule::kOutlet) open_.push_back(patch);
    }
    ListOpenPatches();
    if (Sealed()) BalanceInlets();
    return std::move(tables_);
  }

 private:
  bool Sealed() const { return !plan_.drivers.open(); }

  void Measure(int index) {
    const Surface& surface = setup_.surfaces[index];
    Patch& patch = tables_.patches[index];
    patch.account = surface.is_part() ? kFaces + surface.body : index;
    patch.law = level_.conditions[index].law;
    const double resolved = kResolvedCellReynolds * plan_.viscosity / plan_.timing.expected_speed;
    patch.viscous_share = static_cast<float>(std::min(1., resolved * resolved));
    Control& control = tables_.controls[patch.account];
    control.weight += static_cast<float>(setup_.patch_sizes[index].weight);
    control.cells += static_cast<float>(setup_.patch_sizes[index].cells);
    control.flow += setup_.patch_sizes[index].inflow;
  }

  void ListOpenPatches() {
    std::ranges::stable_partition(
        open_, [&](int patch) { return !tables_.controls[patch].is_windkessel(); });
    float outlet_weight = 0;
    for (const int patch : open_) {
      const Control& control = tables_.controls[patch];
      tables_.open.push_back({patch, control.kind == Control::kPressure,
                              control.kind == Control::kAbsorb ? control.weight : 0});
      if (control.kind == Control::kPressure) outlet_weight += control.weight;
      tables_.open_on_finer |=
          level_.links.patch_sizes[patch].cells < setup_.patch_sizes[patch].cells;
    }
    if (outlet_weight > 0) tables_.per_outlet_area = 1 / (6 * outlet_weight);
  }

  int AddSignal(Signal signal) {
    tables_.signals.push_back(std::move(signal));
    return static_cast<int>(tables_.signals.size()) - 1;
  }

  // The column of the factor on a patch's velocity or pressure, or -1.
  int AddFactor(int patch) {
    const Surface& surface = setup_.surfaces[patch];
    Modulation modulation = *Modulation::Of(surface.boundary, spec_.parameters(), surface.field);
    if (modulation.given()) return AddSignal(Modulated(std::move(modulation), plan_));
    const bool starts =
        surface.moving && surface.rule != Rule::kWall && plan_.timing.ramp_steps > 0;
    return starts ? AddSignal(Ramp(plan_.timing.ramp_steps)) : -1;
  }

  void MakeInlet(int patch) {
    const v1::Inlet& inlet = setup_.surfaces[patch].boundary.inlet();
    Control& control = tables_.controls[patch];
    const bool starts_with_sound = spec_.initial().pressure().has_string_value() &&
                                   !IsSolve(spec_.initial().pressure()) && !inlet.has_modulation();
    if (inlet.has_turbulence() || (Sealed() && control.flow != 0)) {
      control.kind = Control::kBalance;
    } else if (inlet.has_absorbs_sound() ? inlet.absorbs_sound() : starts_with_sound) {
      control.kind = Control::kAbsorb;
      control.forgetting = static_cast<float>(1 / (kLongMemory * CrossingSteps(plan_)));
      control.absorbs_from = control.flow == 0 || inlet.has_modulation() ? 0 : StartedStep(plan_);
      tables_.patches[patch].senses_density = true;
    }
  }

  void AddDrive(int patch) {
    const Condition& condition = level_.conditions[patch];
    const Control& control = tables_.controls[patch];
    const Signal factor = control.signal < 0 ? Signal{[](int64_t /*step*/) { return 1.; }, 0}
                                             : tables_.signals[control.signal];
    DrivenTile driven = {.tile = {},
                         .first_signal = AddSignal(factor),
                         .modes = condition.all_modes(),
                         .first_wave = static_cast<int>(tables_.waves.size()),
                         .waves = 0};
    for (int mode = 1; mode < condition.all_modes(); ++mode) {
      AddSignal(condition.frame ? SeenFromFrame(factor, condition, mode, plan_)
                                : Lagging(factor, condition.duct->inertia()[mode - 1], plan_));
    }
    if (condition.port.boundary.inlet().has_turbulence()) {
      const double speed = control.flow * setup_.plan.units.flow_rate() / condition.port.area;
      std::ranges::copy(MakeEddies(setup_.plan, condition.port, speed / plan_.units.velocity(),
                                   plan_.lattice.level),
                        std::back_inserter(tables_.waves));
      driven.waves = static_cast<int>(tables_.waves.size()) - driven.first_wave;
    }
    for (const PatchTile& tile : level_.links.patch_tiles) {
      driven.tile = tile;
      if (tables_.patches[tile.patch].account == patch) tables_.driven_tiles.push_back(driven);
    }
  }

  // With no way out, the inlets share what is left of their imbalance.
  void BalanceInlets() {
    double net = 0;
    double gross = 0;
    for (const int patch : open_) {
      net += tables_.controls[patch].flow;
      gross += std::abs(tables_.controls[patch].flow);
    }
    // Modulations that differ may balance what the plain flows do not.
    if (gross == 0 || std::abs(net) > 0.01 * gross) return;
    for (const int patch : open_)
      tables_.controls[patch].flow -= net * std::abs(tables_.controls[patch].flow) / gross;
  }

  // Whether the case drives flow in through a boundary that sets a pressure.
  bool Supplies(const Surface& surface) const {
    const Swing swing = *SwingOf(spec_, surface.boundary, surface.field);
    const bool pulsed = plan_.drivers.peak_inflow == 0 && plan_.drivers.pulse_rate > 0;
    return surface.boundary.has_inlet() || pulsed ||
           (!surface.boundary.outlet().has_windkessel() &&
            PressureOf(surface.boundary) * swing.mean > plan_.drivers.lowest_outlet_pressure) ||
           Dot(plan_.drivers.inner.acceleration, surface.plane->normal) < 0;
  }

  bool AdjoinsOutlet(int face) const {
    return std::ranges::any_of(std::views::iota(0, 2 * plan_.lattice.dimensions), [&](int other) {
      return other / 2 != face / 2 && setup_.surfaces[other].rule == Rule::kOutlet;
    });
  }

  void MakeOutlet(int index) {
    const Surface& surface = setup_.surfaces[index];
    Patch& patch = tables_.patches[index];
    for (int axis = 0; axis < 3; ++axis)
      patch.normal[axis] = static_cast<float>(surface.plane->normal[axis]);
    // A stress that is passed on grows along the edge between two such faces.
    if (!surface.is_opening()) patch.viscous_share = AdjoinsOutlet(index) ? 0 : 1;
    if (surface.boundary.has_far_field()) {
      MakeFarField(patch);
    } else {
      MakePressure(index);
    }
  }

  // The outer cell keeps half of its gap to the stream. With all of it, ripples would grow on their
  // way along an edge.
  static void MakeFarField(Patch& patch) {
    patch.backflow_guard = 0.5F;
    patch.impedance = 1 / kSoundSpeed;
    patch.inverse_distance = 0.5F;
  }

  void MakePressure(int index) {
    const Surface& surface = setup_.surfaces[index];
    Patch& patch = tables_.patches[index];
    // Extrapolating from nearer than half a cell would be unstable.
    if (!surface.is_opening()) {
      patch.inverse_distance =
          static_cast<float>(1 / std::max(0.5, plan_.lattice.face_distance[index]));
    }
    patch.backflow_guard = Supplies(surface) ? 0 : 1;
    Control& control = tables_.controls[index];
    control.kind = Control::kPressure;
    control.base = plan_.units.ExcessDensity(0);
    control.amplitude = plan_.units.ExcessDensity(PressureOf(surface.boundary)) - control.base;
    control.forgetting = static_cast<float>(ForgettingBetweenOutlets());
    control.absorbs_from = std::max<int64_t>(1, StartedStep(plan_));
    if (setup_.finest() > 0)
      control.settling = static_cast<float>(1 / (kLongMemory * CrossingSteps(plan_)));
    if (surface.boundary.outlet().has_windkessel()) AddWindkessel(index);
  }

  // Absorbing sound between outlets gives them inertia, which would change how a flow that they
  // drive or share develops in time.
  double ForgettingBetweenOutlets() const {
    const Drivers& drivers = plan_.drivers;
    const auto has_windkessel = [](const Surface& surface) {
      return surface.boundary.outlet().has_windkessel();
    };
    if (drivers.outlets < 2 || drivers.outlet_pressure_range > 0 || drivers.pulse_rate > 0 ||
        drivers.inner.any() || IsBuoyant(setup_.resolved) ||
        std::ranges::any_of(setup_.surfaces, has_windkessel)) {
      return 0;
    }
    return 1 / ((drivers.peak_inflow > 0 ? kShortMemory : kLongMemory) * CrossingSteps(plan_));
  }

  void AddWindkessel(int patch) {
    const v1::Windkessel& given = setup_.surfaces[patch].boundary.outlet().windkessel();
    const Units& units = plan_.units;
    const double resistance_unit =
        units.density * units.velocity() * units.velocity() / 3 / units.flow_rate();
    Control& control = tables_.controls[patch];
    control.proximal = given.proximal_resistance() / resistance_unit;
    control.distal = given.distal_resistance() / resistance_unit;
    control.compliance = given.compliance() * resistance_unit / units.time;
    const double behind = control.base + control.amplitude * tables_.first_states[patch].factor;
    tables_.first_states[patch].memory =
        -behind * control.distal / (control.proximal + control.distal);
    tables_.has_windkessel = true;
  }

  const Setup& setup_;
  const LevelSetup& level_;
  const Plan& plan_;
  const v1::Case& spec_;
  PatchTables tables_;
  std::vector<int> open_;
};

}  // namespace

PatchTables MakePatchTables(const Setup& setup, const LevelSetup& level) {
  return PatchMaker(setup, level).Make();
}

double CrossingSteps(const Plan& plan) {
  return std::ranges::max(plan.lattice.across) / kSoundSpeed;
}

int64_t StartedStep(const Plan& plan) {
  const bool ramps = plan.timing.ramp_steps > 0 && plan.drivers.peak_inflow > 0;
  return ramps ? std::llround(plan.timing.ramp_steps + 2 * CrossingSteps(plan)) : 0;
}

}  // namespace cumulo
