#pragma once

#include "core/stages/ulm/points.hpp"
#include "core/stages/ulm/spot_finder.hpp"
#include "core/stages/ulm/track_map.hpp"

namespace glbeam {

/// What is in a map so far.
struct MapContents {
  std::size_t groups = 0;  ///< The ensembles up to the last that is.
  std::size_t frames = 0;
  std::size_t points = 0;
  std::size_t tracks = 0;
  double threshold_db = 0;  ///< Of the last frame.

  bool operator==(const MapContents&) const = default;
};

/// Localization microscopy: one map of the tracks in all filtered frames. Unless those are a stream's, it
/// keeps the bubbles, so other settings for linking or drawing beamform nothing. It reports MapContents.
class UlmStage : public Stage {
 public:
  using Stage::Stage;

  bool configure(const Job& job) override;
  void forget() override;
  [[nodiscard]] ImageShape shape() const override { return recipe_.shape; }
  void plan(const Request& request) override { input_->plan(frames_request(request)); }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

  /// Every bubble that it has kept, by frame.
  [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }
  [[nodiscard]] std::vector<TrackPoint> points() const;
  /// Either map, whichever the settings pick. Speeds are NaN without a frame rate.
  [[nodiscard]] std::vector<float> values(UlmMap map);

 private:
  [[nodiscard]] int stack_capacity(const Request& request) const;
  [[nodiscard]] Request frames_request(const Request& request) const;
  TrackMap& track_map();
  /// The stack begins with the input's image `first`.
  void empty_stack(std::size_t first);

  UlmRecipe recipe_;
  FrameSelection selection_;
  std::optional<SpotFinder> finder_;

  std::size_t next_image_ = 0;  ///< Of the input.
  std::size_t next_frame_ = 0;  ///< Of the selection. Overlapping ensembles give some frames again.
  bool keeps_spots_ = true;
  std::vector<Spot> spots_;
  std::optional<TrackMap> map_;
  MapContents contents_;
  std::size_t missed_images_ = 0;
  std::size_t fitted_ = 0;
  glm::vec<3, std::size_t> narrow_{0};  ///< Of those, along each index.
};

}  // namespace glbeam
