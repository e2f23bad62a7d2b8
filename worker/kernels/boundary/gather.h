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
  static constexpr bool kStartsEarly = true;
  int64_t items;
  int64_t bytes;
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
    const auto own = Lanes::LoadPlaces(cells + item * kTileCells + lane);
    if (tile.rule == Rule::kSlip) {
      Lanes::AwaitEarlierLaunches();
      Collide<Lanes>(tile, own, cut, tallies);
      return StoreRows<Lanes>(tile, cut.leaving, rows);
    }
    LoadLinks<Lanes>(tile, data_rows, cut);
    Lanes::AwaitEarlierLaunches();
    const auto balance = static_cast<int64_t>(settled_accounts[cut.patch.account]);
    cut.correction = cut.patch.feedback * static_cast<float>(balance);
    Collide<Lanes>(tile, own, cut, tallies);
    const Cube<R> back = FollowRule(tile.rule, cut);
    StoreRows<Lanes>(tile, back, rows);

    R mass_gain(0);
    ForEachLink([&](auto out, auto /*back*/, float /*weight*/) {
      mass_gain += cut.IfCut(out, back[out] - cut.leaving[out]);
    });
    tallies.account.Add(accounts + cut.patch.account, R(units) * mass_gain);
    if (totals == nullptr) return;
    Measure(tallies, tile, PatchTotals::kMassGain, R(units) * mass_gain);
    MeasureLoad(tallies, tile, data_rows, Push(cut, back, mass_gain));
  }

  template <class Model, class R>
  CUMULO_INLINE Cube<R> FollowRule(Rule rule, const CutCells<Model, R>& cut) const {
    if (rule == Rule::kInlet) return ReturnFromInlet(cut, clock);
    if (rule == Rule::kOutlet) return ReturnFromOutlet(cut, relaxation);
    return ReturnFromWall(cut, force);
  }

  // All loads come before any arithmetic, so that a GPU waits for them once.
  template <class Lanes, class Model, class R>
  CUMULO_INLINE void LoadLinks(const PatchTile& tile, const float* data_rows,
                               CutCells<Model, R>& cut) const {
    const auto load = [&](int row) { return Lanes::Load(data_rows + row * kTileCells); };
    cut.patch = patches[tile.patch];
    cut.fraction = cut.link_speed = Cube<R>::Zero();
    cut.velocity = Vector<R>::Zero();
    ForEachRow(tile.directions, [&](auto out, int row) { cut.fraction[out] = load(3 + row); });
    if (!tile.moving) return;
    const int first = 3 + Lanes::CountBits(tile.directions);
    Unroll<3>([&](auto axis) { cut.velocity[axis] = load(first + axis); });
    ForEachRow(tile.directions,
               [&](auto out, int row) { cut.link_speed[out] = load(first + 3 + row); });
  }

  template <class Lanes, class Model, class R>
  CUMULO_INLINE void Collide(const PatchTile& tile, typename Lanes::Places own,
                             CutCells<Model, R>& cut, Tallies<Lanes>& tallies) const {
    cut.state = Lanes::template LoadCells<Model>(state, own);
    cut.leaving = ToPopulations(Model::Collide(cut.state, relaxation));
    if (totals == nullptr) return;
    Measure(tallies, tile, PatchTotals::kExcessDensity, R(units) * cut.state[kDensity]);
  }

  template <class Lanes, class R>
  static CUMULO_INLINE void StoreRows(const PatchTile& tile, const Cube<R>& values, float* rows) {
    ForEachRow(tile.directions,
               [&](auto out, int row) { Lanes::Store(rows + row * kTileCells, values[out]); });
  }

  // The force on the surface: the momentum exchanged in its own frame (Wen et al. 2014).
  template <class Model, class R>
  CUMULO_INLINE Vector<R> Push(const CutCells<Model, R>& cut, const Cube<R>& back,
                               const R& mass_gain) const {
    Vector<R> push;
    Unroll<3>([&](auto axis) { push[axis] = cut.velocity[axis] * mass_gain; });
    ForEachLink([&](auto out, auto /*back*/, float weight) {
      const R both =
          cut.IfCut(out, back[out] + cut.leaving[out] - R(2 * weight * reference_density));
      Unroll<3>([&](auto axis) {
        if (Speed(out, axis) != 0) push[axis] += Speed(out, axis) > 0 ? both : -both;
      });
    });
    return push;
  }

  template <class Lanes, class R>
  CUMULO_INLINE void MeasureLoad(Tallies<Lanes>& tallies, const PatchTile& tile,
                                 const float* data_rows, const Vector<R>& push) const {
    Vector<R> arm;
    Unroll<3>([&](auto axis) { arm[axis] = Lanes::Load(data_rows + axis * kTileCells); });
    Unroll<3>([&](auto axis) {
      const int next = (axis + 1) % 3;
      const int last = (axis + 2) % 3;
      const R moment = Fma(arm[next], push[last], -(arm[last] * push[next]));
      Measure(tallies, tile, PatchTotals::kForce + axis, R(units) * push[axis]);
      Measure(tallies, tile, PatchTotals::kMoment + axis, R(moment_units) * moment);
    });
  }

  template <class Lanes, class R>
  CUMULO_INLINE void Measure(Tallies<Lanes>& tallies, const PatchTile& tile, int quantity,
                             const R& value) const {
    tallies.of[quantity].Add(&totals[tile.patch].of[quantity], value);
  }
};

}  // namespace cumulo
