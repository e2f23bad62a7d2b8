#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace cumulo {

// All cores clear it, since one takes longer over that than a GPU takes to fill it.
std::shared_ptr<void> AllocateZeros(size_t bytes);

// A large array of numbers, zeroed at first. Copies share it.
template <class T>
class HostArray : public std::span<T> {
 public:
  HostArray() = default;
  explicit HostArray(size_t size) : HostArray(AllocateZeros(size * sizeof(T)), size) {}

  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(this->data()), this->size_bytes()};
  }

 private:
  HostArray(std::shared_ptr<void> memory, size_t size)
      : std::span<T>(static_cast<T*>(memory.get()), size), memory_(std::move(memory)) {}

  std::shared_ptr<void> memory_;
};

}  // namespace cumulo
