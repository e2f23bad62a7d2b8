#pragma once

#include "worker/kernels/start/cell_map.h"

namespace cumulo {

struct VelocityDerivatives {
  // By axis, the velocity's derivative along it.
  Values<Vector<float>, 3> along;
  Vector<float> laplacian;
};

// From the parabola through three cells in a row: the cell and its neighbours or, beside a surface,
// the next two inwards. So a start that does not fit its walls gets no spike of stress.
CUMULO_INLINE VelocityDerivatives Differentiate(const CellMap& map, const Vector<float>* velocities,
                                                CellId cell) {
  VelocityDerivatives found = {};
  Unroll<3>([&](auto axis) {
    const CellId lower = map.Neighbour(cell, 2 * axis);
    const CellId upper = map.Neighbour(cell, 2 * axis + 1);
    if (lower == 0 && upper == 0) return;
    const bool central = lower != 0 && upper != 0;
    const float way = upper != 0 ? 1 : -1;
    const CellId next = upper != 0 ? upper : lower;
    const CellId third =
        central ? lower
                : (upper != 0 ? map.Neighbour(next, 2 * axis + 1) : map.Neighbour(next, 2 * axis));
    Unroll<3>([&](auto i) {
      const float rise = velocities[next][i] - velocities[cell][i];
      const float other = velocities[third][i] - velocities[central ? cell : next][i];
      const float curvature = third == 0 ? 0 : central ? other + rise : other - rise;
      found.along[axis][i] = way * (rise - curvature / 2);
      found.laplacian[i] += curvature;
    });
  });
  return found;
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

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces, const BrickExits&) {
      const VelocityDerivatives d = Differentiate(map, velocities, cell);
      Unroll<3>([&](auto i) {
        const float carried = Dot(velocities[cell], {d.along[0][i], d.along[1][i], d.along[2][i]});
        accelerations[cell][i] = force.mean[i] + viscosity * d.laplacian[i] - carried;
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
  float viscosity;
  BodyForce force;
  float* state;

  template <class Model, class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    // A third of the shear's relaxation time. The trace relaxes in one step.
    const float lag = viscosity + 1.F / 6;
    map.ForEachCell<Lanes>(begin, end, [&](CellId cell, CellFaces, const BrickExits&) {
      auto words = densities == nullptr
                       ? Lanes::template LoadCell<Model>(state, cell)
                       : Equilibrium<Model>(Flow<float>{densities[cell], velocities[cell]}, force);
      const auto g = Differentiate(map, velocities, cell).along;
      const float swell = (g[0][0] + g[1][1] + g[2][2]) / 3;
      Unroll<3>(
          [&](auto i) { words[Model::kXX + i] = -2 * (lag * (g[i][i] - swell) + swell / 3); });
      words[Model::kXY] = -lag * (g[0][1] + g[1][0]);
      words[Model::kXZ] = -lag * (g[0][2] + g[2][0]);
      words[Model::kYZ] = -lag * (g[1][2] + g[2][1]);
      Lanes::template StoreCell<Model>(state, cell, words);
    });
  }
};

}  // namespace cumulo
