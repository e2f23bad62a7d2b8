#include "worker/output/image.h"

#include <absl/strings/str_format.h>

#include "common/case/wording.h"
#include "worker/output/vtk_array.h"

namespace cumulo {
namespace {

constexpr char kImageData[] =
    R"(  <ImageData WholeExtent="%1$s" Origin="%2$s %3$s %4$s" Spacing="%5$s %5$s %5$s">
    <FieldData>
%7$s    </FieldData>
    <Piece Extent="%1$s">
      <CellData Vectors="velocity" Scalars="pressure">
%6$s      </CellData>
    </Piece>
  </ImageData>
)";
constexpr char kNote[] =
    R"(      <DataArray Name="%s" type="Float64" NumberOfTuples="1" format="ascii">%s</DataArray>
)";

std::string ImageData(const Image& image, const std::string& declarations) {
  const auto extent = [&](int axis) { return image.flat[axis] ? 0 : image.size[axis]; };
  std::string notes;
  for (const auto& [name, number] : image.notes) {
    absl::StrAppendFormat(&notes, kNote, name, ShortestText(number));
  }
  return absl::StrFormat(
      kImageData, absl::StrFormat("0 %d 0 %d 0 %d", extent(0), extent(1), extent(2)),
      ShortestText(image.origin.x), ShortestText(image.origin.y), ShortestText(image.origin.z),
      ShortestText(image.spacing), declarations, notes);
}

absl::Status WriteImage(const Image& image, const std::filesystem::path& path) {
  VtkFile file("ImageData", image.compressed);
  std::string declarations;
  for (const Image::Array& array : image.arrays) {
    std::string names;
    for (size_t i = 0; i < array.component_names.size(); ++i) {
      absl::StrAppendFormat(&names, " ComponentName%d=\"%s\"", i, array.component_names[i]);
    }
    declarations += file.Add(array.name, "Float32", array.components, array.values.bytes(), names);
  }
  declarations += file.Add("solid", "UInt8", 1, image.solid.bytes());
  return WriteWhole(path, file.Pieces(ImageData(image, declarations)));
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
