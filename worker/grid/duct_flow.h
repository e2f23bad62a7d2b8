#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "common/vec3.h"

namespace cumulo {

// Laminar flow in a long duct of any cross-section, for a mean speed U(t) that may change.
//
// The speed is U(t) times mode 0, the steady profile, plus a_k(t) times modes that carry no net
// flow, where a_k' = -viscosity decay_k a_k - coupling_k U'. They come from a Galerkin projection
// of the unsteady Stokes equation onto its solutions at a few frequencies.
class DuctFlow {
 public:
  struct Section {
    // A unit vector, and points of the section that lie in one plane, about a cell apart.
    Vec3 normal;
    std::vector<Vec3> seeds;
    double cell_size;
    int dimensions;
    // How far along a segment from within the fluid it meets the duct's wall, if it does.
    std::function<std::optional<double>(const Vec3& from, const Vec3& to)> first_wall;
  };
  struct Inertia {
    // In 1/m^2.
    double decay;
    double coupling;
  };

  // With `pulsing` false there is mode 0 alone.
  DuctFlow(const Section& section, bool pulsing);

  int modes() const { return static_cast<int>(shapes_.size()); }
  // A mode's value at a point, which is projected onto the section.
  double At(int mode, const Vec3& point) const;
  // Of the modes from 1 on.
  std::span<const Inertia> inertia() const { return inertia_; }

 private:
  using Place = std::array<int, 2>;

  Vec3 PointAt(const Place& place) const;
  struct Laplacian;
  Laplacian Rasterize(const Section& section);

  Vec3 origin_;
  // The second is zero in a 2D case.
  std::array<Vec3, 2> axes_;
  double spacing_;
  std::map<Place, int> nodes_;
  // By mode and node.
  std::vector<std::vector<double>> shapes_;
  std::vector<Inertia> inertia_;
};

}  // namespace cumulo
