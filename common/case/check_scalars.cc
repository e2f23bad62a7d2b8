#include "common/case/check_scalars.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <ranges>

#include "common/case/faces.h"
#include "common/case/frame.h"
#include "common/case/rules.h"
#include "common/case/scalars.h"
#include "common/case/surroundings.h"
#include "common/case/vocabulary.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

// Whether a result's array or column could have the same name as a scalar's.
bool IsNameOfResult(const std::string& name) {
  std::vector<std::string> words = WordsOf(*v1::Quantity_descriptor());
  for (const std::string& mean : WordsOf(*v1::MeanOutput::Mean_descriptor())) words.push_back(mean);
  const auto begins = [&](const std::string& word) {
    return name == word || name.starts_with(word + "_");
  };
  const auto ends = [&](const char* suffix) { return name.ends_with(suffix); };
  static const std::set<std::string> plain = {"time", "probe",    "solid",  "x",    "y",
                                              "z",    "distance", "y_plus", "heat", "vtkGhostType"};
  words.insert(words.end(), {"mean", "rms", "wall_shear", "fluid_fraction", "oscillatory"});
  return plain.contains(name) || std::ranges::any_of(words, begins) ||
         std::ranges::any_of(std::array{"_variance", "_uncertainty", "_flux"}, ends);
}

// The case's defaults are filled in.
class ScalarRules : Rules {
 public:
  explicit ScalarRules(const v1::Case& spec) : Rules(spec) {
    for (int face = 0; face < kFaces; ++face) {
      if (!IsPeriodic(spec, face / 2)) surfaces_[kFaceNames[face]] = FaceOf(spec, face);
    }
    for (const v1::Body& body : spec.bodies()) {
      surfaces_[body.name()] = body.surface();
      bodies_[body.name()] = &body;
      for (const v1::Opening& opening : body.openings())
        surfaces_[opening.name()] = BoundaryOf(opening);
    }
  }

  absl::Status Check() {
    std::set<std::string> names;
    for (int i = 0; fault_.ok() && i < spec_.scalars_size(); ++i) {
      const v1::Scalar& scalar = spec_.scalars(i);
      const std::string field = ItemPath("scalars", i);
      Name(scalar.name(), names, field);
      CheckName(scalar.name(), field + ".name");
      Require(scalar.has_diffusivity(), field + ".diffusivity", "is missing; give it in m^2/s");
      NotNegative(scalar.diffusivity(), field + ".diffusivity");
      Positive(scalar.turbulent_prandtl(), field + ".turbulent_prandtl");
      if (scalar.has_buoyancy()) CheckBuoyancy(scalar.buoyancy(), field + ".buoyancy");
      for (const auto& [name, boundary] : Sorted(scalar.boundaries())) {
        CheckSurface(i, name, boundary, KeyPath(field + ".boundaries", name));
      }
      for (const auto& [name, source] : Sorted(scalar.sources())) {
        CheckSource(name, source, KeyPath(field + ".sources", name));
      }
    }
    for (int i = 0; i < spec_.bodies_size(); ++i) {
      if (!spec_.bodies(i).has_solid()) continue;
      CheckSolid(spec_.bodies(i), ItemPath("bodies", i) + ".solid");
    }
    return fault_;
  }

 private:
  void CheckName(const std::string& name, const std::string& field) {
    const auto is_plain = [](char c) {
      return absl::ascii_isalnum(c) || absl::StrContains("_-.", c);
    };
    Require(name.size() <= kLongestParameterName && absl::ascii_isalpha(name[0]) &&
                std::ranges::all_of(name, is_plain),
            field,
            absl::StrCat(QuotedExcerpt(name), " names arrays and columns; use up to ",
                         kLongestParameterName, " letters, digits, _, - and ., from a letter on"));
    Require(!IsNameOfResult(name), field,
            QuotedExcerpt(name) + " could be taken for another result; choose another name");
  }

  void NeedHeatCapacity(const std::string& field) {
    Require(spec_.fluid().has_specific_heat(), field,
            "needs fluid.specific_heat, in J/(kg K): 1005 for air, 4180 for water");
  }

