#include "common/case/formula.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <optional>

#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

using google::protobuf::Value;

absl::StatusOr<Formula> ParseFormula(const std::string& text) {
  Parameters parameters;
  parameters["alpha"] = -4;
  Value value;
  value.set_string_value(text);
  return Formula::Parse(value, parameters, "f");
}

TEST(Formula, FollowsTheRulesOfMathematics) {
  const std::vector<std::pair<std::string, double>> examples = {
      {"-x^2", -9},
      {"-2^2", -4},
      {"2 * -x^2", -18},
      {"alpha^2", 16},
      {"-alpha^2", -16},
      {"2^-y", 0.25},
      {"2^x^y", 512},
      {"1 / 2 * x", 1.5},
      {"x - y - z", 0.5},
      {"1 - 2 * (x - 1) / 4", 0},
      {"(2 * x + 1) * (3 * x - 1)", 56},
      {"1e-3 * x + .5", 0.503},
      {"ln(exp(y)) + log10(1000)", 5},
      {"sin(pi * z)", 1},
      {"atan2(y, 0)", std::numbers::pi / 2},
      {"max(x, y) - min(x, y)", 1},
      {"sign(alpha) + abs(alpha)", 3},
      {"x >= 3 && y != 1 ? 7 : 8", 7},
      {"x == 3", 1},
      {"x +\n\ty", 5}};
  for (const auto& [text, expected] : examples) {
    EXPECT_NEAR(Must(ParseFormula(text))({3, 2, 0.5}), expected, 1e-12) << text;
  }
}

TEST(Formula, RefusesWhatItWouldMisread) {
  const std::vector<Refusal> refusals = {{"0,5*y", "decimals with a point"},
                                         {"(0,5)*y", "decimals with a point"},
                                         {"max(0,5, y)", "max"},
                                         {"x=5", "cannot assign"},
                                         {"log(x)", "ln or log10"},
                                         {"x**2", "powers with ^"},
                                         {"2x", "* is missing"},
                                         {"alhpa", "did you mean alpha?"},
                                         {"5 mm", "bare number in SI"},
                                         {"sin(t)", "only the modulation"},
                                         {"max(0", "in quotes"},
                                         {"1 − x", "plain letters"},
                                         {std::string("1\0+x", 4), "plain letters"},
                                         {"1/0", "finite"},
                                         {"sqrt(alpha)", "finite"},
                                         {"-.inf", "finite"},
                                         {".NaN", "finite"},
                                         {"1e999", "finite"},
                                         {"", "empty"}};
  for (const auto& [text, message] : refusals) {
    EXPECT_THAT(ParseFormula(text), FailsWith(message)) << text;
    EXPECT_EQ(FieldOf(ParseFormula(text).status()), "f");
  }
}

TEST(Formula, KnowsWhenItIsConstant) {
  EXPECT_TRUE(Must(ParseFormula("2 * pi * alpha")).constant());
  EXPECT_FALSE(Must(ParseFormula("z")).constant());
  EXPECT_EQ(Must(Formula::Parse(Value(), {}, "f"))({1, 2, 3}), 0);
}

TEST(Formula, ACopyOutlivesItsOriginal) {
  std::optional<Formula> original = Must(ParseFormula("alpha * x + sqrt(y)"));
  Formula copy;
  copy = *original;
  EXPECT_EQ((*original)({1, 0, 0}), -4);
  original.reset();
  EXPECT_EQ(copy({2, 9, 0}), -5);
  EXPECT_TRUE(std::isnan(copy({0, -1, 0})));
}

TEST(VectorFormula, MissingComponentsAreZero) {
  const v1::Case spec = Channel();
  VectorFormula velocity = Must(
      VectorFormula::Parse(spec.boundaries().x_min().inlet().velocity(), spec.parameters(), "v"));
  EXPECT_FALSE(velocity.constant());
  EXPECT_EQ(velocity({5, 2, 7}), (Vec3{0.6, 0, 0}));
}

}  // namespace
}  // namespace cumulo
