#pragma once

#include "worker/kernels/boundary/inlet.h"
#include "worker/kernels/boundary/opening.h"
#include "worker/kernels/boundary/outlet.h"
#include "worker/kernels/boundary/sliding_wall.h"

namespace cumulo {

// Sums over a patch's links and cells, in lattice units.
struct PatchTotals {
  enum Quantity {
    kForce = 0,
    kMoment = 3,
    kMassGain = 6,
    kExcessDensity = 7,
    // In the first patch alone: what the Windkessels add to every density.
    kDensityOffset = 8,
    kQuantities = 9
  };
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
  StateView state;
  // Floats or doubles, as the state's arithmetic is.
  void* returned;
  Relaxation relaxation;
  BodyForce force;
  // Fixed-point units in a moment of 1.
  float moment_units;
  // All levels share them. A cell's mass counts in these fixed-point units.
  PatchState* patch_states;
  float mass_units;
  // One for each patch, or null in a step that is not measured.
  PatchTotals* totals;
  // The density less one at the pressure that forces are measured from.
  float reference_density;

  template <class Lanes>
  struct Tallies {
    Tally<Lanes> gain, density;
    Tally<Lanes> of[PatchTotals::kDensityOffset];
  };

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    ForEachVector<Lanes>(begin, end, [&](int64_t item, int lane, Tallies<Lanes>& tallies) {
      RunLanes<Lanes>(item, lane, tallies);
    });
  }

  template <class Lanes, class F>
  static CUMULO_INLINE void ForEachVector(int64_t begin, int64_t end, const F& visit) {
    Tallies<Lanes> tallies;
    for (int64_t item = begin; item < end; ++item) {
      for (int lane = 0; lane < kTileCells; lane += Lanes::kWidth) visit(item, lane, tallies);
    }
    tallies.gain.Flush();
    tallies.density.Flush();
    Unroll<PatchTotals::kDensityOffset>([&](auto i) { tallies.of[i].Flush(); });
  }

  template <class Lanes>
  CUMULO_INLINE void RunLanes(int64_t item, int lane, Tallies<Lanes>& tallies) const {
    using R = typename Lanes::Real;
    const PatchTile tile = tiles[item];
    auto* rows = static_cast<ScalarOf<R>*>(returned) + size_t{tile.first_row} * kTileCells + lane;

    CutCells<R> cut;
    const auto own = Lanes::LoadPlaces(cells + item * kTileCells + lane);
    if (tile.rule != Rule::kSlip) {
      if (tile.driven) Lanes::AwaitEarlierLaunches();
      LoadLinks<Lanes>(tile, lane, cut);
    }
    auto outer = own;
    if (tile.rule == Rule::kSlidingWall) {
      const int row = DataRows(tile, Lanes::CountBits(tile.directions)).normal + 5;
      outer = Lanes::LoadPlaces(reinterpret_cast<const CellId*>(DataOf(tile)) + row * kTileCells +
                                lane);
    }
    Lanes::AwaitEarlierLaunches();
    if (tile.rule == Rule::kSlidingWall) {
      cut.outer_momentum = MomentumOf(
          Lanes::template LoadUnits<kConservedWords>(state.data, state.format.units(), outer));
    }
    cut.leaving = ToPopulations(WithModel(state.format, [&]<class Model>(Model) {
      return CollideCells<Lanes, Model, false>(LoadState<Model::kWords, Lanes>(state, own), own,
                                               cut);
    }));
    MeasureDensity(tallies, tile, cut);
    if (tile.rule == Rule::kSlip) return StoreRows<Lanes>(tile, cut.leaving, rows);

    const PatchState& patch = patch_states[cut.patch.account];
    cut.factor = tile.driven ? 1 : patch.factor;
    cut.correction = patch.correction;
    const Cube<R> back = FollowRule(tile.rule, cut);
    if (tile.summed) {
      StoreMoments<Lanes>(Keep<kAllWords>(Brought(cut, back)), rows);
    } else {
      StoreRows<Lanes>(tile, back, rows);
    }
    if (tile.thin)
      StoreRows<Lanes>(tile, cut.leaving, rows + Lanes::CountBits(tile.directions) * kTileCells);
    Account<true>(tallies, tile, lane, cut, back);
  }

