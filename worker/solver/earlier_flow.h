#pragma once

#include <filesystem>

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

  // Linear between the earlier fluid cells, and the nearest value outside the earlier domain. Where
  // there was a body, the fluid is at rest. The pressure is measured from its earlier mean.
  Value At(const Vec3& point) const;

  // The speed to plan for, in m/s. A plan already allows for twice the speed that a case gives, so
  // a run that goes on from a like one keeps its time step.
  double SpeedToAllowFor(double given_speed) const {
    return given_speed > 0 ? top_speed_ / 2 : top_speed_;
  }

 private:
  Field field_;
  std::array<bool, 3> periodic_ = {};
  double mean_pressure_ = 0;
  double top_speed_ = 0;
};

}  // namespace cumulo
