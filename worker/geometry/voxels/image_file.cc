#include "worker/geometry/voxels/image_file.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <cstring>
#include <fstream>

#include "common/case/vocabulary.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

using Voxels = v1::Voxels;

constexpr std::string_view kMagic = "\x93NUMPY";
// NumPy itself refuses longer headers.
constexpr size_t kLongestHeader = 10000;

template <class Number>
void Convert(const char* bytes, std::span<double> values) {
  for (double& value : values) {
    Number number;
    std::memcpy(&number, std::exchange(bytes, bytes + sizeof number), sizeof number);
    value = static_cast<double>(number);
  }
}

struct Type {
  Voxels::Dtype dtype;
  // NumPy's: a letter, and the size in bytes.
  std::string_view code;
  void (*convert)(const char*, std::span<double>);

  size_t bytes() const { return code[1] - '0'; }
};
constexpr Type kTypes[] = {
    {Voxels::DTYPE_UINT8, "u1", Convert<uint8_t>},   {Voxels::DTYPE_INT8, "i1", Convert<int8_t>},
    {Voxels::DTYPE_UINT16, "u2", Convert<uint16_t>}, {Voxels::DTYPE_INT16, "i2", Convert<int16_t>},
    {Voxels::DTYPE_UINT32, "u4", Convert<uint32_t>}, {Voxels::DTYPE_INT32, "i4", Convert<int32_t>},
    {Voxels::DTYPE_UINT64, "u8", Convert<uint64_t>}, {Voxels::DTYPE_INT64, "i8", Convert<int64_t>},
    {Voxels::DTYPE_FLOAT32, "f4", Convert<float>},   {Voxels::DTYPE_FLOAT64, "f8", Convert<double>},
    {Voxels::DTYPE_BOOL, "b1", Convert<uint8_t>}};

const Type& TypeOf(Voxels::Dtype dtype) { return *std::ranges::find(kTypes, dtype, &Type::dtype); }

std::string NameOf(Voxels::Dtype dtype) {
  return WordOf(*Voxels::Dtype_descriptor()->FindValueByNumber(dtype));
}

std::string SizeText(const Int3& size, int dimensions) {
  return absl::StrJoin(size.begin(), size.begin() + dimensions, " x ");
}

// What a header, which is a Python dictionary, has for `key`: the first stretch after it that lies
// between two of `marks`.
std::string_view ValueOf(std::string_view header, std::string_view key, std::string_view marks) {
  const size_t colon = header.find(':', header.find(key));
  const size_t open = header.find_first_of(marks, colon);
  if (open == std::string_view::npos) return {};
  return header.substr(open + 1, header.find_first_of(marks, open + 1) - open - 1);
}

// Files that get mistaken for raw voxels, by their first bytes.
const char* OtherFormat(std::string_view start) {
  using std::string_view_literals::operator""sv;
  constexpr std::pair<std::string_view, const char*> kFormats[] = {
      {"II*\0"sv, "a TIFF image"},     {"MM\0*"sv, "a TIFF image"},
      {"\x89PNG", "a PNG image"},      {"PK\x03\x04", "a ZIP or .npz archive"},
      {"\x1f\x8b", "a gzip archive"},  {"\x89HDF", "an HDF5 file"},
      {"CDF", "a NetCDF file"},        {"NRRD", "an NRRD file"},
      {"MATLAB", "a MATLAB file"},     {"version https://git-lfs", "a Git LFS pointer"},
      {"<", "an HTML or XML document"}};
  for (const auto& [magic, name] : kFormats) {
    if (start.starts_with(magic) && (magic.size() > 1 || start.find("</") != start.npos))
      return name;
  }
  return nullptr;
}

absl::Status NotVoxels(const char* format) {
  return absl::InvalidArgumentError(
      absl::StrFormat("is %s. Save the voxels as raw numbers, or with numpy.save", format));
}

}  // namespace

absl::StatusOr<ImageFile> ImageFile::Open(const std::filesystem::path& path, const Voxels& settings,
                                          int dimensions) {
  std::error_code error;
  const uint64_t bytes = std::filesystem::file_size(path, error);
  if (error) return absl::InternalError("could not be opened: " + error.message());
  std::string start(std::min<uint64_t>(bytes, kLongestHeader), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));

  ImageFile file;
  file.path_ = path;
  if (start.starts_with(kMagic)) {
    CUMULO_RETURN_IF_ERROR(file.ReadHeader(start, dimensions));
    CUMULO_RETURN_IF_ERROR(file.CheckSettings(settings, dimensions));
  } else if (settings.shape().empty()) {
    if (const char* format = OtherFormat(start)) return NotVoxels(format);
    return absl::InvalidArgumentError(absl::StrFormat(
        "is not a NumPy file. If its %d bytes are raw voxels, give their `shape`", bytes));
  } else {
    std::ranges::copy(settings.shape(), file.size_.begin());
    if (settings.dtype() != Voxels::DTYPE_UNSPECIFIED) file.dtype_ = settings.dtype();
    file.big_endian_ = settings.byte_order() == Voxels::BYTE_ORDER_BIG;
  }
  CUMULO_RETURN_IF_ERROR(file.CheckLength(bytes, start, dimensions));
  return file;
}

