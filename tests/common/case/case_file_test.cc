#include "common/case/case_file.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include <random>

#include "common/case/json.h"
#include "tests/common/case/cases.h"
#include "tests/support/files.h"

namespace cumulo {
namespace {

using ::testing::ElementsAre;

absl::StatusOr<CaseFile> Parse(const std::string& text) {
  return CaseFile::Parse(text, "case.yaml");
}

std::string Edited(const std::string& from, const std::string& to) {
  return absl::StrReplaceAll(kChannel, {{from, to}});
}

std::string Utf16(const std::string& ascii) {
  std::string text = "\xff\xfe";
  for (const char c : ascii) text += {c, '\0'};
  return text;
}

TEST(CaseFile, ReadsSettings) {
  const v1::Case spec = Channel();
  EXPECT_EQ(spec.name(), "channel");
  EXPECT_THAT(spec.domain().max(), ElementsAre(2, 0.5));
  EXPECT_EQ(spec.fluid().kinematic_viscosity(), 0.001);
  EXPECT_EQ(spec.boundaries().x_min().inlet().velocity(0).string_value(), "u * y");
  EXPECT_TRUE(spec.boundaries().x_min().inlet().velocity(1).has_number_value());
  EXPECT_TRUE(spec.boundaries().x_max().has_outlet());
  EXPECT_TRUE(spec.boundaries().y_max().has_slip());
  EXPECT_EQ(spec.bodies(0).cylinder().radius(), 0.05);
  EXPECT_TRUE(spec.output().fields().has_none());
  EXPECT_FALSE(spec.time().has_average_from());
}

TEST(CaseFile, ReadsTheSameCaseHoweverItIsSaved) {
  const std::string json = MessageToJson(Channel());
  const std::vector<std::string> texts = {
      Edited("\n", "\r\n"),
      Edited("\n", "\r"),
      absl::StrCat("\xef\xbb\xbf", kChannel),
      Utf16(Edited("\n", "\r\n")),
      absl::StrCat("---\n", kChannel, "---\n"),
      Edited(": ", ":\t"),
      Edited("wall", "Wall"),
      Edited("wall", "{wall: {}}"),
      Edited("wall", "\n    wall:"),
      Edited("post", "' post '"),
      Edited("y\", 0]", "y\", '0']"),
      Edited("1.2", "'+12e-1'  # air"),
      Edited("{end: 40}", "{<<: {end: 1, average_from: null}, end: 40}"),
      absl::StrReplaceAll(kChannel, {{"[0.2, 0.2]", "[&c 0.2, *c]"}}),
      json,
      absl::StrReplaceAll(json, {{"  ", "\t"}}),
      absl::StrReplaceAll(json, {{"  ", ""}, {": ", ":"}, {"\n", ""}})};
  for (const std::string& text : texts) {
    EXPECT_EQ(MessageToJson(Must(Parse(text)).spec()), json) << text;
  }
}

TEST(CaseFile, ReadsJsonEscapes) {
  EXPECT_EQ(Must(Parse(Edited("channel", R"("\u00fc \ud83d\ude97")"))).spec().name(), "ü 🚗");
}

TEST(CaseFile, EvaluatesNumbersFromParametersInAnyOrder) {
  const v1::Case spec = Channel({"parameters={h: d / n, d: 0.1, n: 2 * 5, u: 1}",
                                 "domain.cell_size=h", "bodies[0].cylinder.radius=d / 4"});
  EXPECT_DOUBLE_EQ(spec.parameters().at("h"), 0.01);
  EXPECT_DOUBLE_EQ(spec.domain().cell_size(), 0.01);
  EXPECT_DOUBLE_EQ(spec.bodies(0).cylinder().radius(), 0.025);
}

TEST(CaseFile, ReadsWordsAndDirections) {
  const v1::Case spec =
      Channel({"solver={collision: Cumulant, precision: PRECISION_SINGLE}", "domain.periodic=Y",
               "boundaries.y_min=null", "boundaries.y_max=null", "reference.drag_direction=-X",
               "bodies[0].mesh={file: a.STL, units: MM, rotate: [{axis: z, degrees: 5}]}"});
  EXPECT_EQ(spec.solver().collision(), v1::Solver::COLLISION_CUMULANT);
  EXPECT_EQ(spec.solver().precision(), v1::Solver::PRECISION_SINGLE);
  EXPECT_THAT(spec.domain().periodic(), ElementsAre(v1::AXIS_Y));
  EXPECT_THAT(spec.reference().drag_direction(), ElementsAre(-1, 0, 0));
  EXPECT_EQ(spec.bodies(0).mesh().units(), v1::Mesh::UNITS_MM);
  EXPECT_THAT(spec.bodies(0).mesh().rotate(0).axis(), ElementsAre(0, 0, 1));
}

TEST(CaseFile, NamesTheLineAndTheFix) {
  const std::vector<Refusal> refusals = {
      {Edited("density", "desnity"), "yaml:5: fluid.desnity: unknown key; did you mean density?"},
      {Edited("cell_size", "cellSize"), "did you mean cell_size?"},
      {Edited("kinematic_", ""), "_viscosity?"},
      {Edited("time", "zzz"), "yaml:17: zzz: unknown key; expected name, parameters"},
      {Edited("wall", "wal"), "yaml:10: boundaries.y_min.wal: unknown choice; did you mean wall?"},
      {Edited("wall", "periodic"), "domain.periodic"},
      {Edited("wall", "{wall: {}, slip: {}}"), "yaml:10: boundaries.y_min.slip: cannot be given"},
      {Edited("1.2", "1.2\n  density: 3"), "yaml:6: density is given twice"},
      {Edited("1.2", "1,2"), "yaml:5: fluid.density: cannot read \"1,2\""},
      {Edited("0.01}", "0,01}"), "yaml:3: write decimals with a point"},
      {Edited("0.5]", "0,5]"), "decimals with a point"},
      {Edited("1.2", ".nan"), "yaml:5: fluid.density: must be a finite number"},
      {Edited("1.2", "[1.2]"), "expected a number, but found a list"},
      {Edited("1.2", "2 * x"), "cannot use x, y or z"},
      {Edited("1.2", "-1"), "yaml:5: fluid.density: must be above zero"},
      {Edited("1.2", "!env RHO"), "yaml:5: tags such as !env"},
      {Edited("u * y", "v * y"), "yaml:8: boundaries.x_min.inlet.velocity[0]: cannot read"},
      {Edited("{u: 0.3}", "{u: w, w: u}"), "in a circle"},
      {Edited("{u: 0.3}", "{u: w, w: 1 +}"), "yaml:2: parameters.w: cannot read"},
      {Edited("{end: 40}", "40"), "yaml:17: time: expected `key: value` for end, average_from"},
      {Edited("end: 40", "end:40"), "put a space after the colon"},
      {Edited("  - {name: front", "  {name: front"), "yaml:15: probes: expected a list"},
      {Edited("  density", "\tdensity"), "yaml:5: indent with spaces"},
      {Edited("density: ", "density:\u00a0"), "yaml:5: replace the no-break space"},
      {Edited("  density", "  // air\n  density"), "yaml:5: start a comment with #"},
      {Edited("0.05}", "0.05"), "} is missing"},
      {Edited("channel", R"("C:\Users")"), "write paths with /"},
      {Edited("channel", "Geb\xe4ude"), "yaml:1: name: is not UTF-8"},
      {Edited("time", "\"\\e[2J\""), "\\x1b[2J: unknown key"},
      {Edited("  y_min: wall\n  y_max: slip\n", ""), "yaml:7: boundaries: y_min and y_max are"},
      {Edited("time: {end: 40}\n", ""), "case.yaml: time.end: is missing"},
      {absl::StrCat(kChannel, "---\nname: b"), "yaml:20: a second document"},
      {absl::StrCat("```yaml\n", kChannel, "```"), "yaml:1: remove the ```"},
      {"# nothing\n", "case.yaml: the file is empty"},
      {"solid cube\nendsolid", "case.yaml: this is not a case"},
      {"{name: a},", "stray ,"},
      {"a: &a [*a]", "refers to itself"},
      {std::string(100, '[') + std::string(100, ']'), "nested too deeply"}};
  for (const auto& [text, message] : refusals) {
    const absl::Status status = Parse(text).status();
    EXPECT_THAT(status, FailsWith(message));
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  }
}

TEST(CaseFile, RefusesAnAliasBomb) {
  std::string text = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 30; ++i) {
    absl::StrAppend(&text, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  }
  EXPECT_THAT(Parse(text), FailsWith("too many values"));
}

TEST(CaseFile, TellsPlannedSettingsFromTypos) {
  EXPECT_THAT(ChannelWith({"resources.ranks=2"}), FailsWith("not supported yet"));
  EXPECT_THAT(ChannelWith({"solver.collision=cumulent"}), FailsWith("did you mean cumulant?"));
}

TEST(CaseFile, SurvivesDamage) {
  std::mt19937 random(1);
  const std::string noise = "{}[],:-&*!|>?#'\"\\ \t\n0.ex\xff";
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = kChannel;
    for (int i = 0; i < 2; ++i) text[random() % text.size()] = noise[random() % noise.size()];
    const absl::Status status = Parse(text).status();
    if (!status.ok()) {
      EXPECT_THAT(std::string(status.message()), testing::StartsWith("case.yaml")) << text;
    }
  }
}

TEST(CaseFile, ReadsAFileOrSaysWhyNot) {
  const TestFolder folder;
  const auto path = folder.Write("a b.yaml", kChannel);
  EXPECT_EQ(Must(CaseFile::Read(path)).PlaceOf("time"), path.string() + ":17");
  EXPECT_THAT(CaseFile::Read(folder.path() / "none.yaml"), FailsWith("No such file"));
  EXPECT_THAT(CaseFile::Read(folder.path()), FailsWith("Is a directory"));
  EXPECT_THAT(CaseFile::Read(folder.Write("big", std::string(9 << 20, 'a'))), FailsWith("8 MiB"));
}

TEST(CaseFile, LocatesLaterErrors) {
  const CaseFile file = Must(ChannelWith({"domain.cell_size=0.02"}));
  EXPECT_EQ(file.PlaceOf("bodies[0].cylinder.axis[2]"), "case.yaml:14");
  EXPECT_EQ(file.PlaceOf("domain.cell_size"), "--set domain.cell_size");
  EXPECT_EQ(file.PlaceOf("domain.min"), "case.yaml:3");
  EXPECT_EQ(file.PlaceOf("solver.mach"), "case.yaml");
  const absl::Status located = file.Locate(CaseError("bodies[0]", "touches no cell"));
  EXPECT_EQ(located.message(), "case.yaml:13: bodies[0]: touches no cell");
  EXPECT_EQ(FieldOf(located), "bodies[0]");
  EXPECT_EQ(file.Locate(absl::InternalError("disk")), absl::InternalError("disk"));
}

TEST(Override, CreatesDescendsAndSwitches) {
  const v1::Case spec =
      Channel({"solver.mach = 0.1", "boundaries.x_max.outlet.pressure=5", "output.fields.every=1",
               "fluid.dynamic_viscosity=2", "bodies[0].mesh.file=a=b.stl", "domain.max[0]=3",
               "probes[1]={name: back, point: [1, 0]}", "parameters.u=4", "time.end=2 * u"});
  EXPECT_EQ(spec.solver().mach(), 0.1);
  EXPECT_EQ(spec.boundaries().x_max().outlet().pressure(), 5);
  EXPECT_EQ(spec.output().fields().every(), 1);
  EXPECT_EQ(spec.fluid().dynamic_viscosity(), 2);
  EXPECT_EQ(spec.bodies(0).name(), "post");
  EXPECT_EQ(spec.bodies(0).mesh().file(), "a=b.stl");
  EXPECT_THAT(spec.domain().max(), ElementsAre(3, 0.5));
  EXPECT_EQ(spec.probes(1).name(), "back");
  EXPECT_EQ(spec.time().end(), 8);
}

TEST(Override, LeavesAliasesAlone) {
  const std::string text =
      absl::StrReplaceAll(kChannel, {{"wall", "&w {wall: {}}"}, {"slip", "*w"}});
  const v1::Case spec =
      Must(CaseFile::Parse(text, "a", {"boundaries.y_min.wall.velocity=[1, 0]"})).spec();
  EXPECT_EQ(spec.boundaries().y_min().wall().velocity_size(), 2);
  EXPECT_TRUE(spec.boundaries().y_max().has_wall());
  EXPECT_EQ(spec.boundaries().y_max().wall().velocity_size(), 0);
}

TEST(Override, NamesItselfInErrors) {
  const std::vector<Refusal> refusals = {
      {"time.end", "--set time.end: write PATH=VALUE"},
      {"time.end=", "write PATH=VALUE"},
      {"time..end=1", "write a path as in"},
      {"bodies[-1].name=a", "write a path as in"},
      {"bodies[2].name=a", "bodies has 1 item,"},
      {"bodies.name=a", "as in bodies[0]"},
      {"time[0]=1", "time is not a list"},
      {"time.end.x=1", "time.end has no settings inside it"},
      {"time.ennd=1", "--set time.ennd: time.ennd: unknown key; did you mean end?"},
      {"time.end=0,5", "decimals with a point"},
      {"domain.min=[0, 0", "--set domain.min: a , or ] is missing"}};
  for (const auto& [setting, message] : refusals) {
    EXPECT_THAT(ChannelWith({setting}), FailsWith(message));
  }
}

}  // namespace
}  // namespace cumulo
