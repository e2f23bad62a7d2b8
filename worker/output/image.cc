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

constexpr char kBlocks[] = R"(<?xml version="1.0"?>
<VTKFile type="vtkMultiBlockDataSet" version="1.0">
  <vtkMultiBlockDataSet>
%s  </vtkMultiBlockDataSet>
</VTKFile>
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
  if (!image.hidden.empty())
    declarations += file.Add("vtkGhostType", "UInt8", 1, image.hidden.bytes());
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

absl::Status WriteBlocksLater(std::vector<Image> blocks, ResultFolder& folder,
                              const std::string& stem, std::function<absl::Status()> then) {
  if (blocks[0].hidden.empty()) {
    return WriteImageLater(std::move(blocks[0]), folder, stem + ".vti", std::move(then));
  }
  const std::string base = std::filesystem::path(stem).filename();
  std::string entries;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const std::string tail = i == 0 ? ".vti" : absl::StrFormat("/%d.vti", i);
    absl::StrAppendFormat(&entries,
                          "    <DataSet index=\"%d\" name=\"level %d, block %d\" file=\"%s\"/>\n",
                          i, blocks[i].level, i, base + tail);
    std::function<absl::Status()> list;
    if (i + 1 == blocks.size()) {
      list = [&folder, stem, entries, then] {
        CUMULO_RETURN_IF_ERROR(folder.Write(stem + ".vtm", absl::StrFormat(kBlocks, entries)));
        return then ? then() : absl::OkStatus();
      };
    }
    CUMULO_RETURN_IF_ERROR(
        WriteImageLater(std::move(blocks[i]), folder, stem + tail, std::move(list)));
  }
  return absl::OkStatus();
}

}  // namespace cumulo
