#include "core/runner/runner.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <condition_variable>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/runner/channel_data.hpp"
#include "core/runner/pipeline.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam {
namespace {

using testing::HasSubstr;
using Pixels = std::vector<std::byte>;

const SourceSpec coded_demo{.demo = "hercules"};

Settings tiny_settings(int points = 24) {
  Settings settings;
  settings.beamform.transmits = 4;
  settings.beamform.x = Axis{-4e-3, 4e-3, points};
  settings.beamform.y = Axis{0, 0, 1};
  settings.beamform.z = Axis{8e-3, 16e-3, points};
  return settings;
}

ViewRequest small_view(ImageChoice image = {}) { return {.image = image, .size = {32, 32}}; }

class RunnerTest : public testing::Test {
 protected:
  void start(const gl::ProgramFolders& folders = {}) {
    runner_.emplace(
        RunnerOptions{.with_context = [](const auto& work) { work(test::Gpu().context.device()); },
                      .folders = folders,
                      .on_change =
                          [this] {
                            const std::lock_guard lock(mutex_);
                            changed_.notify_all();
                          }});
    runner_->set_views({small_view()});
  }

  /// The demo, paused at its first frame.
  RunnerStatus start_demo(const gl::ProgramFolders& folders = {}) {
    start(folders);
    runner_->open(coded_demo, tiny_settings());
    until([](const RunnerStatus& status) { return status.images_done > 0; });
    runner_->seek(0);
    runner_->wait_until_idle();
    runner_->refresh_levels();
    return idle();
  }

  RunnerStatus idle() {
    runner_->wait_until_idle();
    return runner_->status();
  }

  RunnerStatus until(const std::function<bool(const RunnerStatus&)>& condition) {
    std::unique_lock lock(mutex_);
    RunnerStatus status;
    if (!changed_.wait_for(lock, std::chrono::minutes(3),
                           [&] { return condition(status = runner_->status()); })) {
      throw std::runtime_error("the runner never got there: " + status.open_error + status.error);
    }
    return status;
  }

  Pixels pixels(const ViewPicture& picture) {
    const auto read = [&](Workbench& /*bench*/) {
      Pixels bytes(4UL * picture.request.size.x * picture.request.size.y);
      picture.texture->read(bytes);
      return bytes;
    };
    return runner_->post("", read).get();
  }

