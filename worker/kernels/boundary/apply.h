#pragma once

#include "worker/kernels/boundary/control.h"
#include "worker/kernels/boundary/links.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Cells with cut links, of any patches. Each is in one such tile.
struct alignas(16) CellTile {
  // A bit, and a row of sources, for each direction in which any of the cells has a cut link.
  uint32_t directions;
  uint32_t first_row;
  // Whether as many rows follow again, for what the sweep brought through thin walls.
  bool thin;
};

// Adds to the swept state what the cut links should have brought, and controls the patches. The
// first items are the patches, a tile of them each, and the rest are the tiles of cells.
struct ApplyLinks {
  static constexpr char kName[] = "apply_links";
  static constexpr int kGrain = 1;
  static constexpr bool kStartsEarly = true;
  int64_t items;
  int64_t bytes;
  const CellTile* tiles;
  const CellId* cells;
  // For each link, the place in `returned` of what comes back along it. Place 0 holds zero.
  const uint32_t* sources;
  const float* returned;
  float* state;
  BodyForce force;
  Clock clock;
  ControlPatches control;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t item = begin; item < end; ++item) {
      const int64_t tile = item - (control.count + kTileCells - 1) / kTileCells;
      if (tile < 0) RunControl<Lanes>(item * kTileCells);
      for (int lane = 0; tile >= 0 && lane < kTileCells; lane += Lanes::kWidth) {
        RunLanes<Model, Lanes>(tile, lane);
      }
    }
  }

  template <class Model, class Lanes>
  CUMULO_INLINE void RunLanes(int64_t item, int lane) const {
    using R = typename Lanes::Real;
    const CellTile tile = tiles[item];
    const auto own = Lanes::LoadPlaces(cells + item * kTileCells + lane);
    const uint32_t* rows = sources + size_t{tile.first_row} * kTileCells + lane;

    // Two loops, so that a GPU waits once for all places and once for all populations.
    Values<typename Lanes::Places, kDirections> places = {};
    ForEachRow(tile.directions, [&](auto out, int row) {
      places[out] = Lanes::LoadPlaces(rows + row * kTileCells);
    });
    Lanes::AwaitEarlierLaunches();
    const Vector<float> kick = force.Kick(clock);
    const auto swept = Lanes::template LoadCells<Model>(state, own);
    auto incoming = Cube<R>::Zero();
    ForEachRow(tile.directions, [&](auto out, int /*row*/) {
      incoming[Opposite(out)] = Lanes::Gather(returned, places[out]);
    });

    if (tile.thin) {
      const uint32_t* more = rows + Lanes::CountBits(tile.directions) * kTileCells;
      ForEachRow(tile.directions, [&](auto out, int row) {
        incoming[Opposite(out)] -=
            Lanes::Gather(returned, Lanes::LoadPlaces(more + row * kTileCells));
      });
    }

    auto raw = Unsettle<Model>(swept, kick);
    const auto brought = Keep<Model>(ToMoments(incoming));
    Unroll<Model::kWords>([&](auto word) { raw[word] += brought[word]; });
    Lanes::template StoreCells<Model>(state, own, Settle<Model>(raw, kick));
  }

  template <class Lanes>
  CUMULO_INLINE void RunControl(int64_t first) const {
    const int64_t end = first + kTileCells < control.count ? first + kTileCells : control.count;
    Lanes::ForEach(first, end, [&](int64_t patch) {
      control.Run(static_cast<int>(patch), clock, [] { Lanes::AwaitEarlierLaunches(); });
    });
  }
};

}  // namespace cumulo
