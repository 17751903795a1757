#include "core/io/read/joined.hpp"

#include <gtest/gtest.h>

#include "tests/support/numbered_source.hpp"

namespace glbeam::test {
namespace {

class Joined : public testing::Test {
 protected:
  static constexpr std::size_t bytes = 10;

  // Six parts of three frames.
  void open(std::size_t damaged = SIZE_MAX, std::size_t missing = SIZE_MAX) {
    const auto part = [=, this](std::size_t index) {
      if (index == missing) throw InputError("a part is gone");
      auto source = std::make_unique<NumberedSource>(bytes / 2, 3, counts_, 3 * index);
      source->damaged = damaged;
      return source;
    };
    source_ = io::joined(part(0)->acquisition(), {{0, 3, 6, 9, 12, 15, 18}, part(0), part});
  }

  bool reads(std::size_t first, std::size_t count) {
    std::vector<std::byte> frames(count * bytes);
    source_->read(first, frames);
    return has_numbered_frames(frames, first, bytes, bytes);
  }

  NumberedSource::Counts counts_;
  std::unique_ptr<Source> source_;
};

TEST_F(Joined, StreamsThatAreReadInOrderAreUnpackedAheadAndOnce) {
  open();
  EXPECT_TRUE(reads(0, 2) && reads(2, 5) && reads(7, 11));
  EXPECT_EQ(counts_.reads, 18);
  EXPECT_EQ(counts_.on_other_threads, 12);
  EXPECT_THROW(reads(17, 2), InputError);
}

TEST_F(Joined, JumpsGiveTheirFramesAndUnpackNothing) {
  open();
  EXPECT_TRUE(reads(13, 1) && reads(4, 2) && reads(16, 1) && reads(0, 1));
  EXPECT_EQ(counts_.reads, 5);
  EXPECT_TRUE(reads(0, 5) && reads(10, 1) && reads(6, 4) && reads(1, 17));
}

TEST_F(Joined, AFaultAheadShowsOnlyWhenItIsReached) {
  open(7, 3);
  EXPECT_TRUE(reads(0, 7));
  EXPECT_TRUE(source_->verify({}));
  EXPECT_THROW(reads(7, 1), InputError);
  EXPECT_TRUE(reads(8, 1));
  EXPECT_THROW(reads(9, 1), InputError);
  EXPECT_TRUE(reads(12, 6));
}

}  // namespace
}  // namespace glbeam::test
