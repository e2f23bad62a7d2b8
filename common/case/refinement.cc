#include "common/case/refinement.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "common/case/faces.h"
#include "common/case/rules.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

constexpr double kUsualCellsAcross = 64;

class RefinementRules : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    for (const v1::Body& body : spec_.bodies()) bodies_.insert(body.name());
    for (int i = 0; i < spec_.refinement_size(); ++i) {
      const v1::Refinement& region = spec_.refinement(i);
      const std::string field = ItemPath("refinement", i);
      Require(region.region_case() != v1::Refinement::REGION_NOT_SET, field,
              "has no place; give a box, or a body and a distance");
      Require(region.has_body() || !region.has_distance(), field + ".distance",
              "is measured from a body; name one, or remove it");
      if (region.has_auto_()) {
        CheckAuto(region, field);
      } else {
        CheckRegion(region, field);
      }
    }
    return fault_;
  }

 private:
  void CheckAuto(const v1::Refinement& region, const std::string& field) {
    Require(!region.has_level(), field + ".level", "follows from auto.cells_across; remove it");
    Require(!std::ranges::all_of(spec_.bodies(), IsVessel), field + ".auto",
            "needs a body in the flow; for a vessel, give a level, a body and a distance");
    Require(autos_++ == 0, field + ".auto", "is given twice; keep one");
    if (region.auto_().has_cells_across()) {
      Positive(region.auto_().cells_across(), field + ".auto.cells_across");
    }
  }

  void CheckRegion(const v1::Refinement& region, const std::string& field) {
    Require(region.level() >= 1 && region.level() <= kFinestLevel, field + ".level",
            absl::StrFormat("must be from 1, which halves the cell, to %d", kFinestLevel));
    if (region.has_body()) {
      Require(bodies_.contains(region.body()), field + ".body",
              "there is no body " + QuotedExcerpt(region.body()));
      RequiredPositive(region.has_distance(), region.distance(), field + ".distance", "m");
    }
    if (!region.has_box()) return;
    Corners(region.box().min(), region.box().max(), field + ".box");
    for (int axis = 0; fault_.ok() && axis < dimensions_; ++axis) {
      Require(region.box().min(axis) < spec_.domain().max(axis) &&
                  region.box().max(axis) > spec_.domain().min(axis),
              field + ".box",
              absl::StrFormat("lies outside the domain along %s", kAxisNames[axis]));
    }
  }

  std::set<std::string> bodies_;
  int autos_ = 0;
};

// Each level holds the bodies and a longer piece of their wake than the next, with more room at
// the sides. All are in widths of the body.
void AddWakes(const Bounds& body, const Vec3& flow, int finest, v1::Case& spec) {
  const double width = WidthAcross(body, flow, Dimensions(spec));
  double beside = 0.25, behind = 1.5;
  for (int level = finest - 1; level > 0; --level, beside *= 2.5, behind *= 2) {
    v1::Refinement& region = *spec.add_refinement();
    region.set_level(level);
    for (int axis = 0; axis < Dimensions(spec); ++axis) {
      const double wake = behind * flow[axis];
      region.mutable_box()->add_min(body.min[axis] + width * (std::min(wake, 0.) - beside));
      region.mutable_box()->add_max(body.max[axis] + width * (std::max(wake, 0.) + beside));
    }
  }
}

Bounds InDomainOf(const v1::Case& spec, Bounds body) {
  for (int axis = 0; axis < Dimensions(spec); ++axis) {
    const double low = spec.domain().min(axis), high = spec.domain().max(axis);
    body.min[axis] = std::clamp(body.min[axis], low, high);
    body.max[axis] = std::clamp(body.max[axis], low, high);
  }
  return body;
}

}  // namespace

absl::Status CheckRefinement(const v1::Case& spec) {
  return spec.refinement().empty() ? absl::OkStatus() : RefinementRules(spec).Check();
}

