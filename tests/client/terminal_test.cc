#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "client/terminal/progress.h"
#include "client/terminal/report.h"
#include "client/terminal/table.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

template <class Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

v1::Event ProgressAt(int step) {
  auto event = Parse<v1::Event>("progress {steps: 1000 cells: 2500 mlups: 31200 seconds_left: 65}");
  event.mutable_progress()->set_step(step);
  return event;
}

absl::Time At(double seconds) { return absl::UnixEpoch() + absl::Seconds(seconds); }

TEST(Text, SpellsOutControlCodesAndBrokenUtf8) {
  EXPECT_EQ(Printable("a\x1b[2J\r\n\x7f"), "a\\x1b[2J\\x0d\\x0a\\x7f");
  EXPECT_EQ(Printable("\u009b1m"), "\\xc2\\x9b1m");
  EXPECT_EQ(Printable("\x9b-\xe2\x82"), "\\x9b-\\xe2\\x82");
  EXPECT_EQ(Printable(std::string("a\0b", 3)), "a\\x00b");
  EXPECT_EQ(Printable("Flügel 翼"), "Flügel 翼");
  EXPECT_EQ(PrintableJson("{\n\"a\": \"ü\u009b\"}"), "{\n\"a\": \"ü\\u009b\"}");
  EXPECT_TRUE(IsUtf8("Flügel\n"));
  EXPECT_FALSE(IsUtf8("Fl\xfcgel"));
}

TEST(Text, FormatsFigures) {
  EXPECT_EQ(FormatCount(999), "999");
  EXPECT_EQ(FormatCount(1'005'000), "1,005,000");
  EXPECT_EQ(FormatDuration(0.254), "0.25 s");
  EXPECT_EQ(FormatDuration(59.7), "1 min 00 s");
  EXPECT_EQ(FormatDuration(7800), "2 h 10 min");
  EXPECT_EQ(FormatMlups(7.512), "7.51 MLUPS");
}

TEST(Table, AlignsWideCharacters) {
  Table table(1);
  table.Add({"翼", "1"});
  table.Add({"wing", "100"});
  EXPECT_EQ(table.ToString(), "翼      1\nwing  100\n");
}

TEST(ProgressDisplay, WritesAFewPlainLinesToAPipe) {
  std::ostringstream out;
  ProgressDisplay display(out, nullptr);
  display.Show(Parse<v1::Event>("device: 'cpu'"), At(0));
  for (int step = 0; step <= 1000; ++step) display.Show(ProgressAt(step), At(step));
  EXPECT_THAT(out.str(), HasSubstr("Running on cpu\n2,500 fluid cells, 1,000 steps\n"));
  EXPECT_THAT(out.str(), HasSubstr(" 10%  1 min 05 s left  31,200 MLUPS\n"));
  EXPECT_THAT(out.str(), Not(ContainsRegex("[\r\x1b]")));
  EXPECT_LE(std::ranges::count(out.str(), '\n'), 12);
}

TEST(ProgressDisplay, DrawsABarWithTheTotalDragAndErasesIt) {
  std::ostringstream out;
  {
    ProgressDisplay display(out, [] { return 68; });
    display.Show(
        Parse<v1::Event>("sample {bodies {drag_coefficient: 1} bodies {drag_coefficient: 2.5}}"),
        At(0));
    display.Show(ProgressAt(500), At(0));
    EXPECT_THAT(out.str(), EndsWith("[#####.....]  50%  1 min 05 s left  31,200 MLUPS  Cd 2.500"));
  }
  EXPECT_THAT(out.str(), EndsWith("\r\x1b[K"));
}

TEST(ProgressDisplay, NeverWrapsOnANarrowTerminal) {
  std::ostringstream out;
  ProgressDisplay display(out, [] { return 12; });
  display.Show(ProgressAt(500), At(0));
  EXPECT_THAT(out.str(), EndsWith("\x1b[K 50%  1 min"));
}

TEST(ProgressDisplay, WarnsOnce) {
  std::ostringstream out;
  ProgressDisplay display(out, nullptr);
  const auto event = Parse<v1::Event>("warning {message: 'too\\033fast'}");
  display.Show(event, At(0));
  display.Warn(event.warning());
  EXPECT_EQ(out.str(), "warning: too\\x1bfast\n");
}

v1::Job FinishedJob() {
  return Parse<v1::Job>(R"(
    case { domain {min: [0, 0]} bodies {name: 'rod'} probes {name: 'wake'} }
    summary {
      id: 'j1' name: 'a\007' state: SUCCEEDED
      bodies {key: 'total' value {force_x {mean: 2}}}
      bodies {key: 'rod' value {
        strouhal: 0.3 force_x {mean: 2} drag_coefficient {mean: 5.5 uncertainty: 0.01 min: 5 max: 6}
      }}
      probes {key: 'wake' value {velocity_x {mean: 1} velocity_z {mean: 9} pressure {mean: 4}}}
    })");
}

TEST(Report, ShowsEachBodyAndProbe) {
  const std::string text = DescribeJob(FinishedJob());
  EXPECT_THAT(text, ContainsRegex("drag coefficient +5.5000 +0.01 +5.0000 +6.0000\n"));
  EXPECT_THAT(text, ContainsRegex("Strouhal number +0.30000\n"));
  EXPECT_THAT(text, ContainsRegex("wake +1.0000 +0.0000 +4.0000\n"));
  EXPECT_THAT(text, HasSubstr("a\\x07"));
  EXPECT_THAT(text, Not(HasSubstr("total")));
}

TEST(Report, ShowsHowFarARunningJobHasCome) {
  v1::Job job = FinishedJob();
  job.mutable_summary()->set_state(v1::Summary::RUNNING);
  *job.mutable_progress() = ProgressAt(250).progress();
  EXPECT_THAT(DescribeJob(job), HasSubstr("RUNNING 25%"));
  EXPECT_THAT(DescribeJob(job), HasSubstr("31,200 MLUPS, 1 min 05 s left"));
}

TEST(Report, ShowsTheErrorOfAFailedJobInPlaceOfItsNumbers) {
  v1::Job job = FinishedJob();
  job.mutable_summary()->set_state(v1::Summary::FAILED);
  job.mutable_summary()->mutable_error()->set_message("it diverged");
  EXPECT_THAT(DescribeJob(job), EndsWith("it diverged\n"));
}

}  // namespace
}  // namespace cumulo
