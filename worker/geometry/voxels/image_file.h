#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <span>

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// A raw or NumPy file of voxels. Its errors are sentences without their subject, the file.
class ImageFile {
 public:
  // The contents tell the format. What `settings` say of it must agree with a NumPy header.
  static absl::StatusOr<ImageFile> Open(const std::filesystem::path& path,
                                        const v1::Voxels& settings, int dimensions);

  // Along x, y and z.
  const Int3& size() const { return size_; }

  // Visits the values line by line, with the index of the first and the step to the next in an
  // array in which x runs fastest.
  using LineVisitor = absl::FunctionRef<void(std::span<const double>, size_t first, size_t step)>;
  absl::Status Read(LineVisitor visit) const;

 private:
  absl::Status ReadHeader(std::string_view start, int dimensions);
  absl::Status CheckSettings(const v1::Voxels& settings, int dimensions) const;
  absl::Status CheckLength(uint64_t bytes, std::string_view start, int dimensions) const;

  std::filesystem::path path_;
  size_t header_bytes_ = 0;
  Int3 size_ = {1, 1, 1};
  v1::Voxels::Dtype dtype_ = v1::Voxels::DTYPE_UINT8;
  bool big_endian_ = false;
  // The axis along which the file runs fastest: x, or the highest.
  int fast_axis_ = 0;
};

}  // namespace cumulo
