#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/scalar/riders.h"
#include "worker/kernels/scalar/thermal_law.h"
#include "worker/kernels/scalar/totals.h"
#include "worker/kernels/scalar/transport.h"

namespace cumulo {

// A cell with cut links.
struct TouchingCell {
  CellId id;
  // A bit for each direction in which a population comes back to it.
  uint32_t links : 31;
  uint32_t owned : 1;
  // By face, the cell beyond it; or 0.
  CellId beside[6];
  // Its contacts end where the next cell's begin.
  uint32_t first_contact;
};

// The links of a cell that meet one patch where it faces one way.
struct Contact {
  CUMULO_INLINE float area() const { return -Dot(lean, normal); }

  // Into the fluid, and the cell's distance along it.
  Vector<float> normal;
  float distance;
  // The sums of 6 w c and of 6 w c c over the links.
  Vector<float> lean;
  Symmetric<float> spread;
  uint16_t patch;
  // Whether this level owns its piece of the surface.
  bool counts;
};

// Where a contact's wall law reads the flow, as in a WallSite.
struct ContactLaw {
  Vector<float> velocity;
  float distance, outer_distance;
  CellId outer_cell;
};

// What a scalar's contact is given.
struct ContactSetting {
  static constexpr int32_t kFlux = -1, kValue = -2;

  // One of those, or the node of a solid.
  int32_t source;
  // The flux into the fluid, the value, or the solid's resistance from its node to the surface.
  float given;
};

// In the last step.
struct ContactReading {
  float flux, value;
};

// Lets a scalar diffuse through the surfaces and along them, after the links have streamed. It then
// takes back the leaks, and limits the cells by those of their links that are not cut. An item is a
// cell, but for the first, which turns the accounts.
struct ExchangeAtSurfaces {
  static constexpr char kName[] = "exchange_at_surfaces";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  const TouchingCell* cells;
  const Contact* contacts;
  // By contact and by patch; null if no wall has a law.
  const ContactLaw* contact_laws;
  const WallLaw* laws;
  // By contact.
  const ContactSetting* settings;
  ContactReading* readings;
  // Before the step, and after it.
  LevelView flow;
  ScalarView scalar;
  StateView next_flow;
  StateView next_scalar;
  // The solids' nodes: their values after even and odd steps, and what the fluid takes from them.
  const double* solid_values;
  int64_t solid_nodes;
  Total* solid_losses;
  Leaks leaks;
  // By patch, or null in a step that is not measured.
  ScalarPatchTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    // No cell gives up more than this share of its room in a step.
    constexpr float kMostReturn = 0.125F;
    const LeakAccount last = leaks.Account(0);
    const auto wanted = static_cast<float>(-Signed(last.gain) / (Signed(last.room) + 1));
    const float share = AtMost(AtLeast(wanted, -kMostReturn), kMostReturn);
    LeakAccount sums = {};
    WithPrecision<Lanes>(flow.state.format, [&]<class Own>(Own) {
      Lanes::ForEach(begin, end, [&](int64_t item) {
        if (item > 0) return this->RunCell<Own>(cells + (item - 1), share, sums);
        if (leaks.level > 0) return;
        sums.gain += last.gain;
        leaks.Account(2) = {};
      });
    });
    Lanes::AtomicAdd(&leaks.Account(1).gain, sums.gain);
    Lanes::AtomicAdd(&leaks.Account(1).room, sums.room);
  }

  template <class Lanes, class R = typename Lanes::Scalar>
  CUMULO_INLINE void RunCell(const TouchingCell* at, float share, LeakAccount& sums) const {
    const TouchingCell own = at[0];
    const ScalarCell<R> before = LoadScalar<Lanes>(flow, scalar, own.id);
    ScalarCell<R> cell = ScalarCell<R>::Of(
        Lanes::template LoadUnits<kConservedWords>(next_scalar.data, kConservedWords, own.id),
        Lanes::template LoadUnits<kConservedWords>(next_flow.data, next_flow.format.units(),
                                                   own.id),
        flow.force, R(scalar.law.diffusivity));

    float area = 0;
    for (uint32_t i = own.first_contact; i < at[1].first_contact; ++i) area += contacts[i].area();
    const Vector<float> diffusing = Convert<float, 3>(before.DiffusiveFlux());
    float gain = AlongWall<Lanes>(own, before);
    float leak = own.owned ? gain : 0;
    for (uint32_t i = own.first_contact; i < at[1].first_contact; ++i) {
      const Contact contact = contacts[i];
      const ContactReading reading = readings[i] = Pass<Lanes>(i, contact, own.id, before, area);
      const Vector<float> along = Across(diffusing, contact.normal);
      const Vector<float> flux = Plus(along, reading.flux, contact.normal);
      gain -= Dot(contact.lean, flux);
      if (contact.counts) leak -= Dot(contact.lean, along);
      cell.moment = Plus(cell.moment, R(1), Convert<R, 3>(Times(contact.spread, flux)));
      if (contact.counts) Measure<Lanes>(i, contact, reading);
    }

    const R reached = Fma(R(gain), cell.inverse_density, cell.value);
    const auto room = static_cast<float>(AtMost(scalar.law.Room(reached), R(1)));
    const auto mended =
        static_cast<float>((scalar.law.Bounded(reached) - reached) * cell.density) + share * room;
    cell.Add(R(gain + mended));
    Limit(own.links, cell);
    StoreScalar<Lanes>({next_scalar, {}}, own.id, cell);
    sums.gain += llrintf(leaks.units * (own.owned ? leak + mended : leak));
    if (own.owned) sums.room += llrintf(leaks.units * room);
  }

