#pragma once

#include <optional>

#include "core/render/bricks.hpp"
#include "core/render/scene.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam::render {

/// Runs the shaders that draw slices and 3-D views. Settings are resolved.
class Painter {
 public:
  explicit Painter(const Device& device) : device_(device) {}

  void draw_slice(const Scene& scene, const DisplaySettings& settings, const Slice& slice,
                  gl::Texture& picture);
  void draw_planes(const Scene& scene, const DisplaySettings& settings, const Camera& camera,
                   gl::Texture& picture);
  /// Without `bricks` it takes every sample.
  void draw_rays(const Scene& scene, const DisplaySettings& settings, const Camera& camera,
                 const Bricks* bricks, gl::Texture& picture);

 private:
  /// Binds what every view reads, and gives the uniforms that they share.
  template <class Shader>
  typename Shader::Uniforms prepare(const Scene& scene, const DisplaySettings& settings,
                                    gl::Texture& picture);
  template <class Shader>
  void aim(typename Shader::Uniforms& uniforms, const Grid& grid, const std::vector<Plane>& planes,
           const Camera& camera, const gl::Texture& picture);

  Device device_;
  gl::Buffer palettes_;
  std::optional<Colormap> uploaded_colormap_;
  gl::Buffer outlines_;
  gl::Buffer opacities_;
};

}  // namespace glbeam::render
