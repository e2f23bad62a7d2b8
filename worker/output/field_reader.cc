#include "worker/output/field_reader.h"

#include <cmath>
#include <cstring>
#include <pugixml.hpp>
#include <sstream>

namespace cumulo {
namespace {

constexpr std::string_view kDataStart = "<AppendedData encoding=\"raw\">\n_";
constexpr size_t kLongestHeader = 1 << 16;

// An array's bytes follow their count.
template <class T>
bool ReadArray(const pugi::xml_node& arrays, const char* name, std::string_view data, double count,
               std::vector<T>& values) {
  const pugi::xml_node array = arrays.find_child_by_attribute("DataArray", "Name", name);
  const uint64_t offset = array.attribute("offset").as_ullong(data.size());
  uint64_t size = 0;
  if (offset >= data.size() || data.size() - offset < sizeof size) return false;
  std::memcpy(&size, &data[offset], sizeof size);
  data.remove_prefix(offset + sizeof size);
  if (size > data.size() || static_cast<double>(size) != count * sizeof(T)) return false;
  values.resize(size / sizeof(T));
  std::memcpy(values.data(), data.data(), size);
  return true;
}

}  // namespace

absl::StatusOr<Field> ParseField(std::string_view bytes) {
  const absl::Status foreign = absl::InvalidArgumentError(
      "it is not a whole field file of Cumulo's with velocity and pressure");
  const size_t header_end = bytes.substr(0, kLongestHeader).find(kDataStart);
  if (header_end == std::string_view::npos) return foreign;
  pugi::xml_document document;
  document.load_string((std::string(bytes.substr(0, header_end)) + "</VTKFile>").c_str());
  const pugi::xml_node image = document.child("VTKFile").child("ImageData");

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
  const pugi::xml_node arrays = image.child("Piece").child("CellData");
  const std::string_view data = bytes.substr(header_end + kDataStart.size());
  if (std::ranges::min(field.size) < 1 || !(field.cell_size > 0) ||
      !std::isfinite(field.cell_size) ||
      !ReadArray(arrays, "velocity", data, 3 * cells, field.velocity) ||
      !ReadArray(arrays, "pressure", data, cells, field.pressure) ||
      !ReadArray(arrays, "solid", data, cells, field.solid)) {
    return foreign;
  }
  return field;
}

}  // namespace cumulo
