#include "worker/solver/boundaries.h"

#include <bit>

namespace cumulo {
namespace {

// Fixed-point units in a mass or momentum of 1.
constexpr float kUnits = 0x1p38F;
// Inlets and outlets share this account. Wall number n has account n + 1.
constexpr int kOpenAccount = 0;
// The cell Reynolds number past which the grid cannot resolve the stress at an inlet.
constexpr double kResolvedCellReynolds = 100;

double OpenWeight(const Setup& setup, Rule rule) {
  double weight = 0;
  for (int face = 0; face < kFaces; ++face) {
    if (setup.surfaces[face].rule == rule) weight += setup.links.patch_sizes[face].weight;
  }
  return weight;
}

// Whether the case drives flow in through an outlet.
bool Supplies(const Setup& setup, int face) {
  return setup.surfaces[face].pressure > setup.plan.drivers.lowest_outlet_pressure ||
         Dot(Vec3::From(setup.resolved.acceleration()), OutwardNormal(face)) < 0;
}

Patch MakePatch(const Setup& setup, int index) {
  const Plan& plan = setup.plan;
  const Surface& surface = setup.surfaces[index];
  const double weight = setup.links.patch_sizes[index].weight;
  Patch patch;
  if (weight == 0) return patch;

  patch.account = kOpenAccount;

  double feedback = 0;
  if (surface.rule == Rule::kWall) {
    patch.account = index + 1;
    feedback = -1 / weight;
  } else if (surface.rule == Rule::kInlet) {
    const double resolved = kResolvedCellReynolds * plan.viscosity / plan.timing.expected_speed;
    patch.viscous_share = static_cast<float>(std::min(1., resolved * resolved));
    patch.ramp_rate =
        static_cast<float>(plan.timing.ramp_steps > 0 ? 1 / plan.timing.ramp_steps : 0);
    // With no outlet, the inlets take back what is left of their imbalance.
    if (plan.drivers.outlets == 0) feedback = -1 / OpenWeight(setup, Rule::kInlet);
  } else if (surface.rule == Rule::kOutlet) {
    patch.excess_density = static_cast<float>(plan.units.ExcessDensity(surface.pressure));
    // Extrapolating from nearer than half a cell would be unstable.
    patch.inverse_distance =
        static_cast<float>(1 / std::max(0.5, plan.lattice.face_distance[index]));
    patch.normal[index / 2] = static_cast<float>(OutwardNormal(index)[index / 2]);
    patch.backflow_guard = Supplies(setup, index) ? 0 : 1;
    // A plane wave's density is its speed over the speed of sound.
    feedback = -1 / (6 * OpenWeight(setup, Rule::kOutlet) * kSoundSpeed);
  }
  patch.feedback = static_cast<float>(feedback / kUnits);
  return patch;
}

std::vector<Patch> MakePatches(const Setup& setup) {
  std::vector<Patch> patches(setup.surfaces.size());
  for (size_t i = 0; i < patches.size(); ++i) patches[i] = MakePatch(setup, static_cast<int>(i));
  return patches;
}

}  // namespace

Boundaries::Boundaries(Device& device, const Setup& setup)
    : patches_(device, MakePatches(setup)),
      patch_tiles_(device, setup.links.patch_tiles),
      patch_cells_(device, setup.links.patch_cells),
      data_(device, setup.links.data),
      returned_(device, setup.links.returned_size),
      cell_tiles_(device, setup.links.cell_tiles),
      cells_(device, setup.links.cells),
      sources_(device, setup.links.sources),
      accounts_(device, patches_.size() + 1),
      settled_accounts_(device, accounts_.size()),
      has_outlet_(setup.plan.drivers.outlets > 0),
      moment_units_(kUnits / std::bit_ceil<unsigned>(std::ranges::max(setup.plan.lattice.size))),
      reference_density_(static_cast<float>(
          setup.plan.units.ExcessDensity(setup.resolved.reference().pressure()))) {}

GatherLinks Boundaries::Gather(const Sweep& sweep, PatchTotals* totals) const {
  return {.items = static_cast<int64_t>(patch_tiles_.size()),
          .bytes = static_cast<int64_t>((1 + Cumulant::kWords) * patch_cells_.bytes() +
                                        data_.bytes() + returned_.bytes()),
          .tiles = patch_tiles_.data(),
          .patches = patches_.data(),
          .cells = patch_cells_.data(),
          .data = data_.data(),
          .state = sweep.in,
          .returned = returned_.data(),
          .relaxation = sweep.relaxation,
          .force = sweep.force,
          .clock = sweep.clock,
          .units = kUnits,
          .moment_units = moment_units_,
          .accounts = accounts_.data(),
          .settled_accounts = settled_accounts_.data(),
          .totals = totals,
          .reference_density = reference_density_};
}

ApplyLinks Boundaries::Apply(const Sweep& sweep) const {
  return {.items = static_cast<int64_t>(cell_tiles_.size()) + 1,
          .bytes = static_cast<int64_t>((1 + 2 * Cumulant::kWords) * cells_.bytes() +
                                        sources_.bytes() + returned_.bytes()),
          .tiles = cell_tiles_.data(),
          .cells = cells_.data(),
          .sources = sources_.data(),
          .returned = returned_.data(),
          .state = sweep.out,
          .force = sweep.force,
          .clock = sweep.clock,
          .accounts = accounts_.data(),
          .settled_accounts = settled_accounts_.data(),
          .account_count = static_cast<int>(accounts_.size()),
          .cleared_account = has_outlet_ ? kOpenAccount : -1};
}

std::map<std::string, std::span<std::byte>> Boundaries::Memories() const {
  return {{"accounts", accounts_.memory()}, {"settled_accounts", settled_accounts_.memory()}};
}

double Boundaries::Read(const PatchTotals& totals, int quantity) const {
  const bool moment = quantity >= PatchTotals::kMoment && quantity < PatchTotals::kMoment + 3;
  return Signed(totals.of[quantity]) / (moment ? moment_units_ : kUnits);
}

}  // namespace cumulo
