#pragma once

#include <filesystem>
#include <vector>

#include "common/plan/drivers.h"
#include "worker/output/field.h"

namespace cumulo {

// Another run's flow, to start from on any grid.
class EarlierFlow {
 public:
  struct Value {
    Vec3 velocity;
    double pressure = 0;
  };

  // `file` is a checkpoint or a field that Cumulo wrote. Faults are CaseErrors.
  static absl::StatusOr<EarlierFlow> Read(const std::filesystem::path& file,
                                          const Lattice& lattice);

  // One field, whose pressure is taken as it is.
  static EarlierFlow Of(Field field, const Lattice& lattice);

  // Linear between the earlier fluid cells of the finest level there, and the nearest value outside
  // the earlier domain. Where there was a body, the fluid is at rest. The pressure is measured from
  // its earlier mean.
  Value At(const Vec3& point) const;

  // The speed to plan for, in m/s. A plan already allows for twice the speed that a case gives, so
  // a run that goes on from a like one keeps its time step.
  double SpeedToAllowFor(double given_speed) const {
    return given_speed > 0 ? top_speed_ / 2 : top_speed_;
  }

 private:
  struct Layer {
    Layer(Field flow, const Lattice& lattice);
    // Sums over the fluid ones of the cells about a point. It returns the sum of their weights.
    double AddAt(const Vec3& point, Value& sum) const;

    Field field;
    std::array<bool, 3> periodic = {};
  };

  // From the coarsest on.
  std::vector<Layer> layers_;
  double mean_pressure_ = 0;
  double top_speed_ = 0;
};

}  // namespace cumulo
