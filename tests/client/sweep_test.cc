#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <string>
#include <vector>

#include "client/sweep/sweep_results.h"
#include "client/sweep/variation.h"

namespace cumulo {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

std::vector<std::string> ValuesOf(const std::string& list) {
  return ParseVariations({"a=" + list}).value()[0].values;
}

v1::Summary Summary(const std::string& text) {
  v1::Summary summary;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &summary));
  return summary;
}

v1::Summary WithDrag(double drag) {
  return Summary("state: SUCCEEDED bodies {key: 'total' value {drag_coefficient {mean: " +
                 std::to_string(drag) + " uncertainty: 0.25}}}");
}

TEST(Variation, KeepsCommasInsideBracketsAndQuotes) {
  EXPECT_THAT(ValuesOf(" 1 ,-2"), ElementsAre("1", "-2"));
  EXPECT_THAT(ValuesOf("[1,2],{a: [3,4], b: 5}"), ElementsAre("[1,2]", "{a: [3,4], b: 5}"));
  EXPECT_THAT(ValuesOf("max(1,y),2"), ElementsAre("max(1,y)", "2"));
  EXPECT_THAT(ValuesOf(R"("a,\"]",'it''s, b',c)"), ElementsAre(R"("a,\"]")", "'it''s, b'", "c"));
  EXPECT_THAT(ValuesOf("ann's.stl,bob's.stl"), ElementsAre("ann's.stl", "bob's.stl"));
}

TEST(Variation, RefusesTooManyJobs) {
  const std::string ten = "=0,1,2,3,4,5,6,7,8,9";
  EXPECT_EQ(Combine(ParseVariations({"a" + ten, "b" + ten, "c" + ten}).value()).size(), 1000);
  EXPECT_FALSE(ParseVariations({"a" + ten, "b" + ten, "c" + ten, "d=0,1"}).ok());
}

TEST(SweepResults, KeepsNumbersAsNumbersAndTextAsText) {
  const SweepResults results{
      .variations = {{"a", {"-4", "=cmd()", "[1,2]"}}},
      .jobs = {
          Summary("id: 'j1' state: SUCCEEDED "
                  "bodies {key: '@b' value {strouhal: 0.2 force_x {mean: -1 uncertainty: 2}}}"),
          Summary("id: 'j2' state: FAILED error {message: '+no'} "
                  "bodies {key: '@b' value {force_x {mean: 9}}}"),
          Summary("id: 'j3' state: QUEUED")}};

  EXPECT_EQ(results.ToCsv(),
            "a,folder,id,state,'@b.strouhal,'@b.force_x,'@b.force_x.uncertainty,error\n"
            "-4,job-1,j1,SUCCEEDED,0.2,-1,2,\n"
            "'=cmd(),job-2,j2,FAILED,,,,'+no\n"
            "\"[1,2]\",job-3,j3,QUEUED,,,,\n");
}

TEST(SweepResults, PlotsALineForEachCombinationOfTheOthers) {
  const SweepResults results{.variations = {{"a", {"1", "2"}}, {"b", {"x", "y"}}},
                             .jobs = {WithDrag(1), WithDrag(2), WithDrag(3), Summary("")}};

  const Plot plot = results.ToPlot();

  EXPECT_THAT(plot.legend, ElementsAre("b=x", "b=y"));
  ASSERT_EQ(plot.panels.size(), 1);
  EXPECT_EQ(plot.panels[0].lines[0][1].value_or(Estimate()).value, 3);
  EXPECT_EQ(plot.panels[0].lines[1][0].value_or(Estimate()).value, 2);
  EXPECT_FALSE(plot.panels[0].lines[1][1]);
}

TEST(Plot, DrawsEvenWhenNothingVariesOrSucceeds) {
  for (const std::vector<std::string>& values :
       {std::vector<std::string>{"1", "1.0"}, {"0", "-0"}, {"a", "b"}, {"-1e308", "1e308"}}) {
    for (const v1::Summary& job : {WithDrag(0), Summary("state: FAILED")}) {
      const SweepResults results{.variations = {{"a", values}}, .jobs = {job, job}};
      EXPECT_THAT(ToPng(results.ToPlot()).value(), StartsWith("\x89PNG"));
    }
  }
}

}  // namespace
}  // namespace cumulo
