#pragma once

#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/scalar/totals.h"
#include "worker/kernels/scalar/transport.h"

// A scalar follows the flow along the cut links, in the flow's own tables. None of their tiles is
// summed, and all but those of slip faces have rows for what leaves.

namespace cumulo {

// Returns each population as it left, with the fluid that the link adds. Nothing diffuses through
// a surface here: ExchangeAtSurfaces does that. An item is a tile.
struct GatherScalar {
  static constexpr char kName[] = "gather_scalar";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  const PatchTile* tiles;
  const CellId* cells;
  const float* data;
  LevelView flow;
  ScalarView scalar;
  // What GatherLinks has found in this step, and the same rows for the scalar.
  const void* flow_returned;
  void* returned;
  // By tile and lane, the value of fluid that enters.
  const float* entering;
  Ledger ledger;
  // By patch, or null in a step that is not measured.
  ScalarPatchTotals* totals;

  template <class Lanes>
  struct Tallies {
    Tally<Lanes> booked, measured;
  };

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(flow.state.format, [&]<class Own>(Own) {
      Tallies<Own> tallies;
      for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Own::kWidth) {
        this->RunLanes<Own>(at, tallies);
      }
      tallies.booked.Flush();
      tallies.measured.Flush();
    });
  }

  template <class Lanes, class R = typename Lanes::Real>
  CUMULO_INLINE void RunLanes(int64_t at, Tallies<Lanes>& tallies) const {
    using Scalar = typename Lanes::Scalar;
    const PatchTile tile = tiles[at / kTileCells];
    const size_t first = size_t{tile.first_row} * kTileCells + at % kTileCells;
    const Scalar* const flows = static_cast<const Scalar*>(flow_returned) + first;
    Scalar* const rows = static_cast<Scalar*>(returned) + first;
    const bool mirrors = tile.rule == Rule::kSlip;
    const int leaving = mirrors ? 0 : Lanes::CountBits(tile.directions) * kTileCells;

    const ScalarCell<R> cell = LoadScalar<Lanes>(flow, scalar, Lanes::LoadPlaces(cells + at));
    const Vector<R> relaxed = Scaled(cell.kept(), cell.moment);
    const Cube<R> flux = ToPopulations(FluxMoments(cell.velocity, relaxed));
    const auto* fractions =
        reinterpret_cast<const Fraction*>(
            data + (size_t{tile.first_data_row} + DataRows::kFractions) * kTileCells) +
        at % kTileCells;
    const auto added_along = [&](int place) {
      const R added = Lanes::Load(flows + place) - Lanes::Load(flows + leaving + place);
      return Select(Lanes::Load(fractions + place) > R(0), added, R(0));
    };

    // Fluid that leaves has the value that the link's population carries. At a wall it has the
    // cell's own: the other would grow without end beside a curved wall that moves.
    const bool open = IsOpen(tile.rule);
    R inflow(tile.rule == Rule::kInlet ? 1 : 0);
    for (int place = 0; open && tile.rule != Rule::kInlet && place < leaving; place += kTileCells) {
      inflow += added_along(place);
    }
    const R outside = open ? Lanes::Load(entering + at) : R(0);

    R gain(0);
    ForEachRow(tile.directions, [&](auto out, int row) {
      const int place = row * kTileCells;
      constexpr auto kWeight = static_cast<Scalar>(Weight(out.value));
      const R sent = Fma(cell.value, Lanes::Load(flows + leaving + place) + R(kWeight), flux[out]);
      Lanes::Store(rows + leaving + place, sent);
      if (mirrors) return;
      const R carried = Fma(R(open ? 3.F : 0.F), Along<out.value>(relaxed), cell.value);
      const R added = added_along(place) * Select(inflow > R(0), outside, carried);
      Lanes::Store(rows + place, sent + added);
      gain += added;
    });
    if (mirrors || tile.overlap) return;
    gain *= R(ledger.units);
    tallies.booked.Add(open ? &ledger.books->gained : &ledger.Leaks(1).gain, gain);
    if (open && totals != nullptr) tallies.measured.Add(&totals[tile.patch].gain, gain);
  }
};

// ApplyLinks for a scalar, with no force and no patches to control.
struct ApplyScalar : ApplyLinks {
  static constexpr char kName[] = "apply_scalar";

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
      for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Own::kWidth) {
        this->RunLanes<Carried, Own>(at / kTileCells, static_cast<int>(at % kTileCells));
      }
    });
  }
};

}  // namespace cumulo
