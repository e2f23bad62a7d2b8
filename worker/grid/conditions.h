#pragma once

#include <memory>
#include <optional>

#include "common/case/frame.h"
#include "common/plan/plan.h"
#include "worker/grid/duct_flow.h"
#include "worker/grid/layout.h"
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
  // As the case measures it, which in a rotating frame is at rest.
  VelocityProfile velocity;
  // The rotating frame, if the patch does not turn with it. A driven patch then has FrameModes.
  std::optional<Frame> frame;
  bool cross_wind = false;
  // From a point of the patch to where the room's motion is taken, in m.
  Vec3 lead;
  // If set, its modes shape the velocity.
  std::shared_ptr<const DuctFlow> duct;
  // What an inlet's links must bring in all, in m^3/s, if the case says.
  std::optional<double> flow_rate;

  // What looks steady from the frame; the room's motion past it; and, of a cross wind, the parts
  // that go with the cosine and the sine of the frame's angle.
  enum FrameMode { kSteady, kRoom, kCosine, kSine };

  // Those that share the flow rate, and all that the velocity is the sum of.
  int modes() const { return duct ? duct->modes() : 1; }
  int all_modes() const { return frame && driven ? 1 + (cross_wind ? kSine : kRoom) : modes(); }
  // On the lattice, in m/s.
  Vec3 VelocityAt(int mode, const Vec3& point);
};

// By patch, as are `surfaces` and `ports`. They lack what depends on the level.
absl::StatusOr<std::vector<Condition>> MakeConditions(const v1::Case& spec, const Scene& scene,
                                                      const Layout& layout,
                                                      const std::vector<Surface>& surfaces,
                                                      const std::vector<Port>& ports);

// Completes them for the level of a plan.
std::vector<Condition> OnLevel(std::vector<Condition> conditions,
                               const std::vector<Surface>& surfaces, const Plan& plan);

}  // namespace cumulo
