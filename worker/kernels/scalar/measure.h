#pragma once

#include "worker/kernels/measure/sections.h"
#include "worker/kernels/measure/wall_sites.h"
#include "worker/kernels/scalar/contact.h"

namespace cumulo {

// What flow and diffusion take through the sections. It is in place of their mass flux.
struct SumScalarSections : SumSections {
  static constexpr char kName[] = "scalar_sections";
  Relaxation relaxation;
  ScalarView scalar;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
      this->Sum<Lanes>(begin, end, [&](CellId id, const Flow<float>& flow) {
        const auto cell = LoadScalar<Own>({state, force, relaxation}, scalar, id);
        return Plus(Convert<float, 3>(cell.DiffusiveFlux()), static_cast<float>(cell.content),
                    flow.velocity);
      });
    });
  }
};

// Adds weighted means of contacts' readings, for the sites of a surface: the value in place of the
// density, and the flux in place of the shear's size. An item is a site.
struct SumContacts {
  static constexpr char kName[] = "surface_scalars";
  static constexpr int kGrain = 32;
  int64_t items;
  int64_t bytes;
  // The contacts of site i are first[i] to first[i + 1], with their numbers in place of cells.
  const int* first;
  const WeightedCell* shares;
  const ContactReading* readings;
  WallSums* sums;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin, end, [&](int64_t site) {
      for (int i = first[site]; i < first[site + 1]; ++i) {
        sums[site].shear_size += shares[i].weight * readings[shares[i].cell].flux;
        sums[site].excess_density += shares[i].weight * readings[shares[i].cell].value;
      }
    });
  }
};

}  // namespace cumulo
