#include "core/viewer/viewer.hpp"

#include <gmock/gmock.h>

#include <condition_variable>

#include "core/model/error.hpp"
#include "core/model/hadamard.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/viewer/channel_data.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gpu.hpp"
#include "tests/viewer/heap.hpp"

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

class ViewerTest : public testing::Test {
 protected:
  void start(const gl::ProgramFolders& folders = {}) {
    viewer_.emplace(ViewerOptions{
        .gpu = {[](const auto& work) { work(test::Gpu().context.device()); }, folders}, .on_change = [this] {
          const std::lock_guard lock(mutex_);
          changed_.notify_all();
        }});
    viewer_->set_views({small_view()});
  }

  /// The demo, paused at its first frame.
  ViewerStatus start_demo(const gl::ProgramFolders& folders = {}) {
    start(folders);
    viewer_->open(coded_demo, tiny_settings());
    until([](const ViewerStatus& status) { return status.images_done > 0; });
    viewer_->seek(0);
    viewer_->wait_until_idle();
    viewer_->refresh_levels();
    return idle();
  }

  ViewerStatus idle() {
    viewer_->wait_until_idle();
    return viewer_->status();
  }

  ViewerStatus until(const std::function<bool(const ViewerStatus&)>& condition) {
    std::unique_lock lock(mutex_);
    ViewerStatus status;
    if (!changed_.wait_for(lock, std::chrono::minutes(3),
                           [&] { return condition(status = viewer_->status()); })) {
      throw std::runtime_error("the viewer never got there: " + status.open_error + status.error);
    }
    return status;
  }

  Pixels pixels(const ViewPicture& picture) {
    const auto read = [&](JobContext& /*context*/) {
      Pixels bytes(4UL * picture.request.size.x * picture.request.size.y);
      picture.texture->read(bytes);
      return bytes;
    };
    return viewer_->post("", read).get();
  }

  Pixels idle_pixels(std::size_t view = 0) { return pixels(idle().views.at(view)); }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Viewer> viewer_;
};

TEST_F(ViewerTest, AViewMeasuresTheImageThatThePipelineGives) {
  start_demo();
  viewer_->seek(5);
  const Grid grid = idle().views.at(0).shape.grid;
  constexpr std::size_t voxel = 24 * 11 + 9;
  ViewRequest view = small_view();
  view.measurements.cursor = grid.position(voxel);
  viewer_->set_views({view});

  const auto compute = [](JobContext& context) {
    context.pipeline.configure(open_source(coded_demo, tiny_settings()), tiny_settings());
    return download(*context.pipeline.compute(5));
  };
  const Image expected = viewer_->post("", compute).get();
  const ViewerStatus status = idle();
  EXPECT_NEAR(status.views.at(0).cursor->level_db, 20 * std::log10(std::abs(expected.echo(voxel))), 0.01);
  EXPECT_EQ(status.views.at(0).origin->frames, (Span{5, 6}));
  EXPECT_FALSE(status.passes.empty());
}

TEST_F(ViewerTest, SettingsActOnAPausedFrameAndAHeldPictureStaysAsItWas) {
  const ViewPicture held = start_demo().views.at(0);
  const Pixels first = pixels(held);
  Settings settings = tiny_settings();
  settings.beamform.decode = Decode::none;
  viewer_->set_settings(settings);
  EXPECT_NE(idle_pixels(), first);
  settings.beamform.transmits = 8;
  viewer_->set_settings(settings);
  EXPECT_EQ(idle().source->acquisition().raw.events, 8);
  EXPECT_EQ(pixels(held), first);
  viewer_->set_settings(tiny_settings());
  EXPECT_EQ(idle_pixels(), first);
}

TEST_F(ViewerTest, TheAutomaticWhiteLevelComesAfterTheDepthGain) {
  const double plain = start_demo().views.at(0).display.white_level.value();
  ViewRequest view = small_view();
  view.display.depth_gain = 10;
  viewer_->set_views({view});
  viewer_->wait_until_idle();
  viewer_->refresh_levels();
  // The image lies 0.8 to 1.6 cm deep.
  EXPECT_NEAR(idle().views.at(0).display.white_level.value() - plain, 12, 4.1);
}

