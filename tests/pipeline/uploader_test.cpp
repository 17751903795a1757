#include "core/graph/uploader.hpp"

#include <gtest/gtest.h>

#include "tests/support/gpu.hpp"
#include "tests/support/numbered_source.hpp"

namespace glbeam::test {
namespace {

// Five frames fill an upload buffer, and none is a whole number of strides.
class Uploading : public testing::Test {
 protected:
  static constexpr std::size_t bytes = 6'000'002;
  static constexpr std::size_t stride = 6'000'016;

  bool uploads(std::size_t first, int count) {
    const gl::Buffer frames("frames", count * stride);
    uploader_.upload(source_, first, count, frames.view(), stride);
    return has_numbered_frames(frames.view().read<std::byte>(), first, bytes, stride);
  }

  DeviceLimits limits_ = gpu().limits();  // For its context.
  NumberedSource::Counts counts_;
  NumberedSource source_{bytes / 2, 100, counts_};
  Uploader uploader_;
};

TEST_F(Uploading, ReadsNothingAheadUnlessTold) {
  EXPECT_TRUE(uploads(3, 7) && uploads(10, 1));
  EXPECT_EQ(counts_.reads, 8);
  EXPECT_EQ(counts_.on_other_threads, 0);
}

TEST_F(Uploading, FramesReadAheadAreReadOnceEvenWithGaps) {
  {
    const Uploader::ReadAhead ahead(uploader_, 48);
    EXPECT_TRUE(uploads(2, 7) && uploads(9, 1) && uploads(21, 13) && uploads(34, 14));
  }
  EXPECT_EQ(counts_.reads, 46);
  EXPECT_EQ(counts_.on_other_threads, 46);
}

TEST_F(Uploading, GoesBackAndFarOnWhileReadingAhead) {
  const Uploader::ReadAhead ahead(uploader_, 100);
  EXPECT_TRUE(uploads(10, 6) && uploads(10, 6) && uploads(0, 2) && uploads(80, 3));
}

TEST_F(Uploading, ADamagedFrameFailsOnlyTheUploadThatWantsIt) {
  source_.damaged = 8;
  const Uploader::ReadAhead ahead(uploader_, 100);
  EXPECT_TRUE(uploads(0, 8) && uploads(9, 3));
  EXPECT_THROW(uploads(6, 4), InputError);
  EXPECT_TRUE(uploads(20, 2));
}

}  // namespace
}  // namespace glbeam::test
