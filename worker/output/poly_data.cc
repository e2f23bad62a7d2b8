#include "worker/output/poly_data.h"

#include <absl/strings/str_format.h>

#include <numeric>

#include "worker/output/vtk_array.h"

namespace cumulo {
namespace {

constexpr char kPolyDataStart[] = R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <PolyData>
    <Piece NumberOfPoints="%1$d" NumberOf%2$s="%3$d">
      <Points>
%4$s      </Points>
      <%2$s>
%5$s      </%2$s>
      <CellData Scalars="pressure" Vectors="wall_shear_stress">
%6$s      </CellData>
    </Piece>
  </PolyData>
  <AppendedData encoding="raw">
_)";
constexpr char kFacetArray[] =
    R"(        <DataArray Name="%s" type="%s" NumberOfComponents="%d" format="appended" offset="%d"/>
)";
constexpr char kPolyDataEnd[] = "\n  </AppendedData>\n</VTKFile>\n";

// Appends an array, and returns its declaration.
template <class T>
std::string Append(const std::string& name, const char* type, int components,
                   std::span<const T> values, std::string& data) {
  const size_t offset = data.size();
  const PackedArray packed({reinterpret_cast<const char*>(values.data()), values.size_bytes()},
                           /*compressed=*/false);
  for (const std::string_view piece : packed.Pieces()) data += piece;
  return absl::StrFormat(kFacetArray, name, type, components, offset);
}

}  // namespace

std::string PolyDataFile(std::span<const Vec3> corners, std::span<const int> first, bool lines,
                         const std::vector<FacetArray>& arrays) {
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

  std::string data;
  const std::string places = Append<Vec3>("points", "Float64", 3, points, data);
  std::string facets = Append<int>("connectivity", "Int32", 1, connectivity, data);
  facets += Append<int>("offsets", "Int32", 1, first.subspan(1), data);
  std::string values;
  for (const FacetArray& array : arrays) {
    values += Append<float>(array.name, "Float32", array.components, array.values, data);
  }
  data.insert(0, absl::StrFormat(kPolyDataStart, points.size(), lines ? "Lines" : "Polys",
                                 first.size() - 1, places, facets, values));
  data += kPolyDataEnd;
  return data;
}

}  // namespace cumulo
