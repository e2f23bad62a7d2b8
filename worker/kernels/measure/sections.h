#pragma once

#include "worker/kernels/lattice/storage.h"
#include "worker/kernels/measure/tally.h"

namespace cumulo {

// A cell's share in a section: the weights of its momentum and of its density.
struct SectionCell {
  CellId cell;
  Vector<float> area;
  float weight;
};

struct SectionTotals {
  static constexpr float kUnits = 0x1p36F;

  Total mass_flux;
  Total excess_density;
};

// An item is a tile: kTile cells of one section.
struct SumSections {
  static constexpr char kName[] = "sections";
  static constexpr int kGrain = 1;
  static constexpr int kTile = 128;
  int64_t items;
  int64_t bytes;
  StateView state;
  BodyForce force;
  const int* section_of_tile;
  const SectionCell* cells;
  SectionTotals* totals;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Sum<Lanes>(begin, end, [](CellId /*cell*/, const Flow<float>& flow) {
      return Scaled(1 + flow.excess_density, flow.velocity);
    });
  }

  // flux_at(cell, its flow) is what crosses a unit of area along each axis.
  template <class Lanes, class F>
  CUMULO_INLINE void Sum(int64_t begin, int64_t end, const F& flux_at) const {
    for (int64_t tile = begin; tile < end; ++tile) {
      SectionTotals sums = {};
      Lanes::ForEach(tile * kTile, (tile + 1) * kTile, [&](int64_t i) {
        const SectionCell share = cells[i];
        const Flow<float> flow = FlowAt<Lanes>(state, force, share.cell);
        const float flux = Dot(share.area, flux_at(share.cell, flow));
        sums.mass_flux += llrintf(SectionTotals::kUnits * flux);
        sums.excess_density += llrintf(SectionTotals::kUnits * share.weight * flow.excess_density);
      });
      SectionTotals& total = totals[section_of_tile[tile]];
      Lanes::AtomicAdd(&total.mass_flux, sums.mass_flux);
      Lanes::AtomicAdd(&total.excess_density, sums.excess_density);
    }
  }
};

}  // namespace cumulo
