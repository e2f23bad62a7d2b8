#include "worker/geometry/voxels/voxel_body.h"

#include <absl/strings/str_format.h>

#include "common/case/faces.h"
#include "common/plan/plan.h"
#include "worker/geometry/input_file.h"
#include "worker/geometry/interval.h"
#include "worker/geometry/mesh/words.h"
#include "worker/geometry/voxels/image_file.h"
#include "worker/geometry/voxels/voxel_shape.h"

namespace cumulo {
namespace {

// By voxel, with x running fastest: 1 if it is solid.
absl::StatusOr<std::vector<uint8_t>> SegmentVoxels(const ImageFile& file,
                                                   const v1::Voxels& settings) {
  const Int3& size = file.size();
  std::vector<uint8_t> solid(static_cast<size_t>(size[0]) * size[1] * size[2]);
  const bool given = !settings.solid().empty();
  const Interval wanted = given ? Interval{settings.solid(0), settings.solid(1)} : Interval();
  Interval all, of_solid;
  bool any_nan = false;
  CUMULO_RETURN_IF_ERROR(file.Read([&](std::span<const double> values, size_t index, size_t step) {
    for (const double value : values) {
      any_nan |= std::isnan(value);
      all.Include(value);
      if (given ? value >= wanted.low && value <= wanted.high : value != 0) {
        solid[index] = 1;
        of_solid.Include(value);
      }
      index += step;
    }
  }));
  const auto refuse = [&](const char* advice) {
    return absl::InvalidArgumentError(
        absl::StrFormat("has values from %g to %g%s", all.low, all.high, advice));
  };
  if (any_nan) {
    return absl::InvalidArgumentError(
        "holds NaN. Give those voxels a value, or check `dtype` and `byte_order`");
  }
  if (!given && of_solid.length() > 0)
    return refuse(". Say which are solid, with `solid: [LOW, HIGH]`");
  if (of_solid.empty())
    return refuse(", and none is solid. Check `solid`, `dtype` and `byte_order`");
  return solid;
}

// An image that does not fill a period leaves a gap, or is cut off, where it should join itself.
void WarnOfMisfit(const v1::Case& spec, const v1::Voxels& settings, const Bounds& image,
                  std::vector<v1::Warning>& warnings) {
  for (int axis = 0; axis < Dimensions(spec); ++axis) {
    const double low = spec.domain().min(axis), high = spec.domain().max(axis);
    const double slack = spec.domain().cell_size() / 2;
    if (!IsPeriodic(spec, axis) || image.max[axis] - image.min[axis] > high - low - slack) continue;
    warnings.push_back(MakeWarning(
        "image_short",
        absl::StrFormat("The image %s is %g m long along %c, and the periodic domain %g m. The "
                        "rest is fluid, and counts in the porosity and the permeability. If that "
                        "is not meant, check `voxel_size` and the domain.",
                        Quoted(settings.file()), image.max[axis] - image.min[axis], 'x' + axis,
                        high - low)));
    return;
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Shape>> LoadVoxelBody(const v1::Case& spec, int index,
                                                     const InputFiles& files,
                                                     std::vector<v1::Warning>& warnings) {
  const v1::Voxels& settings = spec.bodies(index).voxels();
  const std::string field = absl::StrFormat("bodies[%d].voxels", index);
  CUMULO_ASSIGN_OR_RETURN(const std::filesystem::path path, FindFile(files, settings, field));
  const absl::StatusOr<ImageFile> file = ImageFile::Open(path, settings, Dimensions(spec));
  if (!file.ok()) return BlameFile(settings.file(), field + ".file", file.status());
  absl::StatusOr<std::vector<uint8_t>> solid = SegmentVoxels(*file, settings);
  if (!solid.ok()) return BlameFile(settings.file(), field + ".solid", solid.status());

  Vec3 origin = Vec3::From(settings.origin());
  if (Dimensions(spec) == 2) origin.z = -settings.voxel_size() / 2;
  auto shape =
      std::make_unique<VoxelShape>(*std::move(solid), file->size(), origin, settings.voxel_size());
  WarnOfMisfit(spec, settings, shape->bounds(), warnings);
  return shape;
}

}  // namespace cumulo