  Pixels idle_pixels(std::size_t view = 0) { return pixels(idle().views.at(view)); }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Runner> runner_;
};

TEST_F(RunnerTest, AViewMeasuresTheImageThatThePipelineGives) {
  start_demo();
  runner_->seek(5);
  const Grid grid = idle().views.at(0).shape.grid;
  constexpr std::size_t voxel = 24 * 11 + 9;
  ViewRequest view = small_view();
  view.probes.cursor = grid.position(voxel);
  runner_->set_views({view});

  const auto compute = [](Workbench& bench) {
    bench.pipeline.configure(open_source(coded_demo, tiny_settings()), tiny_settings());
    return download(*bench.pipeline.compute(5));
  };
  const Image expected = runner_->post("", compute).get();
  const RunnerStatus status = idle();
  EXPECT_NEAR(status.views.at(0).cursor->level_db, 20 * std::log10(std::abs(expected.echo(voxel))), 0.01);
  EXPECT_EQ(status.views.at(0).origin->frames, (Span{5, 6}));
  EXPECT_FALSE(status.passes.empty());
}

TEST_F(RunnerTest, SettingsActOnAPausedFrameAndAHeldPictureStaysAsItWas) {
  const ViewPicture held = start_demo().views.at(0);
  const Pixels first = pixels(held);
  Settings settings = tiny_settings();
  settings.beamform.decode = Decode::none;
  runner_->set_settings(settings);
  EXPECT_NE(idle_pixels(), first);
  settings.beamform.transmits = 8;
  runner_->set_settings(settings);
  EXPECT_EQ(idle().source->acquisition().raw.events, 8);
  EXPECT_EQ(pixels(held), first);
  runner_->set_settings(tiny_settings());
  EXPECT_EQ(idle_pixels(), first);
}

TEST_F(RunnerTest, TheAutomaticWhiteLevelComesAfterTheDepthGain) {
  const double plain = start_demo().views.at(0).display.white_level.value();
  ViewRequest view = small_view();
  view.display.depth_gain = 10;
  runner_->set_views({view});
  runner_->wait_until_idle();
  runner_->refresh_levels();
  // The image lies 0.8 to 1.6 cm deep.
  EXPECT_NEAR(idle().views.at(0).display.white_level.value() - plain, 12, 4.1);
}

TEST_F(RunnerTest, PlaybackGoesRoundTheFramesWithOneWhiteLevel) {
  Settings settings = tiny_settings();
  settings.source.frames = Span{2, 5};
  start_demo();
  runner_->set_settings(settings);
  const RunnerStatus before = idle();
  EXPECT_EQ(before.image_count, 3);
  runner_->set_playback_rate(1000);
  runner_->play(true);
  until([&](const RunnerStatus& status) { return status.images_done >= before.images_done + 7; });
  runner_->play(false);
  const RunnerStatus after = idle();
  EXPECT_EQ(after.views.at(0).origin->frames.begin, 2 + (after.images_done - before.images_done) % 3);
  EXPECT_EQ(after.views.at(0).display.white_level, before.views.at(0).display.white_level);
}

TEST_F(RunnerTest, ABadFileOrSettingLeavesThePicture) {
  start_demo();
  const Pixels first = idle_pixels();
  const test::TemporaryFolder folder;
  test::write_file(folder / "broken.bp", "not a recording");
  runner_->open({.files = {folder / "broken.bp"}}, {});
  EXPECT_THAT(idle().open_error, HasSubstr("broken.bp"));
  EXPECT_EQ(runner_->settings(), tiny_settings());
  EXPECT_EQ(idle_pixels(), first);

  Settings impossible_count = tiny_settings();
  impossible_count.beamform.transmits = 7;
  Settings impossible_filter = tiny_settings();
  impossible_filter.beamform.filter = FilterKind::matched;
  for (const auto& [settings, cause] :
       {std::pair(impossible_count, "7 transmits"), {impossible_filter, "chirp"}}) {
    for (int time = 0; time < 2; ++time) {
      runner_->set_settings(settings);
      EXPECT_THAT(idle().error, HasSubstr(cause));
      EXPECT_EQ(idle_pixels(), first);
      runner_->set_settings(tiny_settings());
      EXPECT_EQ(idle().error, "");
    }
  }
}

TEST_F(RunnerTest, ViewsFollowDuringSlowWorkAndNewerSettingsCancelIt) {
  const std::size_t images_before = start_demo().images_done;
  if (!runner_->device().limits.software) GTEST_SKIP() << "a GPU has no work this small that is slow";
  Settings slow = tiny_settings(200);
  slow.beamform.y = Axis{-4e-3, 4e-3, 200};
  slow.beamform.transmits = 32;
  runner_->set_settings(slow);
  until([](const RunnerStatus& status) { return status.progress.has_value(); });

  ViewRequest view = small_view();
  view.display.dynamic_range = 20;
  runner_->set_views({view});
  const RunnerStatus busy =
      until([&](const RunnerStatus& status) { return status.views.at(0).request == view; });
  EXPECT_EQ(busy.images_done, images_before);

  runner_->set_settings(tiny_settings(20));
  const RunnerStatus after = idle();
  EXPECT_EQ(after.images_done, images_before + 1);
  EXPECT_EQ(after.views.at(0).shape.grid.voxels(), 400);
  EXPECT_EQ(after.activity, "");
}

TEST_F(RunnerTest, AZoomedRegionIsBeamformedAgainAndAFrozenOneWithItsOwnSettings) {
  start_demo();
  std::vector views{small_view(), small_view({.frozen = true})};
  views[0].display.zoom = views[1].display.zoom = 4;
  runner_->set_views(views);
  const RunnerStatus zoomed = idle();
  EXPECT_EQ(zoomed.views.at(1).texture, nullptr);
  const Grid detail = zoomed.views.at(0).detail.value();
  EXPECT_NEAR(detail.edges[0].x, 2e-3, 1e-9);
  EXPECT_NEAR(detail.step(0).x, 2e-3 / 32, 1e-9);
  const Pixels first = pixels(zoomed.views.at(0));

  runner_->freeze({});
  runner_->wait_until_idle();
  Settings settings = tiny_settings();
  settings.beamform.sound_speed = 1400;
  runner_->set_settings(settings);
  EXPECT_NE(idle_pixels(0), first);
  EXPECT_TRUE(idle().views.at(0).detail);
  EXPECT_EQ(idle_pixels(1), first);
}

TEST_F(RunnerTest, JobsPublishTaggedImagesWithoutASource) {
  start();
  std::vector views{small_view({.tag = PlaneTag::xz}), small_view({.tag = PlaneTag::yz}), small_view(),
                    small_view({.tag = PlaneTag::xy})};
  for (ViewRequest& view : views) view.probes.cursor = Vec3(0.5, 0, 0.5);
  runner_->set_views(views);
  for (const auto& [tag, power] : {std::pair(PlaneTag::yz, 10.F), {PlaneTag::xz, 100.F}}) {
    runner_->post("", [tag = tag, power = power](Workbench& bench) {
      const gl::Buffer values("image", std::vector(4, power));
      bench.publish(tag, {{{Grid::from_axes({0, 1, 2}, {}, {0, 1, 2}), Quantity::power}, values.view()}}, {});
    });
  }
  auto failed = runner_->post("", [](Workbench& /*bench*/) { throw InputError("refused"); });
  EXPECT_THROW(failed.get(), InputError);
  const RunnerStatus status = idle();
  EXPECT_NEAR(status.views.at(0).cursor->level_db, 20, 1e-3);
  EXPECT_NEAR(status.views.at(1).cursor->level_db, 10, 1e-3);
  EXPECT_NEAR(status.views.at(2).cursor->level_db, 20, 1e-3);
  EXPECT_EQ(status.views.at(3).texture, nullptr);
}

TEST_F(RunnerTest, AJobCanBeCancelledAndTheNextOneRuns) {
  start();
  auto endless = runner_->post("Waiting", [](Workbench& bench) {
    while (bench.progress(0.5)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  });
  auto next = runner_->post("", [](Workbench& bench) { return bench.progress(0); });
  until([](const RunnerStatus& status) { return status.activity == "Waiting" && status.in_job; });
  runner_->cancel_job();
  endless.get();
  EXPECT_TRUE(next.get());
}

TEST(RunnerStart, AContextThatFailsThrowsFromTheConstructor) {
  EXPECT_THROW(Runner({.with_context = headless_context(1000)}), InputError);
}

class RunnerShaderTest : public RunnerTest {
 protected:
  /// Starts on a folder whose only file is the beamformer's shader.
  void start_with_shaders() {
    file_ = start_demo({.shaders = folder_.path()}).passes.back().pass.variant.file;
    text_ = gl::embedded_shader_files().at(file_);
    std::filesystem::create_directories((folder_ / file_).parent_path());
  }

  /// By rename, as many editors do.
  void save(const std::string& text) {
    test::write_file(elsewhere_ / "saving", text);
    std::filesystem::rename(elsewhere_ / "saving", folder_ / file_);
  }

  void TearDown() override { runner_.reset(); }

  test::TemporaryFolder folder_;
  test::TemporaryFolder elsewhere_;
  std::string file_;
  std::string text_;
};

TEST_F(RunnerShaderTest, ABrokenShaderLeavesTheLastGoodOneAndAMendedOneRecomputes) {
  start_with_shaders();
  const Pixels first = idle_pixels();
  save(text_ + "nonsense\n");
  EXPECT_THAT(until([](const RunnerStatus& status) { return !status.shader_error.empty(); }).shader_error,
              HasSubstr(file_));
  runner_->seek(6);
  EXPECT_NE(idle_pixels(), first);
  EXPECT_EQ(idle().error, "");

  const std::size_t images_before = idle().images_done;
  save(text_ + "const int mended = 1;\n");
  until([&](const RunnerStatus& status) {
    return status.shader_error.empty() && status.images_done > images_before;
  });
}

TEST_F(RunnerShaderTest, TwoThousandChangesLeaveMemoryAndObjectCountsFlat) {
  start_with_shaders();
  runner_->set_views({});
  const auto change = [&](int step) {
    Settings settings = tiny_settings(8 + step % 2);
    settings.beamform.sound_speed = 1400 + step % 100;
    settings.beamform.interpolation = step % 4 < 2 ? Interpolation::linear : Interpolation::nearest;
    if (step % 100 == 0) save(text_ + (step % 200 == 0 ? "const int edited = 1;\n" : ""));
    if (step % 100 == 50) runner_->freeze({});
    ViewRequest view = small_view();
    view.size.x += step % 3;
    runner_->set_views(step % 10 == 0 ? std::vector{view} : std::vector<ViewRequest>{});
    runner_->set_settings(settings);
    return idle();
  };
  const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };

  constexpr int warm_up = 400;
  for (int step = 0; step < warm_up; ++step) change(step);
  const std::size_t objects = gl::Object::count();
  const double bytes = allocated();
  const std::size_t images = idle().images_done;
  for (int step = warm_up; step < warm_up + 2000; ++step) {
    const RunnerStatus status = change(step);
    ASSERT_EQ(status.error + status.shader_error, "");
  }
  EXPECT_GE(idle().images_done, images + 2000);
  EXPECT_EQ(gl::Object::count(), objects);
  EXPECT_LT(allocated() - bytes, 1e6) << "from " << bytes;
}

TEST(ChannelData, DecodingFindsTheLineThatFiredOnItsMappedChannel) {
  RawLayout layout = RawLayout::by_event(SampleKind::float32, false, 12, 2, 4);
  layout.channel_map = {1, 0};
  std::vector<std::byte> frame(layout.frame_bytes());
  for (int event = 0; event < 12; ++event) {
    store_sample(layout, frame, layout.trace_start(0, event) + 2, 3.0 * hadamard_sign(12, event, 5));
  }
  const ChannelData line = channel_data({.raw = layout}, Decode::hadamard, frame, 5);
  EXPECT_EQ(line.recorded[0][2], Complex(3.0 * hadamard_sign(12, 5, 5)));
  EXPECT_NEAR(line.decoded[0][2].real(), 3, 1e-12);
  EXPECT_EQ(line.decoded[1][2], Complex());
  EXPECT_NEAR(std::abs(channel_data({.raw = layout}, Decode::hadamard, frame, 4).decoded[0][2]), 0, 1e-12);
  EXPECT_TRUE(channel_data({.raw = layout}, Decode::none, frame, 4).decoded.empty());
}

TEST(ChannelData, TheSpectrumOfAToneHasItsLevelAtItsFrequency) {
  std::vector<Complex> tone(500);
  for (int i = 0; i < 500; ++i) tone[i] = 10.0 * phasor(0.2 * i);
  const std::vector<double> levels = spectrum_db(tone, -0.5, 0.5, 11);
  EXPECT_NEAR(levels[7], 20, 1e-6);
  EXPECT_LT(levels[3], -60);
}

}  // namespace
}  // namespace glbeam
