#include <gmock/gmock.h>

#include <atomic>
#include <set>

#include "core/pipeline/pipeline.hpp"
#include "core/stages/ulm/stage.hpp"
#include "core/viewer/viewer.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam {
namespace {

const SourceSpec bubbles_demo{.demo = "bubbles"};

Settings map_settings() {
  return {.beamform = {.x = Axis{-4e-3, -1.5e-3, 21}, .z = Axis{6e-3, 12e-3, 49}},
          .doppler = {.mode = Mode::ulm, .ensemble = 20}};
}

/// Some frames of another source, as a ring has them.
class RingFrames : public FrameSource {
 public:
  RingFrames(std::shared_ptr<Source> all, std::size_t first, std::size_t end)
      : all_(std::move(all)), first_(first), end_(end) {}
  [[nodiscard]] const Acquisition& acquisition() const override { return all_->acquisition(); }
  [[nodiscard]] std::size_t frame_count() const override { return end_ - first_; }
  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    require_frame(frame);
    all_->read(first_ + frame, destination);
  }

 private:
  std::shared_ptr<Source> all_;
  std::size_t first_;
  std::size_t end_;
};

class MapsTest : public testing::Test {
 protected:
  MapsTest() {
    const auto note_frames = [this] {
      if (watched_ == nullptr) return;
      const ViewerStatus status = watched_.load()->status();
      if (!status.views.empty() && status.views[0].origin) drawn_.insert(status.views[0].origin->frames.end);
    };
    viewer_.emplace(ViewerOptions{.gpu = {[](const auto& work) { work(test::Gpu().context.device()); }},
                                  .on_change = note_frames});
    watched_ = &*viewer_;
    viewer_->set_views({{.size = {32, 32}}});
  }

  MapContents shown() {
    viewer_->wait_until_idle();
    const ViewerStatus status = viewer_->status();
    EXPECT_EQ(status.error, "");
    const auto* contents = status.report.find<MapContents>();
    return contents != nullptr ? *contents : MapContents{};
  }

  MapContents in_one_go(Span frames) {
    const auto compute = [&](JobContext& context) {
      Settings settings = map_settings();
      settings.source.frames = frames;
      context.pipeline.configure(open_source(bubbles_demo, settings), settings);
      context.pipeline.compute(0);
      return *context.pipeline.report().find<MapContents>();
    };
    return viewer_->post("", compute).get();
  }

  MapContents after_ring(std::size_t first, std::size_t end, std::size_t run = 1) {
    viewer_->show_live({.number = ++pushes_,
                        .source = std::make_shared<RingFrames>(scanner_, first, end),
                        .run = run,
                        .frames_before = first});
    return shown();
  }

  std::shared_ptr<Source> scanner_ = open_source(bubbles_demo, {});
  std::size_t pushes_ = 0;
  std::set<std::optional<std::size_t>> drawn_;
  /// For the viewer's thread, which also runs while `viewer_` is filled and emptied.
  std::atomic<Viewer*> watched_ = nullptr;
  std::optional<Viewer> viewer_;
};

TEST_F(MapsTest, AFilesMapIsDrawnWhileItGrowsAndIsLinkedAgainAtOnce) {
  Settings settings = map_settings();
  settings.source.frames = Span{0, 100};
  viewer_->open(bubbles_demo, settings);
  const MapContents whole = shown();
  EXPECT_THAT(drawn_, testing::IsSupersetOf({20U, 100U}));
  EXPECT_EQ(whole.frames, 100U);
  EXPECT_GT(whole.tracks, 1U);

  drawn_.clear();
  settings.ulm.ulm_min_length = 101;
  viewer_->set_settings(settings);
  EXPECT_EQ(shown().tracks, 0U);
  EXPECT_EQ(shown().points, whole.points);
  EXPECT_THAT(drawn_, testing::ElementsAre(100U));
  EXPECT_EQ(in_one_go({0, 100}), whole);
}

TEST_F(MapsTest, ALiveMapOutgrowsTheRingAndStartsAgain) {
  viewer_->set_settings(map_settings());
  EXPECT_EQ(after_ring(0, 10).frames, 0U);
  for (const std::size_t end : {35, 50, 65, 80}) after_ring(end - 35, end);
  const MapContents grown = shown();
  EXPECT_EQ(grown, in_one_go({0, 80}));

  Settings speed = map_settings();
  speed.ulm.ulm_map = UlmMap::speed;
  viewer_->set_settings(speed);
  EXPECT_EQ(shown(), grown);
  EXPECT_EQ(viewer_->status().views.at(0).shape.quantity, Quantity::speed);

  EXPECT_EQ(after_ring(110, 145).frames, 100U);
  EXPECT_THAT(viewer_->status().report.notes, testing::Contains(testing::HasSubstr("lacks 40 frames")));

  viewer_->restart_map();
  EXPECT_EQ(shown().frames, 0U);
  const MapContents again = after_ring(135, 170);
  EXPECT_EQ(again, in_one_go({145, 165}));
  EXPECT_EQ(after_ring(0, 40, 2).frames, 40U);
}

}  // namespace
}  // namespace glbeam
