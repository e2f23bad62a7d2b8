#pragma once

#include "worker/kernels/measure/differences.h"
#include "worker/kernels/start/cell_map.h"

namespace cumulo {

// No difference reaches to a wall, so a start that does not fit its walls gets no spike of stress.
CUMULO_INLINE VelocityDerivatives Differentiate(const CellMap& map, const Vector<float>* velocities,
                                                CellId cell) {
  return Differentiate(
      cell, [&](CellId from, int face) { return map.Neighbour(from, face); },
      [](CellId id) { return id; }, [&](CellId id) { return velocities[id]; });
}

// The acceleration of the fluid if there were no pressure. An item is a slot.
struct FindAcceleration {
  static constexpr char kName[] = "find_acceleration";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  CellMap map;
  const Vector<float>* velocities;
  float viscosity;
  BodyForce force;
  Vector<float>* accelerations;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces, const BrickExits&) {
      const VelocityDerivatives d = Differentiate(map, velocities, cell);
      Unroll<3>([&](auto i) {
        const float carried = Dot(velocities[cell], {d.along[0][i], d.along[1][i], d.along[2][i]});
        const float laplacian = d.bend[0][i] + d.bend[1][i] + d.bend[2][i];
        accelerations[cell][i] = force.mean[i] + viscosity * laplacian - carried;
      });
    });
  }
};

// Gives cells in equilibrium the stress of their velocity's gradients (Skordos 1993). An item is a
// slot.
struct AddStress {
  static constexpr char kName[] = "add_stress";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  CellMap map;
  const Vector<float>* velocities;
  // The cells' new densities less one, or null to keep theirs.
  const float* densities;
  Relaxation relaxation;
  BodyForce force;
  StateView state;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    // A third of the relaxation times.
    const float lag = relaxation.shear_time.rounded / 3;
    const float bulk_lag = relaxation.bulk_follows ? lag : 1 / (3 * relaxation.bulk_rate.rounded);
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces, const BrickExits&) {
      Base<float> words =
          densities == nullptr
              ? Convert<float, kBaseWords>(WordsAt<kConservedWords, Lanes>(state, cell))
              : Equilibrium(Flow<float>{densities[cell], velocities[cell]}, force);
      const Slopes<float> g = Differentiate(map, velocities, cell).along;
      const auto strain = Traceless(SymmetricPart<float>([&](int i, int j) { return g[i][j]; }));
      const float swell = bulk_lag * (g[0][0] + g[1][1] + g[2][2]) / 3;
      Unroll<6>([&](auto i) { words[kStress + i] = -2 * (lag * strain[i] + (i < 3 ? swell : 0)); });
      SetBase<Lanes>(state, cell, words);
    });
  }
};

}  // namespace cumulo
