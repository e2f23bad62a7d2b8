// Runs a fuzz target in any build, on its seeds and on a fixed series of changes to them.

#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/fuzzer.h"

namespace cumulo {
namespace {

void Mutate(std::string& bytes, const std::string& donor, std::mt19937& random) {
  const size_t at = random() % (bytes.size() + 1);
  const size_t length = 1 + random() % 8;
  switch (random() % 4) {
    case 0:
      bytes.replace(at, 1, 1, static_cast<char>(random()));
      break;
    case 1:
      bytes.erase(at, length);
      break;
    case 2:
      bytes.insert(at, donor, random() % donor.size(), length);
      break;
    default:
      bytes.replace(at, 1, 1, static_cast<char>('0' + random() % 10));
  }
}

TEST(Fuzz, TakesItsSeedsAndSurvivesChangesToThem) {
  const std::vector<std::string> seeds = Seeds();
  for (const std::string& seed : seeds) ASSERT_EQ(Fuzz(seed), absl::OkStatus()) << seed;

  std::mt19937 random(1);
  int refused = 0;
  for (int run = 0; run < 1000; ++run) {
    std::string bytes = seeds[run % seeds.size()];
    for (int change = 0; change <= run % 5; ++change) {
      Mutate(bytes, seeds[random() % seeds.size()], random);
    }
    refused += Fuzz(bytes).ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace cumulo