  template <class Lanes, class R>
  CUMULO_INLINE void MeasureDensity(Tallies<Lanes>& tallies, const PatchTile& tile,
                                    const CutCells<R>& cut) const {
    if (totals == nullptr || tile.overlap) return;
    Measure(tallies, tile, PatchTotals::kExcessDensity, R(kLinkUnits) * cut.state[kDensity]);
  }

  // Adds what the links exchange to the patch's state, and to its totals.
  template <bool kMayMeasure, class Lanes, class R>
  CUMULO_INLINE void Account(Tallies<Lanes>& tallies, const PatchTile& tile, int lane,
                             const CutCells<R>& cut, const Cube<R>& back) const {
    if (tile.overlap) return;
    PatchState& patch = patch_states[cut.patch.account];
    R mass_gain(0);
    ForEachLink<R>([&](auto out, auto /*back*/, auto /*weight*/) {
      mass_gain += cut.IfCut(out, back[out] - cut.leaving[out]);
    });
    tallies.gain.Add(&patch.mass_gain, R(mass_units) * mass_gain);
    if (cut.patch.senses_density)
      tallies.density.Add(&patch.density, R(mass_units) * cut.state[kDensity]);
    if (!kMayMeasure || totals == nullptr) return;
    Measure(tallies, tile, PatchTotals::kMassGain, R(kLinkUnits) * mass_gain);
    MeasureLoad(tallies, tile, DataOf(tile) + lane, Push(cut, back, mass_gain));
  }

  CUMULO_INLINE const float* DataOf(const PatchTile& tile) const {
    return data + size_t{tile.first_data_row} * kTileCells;
  }

  template <class R>
  CUMULO_INLINE Cube<R> FollowRule(Rule rule, const CutCells<R>& cut) const {
    if (rule == Rule::kInlet) return ReturnFromInlet(cut);
    if (rule == Rule::kOutlet) return ReturnFromOutlet(cut);
    if (rule == Rule::kOpening) return ReturnFromOpening(cut, force);
    const bool sticks = rule == Rule::kWall || cut.patch.law.kind != WallLaw::kSlipLength;
    const Cube<R> no_slip = sticks ? ReturnFromWall(cut, force) : Cube<R>::Zero();
    return rule == Rule::kWall ? no_slip : ReturnFromSlidingWall(cut, force, no_slip);
  }

  // All loads come before any arithmetic, so that a GPU waits for them once.
  template <class Lanes, class R>
  CUMULO_INLINE void LoadLinks(const PatchTile& tile, int lane, CutCells<R>& cut) const {
    const auto load = [&](int row) { return Lanes::Load(DataOf(tile) + lane + row * kTileCells); };
    const auto* fractions =
        reinterpret_cast<const Fraction*>(DataOf(tile) + DataRows::kFractions * kTileCells) + lane;
    const DataRows layout(tile, Lanes::CountBits(tile.directions));
    cut.patch = patches[tile.patch];
    cut.fraction = cut.link_speed = Cube<R>::Zero();
    cut.velocity = cut.normal = cut.edge = Vector<R>::Zero();
    cut.outer_momentum = Vector<R>::Zero();
    cut.distance = cut.outer_distance = R(0);
    cut.any_edge = false;
    // A direction that the tile lacks reads the next row, so that no load waits on a branch.
    Unroll<kDirections - 1>([&](auto i) {
      const bool there = (tile.directions >> (i + 1) & 1) != 0;
      cut.fraction[i + 1] = R(there ? 1 / kFractionUnits : 0) * Lanes::Load(fractions);
      if (there) fractions += kTileCells;
    });
    if (tile.rule == Rule::kSlidingWall) {
      Unroll<3>([&](auto axis) { cut.normal[axis] = load(layout.normal + axis); });
      cut.distance = load(layout.normal + 3);
      cut.outer_distance = load(layout.normal + 4);
      cut.any_edge = tile.edged;
      if (tile.edged) {
        Unroll<3>([&](auto axis) { cut.edge[axis] = load(layout.normal + 6 + axis); });
      }
    }
    if (!tile.moving) return;
    Unroll<3>([&](auto axis) { cut.velocity[axis] = load(layout.motion + axis); });
    ForEachRow(tile.directions,
               [&](auto out, int row) { cut.link_speed[out] = load(layout.motion + 3 + row); });
  }

