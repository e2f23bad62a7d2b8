#include "common/case/check_particles.h"

#include <absl/strings/str_format.h>

#include "common/case/check_limits.h"
#include "common/case/frame.h"
#include "common/case/particle_groups.h"
#include "common/case/rules.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

class ParticleRules : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    CUMULO_RETURN_IF_ERROR(CheckCount("particles", spec_.particles_size(), kMostParticleGroups));
    const v1::ParticleOutput& output = spec_.output().particles();
    Require(!output.has_every() || !spec_.particles().empty(), "output.particles",
            "the case has no particles; add some, or remove this");
    if (output.has_every()) Positive(output.every(), "output.particles.every");
    std::set<std::string> names;
    for (int i = 0; fault_.ok() && i < spec_.particles_size(); ++i) {
      const v1::ParticleGroup& group = spec_.particles(i);
      const std::string field = ItemPath("particles", i);
      FileName(group.name(), names, field);
      CheckSource(group, field);
      CheckTimes(group, field);
      if (group.has_diameter() || group.has_density()) {
        CheckInertia(group, field);
        CheckWalls(group, field);
      } else {
        CheckTracers(group, field);
      }
    }
    return fault_;
  }

 private:
  void CheckSource(const v1::ParticleGroup& group, const std::string& field) {
    const int sources = std::ranges::count(
        std::array{!group.points().empty(), group.has_box(), !group.inlet().empty()}, true);
    Require(sources > 0, field, "has no source; give points, a box or the name of an inlet");
    Require(sources < 2, field,
            "has several sources; keep one of points, box and inlet in a group");
    if (group.has_box()) Region(group.box().min(), group.box().max(), field + ".box");
    Require(group.seed() == 0 || group.points().empty(), field + ".seed",
            "changes nothing, since points are taken in turn; remove it");
    for (int i = 0; i < group.points_size(); ++i) {
      const std::string item = ItemPath(field + ".points", i);
      Vector(group.points(i).at_size(), item);
      for (int axis = 0; fault_.ok() && axis < dimensions_; ++axis) {
        InDomain(group.points(i).at(axis), axis, item);
      }
    }
  }

  void CheckTimes(const v1::ParticleGroup& group, const std::string& field) {
    if (group.has_count()) Positive(group.count(), field + ".count");
    if (group.has_rate()) Positive(group.rate(), field + ".rate");
    NotNegative(group.start(), field + ".start");
    Require(group.start() < spec_.time().end(), field + ".start",
            absl::StrFormat("must be before time.end (%s s), but is %s",
                            ShortestText(spec_.time().end()), ShortestText(group.start())));
    if (group.has_stop()) {
      Require(group.has_rate(), field + ".stop",
              "needs a rate; a count is released all at once, at the start");
      Require(group.stop() > group.start(), field + ".stop", "must be after the start");
    }
    Require(!group.has_every_steps() ||
                (group.every_steps() >= 1 && group.every_steps() <= kMostStepsBetweenMoves),
            field + ".every_steps",
            absl::StrFormat("must be from 1 to %d", kMostStepsBetweenMoves));
  }

  void CheckTracers(const v1::ParticleGroup& group, const std::string& field) {
    for (const auto& [key, given] :
         {std::pair("gravity", !group.gravity().empty()),
          std::pair("velocity", !group.velocity().empty()),
          std::pair("drag", group.drag() != v1::ParticleGroup::DRAG_UNSPECIFIED),
          std::pair("walls", group.walls() != v1::ParticleGroup::WALLS_UNSPECIFIED),
          std::pair("except_on", !group.except_on().empty()),
          std::pair("restitution", group.has_restitution())}) {
      Require(!given, KeyPath(field, key),
              "means nothing to tracers, which follow the fluid; give the particles a diameter and "
              "a density, or remove it");
    }
  }

  void CheckInertia(const v1::ParticleGroup& group, const std::string& field) {
    RequiredPositive(group.has_diameter(), group.diameter(), field + ".diameter", "m");
    RequiredPositive(group.has_density(), group.density(), field + ".density", "kg/m^3");
    OptionalVector(group.gravity_size(), field + ".gravity");
    OptionalVector(group.velocity_size(), field + ".velocity");
    const Frame frame = Frame::Of(spec_);
    const Vec3 gravity = Vec3::From(WithDefaults(group, spec_).gravity());
    Require(!frame.converts || Norm(Cross(frame.axis, gravity)) <= 1e-3 * Norm(gravity),
            field + ".gravity",
            "would turn with the rotating frame; give one along the frame's axis, or zeros");
  }

  void CheckWalls(const v1::ParticleGroup& group, const std::string& field) {
    if (!group.has_restitution()) return;
    Require(MayBounce(group), field + ".restitution",
            "needs particles that bounce; add `walls: bounce`, or remove it");
    Require(group.restitution() >= 0 && group.restitution() <= 1, field + ".restitution",
            "must be from 0 to 1, but is " + ShortestText(group.restitution()));
  }
};

}  // namespace

absl::Status CheckParticles(const v1::Case& spec) { return ParticleRules(spec).Check(); }

}  // namespace cumulo
