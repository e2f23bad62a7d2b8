#pragma once

#include <deque>

#include "common/plan/output_plan.h"
#include "worker/kernels/measure/quantities.h"
#include "worker/output/image.h"
#include "worker/solver/blocks.h"
#include "worker/solver/grid_map.h"
#include "worker/solver/nest.h"

namespace cumulo {

// A block's image with no arrays, and no solids marked yet.
Image BlankImage(const Setup& setup, const Block& block);

// Works out quantities on the device, and brings back those of the cells that are asked for. It
// reads the flow as it stands. `mean_density` is the excess density that counts as no pressure. A
// flow that has diverged is OutOfRange.
class ImageReader {
 public:
  using Quantities = std::vector<v1::Quantity>;

  ImageReader(Device& device, const Setup& setup, const Nest& nest);

  // The coarsest level's hidden cells get their values from the finer levels.
  absl::StatusOr<Image> Read(const Block& block, const Quantities& quantities, double mean_density);
  // Each cell from the level that owns its centre. The image has only its arrays and solids, and no
  // scalars.
  absl::StatusOr<Image> Read(const Raster& raster, const Quantities& quantities,
                             double mean_density);

 private:
  // Adds the arrays to an image of the box.
  absl::Status Fill(const Level& level, const CellBox& box, const Quantities& quantities,
                    double mean_density, Image& image);
  absl::Status Paint(int first_level, const Raster& raster, const Quantities& quantities,
                     double mean_density, Image& image);
  // `scalar` counts only for QUANTITY_SCALARS.
  ReadQuantity KernelFor(const Level& level, v1::Quantity quantity, int scalar,
                         double mean_density) const;
  // Gives the solid cells of a box the temperatures of the bodies that conduct heat.
  void PaintSolids(const Level& level, const CellBox& box, const Image& image) const;
  void Download(ReadQuantity kernel, std::span<float> values, std::span<uint8_t> marks);

  Device& device_;
  const Setup& setup_;
  const Nest& nest_;
  // By level.
  std::deque<GridMap> maps_;
  // A box crosses the bus in parts of this size.
  Buffer<float> values_;
  Buffer<ReadQuantity::Mark> marks_;
};

}  // namespace cumulo
