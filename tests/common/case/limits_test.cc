#include "common/limits.h"

#include <absl/strings/str_cat.h>

#include "common/case/check.h"
#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

// `check` gives the status of an input of some size.
template <class Check>
void ExpectLimit(size_t most, Check check, const std::string& message) {
  EXPECT_EQ(check(most), absl::OkStatus());
  EXPECT_THAT(check(most + 1), FailsWith(message));
}

template <class List>
void FillWithCopies(List& list, size_t count) {
  for (size_t i = list.size(); i < count; ++i) {
    auto& copy = *list.Add();
    copy = list[0];
    copy.set_name(absl::StrCat("copy", i));
  }
}

absl::Status WithInflow(const std::string& formula) {
  return ChannelWith({"boundaries.x_min.inlet.velocity[0]=" + formula}).status();
}

TEST(Limits, Bodies) {
  const auto check = [](size_t count) {
    v1::Case spec = Channel();
    FillWithCopies(*spec.mutable_bodies(), count);
    return CheckCase(spec);
  };
  ExpectLimit(kMostBodies, check, "bodies: has 10001 entries, past the limit of 10000");
}

TEST(Limits, Probes) {
  const auto check = [](size_t count) {
    v1::Case spec = Channel();
    FillWithCopies(*spec.mutable_probes(), count);
    return CheckCase(spec);
  };
  ExpectLimit(kMostProbes, check, "probes: has 10001 entries, past the limit of 10000");
}

TEST(Limits, Parameters) {
  const auto from_file = [](size_t count) {
    std::string entries = "u: 1";
    for (size_t i = 1; i < count; ++i) absl::StrAppend(&entries, ", p", i, ": u + ", i);
    return ChannelWith({"parameters={" + entries + "}"}).status();
  };
  const auto from_api = [](size_t count) {
    v1::Case spec = Channel();
    for (size_t i = 1; i < count; ++i) (*spec.mutable_parameters())[absl::StrCat("p", i)] = 1;
    return CheckCase(spec);
  };
  ExpectLimit(kMostParameters, from_file, "parameters: has 257 entries, past the limit of 256");
  ExpectLimit(kMostParameters, from_api, "parameters: has 257 entries, past the limit of 256");
}

TEST(Limits, NamesAndText) {
  for (const std::string setting : {"name=", "bodies[0].name=", "probes[0].name="}) {
    const auto check = [&](size_t size) {
      return ChannelWith({setting + std::string(size, 'a')}).status();
    };
    ExpectLimit(kLongestName, check, "name: is longer than 256 bytes");
  }
  const auto parameter = [](size_t size) {
    return ChannelWith({"parameters." + std::string(size, 'a') + "=1"}).status();
  };
  ExpectLimit(kLongestParameterName, parameter, "up to 64 letters");
  const auto path = [](size_t size) {
    return ChannelWith({"bodies[0].mesh.file=" + std::string(size - 4, 'a') + ".stl"}).status();
  };
  ExpectLimit(kLongestText, path, "file: is longer than 4096 bytes");
}

TEST(Limits, Formulas) {
  const auto length = [](size_t size) {
    return WithInflow("y" + std::string(size - 3, ' ') + "+1");
  };
  ExpectLimit(kLongestFormula, length, "longer than 4096 bytes");
  const auto depth = [](size_t count) {
    return WithInflow(std::string(count, '(') + "y" + std::string(count, ')') + "+(1)");
  };
  ExpectLimit(kDeepestFormula, depth, "nested over 64 deep");
}

}  // namespace
}  // namespace cumulo
