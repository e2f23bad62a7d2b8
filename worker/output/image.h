#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/status.h"
#include "common/vec3.h"
#include "worker/output/host_array.h"
#include "worker/output/result_folder.h"

namespace cumulo {

// What a .vti file holds: values in a box of cells, in SI units, with x running fastest.
struct Image {
  struct Array {
    std::string name;
    int components;
    // Zero in solid cells.
    HostArray<float> values;
    // Where a reader would not guess them.
    std::vector<std::string> component_names = {};
  };

  // VTK's mark for a cell that is neither drawn nor integrated.
  static constexpr uint8_t kHidden = 32;

  size_t cells() const { return solid.size(); }
  // Adds an array of zeros.
  Array& Add(std::string name, int components) {
    return arrays.emplace_back(
        Array{std::move(name), components, HostArray<float>(components * cells())});
  }

  Int3 size = {};
  // Along these axes its one cell has no thickness.
  std::array<bool, 3> flat = {};
  // The lowest corner of the first cell.
  Vec3 origin;
  double spacing = 0;
  // 1 in solid cells.
  HostArray<uint8_t> solid;
  // Of a grid with levels: its own, and kHidden in the cells that belong to another. Else empty.
  int level = 0;
  HostArray<uint8_t> hidden;
  std::vector<Array> arrays;
  // Numbers about the whole image: VTK's field data.
  std::map<std::string, double> notes;
  bool compressed = false;
};

// Writes an image as ResultFolder::WriteLater does.
absl::Status WriteImageLater(Image image, ResultFolder& folder, const std::string& name,
                             std::function<absl::Status()> then = {});

// Writes the blocks of one field. The first is STEM.vti. On a grid with levels, the others go into
// the folder STEM, and STEM.vtm lists them all.
absl::Status WriteBlocksLater(std::vector<Image> blocks, ResultFolder& folder,
                              const std::string& stem, std::function<absl::Status()> then = {});

}  // namespace cumulo
