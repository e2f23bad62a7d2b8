#include "worker/output/vtk_array.h"

#include <absl/strings/str_format.h>
#include <tbb/parallel_for.h>
#include <zlib.h>

#include <bit>
#include <cstring>

namespace cumulo {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr char kVtkStart[] = R"(<?xml version="1.0"?>
<VTKFile type="%s" version="1.0" byte_order="LittleEndian" header_type="UInt64"%s>
%s  <AppendedData encoding="raw">
_)";
constexpr char kVtkDeclaration[] =
    R"(        <DataArray Name="%s" type="%s" NumberOfComponents="%d"%s format="appended" offset="%d"/>
)";
constexpr char kVtkEnd[] = "\n  </AppendedData>\n</VTKFile>\n";

constexpr size_t kBlockBytes = 1 << 20;
// The most that deflate can achieve.
constexpr double kHighestRatio = 1032;

std::string Compress(std::string_view block) {
  uLongf size = compressBound(block.size());
  std::string packed(size, '\0');
  // With room for the bound, only memory can run out.
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(block.data()), block.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  return packed.substr(0, size);
}

// Past the end it is too large for any size.
uint64_t TakeNumber(std::string_view& data) {
  uint64_t number = UINT64_MAX;
  if (data.size() >= sizeof number) {
    data.remove_prefix(data.copy(reinterpret_cast<char*>(&number), sizeof number));
  }
  return number;
}

bool Uncompress(std::string_view header, Bytef* to, size_t size) {
  const uint64_t blocks = TakeNumber(header);
  TakeNumber(header);
  TakeNumber(header);
  if (blocks > header.size() / sizeof blocks) return false;
  std::string_view data = header.substr(blocks * sizeof blocks);
  for (uint64_t block = 0; block < blocks; ++block) {
    const uint64_t packed = TakeNumber(header);
    uLongf unpacked = size;
    if (packed > data.size() ||
        uncompress(to, &unpacked, reinterpret_cast<const Bytef*>(data.data()), packed) != Z_OK) {
      return false;
    }
    data.remove_prefix(packed);
    to += unpacked;
    size -= unpacked;
  }
  return size == 0;
}

}  // namespace

std::string VtkFile::Add(const std::string& name, const char* type, int components,
                         std::string_view bytes, const std::string& attributes) {
  std::string declaration =
      absl::StrFormat(kVtkDeclaration, name, type, components, attributes, offset_);
  if (!compressed_) {
    AppendNumber(bytes.size());
    Append(bytes);
    return declaration;
  }
  std::vector<std::string> blocks((bytes.size() + kBlockBytes - 1) / kBlockBytes);
  tbb::parallel_for(size_t{0}, blocks.size(), [&](size_t block) {
    blocks[block] = Compress(bytes.substr(block * kBlockBytes, kBlockBytes));
  });
  for (const size_t number : {blocks.size(), kBlockBytes, bytes.size() % kBlockBytes}) {
    AppendNumber(number);
  }
  for (const std::string& block : blocks) AppendNumber(block.size());
  for (std::string& block : blocks) Append(owned_.emplace_back(std::move(block)));
  return declaration;
}

std::vector<std::string_view> VtkFile::Pieces(const std::string& data_set) {
  const std::string compressor =
      compressed_ ? absl::StrFormat(R"( compressor="%s")", kVtkCompressor) : "";
  std::vector<std::string_view> pieces = {
      owned_.emplace_back(absl::StrFormat(kVtkStart, type_, compressor, data_set))};
  pieces.insert(pieces.end(), data_.begin(), data_.end());
  pieces.emplace_back(kVtkEnd);
  return pieces;
}

void VtkFile::Append(std::string_view piece) {
  data_.push_back(piece);
  offset_ += piece.size();
}

void VtkFile::AppendNumber(uint64_t number) {
  Append(owned_.emplace_back(reinterpret_cast<const char*>(&number), sizeof number));
}

bool MayHoldArray(std::string_view data, bool compressed, double bytes) {
  return bytes <= static_cast<double>(data.size()) * (compressed ? kHighestRatio : 1);
}

bool UnpackArray(std::string_view data, bool compressed, void* to, size_t size) {
  if (compressed) return Uncompress(data, static_cast<Bytef*>(to), size);
  return TakeNumber(data) == size && data.copy(static_cast<char*>(to), size) == size;
}

}  // namespace cumulo
