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
  static absl::StatusOr<EarlierFlow> Read(const std::filesystem::path& file, const Lattice& lattice,
                                          const std::vector<std::string>& scalars);

  // One field, whose pressure is taken as it is.
  static EarlierFlow Of(Field field, const Lattice& lattice);

  // Linear between the earlier fluid cells of the finest level there, and the nearest value outside
  // the earlier domain. Where there was a body, the fluid is at rest. The pressure is measured from
  // its earlier mean.
  Value At(const Vec3& point) const;

  // By name, the lowest and the highest value of those scalars that it has.
  const std::map<std::string, std::array<double, 2>>& scalar_ranges() const {
    return scalar_ranges_;
  }
  // One of those, likewise; nothing where there was a body.
  std::optional<double> ScalarAt(const std::string& name, const Vec3& point) const;

  // The speed to plan for, in m/s. A plan already allows for twice the speed that a case gives, so
  // a run that goes on from a like one keeps its time step.
  double SpeedToAllowFor(double given_speed) const {
    return given_speed > 0 ? top_speed_ / 2 : top_speed_;
  }

 private:
  struct Layer {
    Layer(Field flow, const Lattice& lattice);
    // Calls visit(index, weight) for the fluid ones of the cells about a point.
    template <class F>
    void ForEachAround(const Vec3& point, const F& visit) const;

    Field field;
    std::array<bool, 3> periodic = {};
  };

  // The finest with the most fluid about a point, or null; and the sum of that fluid's weights.
  std::pair<const Layer*, double> LayerAt(const Vec3& point) const;
  absl::Status FindRanges(const std::vector<std::string>& scalars);

  std::map<std::string, std::array<double, 2>> scalar_ranges_;
  // From the coarsest on.
  std::vector<Layer> layers_;
  double mean_pressure_ = 0;
  double top_speed_ = 0;
};

}  // namespace cumulo
