// Plain B-mode through the pipeline.
#include "core/model/error.hpp"
#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

const BeamformSettings full_precision{.precision = Precision::full};

TEST(Pipeline, BatchesAndSingleFramesGiveTheSelectedFrames) {
  const auto source = tissue_and_blood(12, 0);
  for (const std::size_t memory : {gpu().limits().memory_bytes, std::size_t{700'000}}) {
    DeviceLimits limits = gpu().limits();
    limits.memory_bytes = memory;
    Pipeline pipeline(gpu().programs, limits);
    pipeline.configure(source, {.source = {.frames = Span{2, 9}}, .beamform = full_precision});
    const std::vector<Image> images = series_of(pipeline);
    EXPECT_EQ(pipeline.beamformer().latest_plan().frames < 7, memory < 1'000'000);
    EXPECT_LE(pipeline.beamformer().latest_plan().graph.bytes(), memory);

    const reference::Frames expected = reference_frames(pipeline.recipe(), *source, {2, 9});
    ASSERT_EQ(images.size(), expected.size());
    for (std::size_t index = 0; index < images.size(); ++index) {
      EXPECT_LT(difference_db(images[index], expected[index]), -70);
      EXPECT_LT(difference_db(download(pipeline.compute(index).value()), images[index]), -80);
    }
  }
}

TEST(Pipeline, AveragesASlidingWindowInAnyOrder) {
  const auto source = tissue_and_blood(7, 0);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.beamform = {.precision = Precision::full, .average = 3}});
  const reference::Frames frames = reference_frames(pipeline.recipe(), *source, {0, 7});
  const std::vector<Image> images = series_of(pipeline);
  ASSERT_EQ(images.size(), 5);
  for (const std::size_t index : {3, 4, 0, 1, 1, 2}) {
    std::vector<Complex> mean(frames[0].size());
    for (std::size_t voxel = 0; voxel < mean.size(); ++voxel) {
      mean[voxel] = (frames[index][voxel] + frames[index + 1][voxel] + frames[index + 2][voxel]) / 3.0;
    }
    EXPECT_LT(difference_db(images[index], mean), -70);
    EXPECT_LT(difference_db(download(pipeline.compute(index).value()), mean), -70);
  }
}

TEST(Pipeline, ReadsAFrameOnceUntilItIsForgotten) {
  const auto source = tissue_and_blood(3, 0);
  Pipeline pipeline(gpu().programs, gpu().limits());
  for (const double sound_speed : {1500, 1540}) {
    pipeline.configure(source, {.beamform = {.sound_speed = sound_speed, .precision = Precision::full}});
    pipeline.compute(1);
  }
  EXPECT_EQ(source->reads, std::vector<std::size_t>{1});
  pipeline.forget_frames();
  pipeline.compute(1);
  EXPECT_EQ(source->reads.size(), 2);
}

TEST(Pipeline, StaysAsItWasAfterSettingsAreRefused) {
  const auto source = tissue_and_blood(3, 0);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.beamform = full_precision});
  const Image before = download(pipeline.compute(2).value());
  for (const Settings& refused :
       {Settings{.source = {.frames = Span{1, 4}}}, Settings{.beamform = {.average = 4}},
        Settings{.doppler = {.mode = Mode::power, .clutter_cutoff = 3}}}) {
    EXPECT_THROW(pipeline.configure(source, refused), InputError);
  }
  EXPECT_THROW(pipeline.compute(3), InputError);
  EXPECT_EQ(download(pipeline.compute(2).value()).values, before.values);
}

}  // namespace
}  // namespace glbeam::test
