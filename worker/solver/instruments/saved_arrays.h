#pragma once

#include <cstring>
#include <string>

#include "worker/kernels/buffer.h"
#include "worker/output/host_array.h"
#include "worker/solver/checkpoint_file.h"

// Large arrays on their way between a device, the host and a checkpoint.

namespace cumulo {

template <class T>
HostArray<T> CopyOf(const Buffer<T>& buffer) {
  HostArray<T> copy(buffer.size());
  buffer.Download(copy);
  return copy;
}

template <class T>
HostArray<T> CopyOf(const HostArray<T>& array) {
  HostArray<T> copy(array.size());
  std::ranges::copy(array, copy.begin());
  return copy;
}

template <class Array>
void SaveArray(const std::string& name, const Array& array, CheckpointWriter& writer) {
  const auto copy = CopyOf(array);
  writer.Add(name, copy.size_bytes(), [copy](ChunkSink sink) { return sink(copy.bytes()); });
}

// The array has its size already.
template <class T>
absl::Status LoadArray(const std::string& name, const CheckpointReader& reader,
                       const HostArray<T>& array) {
  CUMULO_ASSIGN_OR_RETURN(const std::string_view bytes, reader.Section(name, array.size_bytes()));
  if (!array.empty()) std::memcpy(array.data(), bytes.data(), bytes.size());
  return absl::OkStatus();
}

template <class T>
absl::Status LoadArray(const std::string& name, const CheckpointReader& reader, Buffer<T>& buffer) {
  const HostArray<T> array(buffer.size());
  CUMULO_RETURN_IF_ERROR(LoadArray(name, reader, array));
  buffer.Upload(array);
  return absl::OkStatus();
}

}  // namespace cumulo
