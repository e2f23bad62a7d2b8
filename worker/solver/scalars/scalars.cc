#include "worker/solver/scalars/scalars.h"

#include <absl/strings/str_cat.h>
#include <cmath>
#include <ranges>

#include "common/case/scalars.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

Rider RiderOf(const v1::Buoyancy& buoyancy, const ScalarUnits& units, const Plan& plan,
              const StateView& state) {
  return {state,
          ToVector<float>(-buoyancy.expansion() * units.scale / plan.units.acceleration() *
                          Vec3::From(buoyancy.gravity())),
          static_cast<float>(units.ToLattice(buoyancy.reference()))};
}

// `lift` is the acceleration for each unit of the value. The Nusselt number over the cube root of
// the Rayleigh number is 0.15 above a warm floor (Lloyd and Moran 1974), and less at an upright
// wall (Churchill and Chu 1975).
FreeConvection ConvectionOf(const Vector<float>& lift, double viscosity, double diffusivity) {
  const double size = std::sqrt(Dot(lift, lift));
  if (size == 0) return {};
  const double flat = std::pow(0.15, 3) * size * diffusivity * diffusivity / viscosity;
  const double slowing = 1 + std::pow(0.492 * diffusivity / viscosity, 9. / 16);
  return {Scaled(static_cast<float>(1 / size), lift), static_cast<float>(flat),
          static_cast<float>(flat / std::pow(slowing, 16. / 9))};
}

bool TouchesAnything(const Setup& setup) {
  return std::ranges::any_of(setup.levels,
                             [](const LevelSetup& level) { return !level.links.cells.empty(); });
}

}  // namespace

Scalars::Scalars(Device& device, const Setup& setup, const LevelSetup& level,
                 const Scalars* coarsest)
    : device_(device),
      level_(level),
      coarsest_(coarsest == nullptr ? *this : *coarsest),
      heat_(HeatScalar(setup.resolved)) {
  if (coarsest == nullptr) conduction_.emplace(device, setup.conduction);
  const CarriedTables& tables = level.carried;
  if (tables.scalars.empty()) return;
  const size_t cells = level.grid->slots() * level.grid->shape().cells();
  const size_t bytes = cells * level.plan.format.OfScalar().cell_bytes();
  std::array<std::vector<Rider>, 2> riders;
  for (const ScalarTables& own : tables.scalars) {
    const int scalar = count();
    scalars_.push_back({{Buffer<std::byte>(device, bytes), Buffer<std::byte>(device, bytes)},
                        Buffer(device, own.settings),
                        Buffer<ContactReading>(device, own.settings.size()),
                        Buffer(device, own.entering)});
    for (int step = 0; step < 2; ++step) {
      riders[step].push_back(RiderOf(setup.resolved.scalars(scalar).buoyancy(),
                                     level.plan.scalars[scalar], level.plan,
                                     ViewAt(scalar, step).state));
    }
    scalars_.back().convection =
        ConvectionOf(riders[0].back().lift, level.plan.viscosity, own.law.diffusivity);
  }
  riders_ = {Buffer(device, riders[0]), Buffer(device, riders[1])};
  for (const auto& [zone, list] : tables.zone_cells) zone_cells_[zone] = Buffer(device, list);
  if (coarsest == nullptr) books_ = Buffer<ScalarBooks>(device, scalars_.size());
  if (!TouchesAnything(setup)) return;
  cells_ = Buffer(device, tables.contacts.cells);
  filled_ = Buffer(device, tables.contacts.filled);
  contacts_ = Buffer(device, tables.contacts.contacts);
  returned_ = Buffer<std::byte>(device, level.links.returned_bytes);
  std::vector<uint8_t> touching(cells);
  for (const TouchingCell& cell : tables.contacts.cells) touching[cell.id] = 1;
  touching_ = Buffer(device, touching);
  if (tables.contacts.laws.empty()) return;
  const auto laws =
      std::ranges::to<std::vector>(std::views::transform(level.conditions, &Condition::law));
  laws_ = Buffer(device, laws);
  contact_laws_ = Buffer(device, tables.contacts.laws);
}

ScalarView Scalars::ViewAt(int scalar, int64_t step) const {
  return {{scalars_[scalar].states[step % 2].data(), level_.plan.format.OfScalar()},
          level_.carried.scalars[scalar].law};
}

Ledger Scalars::LedgerOf(int scalar, const Clock& clock) const {
  const Lattice& lattice = level_.plan.lattice;
  return {books(scalar), clock, lattice.level,
          kContentUnits * static_cast<float>(lattice.volume_share())};
}

void Scalars::Step(const Sweep& sweep, int64_t step, const Boundaries& boundaries,
                   const Forcing& forcing, const ScalarTotals& totals) const {
  for (int scalar = 0; scalar < count(); ++scalar) {
    const ScalarTotals::Own own = totals.Of(scalar);
    Stream(scalar, sweep, step, boundaries, own.patches);
    Exchange(scalar, sweep, step, own.patches);
    Feed(scalar, sweep, step, forcing, own.zones);
  }
  if (conduction_) conduction_->Step(step);
}