  void CheckBuoyancy(const v1::Buoyancy& buoyancy, const std::string& field) {
    Vector(buoyancy.gravity_size(), field + ".gravity");
    Require(buoyancy.has_expansion(), field + ".expansion",
            "is missing; for heat give it in 1/K: 0.0034 for air, 0.00021 for water");
    Require(buoyancy.has_reference(), field + ".reference",
            "is missing, and the initial value varies; give the value of fluid that neither rises "
            "nor sinks");
    const Vec3 gravity = Vec3::From(buoyancy.gravity());
    const Frame frame = Frame::Of(spec_);
    Require(frame.rate == 0 || Norm(Cross(gravity, frame.axis)) <= 1e-9 * Norm(gravity),
            field + ".gravity", "must lie along the rotating frame's axis");
  }

  // The body that a name is of, or of a part of; or null.
  const v1::Body* BodyOf(const std::string& name) const {
    if (surfaces_.contains(name)) return bodies_.contains(name) ? bodies_.at(name) : nullptr;
    for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
      const auto body = bodies_.find(name.substr(0, end));
      if (body != bodies_.end()) return body->second;
    }
    return nullptr;
  }

  void CheckSurface(int scalar, const std::string& name, const v1::ScalarBoundary& given,
                    const std::string& field) {
    const v1::Body* body = BodyOf(name);
    if (body == nullptr && !surfaces_.contains(name)) {
      const std::vector<std::string> known(std::from_range, std::views::keys(surfaces_));
      Require(!std::ranges::contains(kFaceNames, name), field,
              "the flow repeats along that axis, so it has no such face; remove it");
      Require(false, field, "names no face, body or opening; " + Suggestion(name, known));
      return;
    }
    Require(given.kind_case() != v1::ScalarBoundary::KIND_NOT_SET, field,
            "is empty; give a value, flux, heat_flux or power, or write insulated");
    if (given.has_heat_flux() || given.has_power()) NeedHeatCapacity(field);
    if (body != nullptr) {
      Require(!body->has_solid() || scalar != HeatScalar(spec_), field,
              "that body conducts heat, which sets its surface; remove this, and give any heat "
              "that it makes as solid.power");
      return;
    }
    const v1::Boundary& flow = surfaces_.at(name);
    const bool open = flow.has_inlet() || flow.has_outlet() || flow.has_far_field();
    Require(!open || given.has_value() || (given.has_insulated() && flow.has_outlet()), field,
            "fluid crosses there, so it takes only a value: that of what flows in");
  }

  void CheckSource(const std::string& name, const v1::ScalarSource& source,
                   const std::string& field) {
    if (!std::ranges::contains(spec_.zones(), name, &v1::Zone::name)) {
      Require(false, field, "names no zone; add one to zones, with a box, cylinder or sphere");
    }
    Require(source.strength_case() != v1::ScalarSource::STRENGTH_NOT_SET || source.decay() != 0,
            field, "does nothing; give a rate, power or decay");
    NotNegative(source.decay(), field + ".decay");
    if (source.has_power()) NeedHeatCapacity(field + ".power");
  }

  void CheckSolid(const v1::Body& body, const std::string& field) {
    const v1::Solid& solid = body.solid();
    Require(HeatScalar(spec_) >= 0, field, "needs a scalar named temperature; add it to scalars");
    NeedHeatCapacity(field);
    RequiredPositive(solid.has_conductivity(), solid.conductivity(), field + ".conductivity",
                     "W/(m K)");
    Require(solid.has_density() == solid.has_specific_heat(), field,
            "needs both density and specific_heat for its warming up, or neither for its steady "
            "temperature");
    if (solid.has_density()) Positive(solid.density(), field + ".density");
    if (solid.has_specific_heat()) Positive(solid.specific_heat(), field + ".specific_heat");
    const v1::Wall& wall = body.surface().wall();
    Require(wall.velocity().empty() && !wall.has_rotation(), field,
            "its surface moves, and a solid that carries its heat along is not supported; give "
            "the body a value or a power in the scalar's boundaries");
  }

  // Both by name.
  std::map<std::string, v1::Boundary> surfaces_;
  std::map<std::string, const v1::Body*> bodies_;
};

}  // namespace

absl::Status CheckScalars(const v1::Case& spec) {
  if (spec.scalars().empty() && std::ranges::none_of(spec.bodies(), &v1::Body::has_solid))
    return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(const v1::Case filled, SpellOutSurroundings(spec));
  return ScalarRules(filled).Check();
}

}  // namespace cumulo
