#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "tests/worker/geometry/meshes.h"
#include "worker/geometry/mesh/child_process.h"

namespace cumulo {
namespace {

using absl::StrReplaceAll;
using testing::AllOf;

std::string CubeObj() {
  std::string text = "# cube\nmtllib cube.mtl\nusemtl steel\n";
  for (int i = 0; i < 8; ++i) {
    const Vec3 p = Corner(kCube, i);
    text += absl::StrFormat("v %g %g %g\n", p.x, p.y, p.z);
  }
  for (const auto& [a, b, c, d] : kBoxFaces) {
    text += absl::StrFormat("f %d %d/1 %d//1 %d/1/1\n", a + 1, b + 1, c - 8, d - 8);
  }
  return text;
}

std::string CubePly(const std::string& format) {
  std::string bytes = "ply\nformat " + format +
                      " 1.0\ncomment a cube\nelement vertex 8\nproperty double x\n"
                      "property uchar red\nproperty float y\nproperty float32 z\nelement face 6\n"
                      "property list uchar int vertex_indices\nproperty short part\nend_header\n";
  const auto add = [&](auto... values) {
    ((bytes += format == "ascii" ? std::to_string(values) + " "
                                 : Bytes(values, format == "binary_big_endian")),
     ...);
    if (format == "ascii") bytes += "\n";
  };
  for (int i = 0; i < 8; ++i) {
    const Vec3 p = Corner(kCube, i);
    add(p.x, uint8_t{13}, static_cast<float>(p.y), static_cast<float>(p.z));
  }
  for (const auto& [a, b, c, d] : kBoxFaces) add(uint8_t{4}, a, b, c, d, int16_t{-1});
  return bytes;
}

void ExpectCube(const std::string& name, const std::string& bytes) {
  SCOPED_TRACE(testing::PrintToString(bytes.substr(0, 200)));
  const absl::StatusOr<Scene> scene = LoadFile(name, bytes);
  ASSERT_TRUE(scene.ok()) << scene.status();
  const Voxels voxels = Voxelize(*scene);
  EXPECT_EQ(voxels.Count(), 11 * 11 * 11);
  EXPECT_TRUE(voxels.solid() == Voxelize(Load(BoxMesh())).solid());
  EXPECT_EQ(voxels.Leaks(), 0);
  EXPECT_TRUE(scene->warnings.empty());
}

void ExpectError(const std::string& name, const std::string& bytes, const std::string& cause) {
  const absl::Status status = LoadFile(name, bytes).status();
  EXPECT_THAT(status, AllOf(FailsWith(name), FailsWith(cause)));
  EXPECT_EQ(FieldOf(status), "bodies[0].mesh.file");
}

TEST(MeshFile, BinaryStlInEveryGuise) {
  const std::string stl = BinaryStl(BoxMesh());
  ExpectCube("a.stl", stl);
  ExpectCube("a.stl", BinaryStl(BoxMesh(), "solid facet vertex"));
  ExpectCube("A.STL", BinaryStl(BoxMesh(), "solid part\n") + "\r\n");
  ExpectCube("a.stl", BinaryStl(BoxMesh(), "<stl> facet vertex") + std::string(300, '\0'));
  ExpectCube("a.stl", std::string(stl).replace(80, 4, 4, '\0'));
  ExpectCube("no extension", stl);
}

TEST(MeshFile, TextAsItIsReallySaved) {
  for (const auto& [name, text] : std::map<std::string, std::string>{
           {"a.stl", AsciiStl(BoxMesh())}, {"a.obj", CubeObj()}, {"a.ply", CubePly("ascii")}}) {
    ExpectCube(name, text);
    ExpectCube("misnamed.stl", text);
    ExpectCube(name, "\xef\xbb\xbf" + StrReplaceAll(text, {{"\n", "\r\n"}}));
    ExpectCube(name, StrReplaceAll(absl::AsciiStrToUpper(text), {{"\n", "\r"}, {" ", " \t"}}));
    ExpectCube(name, StrReplaceAll(text, {{"\n", " \n\n  "}, {"0.", "0,"}}));
    ExpectCube(name,
               StrReplaceAll(text, {{"0.7", "+7.D-01 "}, {"-0.3", "-.3"}, {"0.700000", "7E-001"}}));
    ExpectCube(name, text.substr(0, text.size() - 1));
    std::string utf16 = "\xff\xfe";
    for (char c : text) utf16 += {c, '\0'};
    ExpectCube(name, utf16);
  }
}

TEST(MeshFile, OddStlAndObjLines) {
  const std::string stl = AsciiStl(BoxMesh());
  ExpectCube("a.stl", StrReplaceAll(stl, {{"normal 0 0 0", "normal -1.#IND nan 0"}}));
  ExpectCube("a.stl", StrReplaceAll(stl, {{"part", "vertex of a part"}}));
  ExpectCube("a.stl", StrReplaceAll(stl, {{"endsolid", "end solid"}}) + "\x1a");
  ExpectCube("a.stl", StrReplaceAll(stl, {{"\n", " "}}));
  ExpectCube("a.obj", StrReplaceAll(CubeObj(), {{"/1/1\n", " # face\n"}, {"//1", " \\\r\n"}}));
  ExpectCube("a.obj", "# One vertex, one facet\n" + CubeObj());
}

TEST(MeshFile, BinaryPly) {
  ExpectCube("a.ply", CubePly("binary_little_endian"));
  ExpectCube("a.ply", CubePly("binary_big_endian"));
  ExpectCube("a.ply", StrReplaceAll(CubePly("binary_big_endian"), {{"header\n", "header\r\n"}}));
}

TEST(MeshFile, ConcavePolygonsKeepTheirShape) {
  const std::string u = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\n";
  for (const char* face : {"f 1 2 3 4 5 6 7 8", "f 5 4 3 2 1 8 7 6"}) {
    double area = 0;
    for (const Triangle& t : Must(ParseMesh(u + face, "u.obj")).triangles)
      area += Norm(AreaVector(t));
    EXPECT_DOUBLE_EQ(area, 7);
  }
}

TEST(MeshFile, SaysWhatAFileIsInstead) {
  ExpectError("a.stl", "", "is empty");
  ExpectError("a.obj", "\xef\xbb\xbf \r\n", "is empty");
  ExpectError("a.stl", "\n\n<!DOCTYPE html>\n<html>facet vertex", "an HTML page");
  ExpectError("a.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:", "git lfs pull");
  ExpectError("a.stl", "ISO-10303-21;\nHEADER;", "a STEP file");
  ExpectError("a.stl", "PK\x03\x04" + std::string(100, '\0'), "ZIP");
  ExpectError("a.igs", "a part      S      1", "IGES");
  ExpectError("a.stl", "404: Not Found", "is not an STL, OBJ or PLY mesh");
  ExpectError("a.sldprt", std::string(200, '\0'), "is not an STL, OBJ or PLY mesh");
}

TEST(MeshFile, NoticesEveryCut) {
  for (const std::string& whole : {BinaryStl(BoxMesh(), "solid"), AsciiStl(BoxMesh()),
                                   CubePly("ascii"), CubePly("binary_big_endian")}) {
    for (size_t size = 5; size + 7 < whole.size(); ++size) {
      ASSERT_THAT(ParseMesh(whole.substr(0, size), "a.stl"), FailsWith("is cut off")) << size;
    }
  }
  ExpectError("a.stl", BinaryStl(BoxMesh()).substr(0, 300), "promises 12 triangles");
  ExpectError("a.obj", CubeObj() + "f 1 2", "on line 18, a face has under three vertices");
}

TEST(MeshFile, RefusesBadNumbersAndIndices) {
  Facets soup = BoxMesh();
  soup[0][1].y = NAN;
  ExpectError("a.stl", BinaryStl(soup), "NaN");
  ExpectError("a.stl", AsciiStl(soup), "on line 5, a coordinate is NaN");
  ExpectError("a.obj", "v 0 nan 0\n" + CubeObj(), "on line 1, a coordinate is NaN");
  ExpectError("a.obj", "v 0 0 1.#QNAN\n" + CubeObj(), "\"1.#qnan\" is not a number");
  ExpectError("a.obj", "v 1,000.5 0 0\n" + CubeObj(), "is not a number");
  ExpectError("a.obj", "v 0 0\n" + CubeObj(), "three coordinates");
  for (const char* face : {"f 1 2 9", "f 0 1 2", "f 1 2 -9", "f 1 2 x"}) {
    ExpectError("a.obj", CubeObj() + face, "face 7 has an index that is none of the 8 vertices");
  }
  const std::string ply = CubePly("ascii");
  ExpectError("a.ply", StrReplaceAll(ply, {{"4 0 4 6 2", "4 0 4 6 8"}}), "face 1 has an index");
  ExpectError("a.ply", StrReplaceAll(ply, {{"double x", "double u"}}), "lack x, y or z");
  ExpectError("a.ply", StrReplaceAll(ply, {{"double", "quad"}}), "not a PLY type");
  ExpectError("a.ply", StrReplaceAll(ply, {{"face 6", "face 4000000000"}}), "cut off");
}

TEST(MeshFile, NeedsTriangles) {
  ExpectError("a.stl", BinaryStl({}), "no triangles");
  ExpectError("a.stl", AsciiStl({}), "no triangles");
  ExpectError("a.stl", AsciiStl(Facets(3)), "no triangles");
  ExpectError("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles");
  ExpectError("a.ply", StrReplaceAll(CubePly("ascii"), {{"face 6", "face 0"}}), "no triangles");
}

TEST(MeshFile, NamesAreQuotedSafely) {
  EXPECT_THAT(LoadFile("\x1b[2J.stl", ""), FailsWith("\"\\x1b[2J.stl\" is empty"));
  EXPECT_THAT(LoadScene(CaseWith({"mesh {file: 'a.stl'}"}), {}), FailsWith("was not uploaded"));
}

TEST(MeshFile, RandomDamageGivesAMeshOrAnError) {
  std::mt19937 random(1);
  for (const std::string& whole : {BinaryStl(BoxMesh()), AsciiStl(BoxMesh()), CubeObj(),
                                   CubePly("ascii"), CubePly("binary_little_endian")}) {
    for (int trial = 0; trial < 500; ++trial) {
      std::string bytes = whole;
      for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
      const ParsedMesh mesh = ParseMesh(bytes, "a.stl");
      EXPECT_TRUE(mesh.ok() ? !mesh->triangles.empty() : absl::IsInvalidArgument(mesh.status()));
    }
  }
}

TEST(Polygons, AreCountedBeforeTheyAreCut) {
  Polygons polygons;
  polygons.ends = {4, 50'000'005};
  EXPECT_THAT(std::move(polygons).Triangulate(),
              FailsWith("has 50000001 triangles, past the limit"));
}

constexpr ChildLimits kLimits = {std::chrono::seconds(60), 64 << 20};

#ifdef __SANITIZE_ADDRESS__
// Its operator new aborts where others throw.
constexpr char kOutOfMemory[] = "crashed";
#else
constexpr char kOutOfMemory[] = "too much memory";
#endif

TEST(ParseInChild, SurvivesItsParser) {
  EXPECT_THAT(ParseInChild([]() -> ParsedMesh { std::abort(); }, kLimits), FailsWith("crashed"));
  EXPECT_THAT(ParseInChild([] { return Soup::Of(Facets(10'000'000)); }, kLimits),
              FailsWith(kOutOfMemory));
  const auto hang = []() -> ParsedMesh {
    while (true) pause();
  };
  EXPECT_THAT(ParseInChild(hang, {std::chrono::milliseconds(20), kLimits.bytes}),
              FailsWith("too long"));
  EXPECT_EQ(Must(ParseInChild([] { return Soup::Of(Facets(100'000)); }, kLimits)).triangles.size(),
            100'000);
}

TEST(ParseInChild, HidesTheParentsDescriptors) {
  const int descriptor = dup(STDERR_FILENO);
  const auto count_open = [&] {
    return Soup::Of(Facets(fcntl(descriptor, F_GETFD) == -1 ? 0 : 1));
  };
  EXPECT_EQ(count_open().triangles.size(), 1);
  EXPECT_TRUE(Must(ParseInChild(count_open, kLimits)).triangles.empty());
  close(descriptor);
}

}  // namespace
}  // namespace cumulo
