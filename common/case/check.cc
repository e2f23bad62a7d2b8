#include "common/case/check.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <vector>

#include "common/case/check_boundary.h"
#include "common/case/check_encoding.h"
#include "common/case/check_forcing.h"
#include "common/case/check_gauges.h"
#include "common/case/check_limits.h"
#include "common/case/check_output.h"
#include "common/case/check_particles.h"
#include "common/case/check_scalars.h"
#include "common/case/check_solver.h"
#include "common/case/faces.h"
#include "common/case/refinement.h"
#include "common/case/rules.h"
#include "common/case/wind_tunnel.h"
#include "common/case/wording.h"
#include "common/vec3.h"

namespace cumulo {
namespace {

constexpr double kWholeCellTolerance = 1e-6;
constexpr size_t kDigestDigits = 64;

class Checker : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    CheckDomain();
    // The other rules lean on the domain.
    CUMULO_RETURN_IF_ERROR(fault_);
    CheckPeriodicLengths();
    CheckFluid();
    CheckFaces();
    CheckBodies();
    if (fault_.ok()) fault_ = CheckSurroundings(spec_);
    CheckReference();
    CheckInitial();
    OptionalVector(spec_.acceleration().size(), "acceleration");
    CheckTime();
    CheckProbes();
    fault_.Update(CheckOutput(spec_));
    return fault_;
  }

 private:
  void CheckDomain() {
    const v1::Domain& domain = spec_.domain();
    Require(spec_.has_domain(), "domain",
            "is missing; give its min, max and cell_size, in m, or a wind_tunnel");
    if (!Require(dimensions_ == 2 || dimensions_ == 3, "domain.min",
                 "needs two numbers for a 2D case or three for a 3D case" +
                     CommaAdvice(dimensions_, 3))) {
      return;
    }
    Corners(domain.min(), domain.max(), "domain");
    RequiredPositive(domain.has_cell_size(), domain.cell_size(), "domain.cell_size", "m");
    for (const int axis : domain.periodic()) {
      Require(axis - v1::AXIS_X < dimensions_, "domain.periodic", "a 2D case has no z; remove it");
      Require(std::ranges::count(domain.periodic(), axis) == 1, "domain.periodic",
              absl::StrCat(kAxisNames[axis - v1::AXIS_X], " is listed twice"));
    }
  }

  double Length(int axis) const { return spec_.domain().max(axis) - spec_.domain().min(axis); }

