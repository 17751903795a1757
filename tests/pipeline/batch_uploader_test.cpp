#include "core/graph/batch_uploader.hpp"

#include "tests/pipeline/support.hpp"
#include "tests/support/numbered_source.hpp"

namespace glbeam::test {
namespace {

DeviceLimits overlapping_from(std::size_t series_bytes) {
  DeviceLimits limits = gpu().limits();
  limits.overlapped_series_bytes = series_bytes;
  return limits;
}

// A batch takes several upload buffers, and ends within one.
class UploadingBatches : public testing::Test {
 protected:
  static constexpr std::size_t bytes = 6'000'002;
  static constexpr std::size_t stride = 6'000'016;
  static constexpr std::size_t batch_bytes = 5 * stride;

  UploadingBatches() {
    buffers_.assign({{"frames", batch_bytes}});
    uploader_.allow(batch_bytes);
  }

  bool uploads(std::size_t first, std::size_t count = 5) {
    uploader_.upload(source_, {first, count, stride}, 5);
    return has_numbered_frames(executor_.view({"frames", 0, count * stride}).read<std::byte>(), first, bytes,
                               stride);
  }
  [[nodiscard]] bool has_second_buffer() const {
    return executor_.allocated_bytes() > executor_.view({"frames"}).size;
  }