// After the magic come two bytes of version, the header's length in two bytes (four from version
// 2 on), and the header.
absl::Status ImageFile::ReadHeader(std::string_view start, int dimensions) {
  constexpr size_t kLengthAt = 8;
  if (start.size() < kLengthAt + 4) return CutOff("it ends inside its NumPy header");
  const size_t length_bytes = start[kMagic.size()] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &start[kLengthAt], length_bytes);
  header_bytes_ = kLengthAt + length_bytes + length;
  if (header_bytes_ > start.size()) return CutOff("its NumPy header has no end");
  const std::string_view header = start.substr(kLengthAt + length_bytes, length);

  const std::string_view descr = ValueOf(header, "descr", "'\"");
  const Type* type = std::ranges::find(kTypes, descr.substr(descr.empty() ? 0 : 1), &Type::code);
  if (type == std::end(kTypes) || header.find('[') != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "holds values of the type %s. Save it as integers, float32 or float64", Quoted(descr)));
  }
  dtype_ = type->dtype;
  big_endian_ = descr[0] == '>';

  const std::string shape(ValueOf(header, "shape", "()"));
  // Python 2 wrote an L after a long number.
  const std::vector<std::string> counts =
      absl::StrSplit(shape, absl::ByAnyChar(", L"), absl::SkipEmpty());
  if (std::ssize(counts) != dimensions) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "has the shape (%s), but a %dD case needs an array indexed %s", absl::CHexEscape(shape),
        dimensions, dimensions == 2 ? "[y, x]" : "[z, y, x]"));
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!absl::SimpleAtoi(counts[dimensions - 1 - axis], &size_[axis]) || size_[axis] < 1) {
      return Damaged("its shape holds no voxels");
    }
  }
  if (header.find("True") != std::string_view::npos) fast_axis_ = dimensions - 1;
  return absl::OkStatus();
}

absl::Status ImageFile::CheckSettings(const Voxels& settings, int dimensions) const {
  const auto differs = [](const std::string& found, const char* setting) {
    return absl::InvalidArgumentError(
        absl::StrFormat("holds %s, which is not what `%s` says. A NumPy file needs none; remove it",
                        found, setting));
  };
  if (!std::equal(settings.shape().begin(), settings.shape().end(), size_.begin())) {
    return differs(SizeText(size_, dimensions) + " voxels (x first)", "shape");
  }
  if (settings.dtype() != Voxels::DTYPE_UNSPECIFIED && settings.dtype() != dtype_) {
    return differs(NameOf(dtype_), "dtype");
  }
  if (settings.byte_order() != Voxels::BYTE_ORDER_UNSPECIFIED && TypeOf(dtype_).bytes() > 1 &&
      big_endian_ != (settings.byte_order() == Voxels::BYTE_ORDER_BIG)) {
    return differs(big_endian_ ? "big-endian numbers" : "little-endian numbers", "byte_order");
  }
  return absl::OkStatus();
}

absl::Status ImageFile::CheckLength(uint64_t bytes, std::string_view start, int dimensions) const {
  // In floating point, which cannot overflow.
  const double voxels = 1. * size_[0] * size_[1] * size_[2];
  const double expected = voxels * static_cast<double>(TypeOf(dtype_).bytes());
  const auto found = static_cast<double>(bytes - header_bytes_);
  if (found == expected) return absl::OkStatus();
  if (const char* format = OtherFormat(start)) return NotVoxels(format);
  std::string advice = header_bytes_ > 0 ? "Copy or save it again" : "Check `shape` and `dtype`";
  if (const double each = found / voxels;
      header_bytes_ == 0 && (each == 1 || each == 2 || each == 4 || each == 8)) {
    advice = absl::StrFormat("It would fit a `dtype` of %.0f bits", 8 * each);
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("has %.0f bytes of data, but %s voxels of %s take %.0f. %s", found,
                      SizeText(size_, dimensions), NameOf(dtype_), expected, advice));
}

absl::Status ImageFile::Read(LineVisitor visit) const {
  const Type& type = TypeOf(dtype_);
  const std::array<size_t, 3> steps = {1, static_cast<size_t>(size_[0]),
                                       static_cast<size_t>(size_[0]) * size_[1]};
  const int middle = fast_axis_ == 1 ? 0 : 1, slow = 3 - fast_axis_ - middle;
  std::vector<double> values(size_[fast_axis_]);
  std::vector<char> bytes(values.size() * type.bytes());
  std::ifstream stream(path_, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(header_bytes_));
  for (int i = 0; i < size_[slow]; ++i) {
    for (int j = 0; j < size_[middle]; ++j) {
      if (!stream.read(bytes.data(), std::ssize(bytes))) {
        return absl::InternalError("could not be read from the worker's disk");
      }
      if (big_endian_) std::ranges::reverse(bytes);
      type.convert(bytes.data(), values);
      if (big_endian_) std::ranges::reverse(values);
      visit(values, i * steps[slow] + j * steps[middle], steps[fast_axis_]);
    }
  }
  return absl::OkStatus();
}

}  // namespace cumulo