  // The first periodic axis that is no whole number of such cells long, or -1.
  int MisfitAxis(double cell_size) const {
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double cells = Length(axis) / cell_size;
      const bool misfit = std::abs(cells - std::round(cells)) > kWholeCellTolerance * cells;
      if (misfit && IsPeriodic(spec_, axis)) return axis;
    }
    return -1;
  }

  void CheckPeriodicLengths() {
    const double cell_size = spec_.domain().cell_size();
    const int axis = MisfitAxis(cell_size);
    if (axis < 0) return;
    const double cells = Length(axis) / cell_size;
    const double whole = std::max(1.0, std::round(cells));
    std::string advice = absl::StrFormat("make that length %.9g m", whole * cell_size);
    // The other periodic axes may ask for a finer cell. Look as far as half the size.
    for (int extra = 0; extra <= whole; ++extra) {
      const double candidate = Length(axis) / (whole + extra);
      if (MisfitAxis(candidate) >= 0) continue;
      advice = absl::StrFormat("use cell_size: %.9g", candidate);
      break;
    }
    Require(false, "domain.cell_size",
            absl::StrFormat("the periodic length along %s must be a whole number of cells, but is "
                            "%.8g; %s",
                            kAxisNames[axis], cells, advice));
  }

  void CheckFluid() {
    const v1::Fluid& fluid = spec_.fluid();
    RequiredPositive(fluid.has_density(), fluid.density(), "fluid.density", "kg/m^3");
    if (fluid.has_specific_heat()) Positive(fluid.specific_heat(), "fluid.specific_heat");
    if (fluid.has_dynamic_viscosity()) {
      Positive(fluid.dynamic_viscosity(), "fluid.dynamic_viscosity");
    } else {
      RequiredPositive(fluid.has_kinematic_viscosity(), fluid.kinematic_viscosity(),
                       "fluid.kinematic_viscosity", "m^2/s, or dynamic_viscosity in Pa s");
    }
  }

  void CheckBoundary(const v1::Boundary& boundary, const std::string& field) {
    if (fault_.ok()) fault_ = CheckBoundarySettings(spec_, boundary, field);
  }

  void CheckFaces() {
    std::vector<std::string> missing;
    for (int face = 0; face < kFaces; ++face) {
      const int axis = face / 2;
      const v1::Boundary& boundary = FaceOf(spec_, face);
      if (boundary.kind_case() == v1::Boundary::KIND_NOT_SET) {
        if (!IsPeriodic(spec_, axis) && !spec_.has_wind()) missing.emplace_back(kFaceNames[face]);
        continue;
      }
      const std::string field = KeyPath("boundaries", kFaceNames[face]);
      Require(axis < dimensions_, field,
              "a 2D case has no z faces; remove it, or give the domain three coordinates");
      Require(
          !IsPeriodic(spec_, axis), field,
          absl::StrFormat("%1$s is periodic; remove this face, or take %1$s out of domain.periodic",
                          kAxisNames[axis]));
      CheckBoundary(boundary, field);
    }
    // Only the grid can tell whether such a body keeps a face dry.
    const auto may_cover = [](const v1::Body& body) {
      return IsVessel(body) || !(body.has_sphere() || body.has_cylinder());
    };
    if (!missing.empty() && std::ranges::none_of(spec_.bodies(), may_cover)) {
      fault_.Update(MissingFaces(missing));
    }
  }

  void SurfaceName(const std::string& name, std::set<std::string>& taken,
                   const std::string& owner) {
    Name(name, taken, owner);
    Require(name != "total", owner + ".name",
            "total is reserved for the sum of all bodies; choose another name");
    Require(!std::ranges::contains(kFaceNames, name), owner + ".name",
            name + " is a face of the domain; choose another name");
  }

  void CheckOpenings(const v1::Body& body, std::set<std::string>& names, const std::string& field) {
    Require(body.openings().empty() || IsVessel(body), field + ".openings",
            "only a vessel has openings; add `fluid: inside` to the body");
    for (int i = 0; i < body.openings_size(); ++i) {
      const v1::Opening& opening = body.openings(i);
      const std::string item = ItemPath(field + ".openings", i);
      SurfaceName(opening.name(), names, item);
      Vector(opening.near().size(), item + ".near");
      Require(opening.kind_case() != v1::Opening::KIND_NOT_SET, item,
              "does nothing; give it an inlet or an outlet");
      CheckBoundary(BoundaryOf(opening), item);
    }
  }

  void CheckBodies() {
    std::set<std::string> names;
    int vessels = 0;
    for (int i = 0; i < spec_.bodies_size(); ++i) {
      const v1::Body& body = spec_.bodies(i);
      const std::string field = ItemPath("bodies", i);
      SurfaceName(body.name(), names, field);
      Require(!IsVessel(body) || ++vessels == 1, field + ".fluid",
              "a case has only one vessel; join the vessels in one mesh");
      Require(!IsVessel(body) || !body.has_voxels(), field + ".fluid",
              "an image has no inside; choose its solid values with voxels.solid");
      CheckOpenings(body, names, field);
      CheckShape(body, field);
      const v1::Boundary& surface = body.surface();
      Require(surface.has_wall() || surface.has_slip() ||
                  surface.kind_case() == v1::Boundary::KIND_NOT_SET,
              field + ".surface",
              "must be wall or slip; a vessel's openings can be inlets and outlets");
      CheckBoundary(surface, field + ".surface");
    }
  }

  void CheckShape(const v1::Body& body, const std::string& field) {
    Require(body.shape_case() != v1::Body::SHAPE_NOT_SET, field,
            "has no shape; give a sphere, cylinder, box, mesh or voxels");
    SimpleShape(body, field);
    if (body.has_mesh()) CheckMesh(body.mesh(), field + ".mesh");
    if (body.has_voxels()) CheckVoxels(body.voxels(), field + ".voxels");
  }

  void Digest(const std::string& digest, const std::string& owner) {
    Require(digest.empty() || (digest.size() == kDigestDigits &&
                               digest.find_first_not_of("0123456789abcdef") == std::string::npos),
            owner + ".digest", "must be a SHA-256 as 64 lower-case hex digits, or left out");
  }

  void CheckVoxels(const v1::Voxels& voxels, const std::string& field) {
    Require(!voxels.file().empty(), field + ".file", "is missing; name a raw or NumPy file");
    Digest(voxels.digest(), field);
    OptionalVector(voxels.shape().size(), field + ".shape");
    for (const int count : voxels.shape()) Positive(count, field + ".shape");
    RequiredPositive(voxels.has_voxel_size(), voxels.voxel_size(), field + ".voxel_size", "m");
    OptionalVector(voxels.origin().size(), field + ".origin");
    const Numbers& solid = voxels.solid();
    Require(solid.empty() || (solid.size() == 2 && solid[0] <= solid[1]), field + ".solid",
            "needs the lowest and the highest solid value, such as [128, 255] or [1, 1]");
  }

  void CheckMesh(const v1::Mesh& mesh, const std::string& field) {
    const std::string extension =
        absl::AsciiStrToLower(std::filesystem::path(mesh.file()).extension().string());
    Require(!mesh.file().empty(), field + ".file", "is missing; name an STL, OBJ or PLY file");
    Require(
        extension == ".stl" || extension == ".obj" || extension == ".ply", field + ".file",
        QuotedExcerpt(mesh.file()) + " must end in .stl, .obj or .ply; export it in one of them");
    Digest(mesh.digest(), field);
    if (mesh.has_scale()) Positive(mesh.scale(), field + ".scale");
    for (int i = 0; i < mesh.rotate_size(); ++i) {
      const v1::Rotation& rotation = mesh.rotate(i);
      const std::string item = ItemPath(field + ".rotate", i);
      Require(!rotation.axis().empty(), item + ".axis", "is missing; give x, y, z or a vector");
      Direction(rotation.axis(), item + ".axis");
      Require(rotation.has_degrees(), item + ".degrees", "is missing; give the angle");
      SpatialVector(rotation.center(), item + ".center");
    }
    SpatialVector(mesh.translate(), field + ".translate");
  }

  void CheckReference() {
    const v1::Reference& reference = spec_.reference();
    if (reference.has_velocity()) Positive(reference.velocity(), "reference.velocity");
    if (reference.has_length()) Positive(reference.length(), "reference.length");
    if (reference.has_area()) Positive(reference.area(), "reference.area");
    const Vec3 drag = DirectionInPlane(reference.drag_direction(), "reference.drag_direction");
    const Vec3 lift = DirectionInPlane(reference.lift_direction(), "reference.lift_direction");
    Perpendicular(lift, drag, "reference.lift_direction", "drag_direction");
    OptionalVector(reference.moment_center().size(), "reference.moment_center");
  }

  void CheckInitial() {
    const v1::Initial& initial = spec_.initial();
    OptionalVector(initial.velocity().size(), "initial.velocity");
    if (!initial.has_from()) return;
    Require(initial.velocity().empty() && !initial.has_pressure(), "initial.from",
            "cannot be given together with velocity or pressure; keep one");
    Require(!initial.from().source().empty() || !initial.from().digest().empty(), "initial.from",
            "is empty; give a job's id or a folder of results");
  }

  void CheckTime() {
    const v1::Time& time = spec_.time();
    RequiredPositive(time.has_end(), time.end(), "time.end", "s");
    Require(!time.has_stop_when_steady() ||
                (time.stop_when_steady() > 0 && time.stop_when_steady() < 1),
            "time.stop_when_steady", "must be above 0 and below 1, such as 1e-5");
    Require(time.average_from() >= 0 && time.average_from() < time.end(), "time.average_from",
            absl::StrFormat("must be at least 0 and before time.end (%s s), but is %s",
                            ShortestText(time.end()), ShortestText(time.average_from())));
  }

  void CheckProbes() {
    std::set<std::string> names;
    for (int i = 0; i < spec_.probes_size(); ++i) {
      const v1::Probe& probe = spec_.probes(i);
      const std::string field = ItemPath("probes", i);
      Name(probe.name(), names, field);
      Vector(probe.point().size(), field + ".point");
      for (int axis = 0; fault_.ok() && axis < dimensions_; ++axis) {
        InDomain(probe.point(axis), axis, field + ".point");
      }
    }
  }
};

