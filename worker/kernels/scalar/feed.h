#pragma once

#include "worker/kernels/forcing/traffic.h"
#include "worker/kernels/scalar/totals.h"
#include "worker/kernels/scalar/transport.h"

namespace cumulo {

struct SourceCell {
  CellId id;
  // The part of it that is in the zone.
  float share;
  // Along a street, in sites.
  float place;
  bool owned;
};

// Adds a zone's source to a scalar, and lets it decay there. An item is a cell.
struct FeedScalar {
  static constexpr char kName[] = "feed_scalar";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  const SourceCell* cells;
  StateView flow;
  StateView scalar;
  // In a step: what a whole cell gains, and the share that it loses of its value above `zero`.
  float rate, decay, zero;
  // Null unless it acts only where this street has a vehicle.
  const uint8_t* roads;
  Street street;
  Ledger ledger;
  // Of what the fluid gains; null in a step that is not measured.
  Total* total;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Total sum = 0;
    WithPrecision<Lanes>(flow.format, [&]<class Own>(Own) {
      Lanes::ForEach(begin, end, [&](int64_t i) {
        const SourceCell own = cells[i];
        // The drivers have yet to choose for this step.
        if (roads != nullptr && street.SpeedAfter(roads, ledger.clock.step() - 1, own.place) < 0)
          return;
        const float gain = this->Feed<Own>(own);
        if (own.owned) sum += llrintf(ledger.units * gain);
      });
    });
    Lanes::AtomicAdd(&ledger.books->gained, sum);
    if (total != nullptr) Lanes::AtomicAdd(total, sum);
  }

  template <class Lanes, class R = typename Lanes::Scalar>
  CUMULO_INLINE float Feed(const SourceCell& own) const {
    const auto fluid =
        Lanes::template LoadUnits<kConservedWords>(flow.data, flow.format.units(), own.id);
    auto words = Lanes::template LoadUnits<kConservedWords>(scalar.data, kConservedWords, own.id);
    const R excess = words[kDensity] - (1 + fluid[kDensity]) * R(zero);
    const R gain = R(own.share) * (R(rate) - R(decay) * excess);
    const Vector<R> velocity = MeanOf(fluid);
    Unroll<3>([&](auto axis) { words[kMomentum + axis] += gain * velocity[axis]; });
    words[kDensity] += gain;
    Lanes::StoreUnits(scalar.data, kConservedWords, own.id, words);
    return static_cast<float>(gain);
  }
};

}  // namespace cumulo