void Scalars::Stream(int scalar, const Sweep& sweep, int64_t step, const Boundaries& boundaries,
                     ScalarPatchTotals* totals) const {
  SweepScalar own = {sweep};
  own.bytes = sweep.bytes / 2 +
              static_cast<int64_t>(2 * scalars_[scalar].states[0].bytes() + touching_.bytes());
  own.out = ViewAt(scalar, step + 1).state;
  own.beside_previous = false;
  own.scalar = ViewAt(scalar, step);
  own.limited = touching_.data();
  if (own.items > 0) device_.Launch(own);
  if (!boundaries.gathers()) return;

  const GatherLinks gather = boundaries.GatherFor(0, sweep, step, nullptr);
  device_.Launch(GatherScalar{.items = gather.items,
                              .bytes = gather.bytes + static_cast<int64_t>(returned_.bytes()),
                              .tiles = gather.tiles,
                              .cells = gather.cells,
                              .data = gather.data,
                              .flow = {sweep.in, sweep.force, sweep.relaxation},
                              .scalar = own.scalar,
                              .flow_returned = gather.returned,
                              .returned = returned_.data(),
                              .entering = scalars_[scalar].entering.data(),
                              .ledger = LedgerOf(scalar, sweep.clock),
                              .totals = totals});
  ApplyScalar apply = {boundaries.ApplyFor(own)};
  apply.returned = returned_.data();
  apply.force = {};
  device_.Launch(apply);
}

void Scalars::Exchange(int scalar, const Sweep& sweep, int64_t step,
                       ScalarPatchTotals* totals) const {
  if (cells_.size() == 0) return;
  const Buffers& own = scalars_[scalar];
  ExchangeAtSurfaces exchange = {};
  exchange.items = static_cast<int64_t>(cells_.size());
  exchange.bytes = static_cast<int64_t>(level_.carried.contacts.bytes(1)) +
                   5 * exchange.items * level_.plan.format.OfScalar().cell_bytes();
  exchange.cells = cells_.data();
  exchange.contacts = contacts_.data();
  exchange.contact_laws = contact_laws_.data();
  exchange.laws = laws_.data();
  exchange.convection = own.convection;
  exchange.settings = own.settings.data();
  exchange.readings = own.readings.data();
  exchange.flow = {sweep.in, sweep.force, sweep.relaxation};
  exchange.scalar = ViewAt(scalar, step);
  exchange.next_flow = sweep.out;
  exchange.next_scalar = ViewAt(scalar, step + 1).state;
  exchange.ledger = LedgerOf(scalar, sweep.clock);
  exchange.totals = totals;
  if (scalar == heat_) conduction().Lend(exchange);
  device_.Launch(exchange);
}

void Scalars::Feed(int scalar, const Sweep& sweep, int64_t step, const Forcing& forcing,
                   Total* totals) const {
  for (const ZoneSource& source : level_.carried.scalars[scalar].sources) {
    const Buffer<SourceCell>& cells = zone_cells_.at(source.zone);
    if (cells.size() == 0) continue;
    const ZoneLaw& law = level_.zones.laws[source.zone];
    const bool street = law.kind == ZoneLaw::kTraffic;
    const StateView state = ViewAt(scalar, step + 1).state;
    device_.Launch(FeedScalar{
        .items = static_cast<int64_t>(cells.size()),
        .bytes = static_cast<int64_t>(cells.bytes() + 3 * cells.size() * state.format.cell_bytes()),
        .cells = cells.data(),
        .flow = sweep.out,
        .scalar = state,
        .rate = source.rate,
        .decay = source.decay,
        .zero = static_cast<float>(level_.plan.scalars[scalar].ToLattice(0)),
        .roads = street ? forcing.roads() : nullptr,
        .street = street ? level_.zones.streets[law.street] : Street{},
        .ledger = LedgerOf(scalar, sweep.clock),
        .total = totals == nullptr ? nullptr : totals + source.zone});
  }
}

void Scalars::FillFrom(const Scalars& other, int64_t other_step, const FillCells& fill,
                       int64_t step) const {
  for (int scalar = 0; scalar < count(); ++scalar) {
    device_.Launch(FillScalar{fill, other.ViewAt(scalar, other_step), ViewAt(scalar, step)});
    if (filled_.size() == 0) continue;
    device_.Launch(LimitAtSeams{.items = static_cast<int64_t>(filled_.size()),
                                .bytes = static_cast<int64_t>(2 * filled_.bytes()),
                                .cells = filled_.data(),
                                .flow = fill.to,
                                .scalar = ViewAt(scalar, step)});
  }
}

void Scalars::ListMemories(std::map<std::string, std::span<std::byte>>& memories) const {
  memories["scalar books"] = books_.memory();
  for (int scalar = 0; scalar < count(); ++scalar) {
    memories[absl::StrCat("scalar contacts ", scalar)] = scalars_[scalar].readings.memory();
  }
  if (conduction_) conduction_->ListMemories(memories);
}

}  // namespace cumulo
