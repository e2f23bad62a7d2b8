#include "common/case/point_sets.h"

#include <absl/strings/ascii.h>

#include "common/case/wording.h"

namespace cumulo {

double PointSet::Count(int edge) const { return std::ceil(Norm(edges[edge]) / spacing - 1e-6) + 1; }

Vec3 PointSet::At(int index) const {
  const auto row = static_cast<int>(Count(0));
  const auto share = [&](int edge, int step) { return step / std::max(1., Count(edge) - 1); };
  return corner + share(0, index % row) * edges[0] + share(1, index / row) * edges[1];
}

std::vector<PointSet> ListPointSets(const v1::Case& spec) {
  std::vector<PointSet> sets;
  const auto add = [&](const std::string& kind, int index, const auto& set, const Vec3& corner,
                       const std::array<Vec3, 2>& edges) {
    sets.push_back({ItemPath("output." + kind, index), kind + "/" + FileStem(set.name()) + ".csv",
                    corner, edges, set.has_spacing() ? set.spacing() : spec.domain().cell_size()});
  };
  for (int i = 0; i < spec.output().lines_size(); ++i) {
    const v1::LineOutput& line = spec.output().lines(i);
    const Vec3 from = Vec3::From(line.from());
    add("lines", i, line, from, {Vec3::From(line.to()) - from, Vec3{}});
  }
  for (int i = 0; i < spec.output().planes_size(); ++i) {
    const v1::PlaneOutput& plane = spec.output().planes(i);
    add("planes", i, plane, Vec3::From(plane.corner()),
        {Vec3::From(plane.first_edge()), Vec3::From(plane.second_edge())});
  }
  return sets;
}

std::string FileStem(const std::string& name) {
  constexpr size_t kLongest = 200;
  std::string stem = name.substr(0, kLongest);
  for (size_t i = 0; i < stem.size(); ++i) {
    if (!absl::ascii_isalnum(stem[i]) && (i == 0 || (stem[i] != '-' && stem[i] != '.'))) {
      stem[i] = '_';
    }
  }
  return stem;
}

}  // namespace cumulo