TEST_F(ViewerTest, PlaybackGoesRoundTheFramesWithOneWhiteLevel) {
  Settings settings = tiny_settings();
  settings.source.frames = Span{2, 5};
  start_demo();
  viewer_->set_settings(settings);
  const ViewerStatus before = idle();
  EXPECT_EQ(before.image_count, 3);
  viewer_->set_playback_rate(1000);
  viewer_->play(true);
  until([&](const ViewerStatus& status) { return status.images_done >= before.images_done + 7; });
  viewer_->play(false);
  const ViewerStatus after = idle();
  EXPECT_EQ(after.views.at(0).origin->frames.begin, 2 + (after.images_done - before.images_done) % 3);
  EXPECT_EQ(after.views.at(0).display.white_level, before.views.at(0).display.white_level);
}

TEST_F(ViewerTest, ABadFileOrSettingLeavesThePicture) {
  start_demo();
  const Pixels first = idle_pixels();
  const test::TemporaryFolder folder;
  test::write_file(folder / "broken.bp", "not a recording");
  viewer_->open({.files = {folder / "broken.bp"}}, {});
  EXPECT_THAT(idle().open_error, HasSubstr("broken.bp"));
  EXPECT_EQ(viewer_->settings(), tiny_settings());
  EXPECT_EQ(idle_pixels(), first);

  Settings impossible_count = tiny_settings();
  impossible_count.beamform.transmits = 7;
  Settings impossible_filter = tiny_settings();
  impossible_filter.beamform.filter = FilterKind::matched;
  for (const auto& [settings, cause] :
       {std::pair(impossible_count, "7 transmits"), {impossible_filter, "chirp"}}) {
    for (int time = 0; time < 2; ++time) {
      viewer_->set_settings(settings);
      EXPECT_THAT(idle().error, HasSubstr(cause));
      EXPECT_EQ(idle_pixels(), first);
      viewer_->set_settings(tiny_settings());
      EXPECT_EQ(idle().error, "");
    }
  }
}

TEST_F(ViewerTest, ViewsFollowDuringSlowWorkAndNewerSettingsCancelIt) {
  const std::size_t images_before = start_demo().images_done;
  if (!viewer_->device().limits.software) GTEST_SKIP() << "a GPU has no work this small that is slow";
  Settings slow = tiny_settings(200);
  slow.beamform.y = Axis{-4e-3, 4e-3, 200};
  slow.beamform.transmits = 32;
  viewer_->set_settings(slow);
  until([](const ViewerStatus& status) { return status.progress.has_value(); });

  ViewRequest view = small_view();
  view.display.dynamic_range = 20;
  viewer_->set_views({view});
  const ViewerStatus busy =
      until([&](const ViewerStatus& status) { return status.views.at(0).request == view; });
  EXPECT_EQ(busy.images_done, images_before);

  viewer_->set_settings(tiny_settings(20));
  const ViewerStatus after = idle();
  EXPECT_EQ(after.images_done, images_before + 1);
  EXPECT_EQ(after.views.at(0).shape.grid.voxels(), 400);
  EXPECT_EQ(after.activity, "");
}

TEST_F(ViewerTest, AZoomedRegionIsBeamformedAgainAndAFrozenOneWithItsOwnSettings) {
  start_demo();
  std::vector views{small_view(), small_view({.frozen = true})};
  views[0].display.zoom = views[1].display.zoom = 4;
  viewer_->set_views(views);
  const ViewerStatus zoomed = idle();
  EXPECT_EQ(zoomed.views.at(1).texture, nullptr);
  const Grid detail = zoomed.views.at(0).detail.value();
  EXPECT_NEAR(detail.edges[0].x, 2e-3, 1e-9);
  EXPECT_NEAR(detail.step(0).x, 2e-3 / 32, 1e-9);
  const Pixels first = pixels(zoomed.views.at(0));

  viewer_->freeze({});
  viewer_->wait_until_idle();
  Settings settings = tiny_settings();
  settings.beamform.sound_speed = 1400;
  viewer_->set_settings(settings);
  EXPECT_NE(idle_pixels(0), first);
  EXPECT_TRUE(idle().views.at(0).detail);
  EXPECT_EQ(idle_pixels(1), first);
}

