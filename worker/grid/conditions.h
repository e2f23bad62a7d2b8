#pragma once

#include <memory>
#include <optional>

#include "common/case/velocity_profile.h"
#include "common/plan/plan.h"
#include "worker/grid/cut_links.h"
#include "worker/grid/duct_flow.h"
#include "worker/kernels/boundary/wall_law.h"

namespace cumulo {

// What a patch does to the flow, for a given time step. Each thread needs its own copy.
struct Condition {
  Rule rule = Rule::kWall;
  WallLaw law;
  Port port;

  bool moving = false;
  // Whether its velocity changes in time by more than a factor.
  bool driven = false;
  VelocityProfile velocity;
  // If set, its modes shape the velocity.
  std::shared_ptr<const DuctFlow> duct;
  // What an inlet's links must bring in all, in m^3/s, if the case says.
  std::optional<double> flow_rate;

  int modes() const { return duct ? duct->modes() : 1; }
  // In m/s.
  Vec3 VelocityAt(int mode, const Vec3& point) {
    return (duct ? duct->At(mode, point) : 1) * velocity(point);
  }
};

// By patch, as are `surfaces` and `ports`.
absl::StatusOr<std::vector<Condition>> MakeConditions(const v1::Case& spec, const Plan& plan,
                                                      const Scene& scene, const CutLinks& cut,
                                                      const std::vector<Surface>& surfaces,
                                                      const std::vector<Port>& ports);

}  // namespace cumulo
