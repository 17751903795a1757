#include "app/bench/accuracy.hpp"

#include <thread>

#include "core/stages/beamform/reference.hpp"

namespace glbeam::bench {
namespace {

// Spread over the whole grid by the golden ratio, which keeps step with none of its axes.
std::size_t sampled_voxel(const Grid& grid, int i) {
  return static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1.0) * static_cast<double>(grid.voxels()));
}

template <class Work>
void on_all_cores(int count, Work work) {
  const int cores = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::jthread> threads;
  threads.reserve(cores);
  for (int core = 0; core < cores; ++core) {
    threads.emplace_back([=] {
      for (int i = core; i < count; i += cores) work(i);
    });
  }
}

}  // namespace

double image_error_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image) {
  reference::Traces traces(recipe.raw.channels);
  on_all_cores(recipe.raw.channels,
               [&](int channel) { traces[channel] = reference::front_end(recipe, frame, channel); });
  constexpr int voxels = 1000;
  std::vector<Complex> expected(voxels);
  on_all_cores(voxels, [&](int i) {
    expected[i] = reference::beamform(recipe, traces, recipe.grid.position(sampled_voxel(recipe.grid, i)));
  });
  double error = 0;
  double energy = 0;
  for (int i = 0; i < voxels; ++i) {
    error += std::norm(Complex(image.echo(sampled_voxel(recipe.grid, i))) - expected[i]);
    energy += std::norm(expected[i]);
  }
  return 10 * std::log10(error / energy);
}

double part_inside_aperture(const Recipe& recipe) {
  double inside = 0;
  double all = 0;
  for (int i = 0; i < 500; ++i) {
    const Vec3 point = recipe.grid.position(sampled_voxel(recipe.grid, i));
    for (const Receiver& receiver : recipe.groups.front().receivers) {
      inside += aperture_weight(receiver, point, recipe.f_number, Window::uniform);
      all += 1;
    }
  }
  return inside / all;
}

}  // namespace glbeam::bench
