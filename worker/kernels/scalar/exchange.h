#pragma once

#include "worker/kernels/scalar/contact.h"
#include "worker/kernels/scalar/riders.h"
#include "worker/kernels/scalar/thermal_law.h"
#include "worker/kernels/scalar/totals.h"

namespace cumulo {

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
  FreeConvection convection;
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
  Ledger ledger;
  // By patch, or null in a step that is not measured.
  ScalarPatchTotals* totals;

  struct Sums : LeakAccount {
    Total exchanged;
  };

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    const LeakAccount last = ledger.Leaks(0);
    const float share = ShareToReturn(-Signed(last.gain), last.room);
    Sums sums = {};
    WithPrecision<Lanes>(flow.state.format, [&]<class Own>(Own) {
      Lanes::ForEach(begin, end, [&](int64_t item) {
        if (item > 0) return this->RunCell<Own>(cells + (item - 1), share, sums);
        if (ledger.level > 0) return;
        sums.gain += last.gain;
        ledger.Leaks(2) = {};
      });
    });
    Lanes::AtomicAdd(&ledger.Leaks(1).gain, sums.gain);
    Lanes::AtomicAdd(&ledger.Leaks(1).room, sums.room);
    Lanes::AtomicAdd(&ledger.books->gained, sums.exchanged);
  }

  template <class Lanes, class R = typename Lanes::Scalar>
  CUMULO_INLINE void RunCell(const TouchingCell* at, float share, Sums& sums) const {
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
      const Vector<float> flux = Plus(along, contact.stretch * reading.flux, contact.normal);
      gain -= Dot(contact.lean, flux);
      if (contact.counts) leak -= Dot(contact.lean, along);
      cell.moment = Plus(cell.moment, R(1), Convert<R, 3>(Times(contact.spread, flux)));
      if (contact.counts) sums.exchanged += Measure<Lanes>(i, contact, reading);
    }

    const R reached = Fma(R(gain), cell.inverse_density, cell.value);
    const auto room = static_cast<float>(scalar.law.Leeway(reached));
    const auto mended =
        static_cast<float>((scalar.law.Bounded(reached) - reached) * cell.density) + share * room;
    cell.Add(R(gain + mended));
    // A curved wall that moves feeds the moment at about its speed, which diffusion may not damp.
    const R most_kept(1 - 2 * own.wall_speed);
    if (-cell.kept() > most_kept) cell.moment = Scaled(most_kept / -cell.kept(), cell.moment);
    own.Limit(scalar.law, cell);
    StoreScalar<Lanes>({next_scalar, {}}, own.id, cell);
    sums.gain += llrintf(ledger.units * (own.owned ? leak + mended : leak));
    if (own.owned) sums.room += llrintf(ledger.units * room);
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
    const float reach =
        AtLeast(AtLeast(contact.distance, 0.25F), scalar.law.diffusivity * cell_area / 0.75F);
    float slope = Dot(Convert<float, 3>(cell.Gradient()), contact.normal);
    // The eddies end at the surface.
    float conductance = scalar.law.diffusivity / reach;
    const ContactSetting setting = settings[index];
    const bool insulated = setting.source == ContactSetting::kFlux && setting.given == 0;
    if (!insulated && laws != nullptr && laws[contact.patch].kind >= WallLaw::kAuto) {
      const Values<float, 2> law =
          LawOf<Lanes>(laws[contact.patch], contact_laws[index], contact, id);
      conductance += law[1] * (law[0] - conductance);
      slope *= 1 - law[1];
    }
    conductance /= contact.stretch;
    if (!insulated && contact.modelled && convection.flat > 0) {
      conductance = convection.Conductance(readings[index].value - static_cast<float>(cell.value),
                                           contact.normal, conductance);
    }
    conductance *= static_cast<float>(cell.density);
    const R value = cell.value + R(slope * (reach - contact.distance));

    if (setting.source == ContactSetting::kFlux) {
      return {setting.given, static_cast<float>(value) + setting.given / conductance};
    }
    if (setting.source == ContactSetting::kValue) {
      return {conductance * static_cast<float>(R(setting.given) - value), setting.given};
    }
    const double inside = solid_values[ledger.coarsest_step() % 2 * solid_nodes + setting.source];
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
    if (friction.share == 0) return {};
    return {TurbulentConductance(Sqrt(friction.drag * Sqrt(Dot(slip, slip))), site.distance,
                                 law.viscosity, scalar.law.diffusivity),
            friction.share};
  }

  // Returns what the fluid gains.
  template <class Lanes>
  CUMULO_INLINE Total Measure(uint32_t index, const Contact& contact,
                              const ContactReading& reading) const {
    const Total gain = llrintf(ledger.units * contact.true_area() * reading.flux);
    if (const int32_t node = settings[index].source; node >= 0) {
      Lanes::AtomicAddAlone(solid_losses + node, gain);
    }
    if (totals == nullptr) return gain;
    ScalarPatchTotals& sums = totals[contact.patch];
    const float area = ScalarPatchTotals::kAreaUnits * contact.true_area();
    if (gain != 0) Lanes::AtomicAddAlone(&sums.gain, gain);
    Lanes::AtomicAddAlone(&sums.area, llrintf(area));
    Lanes::AtomicAddAlone(&sums.value_times_area, llrintf(area * reading.value));
    return gain;
  }
};

// Limits cells with cut links that another level has filled. An item is a cell.
struct LimitAtSeams {
  static constexpr char kName[] = "limit_at_seams";
  static constexpr int kGrain = 128;
  int64_t items;
  int64_t bytes;
  const TouchingCell* cells;
  LevelView flow;
  ScalarView scalar;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(flow.state.format, [&]<class Own>(Own) {
      Lanes::ForEach(begin, end, [&](int64_t i) {
        auto cell = LoadScalar<Own>(flow, scalar, cells[i].id);
        cells[i].Limit(scalar.law, cell);
        StoreScalar<Own>(scalar, cells[i].id, cell);
      });
    });
  }
};

}  // namespace cumulo
