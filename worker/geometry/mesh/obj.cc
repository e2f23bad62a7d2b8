#include <absl/strings/str_replace.h>
#include <tiny_obj_loader.h>

#include <sstream>

#include "worker/geometry/mesh/formats.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

using Headings = std::vector<Polygons::Heading>;

// Finds the parts: the objects if there are several, and else the groups. It checks the lines too,
// as tinyobjloader reads a missing or unreadable coordinate as zero, and says nothing.
absl::StatusOr<Headings> ScanLines(std::string_view text, std::string_view original) {
  Words words(text);
  Headings objects, all;
  size_t faces = 0;
  for (std::string_view word = words.Next(); !word.empty(); words.SkipLine(), word = words.Next()) {
    if (word == "v") CUMULO_RETURN_IF_ERROR(words.Point().status());
    if (word == "f") ++faces;
    for (int corner = 0; word == "f" && corner < 3; ++corner, words.Next()) {
      if (words.AtLineEnd()) return words.Error("a face has under three vertices");
    }
    if (word != "o" && word != "g") continue;
    const size_t begin = words.position();
    size_t end = begin;
    for (; !words.AtLineEnd(); end = words.position()) words.Next();
    all.push_back({faces, PartName(original, begin, end)});
    if (word == "o") objects.push_back(all.back());
  }
  return objects.size() > 1 ? objects : all;
}

// Comments may follow data, and a backslash continues a line. All else keeps its place.
void JoinLinesAndBlankComments(std::string& text) {
  for (size_t i = text.find('#'); i != std::string::npos; i = text.find('#', i + 1)) {
    // "1.#QNAN" is no comment.
    if (i > 0 && text[i - 1] == '.') continue;
    for (; i < text.size() && text[i] != '\n'; ++i) text[i] = ' ';
  }
  absl::StrReplaceAll({{"\\\n", "  "}, {"\\ \n", "   "}}, &text);
}

void AddVertex(void* target, double x, double y, double z, double /*weight*/) {
  static_cast<Polygons*>(target)->vertices.push_back({x, y, z});
}

void AddFace(void* target, tinyobj::index_t* corners, int count) {
  Polygons& polygons = *static_cast<Polygons*>(target);
  for (const tinyobj::index_t& corner : std::span(corners, count)) {
    // Indices count from one, or backwards from the latest vertex.
    const int64_t index = corner.vertex_index;
    polygons.corners.push_back(index < 0 ? std::ssize(polygons.vertices) + index : index - 1);
  }
  polygons.ends.push_back(polygons.corners.size());
}

}  // namespace

ParsedMesh ParseObj(std::string text) {
  const std::string original = text;
  NormalizeText(text);
  JoinLinesAndBlankComments(text);
  Polygons polygons;
  CUMULO_ASSIGN_OR_RETURN(polygons.headings, ScanLines(text, original));
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = AddVertex;
  callbacks.index_cb = AddFace;
  std::istringstream stream(std::move(text));
  // With no material reader, it opens no file.
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &polygons, nullptr)) {
    return Damaged("it cannot be read as OBJ");
  }
  return std::move(polygons).Triangulate();
}

}  // namespace cumulo