TEST_F(ViewerTest, ComparedViewsShareAWhiteLevelAndHaveADifference) {
  const Grid grid = start_demo().views.at(0).shape.grid;
  std::vector views{small_view(), small_view({.frozen = true}), small_view({.difference = true}),
                    small_view()};
  for (ViewRequest& view : std::span(views).first(3)) {
    view.compares = true;
    view.measurements.cursor = grid.position(24 * 11 + 9);
  }
  viewer_->set_views(views);
  viewer_->freeze({});
  const std::optional<double> white = idle().views.at(0).display.white_level;
  Settings settings = tiny_settings();
  settings.beamform.f_number = 4;
  viewer_->set_settings(settings);

  const std::vector<ViewPicture> shown = idle().views;
  for (int view = 0; view < 3; ++view) EXPECT_EQ(shown.at(view).display.white_level, white);
  const std::optional<double> own_white = shown.at(3).display.white_level;
  EXPECT_LT(own_white, white.value() - 1);
  const auto amplitude = [&](int view) { return std::pow(10, shown.at(view).cursor.value().level_db / 20); };
  EXPECT_NEAR(amplitude(2) / std::abs(amplitude(0) - amplitude(1)), 1, 1e-3);

  viewer_->refresh_levels();
  for (const ViewPicture& picture : idle().views) EXPECT_EQ(picture.display.white_level, own_white);
  viewer_->set_settings(tiny_settings(25));
  EXPECT_EQ(idle().views.at(2).texture, nullptr);
  EXPECT_EQ(idle().error, "");
}

TEST_F(ViewerTest, AFileIsOpenedAgainOnlyForAValueThatItLacks) {
  const test::TemporaryFolder folder;
  std::string tone;  // int16, at a quarter of the sampling rate.
  for (int cycle = 0; cycle < 256; ++cycle) tone += std::string("\0\0\0\x10\0\0\0\xf0", 8);
  test::write_file(folder / "samples.bin", tone);
  test::write_file(folder / "scan.toml", R"(
    version = 1
    data = { file = "samples.bin", type = "int16", shape = [4, 256], axes = ["channel", "sample"] }
    timing = { sampling_frequency_mhz = 20, start_time_us = 0, sound_speed_m_per_s = 1540 }
    probe = { type = "linear", pitch_mm = 0.3 }
    transmit = { type = "plane", angles_deg = [0], time_zero = "origin" })");
  start();
  Settings settings;
  viewer_->open({.files = {folder / "scan.toml"}}, settings);
  const auto first = idle().source;
  ASSERT_TRUE(first) << idle().open_error;
  ASSERT_THAT(first->acquisition().notes, testing::Not(testing::IsEmpty()));

  settings.beamform.sound_speed = 1400;
  viewer_->set_settings(settings);
  EXPECT_EQ(idle().source, first);
  settings.beamform.center_frequency = 4e6;
  viewer_->set_settings(settings);
  EXPECT_EQ(idle().source->acquisition().pulse.center_frequency, 4e6);
}

TEST_F(ViewerTest, AScannersOldFramesGoOnceNoViewNeedsThem) {
  start();
  // The test has no context that shares with the viewer's.
  const auto make_image = [](JobContext& /*context*/) {
    return std::pair(std::make_shared<const gl::Buffer>("image", 4 * sizeof(glm::vec2)),
                     std::make_shared<const gl::Fence>(gl::Fence::insert()));
  };
  LiveFrames frames{.source = open_source(coded_demo, tiny_settings()),
                    .shape = {{.edges = {{{1e-3, 0, 0}, {0, 0, 1e-3}, {}}}, .counts = {2, 2, 1}}},
                    .queued = std::make_shared<std::atomic<int>>(0)};
  std::tie(frames.image, frames.image_done) = viewer_->post("", make_image).get();
  viewer_->set_settings(tiny_settings());
  viewer_->show_live(frames);
  ASSERT_EQ(idle().error, "");
  const std::weak_ptr<Source> old = frames.source;

  viewer_->set_settings({});
  frames.number = 1;
  frames.source = open_source(coded_demo, tiny_settings());
  viewer_->show_live(std::move(frames));
  EXPECT_EQ(idle().error, "");
  EXPECT_TRUE(old.expired());
}

