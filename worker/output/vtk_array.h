#pragma once

#include <string>
#include <string_view>
#include <vector>

// An array in the appended data of a VTK XML file with 64-bit headers. Plain, it is its size and
// its bytes. Compressed, it is the number of blocks, their size, that of a shorter last one or 0,
// each one's compressed size, and the blocks.

namespace cumulo {

inline constexpr char kVtkCompressor[] = "vtkZLibDataCompressor";

class PackedArray {
 public:
  // A plain array goes on referring to `bytes`.
  PackedArray(std::string_view bytes, bool compressed);

  // What goes into the file, in order.
  std::vector<std::string_view> Pieces() const;

 private:
  std::vector<uint64_t> header_;
  std::string_view plain_;
  std::vector<std::string> blocks_;
};

// Whether `data` can hold an array of this many bytes at all.
bool MayHoldArray(std::string_view data, bool compressed, double bytes);

// Reads the array at the start of `data`, if it is whole and has exactly `size` bytes.
bool UnpackArray(std::string_view data, bool compressed, void* to, size_t size);

}  // namespace cumulo
