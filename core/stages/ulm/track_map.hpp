#pragma once

#include "core/stages/ulm/linker.hpp"

namespace glbeam {

/// Links spots and draws their tracks on the fine grid, on the host. However the frames are portioned, the
/// map is the same.
class TrackMap {
 public:
  explicit TrackMap(const Tracking& tracking);

  /// Whole frames, in order and after all earlier ones.
  void add(std::span<const Spot> spots);

  /// With the tracks that have not ended. A speed is 0 where there is no track.
  [[nodiscard]] std::vector<float> values(UlmMap map, double frame_rate);
  [[nodiscard]] std::size_t track_count() const;

 private:
  struct Cell {
    unsigned tracks = 0;
    float steps = 0;      ///< The sum of their distances from frame to frame.
    unsigned latest = 0;  ///< The track that was drawn here last, so that none counts twice.
  };
  using Changes = std::vector<std::pair<std::size_t, Cell>>;

  /// `before`, unless null, gets the cells as they were.
  void draw(const Track& track, Changes* before);

  Tracking tracking_;
  Linker linker_;
  std::vector<Cell> cells_;
  unsigned drawn_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace glbeam
