#pragma once

#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Does the work of GatherLinks and ApplyLinks in one pass after the sweep, for grids in which many
// cells touch a wall. It takes walls at rest, and the default collision in FP32. No cell may be in
// two tiles of one launch.
struct BounceWalls : GatherLinks {
  static constexpr char kName[] = "bounce_walls";
  void* swept;
  Clock clock;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    using R = typename Lanes::Real;
    Lanes::AwaitEarlierLaunches();
    const Vector<float> kick = force.Kick(clock);
    ForEachVector<Lanes>(begin, end, [&](int64_t item, int lane, Tallies<Lanes>& tallies) {
      PatchTile tile = tiles[item];
      tile.rule = Rule::kWall;
      tile.moving = false;
      const auto own = Lanes::LoadPlaces(cells + item * kTileCells + lane);
      const Base<R> before = Lanes::template LoadUnits<kBaseWords>(state.data, kBaseWords, own);
      const Base<R> after = Lanes::template LoadUnits<kBaseWords>(swept, kBaseWords, own);
      CutCells<R> cut;
      LoadLinks<Lanes>(tile, lane, cut);
      cut.patch.senses_density = false;
      cut.factor = 0;
      cut.correction = patch_states[cut.patch.account].correction;
      cut.leaving = ToPopulations(CollideCells<Lanes, Cumulant, true>(before, own, cut));
      const Cube<R> back = ReturnFromWall(cut, force);
      Lanes::StoreUnits(swept, kBaseWords, own,
                        AddRaw<Cumulant>(after, Keep<kBaseWords>(Brought(cut, back)), kick));
      MeasureDensity(tallies, tile, cut);
      Account(tallies, tile, lane, cut, back);
    });
  }
};

}  // namespace cumulo
