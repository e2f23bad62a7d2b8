#pragma once

#include "worker/kernels/boundary/control.h"
#include "worker/kernels/boundary/links.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Cells with cut links, of any patches. Each is in one such tile.
struct alignas(16) CellTile {
  // Its rows of sources start with one for each summed tile that any of the cells is in.
  uint32_t first_row;
  uint32_t sums;
  // Then comes a row for each direction in which any of the cells has another cut link.
  uint32_t directions;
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
  // Places in `returned`: of a summed tile's first moment, or of what comes back along a link.
  // Place 0 holds zero, in as many rows as the state has words.
  const uint32_t* sources;
  const void* returned;
  StateView state;
  UnroundedWords unrounded;
  BodyForce force;
  Clock clock;
  ControlPatches control;

  template <class Lanes, class Model>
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
    const uint32_t* sum_rows = sources + size_t{tile.first_row} * kTileCells + lane;
    const uint32_t* link_rows = sum_rows + tile.sums * kTileCells;

    // All places come first, so that a GPU waits once for them and once for their values.
    Values<typename Lanes::Places, kDirections> places = {};
    if (tile.sums > 0) places[0] = Lanes::LoadPlaces(sum_rows);
    ForEachRow(tile.directions, [&](auto out, int row) {
      places[out] = Lanes::LoadPlaces(link_rows + row * kTileCells);
    });
    Lanes::AwaitEarlierLaunches();
    const Vector<float> kick = force.Kick(clock);
    const auto swept = LoadSwept<Model, Lanes>(own, item * kTileCells + lane);

    auto brought = State<Model, R>::Zero();
    for (uint32_t sum = 0; sum < tile.sums; ++sum) {
      const auto first = sum == 0 ? places[0] : Lanes::LoadPlaces(sum_rows + sum * kTileCells);
      Unroll<Model::kWords>([&](auto word) { brought[word] += Returned<Lanes>(first, word); });
    }
    if (tile.directions != 0) {
      const auto moments = Keep<Model::kWords>(ToMoments(Incoming<Lanes>(tile, link_rows, places)));
      Unroll<Model::kWords>([&](auto word) { brought[word] += moments[word]; });
    }

    StoreState<Lanes>(state, own, AddRaw<Model>(swept, brought, kick));
  }

  template <class Model, class Lanes>
  CUMULO_INLINE auto LoadSwept(typename Lanes::Places own, int64_t place) const {
    auto swept = LoadState<Model::kWords, Lanes>(state, own);
    if (!state.is(Precision::kMixed)) return swept;
    Unroll<Model::kWords - kConservedWords>([&](auto i) {
      swept[kConservedWords + i] = Lanes::Load(unrounded.Of(kConservedWords + i) + place);
    });
    return swept;
  }

  template <class Lanes>
  CUMULO_INLINE auto Returned(typename Lanes::Places places, int rows_on = 0) const {
    return Lanes::Gather(
        static_cast<const typename Lanes::Scalar*>(returned) + rows_on * kTileCells, places);
  }

  template <class Lanes, class Places>
  CUMULO_INLINE auto Incoming(const CellTile& tile, const uint32_t* rows,
                              const Values<Places, kDirections>& places) const {
    auto incoming = Cube<typename Lanes::Real>::Zero();
    ForEachRow(tile.directions, [&](auto out, int /*row*/) {
      incoming[Opposite(out)] = Returned<Lanes>(places[out]);
    });
    if (!tile.thin) return incoming;
    const uint32_t* more = rows + Lanes::CountBits(tile.directions) * kTileCells;
    ForEachRow(tile.directions, [&](auto out, int row) {
      incoming[Opposite(out)] -= Returned<Lanes>(Lanes::LoadPlaces(more + row * kTileCells));
    });
    return incoming;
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
