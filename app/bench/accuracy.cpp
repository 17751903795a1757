#include "app/bench/accuracy.hpp"

#include "core/model/parallel.hpp"
#include "core/stages/doppler/reference.hpp"
#include "core/stages/factorized/reference.hpp"

namespace glbeam::bench {
namespace {

// Spread over the whole grid by the golden ratio, which keeps step with none of its axes.
std::size_t sampled_voxel(std::size_t voxels, std::size_t i) {
  return static_cast<std::size_t>(std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0) *
                                  static_cast<double>(voxels));
}

}  // namespace

std::vector<double> errors_db(const Recipe& recipe, std::span<const std::byte> frame, const Image& image,
                              const std::vector<VoxelSample>& samples, Yardstick yardstick) {
  reference::Traces traces(recipe.raw.channels);
  parallel_for(recipe.raw.channels, [&](std::size_t channel) {
    traces[channel] = reference::front_end(recipe, frame, static_cast<int>(channel));
  });
  std::vector<double> errors;
  for (const VoxelSample& sample : samples) {
    const auto voxel = [&](std::size_t i) {
      return recipe.grid.box().voxel(sample.box.index(sampled_voxel(sample.box.voxels(), i)));
    };
    std::vector<Complex> expected(sample.count);
    parallel_for(sample.count, [&](std::size_t i) {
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

double power_error_db(const DopplerRecipe& doppler, const std::vector<Image>& images,
                      const std::vector<float>& power) {
  reference::Frames frames;
  for (const Image& image : images) {
    std::vector<Complex>& values = frames.emplace_back();
    for (std::size_t voxel = 0; voxel < image.shape.grid.voxels(); ++voxel)
      values.emplace_back(image.echo(voxel));
  }
  const std::vector<double> expected =
      reference::doppler_power(reference::filter_clutter(doppler, std::move(frames)));
  double error = 0;
  double energy = 0;
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
    error += std::pow(power[voxel] - expected[voxel], 2);
    energy += std::pow(expected[voxel], 2);
  }
  return 10 * std::log10(error / energy);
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
