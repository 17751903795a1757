#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/render/renderer.hpp"
#include "core/viewer/views.hpp"

namespace glbeam {

/// The images that the GL thread keeps, and the views that it draws of them.
class ViewCache {
 public:
  /// A zoomed view's region, at the resolution of its picture.
  struct Detail {
    std::size_t view = 0;
    std::shared_ptr<const ImageOrigin> origin;
    Grid grid;
    bool operator==(const Detail&) const = default;
  };
  using Fill = std::function<void(render::Renderer&)>;

  ViewCache(gl::Programs& programs, const DeviceLimits& limits);

  /// `fill` gives the renderer its image. Automatic levels stay unless the image's shape changes.
  void set_image(ImageChoice image, std::shared_ptr<const ImageOrigin> origin, const Fill& fill);
  void freeze(ImageChoice image);
  void refresh_levels();
  /// Those that compared views share, which `refresh_levels` leaves.
  void refresh_shared_levels();
  void refresh_crosshair();
  void shaders_changed();

  /// Null if there is no such image.
  [[nodiscard]] render::Renderer* renderer_of(ImageChoice image);
  [[nodiscard]] std::shared_ptr<const ImageOrigin> origin_of(ImageChoice image);
  /// Leaving the frozen image aside.
  [[nodiscard]] bool holds_volume() const;

  /// True if that moved a zoomed region.
  bool set_views(const std::vector<ViewRequest>& views);

  /// What the zoomed views need and lack.
  [[nodiscard]] std::vector<Detail> missing_details();
  /// An empty `fill` leaves the view magnified.
  void set_detail(const Detail& detail, const Fill& fill, Algorithm algorithm = Algorithm::direct);

  [[nodiscard]] bool outdated() const { return outdated_; }
  /// Draws and measures what has changed, and waits for the GPU.
  std::vector<ViewPicture> draw();

 private:
  struct StoredImage {
    render::Renderer renderer;
    std::shared_ptr<const ImageOrigin> origin;
    std::optional<DisplaySettings> levels;
    std::optional<DisplaySettings> crosshair;
    std::size_t version = 0;
  };

  struct Slot {
    ViewRequest request;
    ViewPicture picture;
    std::size_t drawn_version = 0;
    std::vector<std::shared_ptr<gl::Texture>> textures;
    std::optional<Detail> detail;
    Algorithm detail_algorithm = Algorithm::direct;
    std::optional<render::Renderer> detail_renderer;
  };

  StoredImage* stored_image(ImageChoice image);
  StoredImage* stored_difference();
  DisplaySettings resolved(StoredImage& stored, const ViewRequest& request);
  std::optional<Detail> wanted_detail(std::size_t view);
  void draw(std::size_t view);
  static std::shared_ptr<gl::Texture> free_texture(Slot& slot);
  static void measure(Slot& slot, StoredImage& stored, const MeasurementRequest& done);

  gl::Programs& programs_;
  DeviceLimits limits_;
  std::array<std::optional<StoredImage>, plane_tag_count> images_;
  std::optional<StoredImage> frozen_;
  std::optional<StoredImage> difference_;
  std::array<std::size_t, 2> subtracted_versions_{};
  std::optional<std::pair<Quantity, DisplaySettings>> shared_levels_;
  PlaneTag newest_ = PlaneTag::arbitrary;
  std::vector<Slot> slots_;
  std::size_t versions_ = 0;
  bool outdated_ = false;
};

}  // namespace glbeam
