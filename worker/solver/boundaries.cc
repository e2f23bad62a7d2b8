#include "worker/solver/boundaries.h"

#include <bit>

#include "worker/kernels/kernel.h"

namespace cumulo {

Boundaries::Boundaries(Device& device, const Setup& setup, const LevelSetup& level,
                       const Boundaries* coarsest, PatchTables tables)
    : device_(device),
      lattice_(level.plan.lattice),
      coarsest_(coarsest == nullptr ? *this : *coarsest),
      controlled_(coarsest == nullptr && std::ranges::any_of(setup.patch_sizes, &PatchSize::cells)
                      ? static_cast<int>(setup.surfaces.size())
                      : 0),
      patches_(device, tables.patches),
      controls_(device, tables.controls),
      open_(device, tables.open),
      per_outlet_area_(tables.per_outlet_area),
      has_windkessel_(tables.has_windkessel),
      open_on_finer_(tables.open_on_finer),
      first_states_(std::move(tables.first_states)),
      states_{Buffer(device, first_states_), Buffer(device, first_states_)},
      signals_(device, std::move(tables.signals), level.plan.steps),
      driven_tiles_(device, tables.driven_tiles),
      waves_(device, tables.waves),
      patch_tiles_(device, level.links.patch_tiles),
      patch_cells_(device, level.links.patch_cells),
      data_(device, level.links.data),
      returned_(device, level.links.returned_bytes),
      cell_tiles_(device, level.links.cell_tiles),
      cells_(device, level.links.cells),
      sources_(device, level.links.sources),
      cut_words_(device, level.links.cut_words),
      unrounded_(device, level.links.unrounded_size),
      round_ends_(level.links.round_ends),
      moment_units_(kLinkUnits / std::bit_ceil<unsigned>(std::ranges::max(lattice_.across))),
      reference_density_(static_cast<float>(
          setup.plan.units.ExcessDensity(setup.resolved.reference().pressure()))) {}

void Boundaries::Gather(const Sweep& sweep, int64_t step, PatchTotals* totals) const {
  if (!gathers()) return;
  if (const auto tiles = static_cast<int64_t>(driven_tiles_.size()); tiles > 0) {
    device_.Launch(DriveInlets{.items = tiles,
                               .bytes = tiles * kTileCells * kDirections * int64_t{sizeof(float)},
                               .tiles = driven_tiles_.data(),
                               .waves = waves_.data(),
                               .data = data_.data(),
                               .signals = signals_.view(),
                               .clock = sweep.clock});
  }
  device_.Launch(GatherFor(0, sweep, step, totals));
}

GatherLinks Boundaries::GatherFor(size_t round, const Sweep& sweep, int64_t step,
                                  PatchTotals* totals) const {
  const size_t first = round == 0 ? 0 : round_ends_[round - 1];
  const size_t tiles = round_ends_[round] - first;
  const size_t cell_bytes = sizeof(CellId) + (round == 0 ? 1 : 3) * sweep.in.format.cell_bytes();
  const size_t bytes = tiles * (kTileCells * cell_bytes + data_.bytes() / patch_tiles_.size()) +
                       (round == 0 ? returned_.bytes() : 0);
  return {.items = static_cast<int64_t>(tiles),
          .bytes = static_cast<int64_t>(bytes),
          .tiles = patch_tiles_.data() + first,
          .patches = patches_.data(),
          .cells = patch_cells_.data() + first * kTileCells,
          .data = data_.data(),
          .state = sweep.in,
          .returned = returned_.data(),
          .relaxation = sweep.relaxation,
          .force = sweep.force,
          .moment_units = moment_units_,
          .patch_states = coarsest_.states_[(step >> lattice_.level) % 2].data(),
          .mass_units = kLinkUnits * static_cast<float>(lattice_.volume_share()),
          .totals = totals,
          .reference_density = reference_density_};
}

void Boundaries::Apply(const Sweep& sweep, int64_t step, PatchTotals* totals) const {
  for (size_t round = 1; round < round_ends_.size(); ++round) {
    device_.Launch(BounceWalls{GatherFor(round, sweep, step, totals), sweep.out.data, sweep.clock});
  }
  if (controlled_ == 0 && cell_tiles_.size() == 0) return;
  ApplyLinks apply = ApplyFor(sweep);
  apply.items += (controlled_ + kTileCells - 1) / kTileCells;
  apply.control = {
      .count = controlled_,
      .controls = controls_.data(),
      .open = open_.data(),
      .open_count = static_cast<int>(open_.size()),
      .per_outlet_area = per_outlet_area_,
      .has_windkessel = has_windkessel_,
      .inertia = open_on_finer_ ? 0.5F : 0,
      .now = states_[step % 2].data(),
      .next = states_[1 - step % 2].data(),
      .signals = signals_.view(),
      .offset = totals == nullptr ? nullptr : totals->of + PatchTotals::kDensityOffset};
  device_.Launch(apply);
}

ApplyLinks Boundaries::ApplyFor(const Sweep& sweep) const {
  const size_t bytes = (sizeof(CellId) + 2 * sweep.out.format.cell_bytes()) * cells_.size() +
                       sources_.bytes() + returned_.bytes();
  return {.items = static_cast<int64_t>(cell_tiles_.size()),
          .bytes = static_cast<int64_t>(bytes),
          .tiles = cell_tiles_.data(),
          .cells = cells_.data(),
          .sources = sources_.data(),
          .returned = returned_.data(),
          .state = sweep.out,
          .unrounded = sweep.unrounded,
          .force = sweep.force,
          .clock = sweep.clock,
          .control = {}};
}

void Boundaries::Reset() { states_[0].Upload(first_states_); }

double Boundaries::Read(const PatchTotals& totals, int quantity) const {
  const bool moment = quantity >= PatchTotals::kMoment && quantity < PatchTotals::kMoment + 3;
  return lattice_.volume_share() * Signed(totals.of[quantity]) /
         (moment ? std::ldexp(moment_units_, lattice_.level) : kLinkUnits);
}

}  // namespace cumulo
