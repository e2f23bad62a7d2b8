#pragma once

#include "worker/kernels/boundary/inlet.h"
#include "worker/kernels/boundary/outlet.h"
#include "worker/kernels/boundary/wall.h"

namespace cumulo {

// Sums over a patch's links and cells, in lattice units.
struct PatchTotals {
  enum Quantity { kForce = 0, kMoment = 3, kMassGain = 6, kExcessDensity = 7, kQuantities = 8 };
  Total of[kQuantities];
};

// Works out, from the old state, the population that each cut link returns. A slip link just notes
// what leaves along it, for the cell that it is reflected to. An item is a tile.
struct GatherLinks {
  static constexpr char kName[] = "gather_links";
  static constexpr int kGrain = 1;
  int64_t items;
  const PatchTile* tiles;
  const Patch* patches;
  const CellId* cells;
  const float* data;
  const float* state;
  float* returned;
  Relaxation relaxation;
  BodyForce force;
  Clock clock;
  // Fixed-point units in a mass or a momentum of 1, and in a moment of 1.
  float units;
  float moment_units;
  Total* accounts;
  const Total* settled_accounts;
  // One for each patch, or null in a step that is not measured.
  PatchTotals* totals;
  // The density less one at the pressure that forces are measured from.
  float reference_density;

  template <class Lanes>
  struct Tallies {
    Tally<Lanes> account;
    Tally<Lanes> of[PatchTotals::kQuantities];
  };

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Tallies<Lanes> tallies;
    for (int64_t item = begin; item < end; ++item) {
      for (int lane = 0; lane < kTileCells; lane += Lanes::kWidth) {
        RunLanes<Model, Lanes>(item, lane, tallies);
      }
    }
    tallies.account.Flush();
    Unroll<PatchTotals::kQuantities>([&](auto i) { tallies.of[i].Flush(); });
  }

  template <class Model, class Lanes>
  CUMULO_INLINE void RunLanes(int64_t item, int lane, Tallies<Lanes>& tallies) const {
    using R = typename Lanes::Real;
    const PatchTile tile = tiles[item];
    float* rows = returned + size_t{tile.first_row} * kTileCells + lane;
    const float* data_rows = data + size_t{tile.first_data_row} * kTileCells + lane;

    CutCells<Model, R> cut;
    cut.state = Lanes::template LoadCells<Model>(state, cells + item * kTileCells + lane);
    if (tile.rule != Rule::kSlip) LoadLinks<Lanes>(tile, data_rows, cut);
    cut.leaving = ToPopulations(Model::Collide(cut.state, relaxation));
    if (totals != nullptr) {
      Measure(tallies, tile, PatchTotals::kExcessDensity, R(units) * cut.state[kDensity]);
    }

    const auto follow = [&](const auto& rule) {
      const Exchange<R> exchange = Return<Lanes>(rule, cut, rows);
      tallies.account.Add(accounts + cut.patch.account, R(units) * exchange.mass_gain);
      if (totals != nullptr) MeasureExchange(tallies, tile, data_rows, cut.velocity, exchange);
    };
    switch (tile.rule) {
      case Rule::kWall:
        return follow(WallRule(cut, force));
      case Rule::kInlet:
        return follow(InletRule(cut, clock));
      case Rule::kOutlet:
        return follow(OutletRule(cut));
      case Rule::kSlip:
        return ForEachDirection(tile.directions, [&](auto out, int row) {
          Lanes::Store(rows + row * kTileCells, cut.leaving[out]);
        });
    }
  }

  // All loads come before any arithmetic, so that a GPU waits for them once.
  template <class Lanes, class Model, class R>
  CUMULO_INLINE void LoadLinks(const PatchTile& tile, const float* data_rows,
                               CutCells<Model, R>& cut) const {
    const auto load = [&](int row) { return Lanes::Load(data_rows + row * kTileCells); };
    const int velocity_row = 3 + Lanes::CountBits(tile.directions);
    cut.patch = patches[tile.patch];
    cut.directions = tile.directions;
    cut.relaxation = relaxation;
    cut.fraction = cut.link_speed = Cube<R>::Zero();
    cut.velocity = Vector<R>::Zero();
    ForEachDirection(tile.directions,
                     [&](auto out, int row) { cut.fraction[out] = load(3 + row); });
    if (tile.moving) {
      Unroll<3>([&](auto axis) { cut.velocity[axis] = load(velocity_row + axis); });
      ForEachDirection(tile.directions, [&](auto out, int row) {
        cut.link_speed[out] = load(velocity_row + 3 + row);
      });
    }
    const auto balance = static_cast<int64_t>(settled_accounts[cut.patch.account]);
    cut.correction = cut.patch.feedback * static_cast<float>(balance);
  }

  // What a cell's links give the fluid, and the surface.
  template <class R>
  struct Exchange {
    R mass_gain;
    Vector<R> momentum;
  };

  template <class Lanes, class AnyRule, class Model, class R>
  CUMULO_INLINE Exchange<R> Return(const AnyRule& rule, const CutCells<Model, R>& cut,
                                   float* rows) const {
    Exchange<R> exchange = {R(0), Vector<R>::Zero()};
    ForEachDirection(cut.directions, [&](auto out, int row) {
      constexpr int kOut = out.value;
      constexpr auto kWeight = static_cast<float>(Weight(kOut));
      const R back = rule.template Returned<kOut>();
      Lanes::Store(rows + row * kTileCells, back);
      const auto is_cut = cut.fraction[kOut] > R(0);
      exchange.mass_gain += Select(is_cut, back - cut.leaving[kOut], R(0));
      const R both = back + cut.leaving[kOut] - R(2 * kWeight * reference_density);
      const R push = Select(is_cut, both, R(0));
      Unroll<3>([&](auto axis) {
        if constexpr (Speed(kOut, axis.value) > 0) exchange.momentum[axis] += push;
        if constexpr (Speed(kOut, axis.value) < 0) exchange.momentum[axis] -= push;
      });
    });
    return exchange;
  }

  // The force is the momentum exchanged in the surface's own frame (Wen et al. 2014).
  template <class Lanes, class R>
  CUMULO_INLINE void MeasureExchange(Tallies<Lanes>& tallies, const PatchTile& tile,
                                     const float* data_rows, const Vector<R>& velocity,
                                     const Exchange<R>& exchange) const {
    Vector<R> push;
    Vector<R> arm;
    Unroll<3>([&](auto axis) {
      push[axis] = Fma(velocity[axis], exchange.mass_gain, exchange.momentum[axis]);
      arm[axis] = Lanes::Load(data_rows + axis * kTileCells);
    });
    Unroll<3>([&](auto axis) {
      constexpr int kNext = (axis.value + 1) % 3;
      constexpr int kLast = (axis.value + 2) % 3;
      const R moment = Fma(arm[kNext], push[kLast], -(arm[kLast] * push[kNext]));
      Measure(tallies, tile, PatchTotals::kForce + axis, R(units) * push[axis]);
      Measure(tallies, tile, PatchTotals::kMoment + axis, R(moment_units) * moment);
    });
    Measure(tallies, tile, PatchTotals::kMassGain, R(units) * exchange.mass_gain);
  }

  template <class Lanes, class R>
  CUMULO_INLINE void Measure(Tallies<Lanes>& tallies, const PatchTile& tile, int quantity,
                             const R& value) const {
    tallies.of[quantity].Add(&totals[tile.patch].of[quantity], value);
  }
};

}  // namespace cumulo
