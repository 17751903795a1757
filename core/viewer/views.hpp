// What is asked of the viewer's views, and what comes back.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "core/gl/texture.hpp"
#include "core/model/image.hpp"
#include "core/pipeline/source_spec.hpp"
#include "core/render/measurements.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam {

/// Routes a scanner's images to views; it says nothing of their geometry. A file's images are `arbitrary`.
enum class PlaneTag { xz, yz, xy, arbitrary };
inline constexpr std::size_t plane_tag_count = 4;

/// All that is needed to compute an image again.
struct ImageOrigin {
  /// The frames of a movie or a plot over time. A live image is of the newest, and those are of all in the
  /// ring.
  [[nodiscard]] std::optional<Span> series() const {
    if (!spec.live) return settings.source.frames;
    Settings all = settings;
    all.source.frames.reset();
    return Span{select_frames(all, source->frame_count()).left_over(), source->frame_count()};
  }

  SourceSpec spec;
  std::shared_ptr<Source> source;  ///< Only the GL thread may read its frames.
  Settings settings;
  std::size_t index = 0;
  Span frames;                               ///< Those of the source that it was made from.
  Algorithm algorithm = Algorithm::direct;   ///< The one that made it, where the settings leave that open.
  std::optional<int> event;                  ///< The decoded one, with `per_transmit`.
  std::shared_ptr<const Settings> resolved;  ///< Its settings with the automatic choices, if they are known.
};

/// Which image a view shows: the frozen one, the newest with a tag, or the newest of all.
struct ImageChoice {
  bool frozen = false;
  std::optional<PlaneTag> tag;
  bool difference = false;  ///< Between the newest and the frozen one, which cannot be computed again.
  bool operator==(const ImageChoice&) const = default;
};

/// What to measure in a view's image.
struct MeasurementRequest {
  std::optional<Vec3> cursor;
  std::optional<std::array<Vec3, 2>> line;
  std::vector<render::Region> regions;  ///< At most two.
  int targets = 0;
  int histogram_bins = 0;
  bool operator==(const MeasurementRequest&) const = default;
};

struct ViewRequest {
  ImageChoice image;
  DisplaySettings display;
  glm::ivec2 size{0};
  MeasurementRequest measurements;
  bool compares = false;  ///< Its automatic levels are then those that the image had when it was frozen.
  bool operator==(const ViewRequest&) const = default;
};

/// A finished view. Its texture is not drawn into while a copy of this exists. Drop copies before
/// the viewer ends, on a thread whose context shares with its own.
struct ViewPicture {
  ViewRequest request;
  std::shared_ptr<const gl::Texture> texture;  ///< Null if there is no such image.
  DisplaySettings display;                     ///< With the automatic choices filled in.
  ImageShape shape;                            ///< As the view is laid out: for a sector, the box round it.
  std::optional<Grid> detail;                  ///< The zoomed region, once it has been beamformed again.
  Algorithm detail_algorithm = Algorithm::direct;
  std::shared_ptr<const ImageOrigin> origin;  ///< Null if the image cannot be computed again.

  std::optional<render::Reading> cursor;
  std::vector<render::Reading> profile;
  std::vector<render::RegionLevel> levels;  ///< Of each region; none if one holds no voxel.
  std::optional<render::Contrast> contrast;
  std::vector<render::Target> targets;
  std::vector<int> histogram;
};

}  // namespace glbeam
