#include "common/case/particle_groups.h"

#include <cmath>

#include "common/case/faces.h"
#include "common/vec3.h"

namespace cumulo {
namespace {

constexpr int kUsualParticles = 1000;
// In m/s^2.
constexpr double kUsualGravity = 9.81;

}  // namespace

v1::ParticleGroup WithDefaults(v1::ParticleGroup group, const v1::Case& spec) {
  if (group.amount_case() == v1::ParticleGroup::AMOUNT_NOT_SET) {
    group.set_count(group.points().empty() ? kUsualParticles : group.points_size());
  }
  group.set_start(group.start());
  if (group.has_rate()) {
    group.set_stop(std::min(group.has_stop() ? group.stop() : kEndless, spec.time().end()));
  }
  if (!group.has_diameter()) return group;
  if (group.gravity().empty()) {
    group.mutable_gravity()->Resize(Dimensions(spec) - 1, 0);
    group.add_gravity(-kUsualGravity);
  }
  if (group.drag() == v1::ParticleGroup::DRAG_UNSPECIFIED) {
    group.set_drag(v1::ParticleGroup::DRAG_SCHILLER_NAUMANN);
  }
  if (group.walls() == v1::ParticleGroup::WALLS_UNSPECIFIED) {
    group.set_walls(v1::ParticleGroup::WALLS_DEPOSIT);
  }
  if (MayBounce(group) && !group.has_restitution()) group.set_restitution(1);
  return group;
}

double CountBefore(const v1::ParticleGroup& group, double time) {
  if (time <= group.start()) return 0;
  if (!group.has_rate()) return group.count();
  // Rounding must not add one that is due just as the time is up.
  return std::ceil((std::min(time, group.stop()) - group.start()) * group.rate() * (1 - 1e-12));
}

double CountOf(const v1::ParticleGroup& group) { return CountBefore(group, kEndless); }

}  // namespace cumulo