  // The cut links that slant towards a neighbour would have diffused to it. The contacts make up
  // for them at the cell's own gradient, and this is the rest.
  template <class Lanes, class R>
  CUMULO_INLINE float AlongWall(const TouchingCell& own, const ScalarCell<R>& cell) const {
    const Vector<R> gradient = cell.Gradient();
    R sum = 0;
    Unroll<6>([&](auto face) {
      constexpr int kAxis = face.value / 2, kSide = 2 * (face.value % 2) - 1;
      constexpr uint32_t kEdges = LinksThrough(face.value, 2),
                         kCorners = LinksThrough(face.value, 3);
      const int weight =
          4 * Lanes::CountBits(own.links & kEdges) + Lanes::CountBits(own.links & kCorners);
      if (weight == 0 || own.beside[face] == 0) return;
      const R value = FlowAt<Lanes>(flow.state, {}, scalar.state, own.beside[face]).excess_density;
      sum += R(weight) * (value - cell.value - kSide * gradient[kAxis]);
    });
    return static_cast<float>(sum * cell.diffusivity / 36);
  }

  // The directions through a cell's face that move along so many axes.
  static constexpr uint32_t LinksThrough(int face, int axes) {
    uint32_t links = 0;
    for (int i = 0; i < kDirections; ++i) {
      const int moving = (Speed(i, 0) & 1) + (Speed(i, 1) & 1) + (Speed(i, 2) & 1);
      if (moving == axes && Speed(i, face / 2) == 2 * (face % 2) - 1) links |= 1U << i;
    }
    return links;
  }

  // The flux into the fluid through a contact, and the value on its surface.
  template <class Lanes, class R>
  CUMULO_INLINE ContactReading Pass(uint32_t index, const Contact& contact, CellId id,
                                    const ScalarCell<R>& cell, float cell_area) const {
    // A cell that is nearer than this would overshoot, so its value is taken further out.
    const auto diffusivity = static_cast<float>(cell.diffusivity);
    const float reach = AtLeast(AtLeast(contact.distance, 0.25F), diffusivity * cell_area / 0.75F);
    float slope = Dot(Convert<float, 3>(cell.Gradient()), contact.normal);
    float conductance = diffusivity / reach;
    if (laws != nullptr && laws[contact.patch].kind >= WallLaw::kAuto) {
      const Values<float, 2> law =
          LawOf<Lanes>(laws[contact.patch], contact_laws[index], contact, id);
      conductance += law[1] * (law[0] - conductance);
      slope *= 1 - law[1];
    }
    conductance *= static_cast<float>(cell.density);
    const R value = cell.value + R(slope * (reach - contact.distance));

    const ContactSetting setting = settings[index];
    if (setting.source == ContactSetting::kFlux) {
      return {setting.given, static_cast<float>(value) + setting.given / conductance};
    }
    if (setting.source == ContactSetting::kValue) {
      return {conductance * static_cast<float>(R(setting.given) - value), setting.given};
    }
    const double inside = solid_values[leaks.coarsest_step() % 2 * solid_nodes + setting.source];
    const float flux =
        conductance * static_cast<float>(inside - value) / (1 + conductance * setting.given);
    return {flux, static_cast<float>(inside) - flux * setting.given};
  }

  // The law's conductance, and how far it replaces that of diffusion.
  template <class Lanes>
  CUMULO_INLINE Values<float, 2> LawOf(const WallLaw& law, const ContactLaw& site,
                                       const Contact& contact, CellId id) const {
    const auto over_wall = [&](CellId cell) {
      return Plus(FlowAt<Lanes>(flow.state, flow.force, cell).velocity, -1.F, site.velocity);
    };
    const Vector<float> slip = Across(over_wall(id), contact.normal);
    const Friction<float> friction =
        FrictionOf(law, slip, site.distance, over_wall(site.outer_cell), site.outer_distance);
    return {TurbulentConductance(Sqrt(friction.drag * Sqrt(Dot(slip, slip))), site.distance,
                                 law.viscosity, scalar.law.diffusivity),
            friction.share};
  }

  template <class Lanes>
  CUMULO_INLINE void Measure(uint32_t index, const Contact& contact,
                             const ContactReading& reading) const {
    const Total gain = llrintf(leaks.units * contact.area() * reading.flux);
    if (const int32_t node = settings[index].source; node >= 0) {
      Lanes::AtomicAddAlone(solid_losses + node, gain);
    }
    if (totals == nullptr) return;
    ScalarPatchTotals& sums = totals[contact.patch];
    const float area = ScalarPatchTotals::kAreaUnits * contact.area();
    if (gain != 0) Lanes::AtomicAddAlone(&sums.gain, gain);
    Lanes::AtomicAddAlone(&sums.area, llrintf(area));
    Lanes::AtomicAddAlone(&sums.value_times_area, llrintf(area * reading.value));
  }

  // A population that returns to its cell may carry a value from beyond the wall.
  template <class R>
  CUMULO_INLINE void Limit(uint32_t links, ScalarCell<R>& cell) const {
    const Vector<R> reach = cell.Reach();
    if (Abs(reach[0]) + Abs(reach[1]) + Abs(reach[2]) <= scalar.law.Room(cell.value)) return;
    R up(1e-20F), down(1e-20F);
    ForEachRow(kAllLinks & ~links, [&](auto out, int /*row*/) {
      up = AtLeast(up, Along<out.value>(reach));
      down = AtLeast(down, -Along<out.value>(reach));
    });
    const R share = AtMost(AtMost(R(scalar.law.highest) - cell.value, up) / up,
                           AtMost(cell.value - R(scalar.law.lowest), down) / down);
    cell.moment = Scaled(AtLeast(share, R(0)), cell.moment);
  }
};

}  // namespace cumulo