TEST_F(ViewerTest, AJobsFaultGoesToItsFuture) {
  start();
  auto failed = viewer_->post("", [](JobContext& /*context*/) { throw InputError("refused"); });
  EXPECT_THROW(failed.get(), InputError);
}

TEST_F(ViewerTest, AJobCanBeCancelledAndTheNextOneRuns) {
  start();
  auto endless = viewer_->post("Waiting", [](JobContext& context) {
    while (context.progress(0.5)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  });
  auto next = viewer_->post("", [](JobContext& context) { return context.progress(0); });
  until([](const ViewerStatus& status) { return status.activity == "Waiting" && status.in_job; });
  viewer_->cancel_job();
  endless.get();
  EXPECT_TRUE(next.get());
}

TEST(ViewerStart, AContextThatFailsThrowsFromTheConstructor) {
  EXPECT_THROW(Viewer(ViewerOptions{{headless_context(1000)}}), InputError);
}

class ViewerShaderTest : public ViewerTest {
 protected:
  /// Starts on a folder whose only file is the beamformer's shader.
  void start_with_shaders() {
    file_ = start_demo({.shaders = folder_.path()}).passes.back().shader.file;
    text_ = gl::embedded_shader_files().at(file_);
    std::filesystem::create_directories((folder_ / file_).parent_path());
  }

  /// By rename, as many editors do.
  void save(const std::string& text) {
    test::write_file(elsewhere_ / "saving", text);
    std::filesystem::rename(elsewhere_ / "saving", folder_ / file_);
  }

  void TearDown() override { viewer_.reset(); }

  test::TemporaryFolder folder_;
  test::TemporaryFolder elsewhere_;
  std::string file_;
  std::string text_;
};

TEST_F(ViewerShaderTest, ABrokenShaderLeavesTheLastGoodOneAndAMendedOneRecomputes) {
  start_with_shaders();
  const Pixels first = idle_pixels();
  save(text_ + "nonsense\n");
  EXPECT_THAT(until([](const ViewerStatus& status) { return !status.shader_error.empty(); }).shader_error,
              HasSubstr(file_));
  viewer_->seek(6);
  EXPECT_NE(idle_pixels(), first);
  EXPECT_EQ(idle().error, "");

  const std::size_t images_before = idle().images_done;
  save(text_ + "const int mended = 1;\n");
  until([&](const ViewerStatus& status) {
    return status.shader_error.empty() && status.images_done > images_before;
  });
}

TEST_F(ViewerShaderTest, TwoThousandChangesLeaveMemoryAndObjectCountsFlat) {
  start_with_shaders();
  viewer_->set_views({});
  const auto change = [&](int step) {
    Settings settings = tiny_settings(8 + step % 2);
    settings.beamform.sound_speed = 1400 + step % 100;
    settings.beamform.interpolation = step % 4 < 2 ? Interpolation::linear : Interpolation::nearest;
    if (step % 100 == 0) save(text_ + (step % 200 == 0 ? "const int edited = 1;\n" : ""));
    if (step % 100 == 50) viewer_->freeze({});
    ViewRequest view = small_view();
    view.size.x += step % 3;
    viewer_->set_views(step % 10 == 0 ? std::vector{view} : std::vector<ViewRequest>{});
    viewer_->set_settings(settings);
    return idle();
  };
  const auto allocated = [] { return static_cast<double>(test::heap_in_use()); };

  constexpr int warm_up = 400;
  for (int step = 0; step < warm_up; ++step) change(step);
  const std::size_t objects = gl::Object::count();
  const double bytes = allocated();
  const std::size_t images = idle().images_done;
  for (int step = warm_up; step < warm_up + 2000; ++step) {
    const ViewerStatus status = change(step);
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
