#include "common/case/check_gauges.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "common/case/faces.h"
#include "common/case/point_sets.h"
#include "common/case/rules.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr double kMostPoints = 4e6;

class GaugeRules : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    CheckSections();
    CheckLines();
    CheckPlanes();
    if (fault_.ok()) CheckPoints();
    CheckProfiles();
    CheckSurfaces();
    return fault_;
  }

 private:
  void Point(const Numbers& point, const std::string& field) {
    Vector(point.size(), field);
    PointInDomain(Vec3::From(point), field);
  }

  void PointInDomain(const Vec3& point, const std::string& field) {
    for (int axis = 0; axis < dimensions_; ++axis) InDomain(point[axis], axis, field);
  }

  // Some file systems ignore letter case.
  void FileName(const std::string& name, std::set<std::string>& taken, const std::string& owner) {
    Require(!name.empty(), owner + ".name", "is missing; give a name for its file");
    Require(
        taken.insert(absl::AsciiStrToLower(FileStem(name))).second, owner + ".name",
        QuotedExcerpt(name) + " would share its file with an earlier one; keep one, or rename it");
  }

  void CheckSections() {
    std::set<std::string> names(kFaceNames.begin(), kFaceNames.end());
    names.insert("total");
    for (const v1::Body& body : spec_.bodies()) names.insert(body.name());
    for (int i = 0; i < spec_.sections_size(); ++i) {
      const v1::Section& section = spec_.sections(i);
      const std::string field = ItemPath("sections", i);
      Name(section.name(), names, field);
      Point(section.point(), field + ".point");
      Require(!section.normal().empty(), field + ".normal",
              "is missing; give x, y, z or a vector, along which flow counts as positive");
      Direction(section.normal(), field + ".normal");
      Require(dimensions_ == 3 || Vec3::From(section.normal()).z == 0, field + ".normal",
              "must lie in the x-y plane of a 2D case");
      if (section.has_radius()) Positive(section.radius(), field + ".radius");
      if (section.has_box()) Corners(section.box().min(), section.box().max(), field + ".box");
    }
  }

  void CheckLines() {
    std::set<std::string> names;
    for (int i = 0; i < spec_.output().lines_size(); ++i) {
      const v1::LineOutput& line = spec_.output().lines(i);
      const std::string field = ItemPath("output.lines", i);
      FileName(line.name(), names, field);
      Point(line.from(), field + ".from");
      Point(line.to(), field + ".to");
      Require(Vec3::From(line.from()) != Vec3::From(line.to()), field + ".to",
              "is the same point as from; for one point, use probes");
      if (line.has_spacing()) Positive(line.spacing(), field + ".spacing");
    }
  }

  void CheckPlanes() {
    std::set<std::string> names;
    for (int i = 0; i < spec_.output().planes_size(); ++i) {
      const v1::PlaneOutput& plane = spec_.output().planes(i);
      const std::string field = ItemPath("output.planes", i);
      FileName(plane.name(), names, field);
      Point(plane.corner(), field + ".corner");
      Vector(plane.first_edge().size(), field + ".first_edge");
      Vector(plane.second_edge().size(), field + ".second_edge");
      const Vec3 corner = Vec3::From(plane.corner());
      const Vec3 first = Vec3::From(plane.first_edge()), second = Vec3::From(plane.second_edge());
      Require(Norm(Cross(first, second)) > 0, field + ".second_edge",
              "spans no area with first_edge; give two vectors from the corner");
      PointInDomain(corner + first, field + ".first_edge");
      PointInDomain(corner + second, field + ".second_edge");
      PointInDomain(corner + first + second, field);
      if (plane.has_spacing()) Positive(plane.spacing(), field + ".spacing");
    }
  }

  void CheckPoints() {
    double points = 0;
    for (const PointSet& set : ListPointSets(spec_)) {
      points += set.size();
      Require(points <= kMostPoints, set.field + ".spacing",
              absl::StrFormat("brings the lines and planes to %.3g points, past the limit of %.3g; "
                              "give a larger spacing",
                              points, kMostPoints));
    }
  }

  void CheckProfiles() {
    const auto& axes = spec_.output().profiles();
    for (const int axis : axes) {
      Require(axis - v1::Output::PROFILE_X < dimensions_, "output.profiles",
              "a 2D case has no z; remove it");
      Require(std::ranges::count(axes, axis) == 1, "output.profiles",
              absl::StrCat(kAxisNames[axis - v1::Output::PROFILE_X], " is listed twice"));
    }
  }

  void CheckSurfaces() {
    std::vector<std::string> known;
    for (const v1::Body& body : spec_.bodies()) known.push_back(body.name());
    for (int face = 0; face < kFaces; ++face) {
      const v1::Boundary& boundary = FaceOf(spec_, face);
      // The wind sets the faces that are left out.
      const bool left_out =
          boundary.kind_case() == v1::Boundary::KIND_NOT_SET && !IsPeriodic(spec_, face / 2);
      if (boundary.has_wall() || boundary.has_slip() || left_out)
        known.emplace_back(kFaceNames[face]);
    }
    std::set<std::string> names;
    for (int i = 0; i < spec_.output().surfaces_size(); ++i) {
      const std::string& name = spec_.output().surfaces(i).name();
      const std::string field = ItemPath("output.surfaces", i);
      FileName(name, names, field);
      if (std::ranges::contains(known, name)) continue;
      Require(false, field,
              absl::StrCat(QuotedExcerpt(name), " is no body, wall or slip face; ",
                           known.empty() ? "this case has none" : Suggestion(name, known)));
    }
  }
};

}  // namespace

absl::Status CheckGauges(const v1::Case& spec) { return GaugeRules(spec).Check(); }

}  // namespace cumulo