absl::Status CheckSettings(const v1::Case& spec) {
  CUMULO_RETURN_IF_ERROR(Checker(spec).Check());
  CUMULO_RETURN_IF_ERROR(CheckRefinement(spec));
  CUMULO_RETURN_IF_ERROR(CheckSolver(spec));
  CUMULO_RETURN_IF_ERROR(CheckForcing(spec));
  CUMULO_RETURN_IF_ERROR(CheckParticles(spec));
  CUMULO_RETURN_IF_ERROR(CheckScalars(spec));
  return CheckGauges(spec);
}

// These wait until the cells are known.
absl::Status CheckThicknesses(const v1::Case& spec) {
  const auto check = [](double thickness, double cell, const std::string& field) {
    if (thickness >= 2 * cell * (1 - 1e-9)) return absl::OkStatus();
    return CaseError(field + ".thickness",
                     absl::StrFormat("must be at least two cells, %.6g m", 2 * cell));
  };
  for (int i = 0; i < spec.absorbing_layers_size(); ++i) {
    CUMULO_RETURN_IF_ERROR(check(spec.absorbing_layers(i).thickness(), spec.domain().cell_size(),
                                 ItemPath("absorbing_layers", i)));
  }
  for (int i = 0; i < spec.zones_size(); ++i) {
    const v1::ActuatorDisc& disc = spec.zones(i).actuator_disc();
    if (!disc.has_thickness()) continue;
    CUMULO_RETURN_IF_ERROR(check(disc.thickness(), CellSizeAt(spec, Vec3::From(disc.center())),
                                 ItemPath("zones", i) + ".actuator_disc"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MissingFaces(const std::vector<std::string>& names) {
  return CaseError("boundaries",
                   ListInWords(names, "and") + (names.size() == 1 ? " is" : " are") +
                       " missing; make each face that the fluid reaches a wall, slip, inlet or "
                       "outlet, or list its axis in domain.periodic");
}

absl::Status CheckCase(const v1::Case& spec) {
  CUMULO_RETURN_IF_ERROR(CheckCounts(spec));
  CUMULO_RETURN_IF_ERROR(CheckEncoding(spec));
  if (spec.has_wind_tunnel()) {
    CUMULO_RETURN_IF_ERROR(CheckWindTunnel(spec));
    CUMULO_ASSIGN_OR_RETURN(const v1::Case vast, VastTunnel(spec));
    return CheckSettings(vast);
  }
  CUMULO_RETURN_IF_ERROR(CheckSettings(spec));
  return HasAutoRefinement(spec) ? absl::OkStatus() : CheckThicknesses(spec);
}

}  // namespace cumulo
