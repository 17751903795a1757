#include <gtest/gtest.h>

#include "tests/fuzz/targets/targets.hpp"

namespace glbeam::test {
namespace {

// A fuzzer that starts from refused input seldom gets past the first check.
TEST(FuzzTargets, AcceptTheirSeedsAndRefuseNonsense) {
  for (const FuzzTarget& target : fuzz_targets()) {
    const std::vector<std::string> seeds = target.seeds();
    EXPECT_GE(seeds.size(), 3) << target.name;
    for (std::size_t index = 0; index < seeds.size(); ++index)
      EXPECT_EQ(target.parse(seeds[index]), "") << target.name << " " << index;
    EXPECT_NE(target.parse("nonsense"), "") << target.name;
  }
}

}  // namespace
}  // namespace glbeam::test
