#include <gtest/gtest.h>
#include <png.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "tests/support/files.h"
#include "tests/support/status.h"
#include "worker/output/field_reader.h"
#include "worker/output/field_series.h"
#include "worker/output/results.h"

namespace cumulo {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::HasSubstr;

Field AtRest(const Int3& size, int dimensions = 3) {
  Field field{0, dimensions, size, {-1, 2, -0.25}, 0.5, {}, {}, {}};
  field.velocity.resize(3 * field.cells());
  field.pressure.resize(field.cells());
  field.solid.resize(field.cells());
  return field;
}

// Velocity and pressure count up, and every fifth cell is solid.
Image Counting(const Int3& size) {
  Image image;
  image.size = size;
  image.origin = {-1, 2, -0.25};
  image.spacing = 0.5;
  image.solid = HostArray<uint8_t>(size[0] * size[1] * size[2]);
  for (size_t i = 0; i < image.cells(); i += 5) image.solid[i] = 1;
  for (const auto& [name, components] : {std::pair{"velocity", 3}, {"pressure", 1}}) {
    const std::span<float> values = image.Add(name, components).values;
    std::iota(values.begin(), values.end(), 0.5F * components);
  }
  return image;
}

Image Flat() {
  Image image = Counting({4, 3, 1});
  image.flat[2] = true;
  image.origin.z = 0;
  return image;
}

// A named array of a .vti file, found as a reader would find it.
template <class T>
std::vector<T> ArrayOf(const std::string& file, const std::string& name) {
  const size_t attribute = file.find("offset=\"", file.find("Name=\"" + name));
  const size_t offset = std::stoul(file.substr(attribute + std::strlen("offset=\""), 20));
  const char* block = &file.at(file.find('_', file.find("<AppendedData")) + 1 + offset);
  uint64_t bytes = 0;
  std::memcpy(&bytes, block, sizeof(bytes));
  std::vector<T> values(bytes / sizeof(T));
  std::memcpy(values.data(), block + sizeof(bytes), bytes);
  return values;
}

struct Picture {
  using Rgb = std::array<uint8_t, 3>;

  explicit Picture(const std::filesystem::path& path) {
    image.version = PNG_IMAGE_VERSION;
    EXPECT_TRUE(png_image_begin_read_from_file(&image, path.c_str()));
    image.format = PNG_FORMAT_RGB;
    pixels.resize(image.width * image.height);
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  }

  // The first pixel from the top that starts a run of a colour, which text never has.
  std::pair<int, int> Find(const Rgb& colour) const {
    const int index = std::search_n(pixels.begin(), pixels.end(), 50, colour) - pixels.begin();
    return {index % image.width, index / image.width};
  }

  png_image image{};
  std::vector<Rgb> pixels;
};

constexpr Picture::Rgb kSlowest = {68, 1, 84};
constexpr Picture::Rgb kFastest = {253, 231, 37};
constexpr Picture::Rgb kSolid = {197, 197, 197};

class FieldsTest : public testing::Test {
 protected:
  Picture Draw(const Field& slice) {
    Must(results.DrawFlow(slice));
    return Picture(folder.path() / "flow.png");
  }

