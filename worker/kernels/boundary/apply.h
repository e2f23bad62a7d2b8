#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Cells with cut links, of any patches. Each is in one such tile.
struct alignas(8) CellTile {
  // A bit, and a row of sources, for each direction in which any of the cells has a cut link.
  uint32_t directions;
  uint32_t first_row;
};

// Adds to the swept state what the cut links should have brought, and closes the step's accounts.
// An item is a tile; the last item is the accounts.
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
  Total* accounts;
  Total* settled_accounts;
  int account_count;
  // This account starts each step from zero. The others run on.
  int cleared_account;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t item = begin; item < end; ++item) {
      if (item == items - 1) return SettleAccounts<Lanes>();
      for (int lane = 0; lane < kTileCells; lane += Lanes::kWidth) {
        RunLanes<Model, Lanes>(item, lane);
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

    auto raw = Unsettle<Model>(swept, kick);
    const auto brought = Keep<Model>(ToMoments(incoming));
    Unroll<Model::kWords>([&](auto word) { raw[word] += brought[word]; });
    Lanes::template StoreCells<Model>(state, own, Settle<Model>(raw, kick));
  }

  template <class Lanes>
  CUMULO_INLINE void SettleAccounts() const {
    Lanes::AwaitEarlierLaunches();
    Lanes::ForEach(0, account_count, [&](int64_t account) {
      settled_accounts[account] = accounts[account];
      if (account == cleared_account) accounts[account] = 0;
    });
  }
};

}  // namespace cumulo
