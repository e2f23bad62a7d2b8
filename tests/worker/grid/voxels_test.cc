#include <random>

#include "tests/worker/geometry/meshes.h"
#include "tests/worker/grid/layouts.h"

namespace cumulo {
namespace {

using testing::AllOf;
using testing::ElementsAre;

// An image of 4 x 3 x 2 voxels, of which (1, 0, 0), (2, 0, 0) and (3, 2, 1) are solid.
bool IsSolid(int x, int y, int z) { return (y + z == 0 && x % 3 != 0) || x + y + z == 6; }

template <class T>
std::string Data(T solid, T pore, bool big_endian = false, bool fortran = false) {
  std::string bytes;
  for (int i = 0; i < 24; ++i) {
    const bool here =
        fortran ? IsSolid(i / 6, i / 2 % 3, i % 2) : IsSolid(i % 4, i / 4 % 3, i / 12);
    bytes += Bytes(here ? solid : pore, big_endian);
  }
  return bytes;
}

std::string Npy(const std::string& descr, const std::string& shape = "2, 3, 4",
                const std::string& fortran = "False", int version = 1) {
  const std::string header = absl::StrFormat(
      "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }   \n", descr, fortran, shape);
  return "\x93NUMPY" + Bytes<uint16_t>(version) +
         (version == 1 ? Bytes<uint16_t>(header.size()) : Bytes<uint32_t>(header.size())) + header;
}

absl::StatusOr<LaidOut> Rock(const std::string& bytes, const std::string& settings = "") {
  return LayOut(
      "domain: {min: [1, 0, 0], max: [5, 3, 2], cell_size: 1, periodic: [x, y, z]}\n"
      "bodies: [{name: rock, voxels: {file: a, voxel_size: 1, origin: [1, 0, 0], " +
          settings + "}}]",
      {{"a", bytes}});
}

TEST(Voxels, AreTheSameInEveryForm) {
  const std::string shape = "shape: [4, 3, 2], ";
  for (const auto& [bytes, settings] : std::vector<std::pair<std::string, std::string>>{
           {Data<uint8_t>(255, 0), shape},
           {Data<uint8_t>(0, 1), shape + "solid: [0, 0]"},
           {Data<int16_t>(-3, 700), shape + "dtype: int16, solid: [-5, 0]"},
           {Data<uint16_t>(256, 1, true),
            shape + "dtype: uint16, byte_order: big, solid: [9, 999]"},
           {Npy("|b1") + Data<uint8_t>(1, 0), ""},
           {Npy("<i8", "2L, 3L, 4L") + Data<int64_t>(7, 0), shape + "dtype: int64"},
           {Npy(">f4") + Data<float>(0.8, 0.1, true), "solid: [0.5, 1]"},
           {Npy("<f8", "2, 3, 4", "True", 2) + Data<double>(1, 0, false, true), ""}}) {
    SCOPED_TRACE(bytes.substr(0, 60) + settings);
    const LaidOut layout = Must(Rock(bytes, settings));
    for (int i = 0; i < 24; ++i) {
      EXPECT_EQ(layout.grid->IdOf({i % 4, i / 4 % 3, i / 12}) == 0,
                IsSolid(i % 4, i / 4 % 3, i / 12));
    }
    layout.ForEachLink("rock", [](const CutLink& link, const Vec3& /*point*/) {
      ASSERT_NEAR(link.fraction, 0.5, 2e-3);
    });
  }
}

TEST(Voxels, HaveTrianglesAndAnOutline) {
  const LaidOut layout = Must(Rock(Npy("|u1") + Data<uint8_t>(1, 0)));
  EXPECT_NEAR(VolumeInTriangles(*layout.scene.shapes[0]), 3, 1e-9);
  const v1::Case spec = CaseWith({}, "min: [1, 0, 0] max: [5, 3, 2] cell_size: 1");
  EXPECT_NEAR(MeasureOutline(layout.scene, spec, {1, 0, 0}, {0, 0, 1}).area, 2, 1e-3);
}

TEST(Voxels, AreNeverMisread) {
  const std::string bytes = Data<uint8_t>(1, 0);
  EXPECT_THAT(Rock(bytes), FailsWith("If its 24 bytes are raw voxels, give their `shape`"));
  EXPECT_THAT(Rock(bytes, "shape: [4, 3, 3]"),
              FailsWith("has 24 bytes of data, but 4 x 3 x 3 voxels of uint8 take 36"));
  EXPECT_THAT(Rock(bytes + bytes, "shape: [4, 3, 2]"), FailsWith("a `dtype` of 16 bits"));
  EXPECT_THAT(Rock(bytes, "shape: [4, 3, 2.5]"), FailsWith("a whole number"));
  EXPECT_THAT(Rock(bytes, "shape: [1e9, 1e9, 1e9]"), FailsWith("has 24 bytes"));
  EXPECT_THAT(Rock(std::string("II*\0", 4) + bytes, "shape: [4, 3, 2]"), FailsWith("a TIFF image"));
  EXPECT_THAT(Rock(Npy("|u1") + bytes, "shape: [2, 3, 4]"),
              FailsWith("4 x 3 x 2 voxels (x first)"));
  EXPECT_THAT(Rock(Npy("|u1") + bytes, "dtype: int8"), FailsWith("holds uint8"));
  EXPECT_THAT(Rock(Npy("|u1", "6, 4") + bytes), FailsWith("indexed [z, y, x]"));
  EXPECT_THAT(Rock(Npy("<c8") + bytes), FailsWith("the type \"<c8\""));
  EXPECT_THAT(Rock(Npy("|u1") + Data<uint8_t>(2, 1)),
              AllOf(FailsWith("values from 1 to 2"), FailsWith("`solid: [LOW, HIGH]`")));
  EXPECT_THAT(Rock(Npy("|u1") + bytes, "solid: [128, 255]"), FailsWith("none is solid"));
  EXPECT_THAT(Rock(Npy("<f4") + Data<float>(NAN, 0)), FailsWith("NaN"));
  const std::string whole = Npy("|u1") + bytes;
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_TRUE(absl::IsInvalidArgument(Rock(whole.substr(0, size)).status())) << size;
  }
}

TEST(Voxels, ThatShareOnlyEdgesAreTight) {
  std::string diagonal;
  for (int i = 0; i < 64; ++i) diagonal += static_cast<char>(i % 8 == i / 8);
  // With cells of the voxels' size, smaller and larger.
  for (const double cell : {1., 0.5, 0.8, 2.}) {
    const LaidOut layout =
        Must(LayOut(absl::StrFormat("domain: {min: [0, 0], max: [8, 8], cell_size: %g}\n", cell) +
                        "boundaries: {x_min: outlet, x_max: outlet, y_min: wall, y_max: wall}\n"
                        "bodies: [{name: wall, voxels: {file: a, voxel_size: 1}}]",
                    {{"a", Npy("|u1", "8, 8") + diagonal}}));
    EXPECT_EQ(2 * layout.CountReached({0.1, 7.9, 0}), layout.grid->fluid_cells()) << cell;
  }
}

TEST(Voxels, KeepTheirPorosityOnAnyGrid) {
  std::mt19937 random(1);
  std::string foam;
  for (int i = 0; i < 4096; ++i) foam += static_cast<char>(random() % 10 == 0);
  for (const double cell : {0.125, 0.0625, 0.05}) {
    const LaidOut layout = Must(LayOut(
        absl::StrFormat(
            "domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: %g, periodic: [x, y, z]}\n",
            cell) +
            "bodies: [{name: foam, voxels: {file: a, voxel_size: 0.0625, shape: [16, 16, 16]}}]",
        {{"a", foam}}));
    EXPECT_NEAR(layout.FluidVolume(), 0.9, 0.03) << cell;
  }
}

TEST(Voxels, ShortOfThePeriodGetAWarning) {
  EXPECT_THAT(Must(Rock(Data<uint8_t>(1, 0), "shape: [2, 6, 2]")).Warnings(),
              ElementsAre("image_short"));
}

}  // namespace
}  // namespace cumulo
