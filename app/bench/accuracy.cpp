#include "app/bench/accuracy.hpp"

#include <thread>

#include "core/stages/factorized/reference.hpp"

namespace glbeam::bench {
namespace {

// Spread over the whole grid by the golden ratio, which keeps step with none of its axes.
std::size_t sampled_voxel(std::size_t voxels, int i) {
  return static_cast<std::size_t>(std::fmod(i * std::numbers::phi, 1.0) * static_cast<double>(voxels));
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

std::vector<double> errors_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image,
                              const std::vector<VoxelSample>& samples, Yardstick yardstick) {
  reference::Traces traces(recipe.raw.channels);
  on_all_cores(recipe.raw.channels,
               [&](int channel) { traces[channel] = reference::front_end(recipe, frame, channel); });
  std::vector<double> errors;
  for (const VoxelSample& sample : samples) {
    const auto voxel = [&](int i) {
      return recipe.grid.box().voxel(sample.box.index(sampled_voxel(sample.box.voxels(), i)));
    };
    std::vector<Complex> expected(sample.count);
    on_all_cores(sample.count, [&](int i) {
      const Vec3 point = recipe.grid.position(voxel(i));
      expected[i] = yardstick == Yardstick::ideal ? reference::ideal_sum(recipe, traces, point)
                                                  : reference::beamform(recipe, traces, point);
    });
    double error = 0;
    double energy = 0;
    for (int i = 0; i < sample.count; ++i) {
      error += std::norm(Complex(image.echo(voxel(i))) - expected[i]);
      energy += std::norm(expected[i]);
    }
    errors.push_back(10 * std::log10(error / energy));
  }
  return errors;
}

double image_error_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image) {
  return errors_db(recipe, frame, image, {{recipe.grid.box()}}, Yardstick::reference).front();
}

double part_inside_aperture(const Recipe& recipe) {
  double inside = 0;
  double all = 0;
  for (int i = 0; i < 500; ++i) {
    const Vec3 point = recipe.grid.position(sampled_voxel(recipe.grid.voxels(), i));
    for (const Receiver& receiver : recipe.groups.front().receivers) {
      inside += aperture_weight(receiver, point, recipe.f_number, Window::uniform);
      all += 1;
    }
  }
  return inside / all;
}

}  // namespace glbeam::bench
