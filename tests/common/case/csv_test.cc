#include "common/case/csv.h"

#include "common/case/case_file.h"
#include "common/case/modulation.h"
#include "common/case/velocity_profile.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using testing::ElementsAre;

TEST(CsvTest, ReadsATableHoweverItWasSaved) {
  for (const char* text :
       {"y,u\n0,1.5\n0.25,-2e3\n", "\xEF\xBB\xBFy,u\r\n0,1.5\r\n\r\n,\r\n0.25,-2e3",
        "y;u\r0;1,5\r0,25;-2000\r", "Run 7, 2026\n\ny\tu\n(m)\t(m/s)\n0\t1.5\n.25\t-2E+03\n",
        "# y u\n  0   1.5\n 0.25 -2000\n# end\n", "\"y\",\"u\",\n\"0\",\"1,5\",\n\"0,25\",-2000,\n",
        ",y,u\n,0,1.5\n,0.25,-2000\n", "y,,u,note\n0,,1.5,checked\n0.25,,-2000\n",
        "Run,7,2026\ny,u\n0,1.5\n0.25,-2000\n", "sep=;\ny ; u\n0 ; 1.5\n0.25 ; -2000\n"}) {
    const v1::Table table = Must(ParseCsv(text));
    ASSERT_EQ(table.columns_size(), 2) << text;
    EXPECT_EQ(table.columns(0).name() + table.columns(1).name(), "yu") << text;
    EXPECT_THAT(table.columns(0).values(), ElementsAre(0, 0.25)) << text;
    EXPECT_THAT(table.columns(1).values(), ElementsAre(1.5, -2000)) << text;
  }
}

TEST(CsvTest, NamesTheLineOfAFault) {
  EXPECT_THAT(ParseCsv("t,f\n0,1\n1,fast\n"), FailsWith("3: \"fast\" is not a number"));
  EXPECT_THAT(ParseCsv("t,f\n0,1\n1\n"), FailsWith("3: expected 2 numbers"));
  EXPECT_THAT(ParseCsv("t;f\n0;1\n1;1,250\n"), FailsWith("3: 1,250 is ambiguous"));
  EXPECT_THAT(ParseCsv("<html>"), FailsWith("no row"));
}

TEST(CsvTest, NeverTakesAFaultyRowForATitleOrAComment) {
  for (const std::string cell : {"NaN", "n/a", "", "#DIV/0!", "#N/A", "about 0"}) {
    EXPECT_THAT(ParseCsv("t,f\n" + cell + ",0\n1,1\n2,1\n"), FailsWith("2: ")) << cell;
    EXPECT_THAT(ParseCsv("t,f\n0," + cell + "\n1,1\n2,1\n"), FailsWith("2: ")) << cell;
    EXPECT_THAT(ParseCsv("t,f\n0,0\n" + cell + ",1\n2,1\n"), FailsWith("3: ")) << cell;
  }
  EXPECT_THAT(ParseCsv("y,u,v\n0,1,1 m/s\n1,1,2 m/s\n"), FailsWith("2: \"1 m/s\" is not"));
}

TEST(CsvTest, AModulationsTimesAreFirstUnlessTheSecondColumnIsHeadedSo) {
  for (const char* text : {"0,1\n4,3\n", "t,T\n0,1\n4,3\n", "factor,Time (s)\n1,0\n3,4\n"}) {
    v1::Boundary face;
    *face.mutable_inlet()->mutable_modulation()->mutable_table() = Must(ParseCsv(text));
    EXPECT_EQ(Must(Modulation::Of(face, {}, "face"))(1), 1.5) << text;
  }
}

TEST(CsvTest, ACaseFileCarriesItsTablesWithIt) {
  const TestFolder folder;
  folder.Write("data/inflow.csv", "y,z,speed\n0,0,1\n0,1,2\n1,0,3\n1,1,4\n");
  const auto path = folder.Write("case.yaml", R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.1, periodic: [y, z]}
fluid: {density: 1, kinematic_viscosity: 1}
boundaries: {x_min: {inlet: {table: data/inflow.csv}}, x_max: outlet}
time: {end: 1})");
  const v1::Case spec = Must(CaseFile::Read(path)).spec();
  const v1::Case again = Must(CaseFile::Parse(CaseToYaml(spec), "resolved.yaml")).spec();
  VelocityProfile profile =
      Must(VelocityProfile::Of(again.boundaries().x_min(), {}, "face", Vec3::Unit(0), 1));
  EXPECT_EQ(profile({0, 0.5, 0.25}), (Vec3{2.25, 0, 0}));
  EXPECT_EQ(profile({0, 7, -1}), (Vec3{3, 0, 0}));

  folder.Write("data/inflow.csv", "y (mm),speed\n0,1\n1,2\n");
  EXPECT_THAT(CaseFile::Read(path),
              FailsWith("case.yaml:4: boundaries.x_min.inlet.table: cannot use the column"));
  EXPECT_THAT(CaseFile::Parse(Contents(path), "sent.yaml"), FailsWith("has no columns"));
}

}  // namespace
}  // namespace cumulo