  // Returns the raw moments after the collision.
  template <class Lanes, class Model, bool kPlain, class R>
  CUMULO_INLINE Cube<R> CollideCells(const State<Model, R>& words, typename Lanes::Places own,
                                     CutCells<R>& cut) const {
    const auto gradients = LoadGradients<Model, kPlain, R>(
        relaxation, [&](const float* by_cell) { return Lanes::Gather(by_cell, own); });
    cut.state = Convert<R, kBaseWords>(words);
    cut.shear_rate = ShearRate<kPlain>(relaxation, StressOf(words), gradients.eddy_viscosity);
    return Model::template Collide<kPlain>(words, relaxation, cut.shear_rate, gradients.advection);
  }

  // The raw moments that the cut links bring.
  template <class R>
  static CUMULO_INLINE Cube<R> Brought(const CutCells<R>& cut, const Cube<R>& back) {
    Cube<R> incoming;
    incoming[0] = R(0);
    ForEachLink<R>(
        [&](auto out, auto in, auto /*weight*/) { incoming[in] = cut.IfCut(out, back[out]); });
    return ToMoments(incoming);
  }

  template <class Lanes, class R>
  CUMULO_INLINE void StoreMoments(const Values<R, kAllWords>& brought, ScalarOf<R>* rows) const {
    const int words = state.format.words;
    const auto store = [&](auto word) { Lanes::Store(rows + word * kTileCells, brought[word]); };
    Unroll<kBaseWords>(store);
    if (words == kBaseWords) return;
    Unroll<kDirections - kBaseWords>([&](auto i) {
      if (kBaseWords + i < words) store(kBaseWords + i);
    });
  }

  template <class Lanes, class R>
  static CUMULO_INLINE void StoreRows(const PatchTile& tile, const Cube<R>& values,
                                      ScalarOf<R>* rows) {
    ForEachRow(tile.directions,
               [&](auto out, int row) { Lanes::Store(rows + row * kTileCells, values[out]); });
  }

  // The force on the surface: the momentum exchanged in its own frame (Wen et al. 2014).
  template <class R>
  CUMULO_INLINE Vector<R> Push(const CutCells<R>& cut, const Cube<R>& back,
                               const R& mass_gain) const {
    Vector<R> push = Plus(Vector<R>::Zero(), mass_gain, cut.SurfaceVelocity());
    ForEachLink<R>([&](auto out, auto /*back*/, auto weight) {
      const R both =
          cut.IfCut(out, back[out] + cut.leaving[out] - R(2 * weight * reference_density));
      AddAlong<out.value>(both, push);
    });
    return push;
  }

  template <class Lanes, class R>
  CUMULO_INLINE void MeasureLoad(Tallies<Lanes>& tallies, const PatchTile& tile,
                                 const float* data_rows, const Vector<R>& push) const {
    Vector<R> arm;
    Unroll<3>([&](auto axis) { arm[axis] = Lanes::Load(data_rows + axis * kTileCells); });
    const Vector<R> moment = Cross(arm, push);
    Unroll<3>([&](auto axis) {
      Measure(tallies, tile, PatchTotals::kForce + axis, R(kLinkUnits) * push[axis]);
      Measure(tallies, tile, PatchTotals::kMoment + axis, R(moment_units) * moment[axis]);
    });
  }

  template <class Lanes, class R>
  CUMULO_INLINE void Measure(Tallies<Lanes>& tallies, const PatchTile& tile, int quantity,
                             const R& value) const {
    tallies.of[quantity].Add(&totals[tile.patch].of[quantity], value);
  }
};

}  // namespace cumulo
