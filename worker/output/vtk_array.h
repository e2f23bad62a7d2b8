#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

// An array in the appended data of a VTK XML file with 64-bit headers. Plain, it is its size and
// its bytes. Compressed, it is the number of blocks, their size, that of a shorter last one or 0,
// each one's compressed size, and the blocks.

namespace cumulo {

inline constexpr char kVtkCompressor[] = "vtkZLibDataCompressor";

// A file whose arrays are all in its appended data.
class VtkFile {
 public:
  // `type` is that of its data set, such as ImageData.
  VtkFile(std::string type, bool compressed) : type_(std::move(type)), compressed_(compressed) {}

  // Returns the array's declaration. The file may go on referring to `bytes`.
  std::string Add(const std::string& name, const char* type, int components, std::string_view bytes,
                  const std::string& attributes = "");

  // What goes into the file, in order. `data_set` is the XML that holds the declarations.
  std::vector<std::string_view> Pieces(const std::string& data_set);

 private:
  void Append(std::string_view piece);
  void AppendNumber(uint64_t number);

  std::string type_;
  bool compressed_;
  // It never moves what the pieces refer to.
  std::deque<std::string> owned_;
  std::vector<std::string_view> data_;
  uint64_t offset_ = 0;
};

// Whether `data` can hold an array of this many bytes at all.
bool MayHoldArray(std::string_view data, bool compressed, double bytes);

// Reads the array at the start of `data`, if it is whole and has exactly `size` bytes.
bool UnpackArray(std::string_view data, bool compressed, void* to, size_t size);

}  // namespace cumulo
