#include "core/model/parallel.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <vector>

namespace glbeam {
namespace {

TEST(Parallel, NestedLoopsOfSeveralThreadsDoEachIndexOnce) {
  const auto count_all = [] {
    std::vector<int> calls(300UL * 7);
    for (int round = 0; round < 500; ++round) {
      parallel_for(300, [&](std::size_t outer) {
        parallel_for(7, [&](std::size_t inner) { ++calls[outer * 7 + inner]; });
      });
    }
    return std::ranges::count(calls, 500);
  };
  const auto count_awake = [&] {
    keep_helpers_awake();
    return count_all();
  };
  auto other = std::async(std::launch::async, count_all);
  auto awake = std::async(std::launch::async, count_awake);
  auto other_awake = std::async(std::launch::async, count_awake);
  EXPECT_EQ(count_all(), 2100);
  for (auto* count : {&other, &awake, &other_awake}) EXPECT_EQ(count->get(), 2100);
}

TEST(Parallel, ThrowsAsTheLowestIndexDid) {
  for (int round = 0; round < 100; ++round) {
    try {
      parallel_for(1000, [](std::size_t index) {
        if (index >= 500) throw std::runtime_error(std::to_string(index));
      });
      FAIL();
    } catch (const std::runtime_error& error) {
      ASSERT_STREQ(error.what(), "500");
    }
  }
}

TEST(Parallel, CopiesALengthThatIsNoWholeNumberOfRuns) {
  std::vector<int> from(300001);
  std::iota(from.begin(), from.end(), 1);
  for (const std::size_t threads : {1, 3, 1000, 1 << 20}) {
    std::vector<int> to(from.size());
    parallel_copy(std::as_bytes(std::span(from)), std::as_writable_bytes(std::span(to)), threads);
    EXPECT_EQ(to, from) << threads;
  }
}

}  // namespace
}  // namespace glbeam
