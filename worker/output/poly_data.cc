#include "worker/output/poly_data.h"

#include <absl/strings/str_format.h>

#include <numeric>

#include "worker/output/vtk_array.h"

namespace cumulo {
namespace {

constexpr char kPolyData[] = R"(  <PolyData>
    <Piece NumberOfPoints="%1$d" NumberOf%2$s="%3$d">
      <Points>
%4$s      </Points>
      <%2$s>
%5$s      </%2$s>
      <CellData Scalars="pressure" Vectors="wall_shear_stress">
%6$s      </CellData>
    </Piece>
  </PolyData>
)";

template <class Values>
std::string_view BytesOf(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

}  // namespace

std::string PolyDataFile(std::span<const Vec3> corners, std::span<const int> first, bool lines,
                         const std::vector<FacetArray>& arrays, bool compressed) {
  std::vector<int> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int i) { return std::tie(corners[i].x, corners[i].y, corners[i].z); });
  std::vector<Vec3> points;
  std::vector<int> connectivity(corners.size());
  for (const int corner : order) {
    if (points.empty() || points.back() != corners[corner]) points.push_back(corners[corner]);
    connectivity[corner] = static_cast<int>(points.size()) - 1;
  }

  VtkFile file("PolyData", compressed);
  const std::string places = file.Add("points", "Float64", 3, BytesOf(points));
  std::string facets = file.Add("connectivity", "Int32", 1, BytesOf(connectivity));
  facets += file.Add("offsets", "Int32", 1, BytesOf(first.subspan(1)));
  std::string values;
  for (const FacetArray& array : arrays) {
    values += file.Add(array.name, "Float32", array.components, BytesOf(array.values));
  }
  std::string bytes;
  for (const std::string_view piece :
       file.Pieces(absl::StrFormat(kPolyData, points.size(), lines ? "Lines" : "Polys",
                                   first.size() - 1, places, facets, values))) {
    bytes += piece;
  }
  return bytes;
}

}  // namespace cumulo
