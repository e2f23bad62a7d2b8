#include "worker/geometry/mesh/formats.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "common/limits.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

constexpr char kExport[] = "Export the part from your CAD program as STL, OBJ or PLY";
constexpr char kDownload[] = "Download the raw file, not the page that shows it";

// Files that get mistaken for meshes, by their first bytes in lower case or by their extension.
struct Impostor {
  std::string_view start, extension;
  const char *kind, *fix;
};
constexpr Impostor kImpostors[] = {
    {"<!doctype html", "", "an HTML page", kDownload},
    {"<html", "", "an HTML page", kDownload},
    {"version https://git-lfs", "", "a Git LFS pointer", "Fetch the real file with `git lfs pull`"},
    {"iso-10303-21", "", "a STEP file", kExport},
    {"<", "", "an XML or HTML document", kExport},
    {"pk\x03\x04", ".3mf", "a ZIP archive or 3MF file", "Unpack it, or export the part as STL"},
    {"\x1f\x8b", "", "a gzip archive", "Unpack it with `gunzip`"},
    {"gltf", ".gltf", "a glTF file", kExport},
    {"%pdf", "", "a PDF document", kExport},
    {"", ".igs", "an IGES file", kExport},
    {"", ".iges", "an IGES file", kExport},
};

absl::Status RefuseImpostors(std::string_view head, const std::string& extension) {
  for (const Impostor& impostor : kImpostors) {
    if ((!impostor.start.empty() && head.starts_with(impostor.start)) ||
        (!extension.empty() && extension == impostor.extension)) {
      return absl::InvalidArgumentError(
          absl::StrFormat("is %s, not a mesh. %s", impostor.kind, impostor.fix));
    }
  }
  return absl::OkStatus();
}

bool IsUtf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

// All that matters in a mesh is ASCII, so UTF-16 is read by dropping its zero bytes.
void DropByteOrderMark(std::string& bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  if (IsUtf16(bytes)) {
    bytes.erase(0, 2);
    std::erase(bytes, '\0');
  }
}

ParsedMesh ParseAnyFormat(std::string bytes, const std::string& extension) {
  if (HasBinaryStlLength(bytes, extension == ".stl" && !IsUtf16(bytes)))
    return ParseBinaryStl(bytes);
  DropByteOrderMark(bytes);
  const absl::string_view content = absl::StripLeadingAsciiWhitespace(bytes);
  if (content.empty()) return absl::InvalidArgumentError("is empty. Copy or export it again");
  const std::string head = absl::AsciiStrToLower(content.substr(0, 1024));
  const auto holds = [&](const auto& part) { return head.find(part) != std::string::npos; };
  CUMULO_RETURN_IF_ERROR(RefuseImpostors(head, extension));

  if (Words(head).Next() == "ply") return ParsePly(std::move(bytes));
  if (holds("facet") && holds("vertex") && extension != ".obj") {
    return ParseAsciiStl(std::move(bytes));
  }
  if (holds('\0')) {
    if (extension == ".stl") return ParseBinaryStl(bytes);
  } else if (head.starts_with("solid")) {
    return ParseAsciiStl(std::move(bytes));
  } else if (extension == ".obj" || holds("\nv ")) {
    return ParseObj(std::move(bytes));
  }
  return absl::InvalidArgumentError(absl::StrFormat("is not an STL, OBJ or PLY mesh. %s", kExport));
}

absl::Status CheckCoordinates(std::span<const Vec3> points) {
  // Products of four coordinates must not overflow.
  constexpr double kLargest = 1e50;
  for (const Vec3& point : points) {
    if (!(Norm(point) < kLargest)) return Damaged("a coordinate is NaN or infinite");
  }
  return absl::OkStatus();
}

absl::Status CheckTriangleCount(std::span<const size_t> polygon_ends) {
  size_t triangles = 0, start = 0;
  for (const size_t end : polygon_ends) {
    triangles += std::max<size_t>(end - std::exchange(start, end), 2) - 2;
  }
  if (triangles <= kMostTriangles) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "has %d triangles, past the limit of %d. Export a coarser mesh", triangles, kMostTriangles));
}

}  // namespace

ParsedMesh ParseMesh(std::string bytes, const std::string& name) {
  const std::string extension =
      absl::AsciiStrToLower(std::filesystem::path(name).extension().string());
  CUMULO_ASSIGN_OR_RETURN(Soup soup, ParseAnyFormat(std::move(bytes), extension));
  const std::vector<Triangle>& triangles = soup.triangles;
  for (const Triangle& triangle : triangles) CUMULO_RETURN_IF_ERROR(CheckCoordinates(triangle));
  if (std::ranges::all_of(triangles, [](const Triangle& t) { return AreaVector(t) == Vec3(); })) {
    return absl::InvalidArgumentError(
        "holds no triangles. Export the part's surface as a mesh, not as points or curves");
  }
  return soup;
}

ParsedMesh Polygons::Triangulate() && {
  CUMULO_RETURN_IF_ERROR(CheckTriangleCount(ends));
  CUMULO_RETURN_IF_ERROR(CheckCoordinates(vertices));
  IndexedMesh mesh = {std::move(vertices), {}, {}};
  std::vector<std::string> names;
  std::map<std::string, uint32_t> numbers;
  const auto number_of = [&](const std::string& name) {
    const auto [entry, added] = numbers.try_emplace(name.empty() ? "unnamed" : name, names.size());
    if (added) names.push_back(entry->first);
    return entry->second;
  };
  auto next = headings.begin();
  uint32_t part = 0;
  std::vector<uint32_t> loop;
  for (size_t polygon = 0, corner = 0; polygon < ends.size(); ++polygon) {
    const auto last = next;
    while (next != headings.end() && next->first_polygon <= polygon) ++next;
    if (next != last || polygon == 0) part = number_of(next == last ? "" : (next - 1)->name);
    for (loop.clear(); corner < ends[polygon]; ++corner) {
      if (corners[corner] < 0 || corners[corner] >= std::ssize(mesh.vertices)) {
        return Damaged(absl::StrFormat("face %d has an index that is none of the %d vertices",
                                       polygon + 1, mesh.vertices.size()));
      }
      loop.push_back(corners[corner]);
    }
    mesh.AddPolygon(loop, part);
  }
  return Soup{mesh.Triangles(), std::move(names), std::move(mesh.parts)};
}

}  // namespace cumulo
