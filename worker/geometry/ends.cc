#include "worker/geometry/ends.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "common/case/faces.h"
#include "common/case/wording.h"
#include "common/plan/plan.h"
#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

// In cells: an end this close to a face lies in it.
constexpr double kOnFace = 1e-3;
// A part is flat if its net area is this share of its whole area.
constexpr double kFlatEndShare = 0.99;

// What lies in the domain of one part of a surface.
struct PartSums {
  double area = 0;
  Vec3 net_area;
  // The sum of position times area along each axis, so that triangles that overlap cancel.
  std::array<Vec3, 3> moments;
  Bounds box = kNoBounds;

  void Add(const Triangle& triangle, int dimensions) {
    const auto [center, vector] = ElementOf(triangle, dimensions);
    if (vector == Vec3()) return;
    area += Norm(vector);
    net_area += vector;
    for (int axis = 0; axis < 3; ++axis) moments[axis] += vector[axis] * center;
    for (const Vec3& corner : triangle) Include(box, corner);
  }

  End ToEnd(int dimensions) const {
    const double net = Norm(net_area);
    const Vec3 normal = net_area / net, size = box.max - box.min;
    const Vec3 center =
        (normal.x * moments[0] + normal.y * moments[1] + normal.z * moments[2]) / net;
    return {{center, normal, net},
            dimensions == 2 ? net / 2 : std::max({size.x, size.y, size.z}) / 2};
  }
};

std::vector<End> ListEnds(const v1::Case& spec, const Shape& shape, const BodyFacts& facts) {
  const int dimensions = Dimensions(spec);
  const Bounds domain = {Vec3::From(spec.domain().min()), Vec3::From(spec.domain().max())};
  const Bounds window = Grown(domain, kOnFace * spec.domain().cell_size());
  std::map<int, PartSums> parts;
  shape.VisitTriangles(domain, [&](const Triangle& triangle, int part) {
    const std::vector<Vec3> polygon = ClipTriangle(triangle, window);
    for (size_t i = 2; i < polygon.size(); ++i) {
      parts[part].Add({polygon[0], polygon[i - 1], polygon[i]}, dimensions);
    }
  });
  std::vector<End> ends;
  for (const auto& [part, sums] : parts) {
    const bool is_hole = !facts.parts.empty() && part >= std::ssize(facts.parts);
    if (Norm(sums.net_area) <= (is_hole ? 1e-6 : kFlatEndShare) * sums.area) continue;
    End& end = ends.emplace_back(sums.ToEnd(dimensions));
    end.part = part;
    end.is_hole = is_hole;
  }
  std::ranges::stable_sort(ends, std::greater(), [](const End& end) { return end.plane.area; });
  return ends;
}

// To the disc that covers the end.
double Distance(const End& end, const Vec3& point) {
  const Vec3 offset = point - end.plane.center;
  const double height = Dot(offset, end.plane.normal);
  return std::hypot(height, std::max(0., Norm(offset - height * end.plane.normal) - end.radius));
}

std::string Describe(const std::vector<End>& ends, int dimensions) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> texts;
  for (const End& end : std::span(ends).first(std::min(ends.size(), kMostListed))) {
    texts.push_back(absl::StrFormat("at %s, %.3g m across", PointText(end.plane.center, dimensions),
                                    2 * end.radius));
  }
  if (ends.size() > kMostListed) {
    texts.push_back(absl::StrFormat("%d smaller ones", ends.size() - kMostListed));
  }
  return absl::StrJoin(texts, "; ");
}

absl::Status MatchOpenings(const v1::Case& spec, int index, std::vector<End>& ends) {
  const auto& openings = spec.bodies(index).openings();
  const std::string list = ItemPath("bodies", index) + ".openings";
  if (ends.empty() && !openings.empty()) {
    return CaseError(list,
                     "the vessel has no open or flat end in the domain. Export it without its "
                     "caps, or with each as a named part; an end outside the domain needs no "
                     "opening, as the face that it crosses serves for one");
  }
  for (int i = 0; i < openings.size(); ++i) {
    const Vec3 near = Vec3::From(openings[i].near());
    End& end = *std::ranges::min_element(ends, {}, [&](const End& candidate) {
      return std::pair(Distance(candidate, near), Norm(candidate.plane.center - near));
    });
    const auto refuse = [&](const std::string& problem) {
      return CaseError(
          ItemPath(list, i) + ".near",
          absl::StrFormat("%s %s. The ends in the domain are %s", PointText(near, Dimensions(spec)),
                          problem, Describe(ends, Dimensions(spec))));
    };
    if (Distance(end, near) > end.radius + spec.domain().cell_size()) {
      return refuse("is near no end of the vessel; give a point on one, in metres");
    }
    if (end.opening >= 0) {
      return refuse("is nearest to the same end as " + QuotedExcerpt(openings[end.opening].name()));
    }
    end.opening = i;
  }
  return absl::OkStatus();
}

// Whether the end lies in a face that takes its place.
bool YieldsToFace(const v1::Case& spec, const End& end) {
  for (int face = 0; face < 2 * Dimensions(spec); ++face) {
    const int axis = face / 2;
    const double place = face % 2 == 0 ? spec.domain().min(axis) : spec.domain().max(axis);
    if (std::abs(end.plane.center[axis] - place) <= kOnFace * spec.domain().cell_size()) {
      return IsPeriodic(spec, axis) || FaceOf(spec, face).kind_case() != v1::Boundary::KIND_NOT_SET;
    }
  }
  return false;
}

}  // namespace

absl::Status FindEnds(const v1::Case& spec, int index, const Shape& shape, BodyFacts& facts,
                      std::vector<v1::Warning>& warnings) {
  facts.ends = ListEnds(spec, shape, facts);
  CUMULO_RETURN_IF_ERROR(MatchOpenings(spec, index, facts.ends));
  std::vector<End> closed;
  std::ranges::copy_if(facts.ends, std::back_inserter(closed), [&](const End& end) {
    return end.is_hole && end.opening < 0 && !YieldsToFace(spec, end);
  });
  if (closed.empty()) return absl::OkStatus();
  warnings.push_back(MakeWarning(
      "closed_end", absl::StrFormat("The vessel %s has open ends that are not in its `openings`, "
                                    "and were closed with a wall: %s.",
                                    QuotedExcerpt(spec.bodies(index).name()),
                                    Describe(closed, Dimensions(spec)))));
  return absl::OkStatus();
}

}  // namespace cumulo
