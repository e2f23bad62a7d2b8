#include <absl/strings/str_format.h>

#include <bit>
#include <cstring>
#include <utility>

#include "common/limits.h"
#include "worker/geometry/mesh/formats.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

static_assert(std::endian::native == std::endian::little);

// 80 bytes of text and a count; then, for each triangle, a normal, three corners and two bytes.
constexpr size_t kHeaderBytes = 84, kNormalBytes = 12, kTriangleBytes = 50;
static_assert(kLargestMesh / kTriangleBytes <= kMostTriangles, "so the count needs no check");

size_t PromisedTriangles(std::string_view bytes) {
  uint32_t count = 0;
  std::memcpy(&count, &bytes[kHeaderBytes - sizeof count], sizeof count);
  return count;
}

// A solid's name may hold any word. It ends with its line, or at the first facet.
std::string ReadName(Words& words, std::string_view original) {
  const size_t begin = words.position();
  size_t end = begin, end_before = begin;
  for (std::string_view last; !words.AtLineEnd();) {
    const std::string_view word = words.Next();
    if (std::exchange(last, word) == "facet" && word == "normal") {
      return PartName(original, begin, end_before);
    }
    end_before = std::exchange(end, words.position());
  }
  return PartName(original, begin, end);
}

}  // namespace

bool HasBinaryStlLength(std::string_view bytes, bool may_be_longer) {
  if (bytes.size() < kHeaderBytes) return false;
  const size_t length = kHeaderBytes + kTriangleBytes * PromisedTriangles(bytes);
  return length == bytes.size() ||
         (may_be_longer && length > kHeaderBytes && length < bytes.size());
}

ParsedMesh ParseBinaryStl(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return CutOff("it is shorter than the header of an STL file");
  const size_t present = (bytes.size() - kHeaderBytes) / kTriangleBytes;
  const size_t promised = PromisedTriangles(bytes);
  if (promised > present) {
    return CutOff(absl::StrFormat("its STL header promises %d triangles, but it has room for %d",
                                  promised, present));
  }
  // A program that writes to a stream cannot go back to fill in the count.
  std::vector<Triangle> triangles(promised == 0 ? present : promised);
  for (size_t i = 0; i < triangles.size(); ++i) {
    std::array<std::array<float, 3>, 3> corners;
    std::memcpy(&corners, &bytes[kHeaderBytes + i * kTriangleBytes + kNormalBytes], sizeof corners);
    std::ranges::transform(corners, triangles[i].begin(), Vec3::From<std::array<float, 3>>);
  }
  return Soup::Of(std::move(triangles));
}

ParsedMesh ParseAsciiStl(std::string text) {
  const std::string original = text;
  NormalizeText(text);
  Words words(text);
  Polygons polygons;
  size_t corners = 0;
  bool ended = false;
  // Normals are passed over, whatever they hold.
  for (std::string_view last, word; !(word = words.Next()).empty(); last = word) {
    if (word == "vertex") {
      CUMULO_ASSIGN_OR_RETURN(const Vec3 point, words.Point());
      polygons.corners.push_back(std::ssize(polygons.vertices));
      polygons.vertices.push_back(point);
      ++corners;
      ended = false;
    } else if (word == "endloop" || (word == "endfacet" && corners > 0)) {
      if (std::exchange(corners, 0) < 3) return words.Error("a facet has under three vertices");
      polygons.ends.push_back(polygons.corners.size());
    } else if (word == "solid" || word.starts_with("endsolid")) {
      ended = word != "solid" || last == "end";
      polygons.headings.push_back({polygons.ends.size(), ReadName(words, original)});
    }
  }
  if (!ended || corners > 0) return CutOff("it does not end with `endsolid`");
  return std::move(polygons).Triangulate();
}

}  // namespace cumulo
