#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/gl/buffer.hpp"
#include "core/gl/programs.hpp"
#include "core/gl/texture.hpp"
#include "core/model/image.hpp"
#include "core/render/measurements.hpp"
#include "generated/device.hpp"
#include "generated/display_settings.hpp"

namespace glbeam::render {

/// Three images on one grid: velocity is laid in colour over the echo where the power says there is flow.
struct FlowImages {
  Grid grid;
  gl::BufferView echo;
  gl::BufferView power;
  gl::BufferView velocity;
  /// If given, `velocity` is their speed, and they are drawn as arrows in place of colours.
  std::optional<gl::BufferView> vectors;
};

/// Draws and measures one image, on the thread of the GL context. It keeps its own copy of the envelope, so
/// the pipeline may go on at once. All but the setters need an image.
class Renderer {
 public:
  Renderer(gl::Programs& programs, const DeviceLimits& limits);
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// An echo or power image, laid out as an Image is. It does not wait for the GPU. Throws an InputError for
  /// a grid that cannot be drawn.
  void set_image(const ImageShape& shape, gl::BufferView values);
  void set_flow(const FlowImages& images);
  /// Until the next image, shows and reads only what lies within `sector`. Levels and targets are still the
  /// whole image's. An image on a sector keeps its own.
  void crop(const std::optional<Grid>& sector);
  /// A second renderer with the image as it is now.
  [[nodiscard]] Renderer frozen() const;
  /// A renderer whose amplitudes are the distance between these and the other's. Nothing unless both are of
  /// one quantity, without velocity, on one grid.
  [[nodiscard]] std::optional<Renderer> difference(const Renderer& other) const;

  [[nodiscard]] bool has_image() const;
  /// As the views are laid out: its grid is a box, the one round a sector. Its quantity is `velocity` after
  /// `set_flow`.
  [[nodiscard]] const ImageShape& shape() const;
  /// The image's own, or the one that it is cropped to.
  [[nodiscard]] const std::optional<Grid>& sector() const;

  /// Fills in, from this image, the white level, the flow's level and range, and a volume's crosshair where
  /// they are left open; that waits for the GPU. Keep the result, and a series of pictures shares them.
  [[nodiscard]] DisplaySettings resolved(DisplaySettings settings);

  /// Fills the whole of `picture`, whatever the settings' `width`, `height` and `axes`. It waits for the GPU
  /// only to resolve the settings. With `layout`, the view is placed as for that grid and not the image's
  /// own, which shows a region that was beamformed again where it belongs.
  void render(const DisplaySettings& settings, gl::Texture& picture,
              const std::optional<Grid>& layout = std::nullopt);

  /// On by default. Pictures are the same without it, only slower.
  void skip_empty_space(bool on);

  // Measurements wait for the GPU.

  /// Interpolated. Nothing outside the grid; a point off a plane or line is moved onto it.
  [[nodiscard]] std::optional<Reading> reading(const Vec3& point);
  /// At evenly spaced points from one end to the other, less those outside the grid.
  [[nodiscard]] std::vector<Reading> profile(const Vec3& from, const Vec3& to, int points,
                                             std::optional<double> flow_level = {});
  /// Both give nothing if a region holds no voxel.
  [[nodiscard]] std::optional<RegionLevel> level(const Region& region);
  [[nodiscard]] std::optional<Contrast> contrast(const Region& first, const Region& second);
  /// How many voxels have each brightness, from black to white, among some thousands. None for flow.
  [[nodiscard]] std::vector<int> histogram(const DisplaySettings& settings, int bins);
  /// The brightest local maxima, brightest first.
  [[nodiscard]] std::vector<Target> targets(int count = default_target_count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glbeam::render
