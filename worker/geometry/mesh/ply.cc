#include <absl/strings/ascii.h>

#include <bit>
#include <cstring>

#include "worker/geometry/mesh/formats.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

struct PlyType {
  std::string_view name, other_name;
  size_t size;
  double (*load)(const char*);
};

template <class T>
constexpr PlyType MakeType(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(T), [](const char* bytes) {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array kPlyTypes = {
    MakeType<int8_t>("char", "int8"),    MakeType<uint8_t>("uchar", "uint8"),
    MakeType<int16_t>("short", "int16"), MakeType<uint16_t>("ushort", "uint16"),
    MakeType<int32_t>("int", "int32"),   MakeType<uint32_t>("uint", "uint32"),
    MakeType<int64_t>("long", "int64"),  MakeType<uint64_t>("ulong", "uint64"),
    MakeType<float>("float", "float32"), MakeType<double>("double", "float64")};

struct Property {
  std::string_view name;
  const PlyType* type = nullptr;
  // Set for a list.
  const PlyType* length_type = nullptr;
};

struct Element {
  std::string_view name;
  double count = 0;
  std::vector<Property> properties;
};

class PlyReader {
 public:
  // `text` is the normalised header, with the data if that is text too.
  PlyReader(std::string_view text, std::string_view binary) : words_(text), binary_(binary) {}

  ParsedMesh Read() && {
    CUMULO_RETURN_IF_ERROR(ReadHeader());
    for (const Element& element : elements_) {
      if (element.properties.empty()) continue;
      if (element.name == "vertex" && !HasCoordinates(element)) {
        return Damaged("its vertices lack x, y or z");
      }
      for (int64_t i = 0; i < element.count; ++i) CUMULO_RETURN_IF_ERROR(ReadRecord(element));
    }
    return std::move(polygons_).Triangulate();
  }

 private:
  static bool HasCoordinates(const Element& element) {
    return std::ranges::all_of(std::array{"x", "y", "z"}, [&](std::string_view name) {
      return std::ranges::contains(element.properties, name, &Property::name);
    });
  }

  absl::Status ReadHeader() {
    for (std::string_view word; (word = words_.Next()) != "end_header"; words_.SkipLine()) {
      if (word.empty()) return Damaged("its PLY header has no end");
      if (word == "format") format_ = words_.Next();
      if (word == "element") {
        elements_.emplace_back().name = words_.Next();
        CUMULO_ASSIGN_OR_RETURN(elements_.back().count, words_.Number());
      }
      if (word == "property") CUMULO_RETURN_IF_ERROR(ReadProperty());
    }
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
      return Damaged(Quoted(format_) + " is not a PLY format");
    }
    return absl::OkStatus();
  }

  absl::Status ReadProperty() {
    if (elements_.empty()) return words_.Error("a property comes before any element");
    Property& property = elements_.back().properties.emplace_back();
    std::string_view word = words_.Next();
    if (word == "list") {
      CUMULO_ASSIGN_OR_RETURN(property.length_type, FindType(words_.Next()));
      word = words_.Next();
    }
    CUMULO_ASSIGN_OR_RETURN(property.type, FindType(word));
    property.name = words_.Next();
    return absl::OkStatus();
  }

  absl::StatusOr<const PlyType*> FindType(std::string_view name) const {
    for (const PlyType& type : kPlyTypes) {
      if (name == type.name || name == type.other_name) return &type;
    }
    return words_.Error(Quoted(name) + " is not a PLY type");
  }

  absl::Status ReadRecord(const Element& element) {
    Vec3 point;
    for (const Property& property : element.properties) {
      const std::string_view name = property.name;
      if (property.length_type != nullptr) {
        const bool face =
            element.name == "face" && (name == "vertex_indices" || name == "vertex_index");
        CUMULO_RETURN_IF_ERROR(ReadList(property, face));
        continue;
      }
      CUMULO_ASSIGN_OR_RETURN(const double value, ReadValue(*property.type));
      if (name == "x" || name == "y" || name == "z") point[name[0] - 'x'] = value;
    }
    if (element.name == "vertex") polygons_.vertices.push_back(point);
    return absl::OkStatus();
  }

  absl::Status ReadList(const Property& property, bool face) {
    CUMULO_ASSIGN_OR_RETURN(const double length, ReadValue(*property.length_type));
    for (int64_t i = 0; i < length; ++i) {
      CUMULO_ASSIGN_OR_RETURN(const double index, ReadValue(*property.type));
      const bool whole = index == std::floor(index) && std::abs(index) <= UINT32_MAX;
      if (face) polygons_.corners.push_back(whole ? static_cast<int64_t>(index) : -1);
    }
    if (face) polygons_.ends.push_back(polygons_.corners.size());
    return absl::OkStatus();
  }

  absl::StatusOr<double> ReadValue(const PlyType& type) {
    if (format_ == "ascii") return words_.Number();
    if (binary_.size() < type.size) return CutOff("it holds less than its PLY header promises");
    std::array<char, sizeof(double)> bytes;
    binary_.remove_prefix(binary_.copy(bytes.data(), type.size));
    if ((format_ == "binary_big_endian") != (std::endian::native == std::endian::big)) {
      std::ranges::reverse(std::span(bytes).first(type.size));
    }
    return type.load(bytes.data());
  }

  Words words_;
  std::string_view binary_, format_;
  std::vector<Element> elements_;
  Polygons polygons_;
};

}  // namespace

ParsedMesh ParsePly(std::string bytes) {
  constexpr std::string_view kEnd = "end_header";
  const auto [begin, end] = std::ranges::search(bytes, kEnd, {}, absl::ascii_tolower);
  if (begin == end) return CutOff("its PLY header has no end");
  const size_t line_end = std::min(bytes.find('\n', end - bytes.begin()), bytes.size() - 1);
  std::string header = bytes.substr(0, line_end + 1);
  NormalizeText(header);
  if (header.find("binary_") != std::string::npos) {
    return PlyReader(header, std::string_view(bytes).substr(header.size())).Read();
  }
  NormalizeText(bytes);
  return PlyReader(bytes, {}).Read();
}

}  // namespace cumulo
