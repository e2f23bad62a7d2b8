#pragma once

#include <cassert>
#include <memory>
#include <span>
#include <vector>

#include "worker/kernels/device.h"

namespace cumulo {

// An array on a device, zeroed at first.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Device& device, size_t size)
      : size_(size),
        data_(static_cast<T*>(size == 0 ? nullptr : device.Allocate(bytes())), {&device, bytes()}) {
  }
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) {
    Upload(values);
  }

  T* data() const { return data_.get(); }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  // As the device addresses it.
  std::span<std::byte> memory() const { return {reinterpret_cast<std::byte*>(data()), bytes()}; }

  // These copy the first `values.size()` elements.
  void Upload(std::span<const T> values) {
    assert(values.size() <= size_);
    if (!values.empty()) device().Upload(data(), values.data(), values.size_bytes());
  }
  void Download(std::span<T> values) const {
    assert(values.size() <= size_);
    if (!values.empty()) device().Download(values.data(), data(), values.size_bytes());
  }

 private:
  struct Release {
    Device* device;
    size_t bytes;
    void operator()(T* memory) const { device->Free(memory, bytes); }
  };

  Device& device() const { return *data_.get_deleter().device; }

  size_t size_ = 0;
  std::unique_ptr<T, Release> data_;
};

}  // namespace cumulo
