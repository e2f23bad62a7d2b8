#pragma once

#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Does the work of GatherLinks and ApplyLinks in one pass after the sweep, for grids in which many
// cells touch a wall. It takes walls at rest, and the default collision in FP32. Its tiles have a
// row for every direction, and no cell may be in two tiles of one launch.
struct BounceWalls : GatherLinks {
  static constexpr char kName[] = "bounce_walls";
  void* swept;
  Clock clock;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::AwaitEarlierLaunches();
    // The tallies of a measured step take a third of a GPU's registers.
    if (totals == nullptr) return Bounce<Lanes, false>(begin, end);
    Bounce<Lanes, true>(begin, end);
  }

  template <class Lanes, bool kMeasures, class R = typename Lanes::Real>
  CUMULO_INLINE void Bounce(int64_t begin, int64_t end) const {
    const Vector<float> kick = force.Kick(clock);
    ForEachVector<Lanes>(begin, end, [&](int64_t item, int lane, Tallies<Lanes>& tallies) {
      PatchTile tile = tiles[item];
      tile.rule = Rule::kWall;
      tile.moving = false;
      tile.directions = kAllLinks;
      const auto own = Lanes::LoadPlaces(cells + item * kTileCells + lane);
      const Base<R> before = Lanes::template LoadUnits<kBaseWords>(state.data, kBaseWords, own);
      Lanes::template PrefetchUnits<kBaseWords>(swept, own);
      if (item + 1 < end) Prefetch<Lanes>(item + 1, lane, DataOf(tile));

      CutCells<R> cut;
      LoadLinks<Lanes>(tile, lane, cut);
      cut.patch.senses_density = false;
      cut.factor = 0;
      cut.correction = patch_states[cut.patch.account].correction;
      cut.leaving = ToPopulations(CollideCells<Lanes, Cumulant, true>(before, own, cut));
      const Cube<R> back = ReturnFromWall(cut, force);
      const Base<R> after = Lanes::template LoadUnits<kBaseWords>(swept, kBaseWords, own);
      Lanes::StoreUnits(swept, kBaseWords, own,
                        AddRaw<Cumulant>(after, Keep<kBaseWords>(Brought(cut, back)), kick));
      if (kMeasures) MeasureDensity(tallies, tile, cut);
      Account<kMeasures>(tallies, tile, lane, cut, back);
    });
  }

  // Asks for a tile's state and fractions. Its data follow `earlier_data`.
  template <class Lanes>
  CUMULO_INLINE void Prefetch(int64_t item, int lane, const float* earlier_data) const {
    constexpr int kFractionRows = (kDirections - 1) / 2;
    constexpr int kFirstRow = 2 * DataRows::kFractions + kFractionRows;
    Lanes::ForEach(0, lane == 0 ? kFractionRows : 0, [&](int row) {
      Lanes::Prefetch(earlier_data + (kFirstRow + row) * kTileCells);
    });
    Lanes::template PrefetchUnits<kBaseWords>(state.data,
                                              Lanes::LoadPlaces(cells + item * kTileCells + lane));
  }
};

}  // namespace cumulo
