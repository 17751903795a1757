// The adjoint's twin is the float64 sum itself, by way of the dot-product test.
#include "core/stages/adjoint/adjoint.hpp"

#include <gtest/gtest.h>

#include <random>

#include "core/schemes/probe_edges.hpp"
#include "core/stages/beamform/reference.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

std::vector<std::complex<float>> noise_image(const Grid& grid) {
  std::minstd_rand random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<float> number;
  std::vector<std::complex<float>> image(grid.voxels());
  for (std::complex<float>& value : image) value = {number(random), number(random)};
  return image;
}

std::vector<float> adjoint_of(const Trial& trial, const std::vector<std::complex<float>>& image) {
  const RawLayout& raw = trial.recipe.raw;
  Executor executor(gpu().programs, trial.limits);
  std::vector<float> frame(raw.frame_samples * (raw.complex ? 2 : 1), 1);
  EXPECT_TRUE(Adjoint(executor).run(trial.recipe, image, frame));
  return frame;
}

// The difference of the two dot products, over the size that either usually has. The forward image is the
// GPU's, and is held to the reference.
double mismatch(Trial trial) {
  const RawLayout& raw = trial.recipe.raw;
  trial.recipe.precision = Precision::full;
  trial.data = noise(raw, 1);
  const Outcome forward = run({.recipe = trial.recipe, .data = trial.data});
  EXPECT_LT(forward.error_db, full_limit_db);
  const std::vector<std::complex<float>> image = noise_image(trial.recipe.grid);
  Complex of_images;
  double energy = 0;
  for (std::size_t voxel = 0; voxel < image.size(); ++voxel) {
    of_images += std::conj(Complex(image[voxel])) * Complex(forward.images[0].echo(voxel));
    energy += std::norm(Complex(image[voxel]) * Complex(forward.images[0].echo(voxel)));
  }
  const std::vector<float> frame = adjoint_of(trial, image);
  Complex of_frames;
  for (std::size_t i = 0; i < raw.frame_samples; ++i) {
    const Complex back = raw.complex ? Complex(frame[2 * i], frame[2 * i + 1]) : Complex(frame[i]);
    of_frames += std::conj(back) * load_sample(raw, trial.data, i);
  }
  const Complex difference = of_images - of_frames;
  return std::abs(raw.complex ? difference : difference.real()) / std::sqrt(energy);
}

constexpr double limit = 1e-4;

TEST(Adjoint, PassesTheDotProductTestForEveryShapeAndInterpolation) {
  for (const Recipe& recipe :
       {plane_waves(18, 11), synthetic_aperture(19), receiver_lattice(11, 9), every_wave()}) {
    for (const auto interpolation : {Interpolation::nearest, Interpolation::linear, Interpolation::cubic}) {
      Trial trial{recipe};
      trial.recipe.interpolation = interpolation;
      EXPECT_LT(mismatch(trial), limit) << name_of(interpolation) << ", " << recipe.raw.events << " events";
    }
  }
}

TEST(Adjoint, PassesWithTheWorkgroupsOfAGpuAndTracesLongerThanTheirBins) {
  for (const auto interpolation : {Interpolation::nearest, Interpolation::linear, Interpolation::cubic}) {
    Trial trial{plane_waves(3, 4)};
    trial.recipe.raw = RawLayout::by_event(SampleKind::float32, true, 3, 4, 6500);
    trial.recipe.sampling = {.rate = 500e6, .start_time = 4e-6, .mixing_frequency = 5e6};
    trial.recipe.filter = {std::vector<Complex>(101, 0.01), 50};
    trial.recipe.interpolation = interpolation;
    trial.recipe.grid.counts = {131, 1, 151};
    trial.limits.software = false;
    EXPECT_LT(mismatch(trial), limit) << name_of(interpolation);
  }
}

TEST(Adjoint, UndoesFilterMuteCodeAndContrast) {
  for (const bool complex : {false, true}) {
    Trial trial{plane_waves(4, 5)};
    Recipe& recipe = trial.recipe;
    recipe.raw = RawLayout::by_event(SampleKind::float32, complex, 4, 5, 3 * 101);
    recipe.raw.samples = 101;
    recipe.raw.contrast = Contrast::a1s2;
    recipe.filter = {{}, 4, 3, 1.3e6};
    for (int tap = 0; tap < 11; ++tap) recipe.filter.taps.push_back(std::polar(1.0 + tap, 0.7 * tap));
    recipe.mute = {5e-6, 1e-6};
    recipe.decode = complex ? Decode::hadamard : Decode::matrix;
    if (!complex) recipe.decode_matrix = {{1, 2, 0, -1}, {0, 1, 3, 1}, {2, 0, 0, 1}};
    recipe.groups[0].transmits.resize(recipe.decoded_events());
    recipe.groups[0].transmits[1].phase = 0.3;
    recipe.groups[0].receivers[2].weight = -0.5;
    recipe.groups[0].receivers.erase(recipe.groups[0].receivers.begin() + 3);
    for (int trace = 0; trace < 5 * recipe.decoded_events(); ++trace)
      recipe.trace_weights.push_back(std::cos(trace));
    EXPECT_LT(mismatch(trial), limit) << complex;
  }
}

TEST(Adjoint, FollowsApodizationFittedWindowsSectorsAndPoints) {
  Trial trial{every_wave()};
  trial.recipe.transmit_apodization = true;
  fit_windows(trial.recipe.groups);
  trial.recipe.grid = Grid::from_axes({-0.6, 0.5, 19}, {}, {5e-3, 14e-3, 23});
  trial.recipe.grid.apex = Vec3(0, 0, -2e-3);
  EXPECT_LT(mismatch(trial), limit);
  trial.recipe.grid = Grid::from_points(trial.recipe.grid.positions(), {19, 1, 23});
  EXPECT_LT(mismatch(trial), limit);
}

TEST(Adjoint, PassesWhenEveryLimitSplitsIt) {
  Trial trial{plane_waves(3, 4)};
  trial.recipe.raw = RawLayout::by_event(SampleKind::float32, true, 3, 4, 4500);
  trial.recipe.sampling = {.rate = 300e6, .start_time = 4e-6, .mixing_frequency = 5e6};
  trial.recipe.filter = {std::vector<Complex>(101, 0.01), 50};
  trial.recipe.grid.counts = {97, 1, 101};
  trial.limits.memory_bytes = 1000000;
  trial.limits.submission_terms = 100000;
  EXPECT_LT(mismatch(trial), limit);
}

// Every voxel then falls on the same samples, in phase.
TEST(Adjoint, DoesNotOverflowAndRepeatsExactly) {
  Trial trial{plane_waves(2, 3)};
  const Vec3 point(0, 0, 7e-3);
  trial.recipe.grid = Grid::from_points({point}, {1, 1, 1});
  const std::vector<float> one = adjoint_of(trial, {{1e20F, -1e20F}});
  trial.recipe.grid = Grid::from_points(std::vector(10000, point), {10000, 1, 1});
  const std::vector<float> many = adjoint_of(trial, std::vector<std::complex<float>>(10000, {1e20F, -1e20F}));
  ASSERT_GT(std::ranges::max(one), 1e19F);
  for (std::size_t i = 0; i < one.size(); ++i) EXPECT_NEAR(many[i] / 1e24, one[i] / 1e20, 1e-4);

  trial.recipe = plane_waves(5, 11);
  EXPECT_EQ(adjoint_of(trial, noise_image(trial.recipe.grid)),
            adjoint_of(trial, noise_image(trial.recipe.grid)));
}

}  // namespace
}  // namespace glbeam::test
