#pragma once

#include "worker/kernels/boundary/control.h"
#include "worker/kernels/boundary/links.h"
#include "worker/kernels/forcing/porous.h"
#include "worker/kernels/forcing/traffic.h"

namespace cumulo {

struct ZoneLaw {
  enum Kind : int32_t { kPorous, kFan, kDisc, kTraffic };

  Kind kind;
  // Of kTraffic: its place among the streets.
  int street;
  // Fixed-point units in a total of 1.
  float units;
  PorousLaw porous;
};

// The rows of a tile's data.
struct ZoneRows {
  // Three rows: a porous medium's own velocity, a fan's, half of a disc's force, or the vehicles'
  // top velocity.
  static constexpr int kVector = 0;
  // The part of the cell that is in the zone.
  static constexpr int kShare = 3;
  // Along a street, in sites.
  static constexpr int kPlace = 4;
  // 1 for an owned cell, -1 for one that another level fills, and else 0.
  static constexpr int kRole = 5;
  static constexpr int kCount = 6;
};

// Sums over a zone's cells: of the force on the fluid and its power, and of the flow by share.
struct ZoneTotals {
  enum Quantity { kForce = 0, kMomentum = 3, kVelocity = 6, kPower = 9, kQuantities = 10 };

  Total of[kQuantities];
};

// The first half gives each cell the velocity that its zone's law asks for. The second is the
// running mean of the first: a plain copy would make a stiff zone ring from step to step. An item
// is a tile, and no two of a launch share a cell.
struct PushZones {
  static constexpr char kName[] = "push_zones";
  static constexpr int kGrain = 4;
  // A fan's second half falls a little short, which lets pressure even out within it.
  static constexpr float kFanEcho = 15.F / 16;
  int64_t items;
  int64_t bytes;
  Push push;
  const ZoneLaw* laws;
  // By tile: its zone, its cells, ZoneRows, and three rows of second halves.
  const int* zones;
  const CellId* cells;
  const float* data;
  float* second_halves;
  const Street* streets;
  const uint8_t* roads;
  // The factor on fans' velocities.
  SignalView signals;
  int ramp;
  // Whether any cell is filled by another level.
  bool at_seams;
  // By zone; null in a step that is not measured.
  ZoneTotals* totals;

  template <class Lanes>
  using Tallies = Values<Tally<Lanes>, ZoneTotals::kQuantities>;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Tallies<Lanes> tallies;
    for (int64_t tile = begin; tile < end; ++tile) {
      for (int lane = 0; lane < kTileCells; lane += Lanes::kWidth) {
        RunLanes<Lanes>(tile, lane, tallies);
      }
    }
    Unroll<ZoneTotals::kQuantities>([&](auto i) { tallies[i].Flush(); });
  }

  template <class Lanes>
  CUMULO_INLINE void RunLanes(int64_t tile, int lane, Tallies<Lanes>& tallies) const {
    using R = typename Lanes::Real;
    float* kept = second_halves + tile * 3 * kTileCells + lane;
    Vector<R> later;
    Unroll<3>([&](auto axis) { later[axis] = Lanes::Load(kept + axis * kTileCells); });

    const int zone = zones[tile];
    const ZoneLaw& law = laws[zone];
    const float* rows = data + tile * ZoneRows::kCount * kTileCells + lane;
    const auto row = [&](int index) { return Lanes::Load(rows + index * kTileCells); };
    const auto first = [&](const R& density, const Vector<R>& momentum) {
      const R share = row(ZoneRows::kShare);
      const Vector<R> kick =
          FirstHalf<Lanes>(law, push.clock.step() - 1, rows, share, density, momentum);
      if (law.kind != ZoneLaw::kTraffic) {
        later = Scaled(R(0.5), Plus(later, R(law.kind == ZoneLaw::kFan ? kFanEcho : 1), kick));
        Unroll<3>([&](auto axis) { Lanes::Store(kept + axis * kTileCells, later[axis]); });
      }
      if (totals != nullptr) {
        Measure<Lanes>(zone, row(ZoneRows::kRole) > R(0), share, density,
                       Plus(momentum, R(1), kick), Plus(kick, R(1), later), tallies);
      }
      return push.Dithered(kick, 0);
    };
    const auto second = [&](const R& density, const Vector<R>& momentum) {
      // A filled cell's first half saw a spoilt state.
      if (at_seams && law.kind != ZoneLaw::kTraffic) {
        const Vector<R> fresh = FirstHalf<Lanes>(law, push.clock.step(), rows,
                                                 row(ZoneRows::kShare), density, momentum);
        const auto filled = row(ZoneRows::kRole) < R(0);
        Unroll<3>([&](auto axis) { later[axis] = Select(filled, fresh[axis], later[axis]); });
      }
      return push.Dithered(later, 1);
    };
    push.Apply<Lanes>(Lanes::LoadPlaces(cells + tile * kTileCells + lane), first, second);
  }

  template <class Lanes, class R>
  CUMULO_INLINE Vector<R> FirstHalf(const ZoneLaw& law, int64_t step, const float* rows,
                                    const R& share, const R& density,
                                    const Vector<R>& momentum) const {
    Vector<R> own;
    Unroll<3>([&](auto axis) {
      own[axis] = Lanes::Load(rows + (ZoneRows::kVector + axis) * kTileCells);
    });
    if (law.kind == ZoneLaw::kPorous) {
      return law.porous.HalfDrag(Plus(momentum, -density, own), share);
    }
    const float started = signals.At(step, 0, ramp);
    if (law.kind == ZoneLaw::kDisc) return Scaled(R(started * started), own);

    const R speed =
        law.kind == ZoneLaw::kFan
            ? R(started)
            : VehicleSpeeds<Lanes>(streets[law.street], step, rows + ZoneRows::kPlace * kTileCells);
    return Scaled(Select(speed < R(0), R(0), -share), Plus(momentum, -density * speed, own));
  }

  // At the end of a step.
  template <class Lanes>
  CUMULO_INLINE typename Lanes::Real VehicleSpeeds(const Street& street, int64_t step,
                                                   const float* places) const {
    return Lanes::template Collect<1>([&](int lane) {
      return Values<float, 1>{street.SpeedAfter(roads, step, places[lane])};
    })[0];
  }

  template <class Lanes, class Mask, class R>
  CUMULO_INLINE void Measure(int zone, const Mask& owned, const R& share, const R& density,
                             const Vector<R>& momentum, const Vector<R>& force,
                             Tallies<Lanes>& tallies) const {
    const auto add = [&](int quantity, const R& value) {
      tallies[quantity].Add(&totals[zone].of[quantity],
                            Select(owned, R(laws[zone].units) * value, R(0)));
    };
    Unroll<3>([&](auto axis) {
      add(ZoneTotals::kForce + axis, force[axis]);
      add(ZoneTotals::kMomentum + axis, share * momentum[axis]);
      add(ZoneTotals::kVelocity + axis, share * momentum[axis] * Inverse(density));
    });
    add(ZoneTotals::kPower, Dot(force, momentum));
  }
};

}  // namespace cumulo