  Executor executor_{gpu().programs, overlapping_from(20 * stride)};
  BufferSet buffers_{executor_};
  NumberedSource::Counts counts_;
  NumberedSource source_{bytes / 2, 100, counts_};
  BatchUploader uploader_{executor_, "frames"};
};

TEST_F(UploadingBatches, ALongSeriesAlternatesBetweenTwoBuffersAndReadsEachFrameOnce) {
  std::vector<unsigned> names;
  {
    const BatchUploader::Series series(uploader_, 25);
    for (std::size_t first = 2; first < 25; first += 5) {
      EXPECT_TRUE(uploads(first, std::min<std::size_t>(5, 25 - first))) << first;
      names.push_back(executor_.view({"frames"}).name);
    }
  }
  EXPECT_NE(names[0], names[1]);
  EXPECT_EQ(names, (std::vector{names[0], names[1], names[0], names[1], names[0]}));
  EXPECT_EQ(counts_.reads, 23);
  uploader_.release();
  EXPECT_FALSE(has_second_buffer());
}

TEST_F(UploadingBatches, OnlyPlainFramesOverlapAndAreReadFewAtATime) {
  for (const bool packed : {true, false}) {
    source_.packed = packed;
    source_.longest_read = 0;
    {
      const BatchUploader::Series series(uploader_, 20);
      EXPECT_TRUE(uploads(0) && uploads(5) && uploads(10));
    }
    EXPECT_EQ(has_second_buffer(), !packed);
    EXPECT_EQ(source_.longest_read, packed ? 5 : 2);
  }
}

TEST_F(UploadingBatches, AShortSeriesAndSingleBatchesTakeNoSecondBuffer) {
  EXPECT_TRUE(uploads(0));
  const BatchUploader::Series series(uploader_, 19);
  EXPECT_TRUE(uploads(0) && uploads(5));
  EXPECT_FALSE(has_second_buffer());
}

TEST_F(UploadingBatches, TheSecondBufferGoesWhenItsMemoryIsNeeded) {
  const BatchUploader::Series series(uploader_, 100);
  EXPECT_TRUE(uploads(0) && has_second_buffer());
  uploader_.allow(batch_bytes - 1);
  EXPECT_FALSE(has_second_buffer());
  EXPECT_TRUE(uploads(5) && uploads(10));
  EXPECT_FALSE(has_second_buffer());
}

TEST_F(UploadingBatches, OtherFramesThanExpectedAreRightAndEndTheGuessing) {
  const BatchUploader::Series series(uploader_, 100);
  EXPECT_TRUE(uploads(0) && uploads(5, 3) && uploads(8) && uploads(40));
  const unsigned name = executor_.view({"frames"}).name;
  EXPECT_TRUE(uploads(45));
  EXPECT_EQ(executor_.view({"frames"}).name, name);
}

TEST_F(UploadingBatches, TheBufferMayChangeItsSizeBetweenBatches) {
  const BatchUploader::Series series(uploader_, 30);
  uploader_.allow(2 * batch_bytes);
  for (std::size_t first = 0; first < 30; first += 5) {
    const std::size_t size = first < 10 || first == 25 ? batch_bytes : 2 * batch_bytes;
    buffers_.assign({{"frames", size}});
    EXPECT_TRUE(uploads(first)) << first;
    EXPECT_EQ(executor_.view({"frames"}).size, size);
  }
}

TEST_F(UploadingBatches, ADamagedFrameFailsOnlyTheBatchThatWantsIt) {
  source_.damaged = 12;
  const BatchUploader::Series series(uploader_, 100);
  EXPECT_TRUE(uploads(0) && uploads(5));
  EXPECT_THROW(uploads(10), InputError);
  EXPECT_TRUE(uploads(15) && uploads(20));
}

void expect_same_bits(const std::vector<Image>& images, const std::vector<Image>& expected) {
  ASSERT_EQ(images.size(), expected.size());
  for (std::size_t index = 0; index < images.size(); ++index)
    EXPECT_TRUE(images[index].values == expected[index].values) << index;
}

TEST(OverlappedUploads, GiveTheSameBitsInEveryKindOfSeries) {
  const auto source = tissue_and_blood(270, 20);  // More than a batch.
  const SourceSettings few{.frames = Span{3, 43}};
  int kind = 0;
  for (const Settings& settings : std::vector<Settings>{
           {},
           {.beamform = {.average = 3}},
           {.source = few, .doppler = {.mode = Mode::power, .ensemble = 8}},
           {.source = few, .doppler = {.mode = Mode::power, .ensemble = 8, .ensemble_step = 3}},
           {.source = few, .doppler = {.mode = Mode::velocity, .ensemble = 6, .ensemble_step = 9}},
           {.source = few, .doppler = {.ensemble = 10, .clutter_filter = ClutterFilter::svd}},
           {.source = few, .doppler = {.mode = Mode::power, .ensemble = 8, .clutter_block = 16}},
           {.source = few, .doppler = {.mode = Mode::vector, .ensemble = 8}},
           {.source = few, .doppler = {.mode = Mode::ulm, .ensemble = 10}}}) {
    SCOPED_TRACE(kind++);
    Pipeline in_turn(gpu().programs, overlapping_from(0));
    in_turn.configure(source, settings);
    const std::vector<Image> expected = series_of(in_turn);
    Pipeline overlapped(gpu().programs, overlapping_from(1));
    overlapped.configure(source, settings);
    expect_same_bits(series_of(overlapped), expected);
    EXPECT_GT(overlapped.executor().allocated_bytes(), in_turn.executor().allocated_bytes());
  }
}

TEST(OverlappedUploads, EnsemblesAreReadOnceAndCancellingLeavesNothingStale) {
  const auto source = tissue_and_blood(24, 20);
  const Settings settings{.doppler = {.mode = Mode::power, .ensemble = 6}};
  const std::vector<Image> expected = images_of(source, settings, overlapping_from(0));
  Pipeline pipeline(gpu().programs, overlapping_from(1));
  pipeline.configure(source, settings);
  source->reads.clear();
  expect_same_bits(series_of(pipeline), expected);
  EXPECT_EQ(source->reads.size(), 24);

  std::size_t done = 0;
  const auto count = [&](std::size_t /*index*/, const DeviceImage& /*image*/) { ++done; };
  EXPECT_FALSE(pipeline.compute_series(4, count, [&](double /*part*/) { return done == 0; }));
  EXPECT_LT(difference_db(download(pipeline.compute(2).value()), expected[2]), -100);
  expect_same_bits(series_of(pipeline), expected);
}

}  // namespace
}  // namespace glbeam::test