int FinestLevel(const v1::Case& spec) {
  int finest = 0;
  for (const v1::Refinement& region : spec.refinement()) finest = std::max(finest, region.level());
  return finest;
}

double FinestCellSize(const v1::Case& spec) {
  return std::ldexp(spec.domain().cell_size(), -FinestLevel(spec));
}

double CellSizeAt(const v1::Case& spec, const Vec3& point) {
  int level = 0;
  for (const v1::Refinement& region : spec.refinement()) {
    const v1::Box& box = region.box();
    const auto holds = [&](int axis) {
      return box.min(axis) <= point[axis] && point[axis] <= box.max(axis);
    };
    if (region.has_box() && std::ranges::all_of(std::views::iota(0, box.min_size()), holds)) {
      level = std::max(level, region.level());
    }
  }
  return std::ldexp(spec.domain().cell_size(), -level);
}

bool HasAutoRefinement(const v1::Case& spec) {
  return std::ranges::any_of(spec.refinement(), &v1::Refinement::has_auto_);
}

double WidthAcross(const Bounds& body, const Vec3& flow, int dimensions) {
  Vec3 size = body.max - body.min;
  if (dimensions == 2) size.z = 1;
  double shadow = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    shadow += std::abs(flow[axis]) * size[(axis + 1) % 3] * size[(axis + 2) % 3];
  }
  // A plate along the flow casts none.
  const double least = std::max({size.x, size.y, dimensions == 2 ? 0 : size.z}) / 10;
  return std::max(dimensions == 2 ? shadow : std::sqrt(shadow), least);
}

absl::Status SpellOutRefinement(v1::Case& spec, std::span<const Bounds> bodies, const Vec3& flow) {
  // Of the body's width, and in the finest cells.
  constexpr double kShell = 0.05, kLeastShellCells = 8;
  // More bodies than this share one wake.
  constexpr size_t kMostWakes = 32;
  auto& regions = *spec.mutable_refinement();
  const auto found = std::ranges::find_if(regions, &v1::Refinement::has_auto_);
  if (found == regions.end()) return absl::OkStatus();
  const std::string field = ItemPath("refinement", found - regions.begin()) + ".auto.cells_across";
  const double cells =
      found->auto_().has_cells_across() ? found->auto_().cells_across() : kUsualCellsAcross;
  regions.erase(found);

  std::vector<Bounds> wakes;
  Bounds all = kNoBounds;
  double width = 0;
  for (int i = 0; i < spec.bodies_size(); ++i) {
    const Bounds body = InDomainOf(spec, bodies[i]);
    const double own = WidthAcross(body, flow, Dimensions(spec));
    if (IsVessel(spec.bodies(i)) || own == 0) continue;
    width = std::max(width, own);
    wakes.push_back(body);
    Include(all, body.min);
    Include(all, body.max);
  }
  if (width == 0) return CaseError("bodies", "they all lie outside the domain");
  const double halvings = std::ceil(std::log2(cells * spec.domain().cell_size() / width) - 1e-6);
  if (halvings > kFinestLevel) {
    return CaseError(field, absl::StrFormat("%g cells across %.3g m take %g levels, past the limit "
                                            "of %d; ask for fewer, or lower domain.cell_size",
                                            cells, width, halvings, kFinestLevel));
  }
  if (halvings < 1) return absl::OkStatus();
  const auto finest = static_cast<int>(halvings);
  if (wakes.size() > kMostWakes) wakes = {all};
  for (const Bounds& body : wakes) AddWakes(body, flow, finest, spec);
  for (const v1::Body& body : spec.bodies()) {
    if (IsVessel(body)) continue;
    v1::Refinement& region = *spec.add_refinement();
    region.set_level(finest);
    region.set_body(body.name());
    region.set_distance(std::max(
        kShell * width, kLeastShellCells * std::ldexp(spec.domain().cell_size(), -finest)));
  }
  return absl::OkStatus();
}

}  // namespace cumulo