  TestFolder folder;
  Results results{{}, folder.path()};
  FieldSeries series{results.folder(), "fields"};
};

TEST_F(FieldsTest, WritesCellData) {
  const Image image = Counting({4, 3, 2});
  Must(series.Add(0, {image}));
  Must(results.Flush());
  const std::string file = Contents(folder.path() / "fields/0000.vti");
  EXPECT_THAT(file,
              HasSubstr(R"(WholeExtent="0 4 0 3 0 2" Origin="-1 2 -0.25" Spacing="0.5 0.5 0.5")"));
  EXPECT_THAT(ArrayOf<float>(file, "velocity"), ElementsAreArray(image.arrays[0].values));
  EXPECT_THAT(ArrayOf<float>(file, "pressure"), ElementsAreArray(image.arrays[1].values));
  EXPECT_THAT(ArrayOf<uint8_t>(file, "solid"), ElementsAreArray(image.solid));
}

TEST_F(FieldsTest, ReadsBackWhatItCompressed) {
  // Less than a block, whole blocks, and blocks with a shorter last one.
  for (const Int3& size : {Int3{4, 3, 2}, Int3{64, 64, 64}, Int3{64, 64, 65}}) {
    Image image = Counting(size);
    image.compressed = true;
    Must(WriteImageLater(image, results.folder(), "packed.vti"));
    Must(results.folder().Wait());
    const std::string file = Contents(folder.path() / "packed.vti");
    const Field field = Must(ParseField(file));
    EXPECT_TRUE(std::ranges::equal(field.velocity, image.arrays[0].values));
    EXPECT_TRUE(std::ranges::equal(field.pressure, image.arrays[1].values));
    EXPECT_TRUE(std::ranges::equal(field.solid, image.solid));
    EXPECT_LT(file.size(), 2000 + 10 * image.cells());
  }
}

TEST_F(FieldsTest, RefusesAFileThatIsCutShort) {
  for (const bool compressed : {false, true}) {
    Image image = Counting({4, 3, 2});
    image.compressed = compressed;
    Must(WriteImageLater(image, results.folder(), "whole.vti"));
    Must(results.folder().Wait());
    const std::string file = Contents(folder.path() / "whole.vti");
    for (size_t size = 0; size < file.rfind("\n  </AppendedData>"); ++size) {
      ASSERT_THAT(ParseField(file.substr(0, size)), FailsWith("not a whole field")) << size;
    }
  }
}

TEST_F(FieldsTest, IndexesFlatImagesAfterTheyAreWritten) {
  Must(series.Add(0.1, {Flat()}));
  Must(series.Add(3 * 0.1, {Flat()}));
  Must(results.Flush());
  std::vector<std::string> files = results.TakeFinishedFiles();
  std::erase_if(files, [](const std::string& name) { return !name.starts_with("fields"); });
  EXPECT_THAT(files, ElementsAre("fields/0000.vti", "fields/0001.vti", "fields.pvd"));
  EXPECT_THAT(Contents(folder.path() / "fields.pvd"),
              HasSubstr(R"(timestep="0.3" part="0" file="fields/0001.vti")"));
  EXPECT_THAT(Contents(folder.path() / "fields/0001.vti"),
              HasSubstr(R"(WholeExtent="0 4 0 3 0 0" Origin="-1 2 0")"));
}

TEST_F(FieldsTest, ReportsAFailedWriteAndKeepsTheOtherFiles) {
  folder.Write("fields", "in the way");
  Must(series.Add(0, {Flat()}));
  EXPECT_THAT(results.Flush(), FailsWith("fields"));
  EXPECT_THAT(series.Add(0, {Flat()}), FailsWith("fields"));
  EXPECT_THAT(results.TakeFinishedFiles(),
              ElementsAre("case.resolved.yaml", "forces.csv", "probes.csv", "monitors.csv",
                          "boundaries.csv", "spectra.csv"));
}

TEST_F(FieldsTest, DrawsEachPlaneTheRightWayUp) {
  for (const Int3& size : {Int3{2, 2, 1}, Int3{2, 1, 2}, Int3{1, 2, 2}}) {
    Field slice = AtRest(size);
    slice.solid[2] = 1;
    slice.velocity[3 * 1 + 2] = -4;
    const Picture picture = Draw(slice);
    const auto [solid_x, solid_y] = picture.Find(kSolid);
    const auto [fast_x, fast_y] = picture.Find(kFastest);
    EXPECT_EQ(picture.Find(kSlowest).second, solid_y);
    EXPECT_NEAR(fast_x - solid_x, 480, 5);
    EXPECT_NEAR(fast_y - solid_y, 480, 5);
  }
  EXPECT_THAT(results.TakeFinishedFiles(), ElementsAre("flow.png"));
  EXPECT_THAT(results.DrawFlow(AtRest({2, 2, 2})), FailsWith("one cell thick"));
}

TEST_F(FieldsTest, DrawsAnyGridAtASensibleSize) {
  for (const Int3& size : {Int3{1, 1, 1}, Int3{50000, 2, 1}, Int3{3, 9000, 1}}) {
    const Picture picture = Draw(AtRest(size, 2));
    EXPECT_THAT(picture.image.width, testing::AllOf(testing::Gt(400), testing::Lt(1400)));
    EXPECT_THAT(picture.image.height, testing::AllOf(testing::Gt(250), testing::Lt(1000)));
    EXPECT_GT(std::ranges::count(picture.pixels, kSlowest), 30000);
  }
}

TEST_F(FieldsTest, DrawsASheetThatIsThinnerThanAPixel) {
  for (int row = 1000; row < 1005; ++row) {
    Field slice = AtRest({400, 3000, 1}, 2);
    std::fill_n(&slice.solid[400 * row], 400, 1);
    const Picture picture = Draw(slice);
    EXPECT_LT(picture.Find(kSolid).second, picture.image.height) << row;
  }
}

}  // namespace
}  // namespace cumulo
