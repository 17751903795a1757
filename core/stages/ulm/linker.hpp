#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/stages/ulm/recipe.hpp"
#include "core/stages/ulm/spot.hpp"

namespace glbeam {

/// One bubble in successive frames.
struct Track {
  std::vector<glm::vec3> indices;
  std::vector<std::size_t> spots;  ///< Counted from the first that the linker was given.
};

/// Joins each frame's spots to the tracks that reach the frame before. Pairs are taken in the order of the
/// spot's distance from where the track was heading, which keeps crossing bubbles apart.
class Linker {
 public:
  using TrackSink = std::function<void(const Track&)>;

  explicit Linker(const Tracking& tracking);

  /// Whole frames, in order and after all earlier ones. `ended` gets the tracks that end and are long enough.
  void add(std::span<const Spot> spots, const TrackSink& ended);
  /// Gives those that have not ended and are long enough.
  void visit_open(const TrackSink& sink) const;

 private:
  struct Pair {
    float miss = 0;
    int track = 0;
    int spot = 0;
    auto operator<=>(const Pair&) const = default;
  };

  [[nodiscard]] std::vector<Pair> pairs_within_reach(std::span<const Spot> spots) const;
  void add_frame(std::span<const Spot> spots, const TrackSink& ended);

  glm::mat3 steps_;  ///< In link distances.
  glm::vec3 sweep_;  ///< The direction of the grid's longest edge.
  std::size_t min_length_;
  std::vector<Track> open_;
  std::size_t next_frame_ = 0;
  std::size_t spots_added_ = 0;
};

/// For each spot, its track's number, or -1. Tracks are numbered in the order in which they begin.
std::vector<int> track_numbers(const Tracking& tracking, std::span<const Spot> spots);

}  // namespace glbeam
