#pragma once

#include "worker/kernels/lattice/state.h"
#include "worker/kernels/measure/tally.h"
#include "worker/kernels/scramble.h"

// The cellular automaton of Nagel and Schreckenberg (1992). A street is a ring of sites. At each
// tick every driver chooses a speed, in sites a tick, and the vehicle glides on at it until the
// next.

namespace cumulo {

struct Street {
  // Two copies of its sites start here, for even and odd ticks. A site holds 0 if it is empty, and
  // else one more than its vehicle's speed.
  int64_t first_site;
  int64_t tick_steps;
  int sites;
  int vehicles;
  int top_speed;
  // A vehicle's, in sites; at most 1.
  float length;
  float dawdling;
  uint64_t seed;

  constexpr int64_t SitesAt(int64_t tick) const { return first_site + tick % 2 * sites; }
  constexpr int Wrap(int site) const { return (site % sites + sites) % sites; }

  // The speed of the vehicle that covers a place at the end of a step, as a share of the top speed,
  // or -1.
  CUMULO_INLINE float SpeedAfter(const uint8_t* roads, int64_t step, float place) const {
    const uint8_t* road = roads + SitesAt(step < 0 ? 0 : step / tick_steps);
    const float gone = static_cast<float>(step % tick_steps + 1) / static_cast<float>(tick_steps);
    const int last = static_cast<int>(place);
    for (int site = last - top_speed; site <= last; ++site) {
      const auto speed = static_cast<float>(road[Wrap(site)] - 1);
      const float from_tail = place - static_cast<float>(site) - speed * gone;
      if (speed >= 0 && from_tail >= 0 && from_tail < length) {
        return speed / static_cast<float>(top_speed);
      }
    }
    return -1;
  }
};

// Lets the drivers choose, in the first step of a tick. An item is a street.
struct DriveVehicles {
  static constexpr char kName[] = "drive_vehicles";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  const Street* streets;
  uint8_t* roads;
  Clock clock;
  // For each street, the sum of its vehicles' speeds; null in a step that is not measured.
  Total* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t item = begin; item < end; ++item) {
      const Street street = streets[item];
      const int64_t tick = clock.step() / street.tick_steps;
      const bool chooses = clock.step() % street.tick_steps == 0;
      if (!chooses && totals == nullptr) continue;
      uint8_t* road = roads + street.SitesAt(tick);
      Total speeds = 0;
      Lanes::ForEach(0, street.sites, [&](int site) {
        if (chooses) road[site] = static_cast<uint8_t>(1 + Choose(street, tick, site));
        if (road[site] > 0) speeds += road[site] - 1;
      });
      if (totals != nullptr) Lanes::AtomicAdd(totals + item, speeds);
    }
  }

  // The speed at which a vehicle reaches a site, or -1. At first they stand, evenly spread.
  CUMULO_INLINE int Arriving(const Street& street, int64_t tick, int site) const {
    if (tick == 0) {
      return int64_t{street.Wrap(site)} * street.vehicles % street.sites < street.vehicles ? 0 : -1;
    }
    for (int speed = 0; speed <= street.top_speed; ++speed) {
      if (roads[street.SitesAt(tick - 1) + street.Wrap(site - speed)] == speed + 1) return speed;
    }
    return -1;
  }

  // A driver speeds up by one, stays behind the vehicle ahead, and may dawdle.
  CUMULO_INLINE int Choose(const Street& street, int64_t tick, int site) const {
    const int before = Arriving(street, tick, site);
    if (before < 0) return -1;
    int speed = 0;
    while (speed <= before && speed < street.top_speed &&
           Arriving(street, tick, site + speed + 1) < 0) {
      ++speed;
    }
    const uint64_t bits = Scramble(Scramble(street.seed) + tick * street.sites + site);
    const bool dawdles = ShareOf(bits) < street.dawdling;
    return dawdles && speed > 0 ? speed - 1 : speed;
  }
};

}  // namespace cumulo
