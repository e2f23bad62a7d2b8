#include "worker/output/field_reader.h"

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "worker/output/vtk_array.h"

namespace cumulo {
namespace {

constexpr std::string_view kDataStart = "<AppendedData encoding=\"raw\">\n_";
constexpr size_t kLongestHeader = 1 << 16;

template <class T>
bool ReadArray(const pugi::xml_node& file, const char* name, std::string_view data, double count,
               std::vector<T>& values) {
  const pugi::xml_node array = file.first_element_by_path("ImageData/Piece/CellData")
                                   .find_child_by_attribute("DataArray", "Name", name);
  const bool compressed = std::string_view(file.attribute("compressor").value()) == kVtkCompressor;
  const uint64_t offset = array.attribute("offset").as_ullong(data.size());
  if (offset >= data.size() || !MayHoldArray(data, compressed, count * sizeof(T))) return false;
  values.resize(static_cast<size_t>(count));
  return UnpackArray(data.substr(offset), compressed, values.data(), values.size() * sizeof(T));
}

}  // namespace

absl::StatusOr<Field> ParseField(std::string_view bytes, const std::vector<std::string>& scalars) {
  absl::Status foreign = absl::InvalidArgumentError(
      "it is not a whole field file of Cumulo's with velocity and pressure");
  const size_t header_end = bytes.substr(0, kLongestHeader).find(kDataStart);
  if (header_end == std::string_view::npos) return foreign;
  pugi::xml_document document;
  document.load_string((std::string(bytes.substr(0, header_end)) + "</VTKFile>").c_str());
  const pugi::xml_node file = document.child("VTKFile");
  const pugi::xml_node image = file.child("ImageData");

  Field field;
  int first = 0;
  std::istringstream extent(image.attribute("WholeExtent").value());
  extent >> first >> field.size[0] >> first >> field.size[1] >> first >> field.size[2];
  std::istringstream(image.attribute("Origin").value()) >> field.origin.x >> field.origin.y >>
      field.origin.z;
  field.cell_size = image.attribute("Spacing").as_double();
  if (field.size[2] == 0) {
    field.dimensions = 2;
    field.size[2] = 1;
  }
  const double cells = 1. * field.size[0] * field.size[1] * field.size[2];
  const std::string_view data = bytes.substr(header_end + kDataStart.size());
  if (std::ranges::min(field.size) < 1 || !(field.cell_size > 0) ||
      !std::isfinite(field.cell_size) ||
      !ReadArray(file, "velocity", data, 3 * cells, field.velocity) ||
      !ReadArray(file, "pressure", data, cells, field.pressure) ||
      !ReadArray(file, "solid", data, cells, field.solid)) {
    return foreign;
  }
  for (const std::string& name : scalars) {
    if (!ReadArray(file, name.c_str(), data, cells, field.scalars[name])) field.scalars.erase(name);
  }
  return field;
}

}  // namespace cumulo
