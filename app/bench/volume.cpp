// What a live volume costs to show: its envelope, the refit of its bricks and the rays.
#include <cmath>
#include <random>
#include <stdexcept>

#include "app/bench/bench.hpp"
#include "core/render/picture.hpp"

namespace glbeam::bench {
namespace {

/// A shell at 0 dB round an empty cyst, in speckle at -30 dB. At the default dynamic range that speckle can
/// neither be skipped nor stops a ray, which is the most work.
std::vector<std::complex<float>> shell_in_speckle(const Grid& grid) {
  std::minstd_rand random;
  std::normal_distribution<float> noise;
  std::vector<std::complex<float>> echoes(grid.voxels());
  for (std::size_t voxel = 0; voxel < echoes.size(); ++voxel) {
    const double radius = glm::length(grid.position(voxel));
    const float amplitude = radius < 4e-3 ? 1e-3F : radius < 5e-3 ? 1 : 0.03F;
    echoes[voxel] = amplitude * std::complex<float>{noise(random), noise(random)};
  }
  return echoes;
}

Result time_volume(Bench& bench) {
  const Axis axis{-10e-3, 10e-3, bench.limits.software ? 64 : 256};
  const ImageShape shape{Grid::from_axes(axis, axis, axis)};
  const glm::ivec2 size = glm::ivec2(1920, 1080) / (bench.limits.software ? 6 : 1);
  const gl::Buffer echoes("echoes", shell_in_speckle(shape.grid));
  gl::Texture picture = gl::Texture::picture("picture", size);
  render::Renderer renderer(bench.programs, bench.limits);
  renderer.set_image(shape, echoes.view());

  const DisplaySettings volume = renderer.resolved({.view = View::volume, .width = size.x, .height = size.y});
  DisplaySettings mip = volume;
  mip.view = View::mip;
  DisplaySettings sparse = volume;
  sparse.dynamic_range = 25;
  const auto seconds_for = [&](const DisplaySettings& settings) {
    return median_gpu_seconds(bench, [&] {
      renderer.set_image(shape, echoes.view());
      renderer.render(settings, picture);
    });
  };

  Result result{.seconds = seconds_for(volume), .kernel = "rays"};
  result.figures = {{"mip_ms", seconds_for(mip) * 1e3}, {"sparse_ms", seconds_for(sparse) * 1e3}};
  const render::Picture skipped = take_picture(renderer, sparse);
  renderer.skip_empty_space(false);
  result.figures.emplace_back("sparse_unskipped_ms", seconds_for(sparse) * 1e3);
  if (take_picture(renderer, sparse).rgba != skipped.rgba) {
    throw std::runtime_error("skipping empty space changed the picture");
  }
  return result;
}

}  // namespace

std::vector<Workload> volume_workloads() { return {{"volume", time_volume}}; }

}  // namespace glbeam::bench
