#include "worker/output/vtk_array.h"

#include <tbb/parallel_for.h>
#include <zlib.h>

#include <bit>
#include <cstring>

namespace cumulo {
namespace {

static_assert(std::endian::native == std::endian::little);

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

PackedArray::PackedArray(std::string_view bytes, bool compressed) {
  if (!compressed) {
    header_ = {bytes.size()};
    plain_ = bytes;
    return;
  }
  blocks_.resize((bytes.size() + kBlockBytes - 1) / kBlockBytes);
  tbb::parallel_for(size_t{0}, blocks_.size(), [&](size_t block) {
    blocks_[block] = Compress(bytes.substr(block * kBlockBytes, kBlockBytes));
  });
  header_ = {blocks_.size(), kBlockBytes, bytes.size() % kBlockBytes};
  for (const std::string& block : blocks_) header_.push_back(block.size());
}

std::vector<std::string_view> PackedArray::Pieces() const {
  std::vector<std::string_view> pieces = {
      {reinterpret_cast<const char*>(header_.data()), header_.size() * sizeof(uint64_t)}, plain_};
  pieces.insert(pieces.end(), blocks_.begin(), blocks_.end());
  return pieces;
}

bool MayHoldArray(std::string_view data, bool compressed, double bytes) {
  return bytes <= static_cast<double>(data.size()) * (compressed ? kHighestRatio : 1);
}

bool UnpackArray(std::string_view data, bool compressed, void* to, size_t size) {
  if (compressed) return Uncompress(data, static_cast<Bytef*>(to), size);
  return TakeNumber(data) == size && data.copy(static_cast<char*>(to), size) == size;
}

}  // namespace cumulo
