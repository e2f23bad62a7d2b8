#include "worker/output/image.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <list>

#include "common/case/wording.h"
#include "worker/output/vtk_array.h"

namespace cumulo {
namespace {

constexpr char kStart[] = R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64"%7$s>
  <ImageData WholeExtent="%1$s" Origin="%2$s %3$s %4$s" Spacing="%5$s %5$s %5$s">
    <FieldData>
%8$s    </FieldData>
    <Piece Extent="%1$s">
      <CellData Vectors="velocity" Scalars="pressure">
%6$s      </CellData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)";
constexpr char kNote[] =
    R"(      <DataArray Name="%s" type="Float64" NumberOfTuples="1" format="ascii">%s</DataArray>
)";
constexpr char kArray[] =
    R"(        <DataArray Name="%s" type="%s" NumberOfComponents="%d"%s format="appended" offset="%d"/>
)";
constexpr char kEnd[] = "\n  </AppendedData>\n</VTKFile>\n";

std::string Start(const Image& image, const std::string& declarations) {
  const auto extent = [&](int axis) { return image.flat[axis] ? 0 : image.size[axis]; };
  std::string notes;
  for (const auto& [name, number] : image.notes) {
    absl::StrAppendFormat(&notes, kNote, name, ShortestText(number));
  }
  return absl::StrFormat(
      kStart, absl::StrFormat("0 %d 0 %d 0 %d", extent(0), extent(1), extent(2)),
      ShortestText(image.origin.x), ShortestText(image.origin.y), ShortestText(image.origin.z),
      ShortestText(image.spacing), declarations,
      image.compressed ? absl::StrCat(" compressor=\"", kVtkCompressor, "\"") : "", notes);
}

absl::Status WriteImage(const Image& image, const std::filesystem::path& path) {
  std::list<PackedArray> packed;
  std::vector<std::string_view> pieces(1);
  std::string declarations;
  uint64_t offset = 0;
  const auto add = [&](const Image::Array& array, const char* type, std::string_view bytes) {
    std::string names;
    for (size_t i = 0; i < array.component_names.size(); ++i) {
      absl::StrAppendFormat(&names, " ComponentName%d=\"%s\"", i, array.component_names[i]);
    }
    absl::StrAppendFormat(&declarations, kArray, array.name, type, array.components, names, offset);
    for (const std::string_view piece : packed.emplace_back(bytes, image.compressed).Pieces()) {
      pieces.push_back(piece);
      offset += piece.size();
    }
  };
  for (const Image::Array& array : image.arrays) add(array, "Float32", array.values.bytes());
  add({"solid", 1, {}}, "UInt8", image.solid.bytes());
  const std::string start = Start(image, declarations);
  pieces.front() = start;
  pieces.emplace_back(kEnd);
  return WriteWhole(path, pieces);
}

}  // namespace

absl::Status WriteImageLater(Image image, ResultFolder& folder, const std::string& name,
                             std::function<absl::Status()> then) {
  size_t bytes = image.cells();
  for (const Image::Array& array : image.arrays) bytes += array.values.size_bytes();
  return folder.WriteLater(
      name, bytes, [image = std::move(image)](const auto& path) { return WriteImage(image, path); },
      std::move(then));
}

}  // namespace cumulo
