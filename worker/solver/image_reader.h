#pragma once

#include "common/plan/output_plan.h"
#include "worker/kernels/measure/quantities.h"
#include "worker/output/image.h"
#include "worker/solver/grid_map.h"
#include "worker/solver/level.h"

namespace cumulo {

// A view's image with no arrays, and no solids marked yet.
Image BlankImage(const Setup& setup, const View& view);

// Works out quantities on the device, and brings back those of the cells that are asked for.
class ImageReader {
 public:
  ImageReader(Device& device, const Setup& setup, const Level& level);

  // The flow as it stands. `mean_density` is the excess density that counts as no pressure. It is
  // OutOfRange if the flow has diverged.
  absl::StatusOr<Image> Read(const View& view, const std::vector<v1::Quantity>& quantities,
                             double mean_density);

 private:
  ReadQuantity KernelFor(v1::Quantity quantity, double mean_density) const;
  void Download(ReadQuantity kernel, std::span<float> values, std::span<uint8_t> marks);

  Device& device_;
  const Setup& setup_;
  const Level& level_;
  GridMap map_;
  // A box crosses the bus in parts of this size.
  Buffer<float> values_;
  Buffer<ReadQuantity::Mark> marks_;
};

}  // namespace cumulo
