#include "worker/output/field_series.h"

#include <absl/strings/str_format.h>

#include <array>
#include <bit>

#include "common/case/wording.h"

namespace cumulo {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr char kImageStart[] = R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
  <ImageData WholeExtent="%1$s" Origin="%2$s %3$s %4$s" Spacing="%5$s %5$s %5$s">
    <Piece Extent="%1$s">
      <CellData Vectors="velocity" Scalars="pressure">
%6$s      </CellData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)";
constexpr char kImageArray[] =
    R"(        <DataArray Name="%s" type="%s" NumberOfComponents="%d" format="appended" offset="%d"/>
)";
constexpr char kImageEnd[] = "\n  </AppendedData>\n</VTKFile>\n";

constexpr char kIndex[] = R"(<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
%s  </Collection>
</VTKFile>
)";

template <class T>
std::string_view BytesOf(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

// An array of cell data. In the file its bytes follow their count.
struct CellArray {
  template <class T>
  CellArray(const char* name, const char* type, int components, const std::vector<T>& values)
      : name(name),
        type(type),
        components(components),
        cells(values.size() / components),
        bytes(BytesOf(values.data(), values.size())),
        byte_count(bytes.size()) {}

  const char* name;
  const char* type;
  int components;
  size_t cells;
  std::string_view bytes;
  uint64_t byte_count;
};

absl::Status WriteImage(const Field& field, const std::filesystem::path& path) {
  const std::array arrays = {CellArray("velocity", "Float32", 3, field.velocity),
                             CellArray("pressure", "Float32", 1, field.pressure),
                             CellArray("solid", "UInt8", 1, field.solid)};
  std::vector<std::string_view> pieces;
  std::string declarations;
  uint64_t offset = 0;
  for (const CellArray& array : arrays) {
    if (array.cells != field.cells()) {
      return absl::InternalError(absl::StrFormat("the field's %s has the wrong size", array.name));
    }
    absl::StrAppendFormat(&declarations, kImageArray, array.name, array.type, array.components,
                          offset);
    pieces.insert(pieces.end(), {BytesOf(&array.byte_count, 1), array.bytes});
    offset += sizeof(array.byte_count) + array.byte_count;
  }
  const bool flat = field.dimensions == 2;
  const std::string start = absl::StrFormat(
      kImageStart,
      absl::StrFormat("0 %d 0 %d 0 %d", field.size[0], field.size[1], flat ? 0 : field.size[2]),
      ShortestText(field.origin.x), ShortestText(field.origin.y),
      ShortestText(flat ? 0 : field.origin.z), ShortestText(field.cell_size), declarations);
  pieces.insert(pieces.begin(), start);
  pieces.emplace_back(kImageEnd);
  return WriteWhole(path, pieces);
}

std::string ImageName(const std::string& series, size_t index) {
  return absl::StrFormat("%s/%04d.vti", series, index);
}

std::string Index(const std::string& series, const std::vector<double>& times) {
  const std::string folder = std::filesystem::path(series).filename();
  std::string entries;
  for (size_t i = 0; i < times.size(); ++i) {
    absl::StrAppendFormat(&entries, "    <DataSet timestep=\"%.15g\" part=\"0\" file=\"%s\"/>\n",
                          times[i], ImageName(folder, i));
  }
  return absl::StrFormat(kIndex, entries);
}

}  // namespace

absl::Status FieldSeries::Add(Field field) {
  times_.push_back(field.time);
  const size_t bytes = 17 * field.cells();
  return folder_.WriteLater(
      ImageName(name_, times_.size() - 1), bytes,
      [field = std::move(field)](const auto& path) { return WriteImage(field, path); },
      [&folder = folder_, name = name_, times = times_] {
        return folder.Write(name + ".pvd", Index(name, times));
      });
}

}  // namespace cumulo
