#include <gmock/gmock.h>

#include "core/pipeline/pipeline.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/settings/settings_text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {
namespace {

class UserImageStage : public testing::Test {
 protected:
  UserImageStage() {
    declare("range(0, 9) default(1)");
    write_file(folder / "a.glsl", "void main() { y = gain * (image(2, -1, 2) - image(-2, 2, -2)); }");
    settings.beamform = {
        .x = Axis{-3e-3, 3e-3, 61}, .y = Axis{-1e-3, 1e-3, 9}, .z = Axis{9e-3, 19e-3, 401}, .transmits = 1};
    add_stage(settings, load_stage(folder / "a.meta"));
  }

  void declare(const std::string& gain) {
    write_file(folder / "a.meta", "stage a \"a.glsl\" on image reach 2 { gain: real " + gain +
                                      " help(\"h\"); output y: complex; }");
  }

  Image image(Pipeline& pipeline) {
    pipeline.configure(source, settings);
    return download(pipeline.compute(0).value());
  }

  TemporaryFolder folder;
  Settings settings;
  std::shared_ptr<Source> source = open_source({.demo = "plane-wave"}, {.beamform = {.transmits = 1}});
};

TEST_F(UserImageStage, GivesTheSameBytesWhereTheImageIsLargerThanAStorageBlock) {
  DeviceLimits limits = gpu().limits();
  limits.storage_block_bytes = 1'400'000;
  Pipeline whole(gpu().programs, gpu().limits());
  const Image expected = image(whole);
  ASSERT_GT(expected.shape.bytes(), limits.storage_block_bytes);
  for (const std::size_t terms : {100'000ULL, 1ULL << 40}) {
    limits.submission_terms = terms;
    Pipeline split(gpu().programs, limits);
    EXPECT_TRUE(image(split).values == expected.values) << terms;
  }
}

TEST_F(UserImageStage, DraggingItsSettingNeitherBeamformsNorCompiles) {
  Pipeline pipeline(gpu().programs, gpu().limits());
  const Image once = image(pipeline);
  const std::size_t builds = gpu().programs.builds();
  pipeline.executor().time_passes(true);
  set_setting(settings, "a_gain", "2");
  EXPECT_EQ(std::ranges::max(image(pipeline).values), 2 * std::ranges::max(once.values));
  EXPECT_THAT(pipeline.executor().take_timers().read(),
              testing::ElementsAre(testing::Field(&PassTime::name, "a")));
  EXPECT_EQ(gpu().programs.builds(), builds);
}

TEST_F(UserImageStage, AReloadKeepsWhatTheUserSetAndFollowsANewDefault) {
  declare("range(0, 3) default(2)");
  EXPECT_THAT(settings.stages[0].reloaded().values, testing::ElementsAre(2));
  set_setting(settings, "a_gain", "2.5");
  EXPECT_THAT(settings.stages[0].reloaded().values, testing::ElementsAre(2.5));
  set_setting(settings, "a_gain", "7");
  EXPECT_THAT(settings.stages[0].reloaded().values, testing::ElementsAre(3));
}

}  // namespace
}  // namespace glbeam::test
