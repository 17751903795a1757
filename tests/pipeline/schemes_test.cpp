// Simulated targets through the whole GPU pipeline, with the kernels that the planner picks for them.
#include <gtest/gtest.h>

#include "core/model/memory_source.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/resolve.hpp"
#include "core/simulate/scanner.hpp"
#include "tests/simulate/experiments/experiment.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {
namespace {

// The automatic grid's plane or volume, a few wavelengths round a point, in counts that fit no tile.
Grid grid_round(const Acquisition& acquisition, const Vec3& point) {
  Grid grid = resolve(acquisition, {}).grid;
  grid.origin = point;
  for (int index = 0; index < 3; ++index) {
    if (grid.counts[index] == 1) continue;
    grid.counts[index] = std::array{9, 5, 7}[index];
    grid.edges[index] = glm::normalize(grid.edges[index]) * (index == 2 ? 1.5 : 6) * wavelength;
    grid.origin -= grid.edges[index] / 2.0;
  }
  return grid;
}

Image gpu_image(const Acquisition& acquisition, std::span<const std::byte> frame,
                const BeamformSettings& settings, const Grid& grid) {
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(std::make_shared<MemorySource>(acquisition, frame), {.beamform = settings}, grid);
  return download(pipeline.compute(0).value());
}

double error_db(const Image& image, const Imager& reference) {
  double error = 0;
  double signal = 0;
  for (std::size_t voxel = 0; voxel < image.shape.grid.voxels(); ++voxel) {
    const Complex expected = reference.at(image.shape.grid.position(voxel));
    error += std::norm(Complex(image.echo(voxel)) - expected);
    signal += std::norm(expected);
  }
  return 10 * std::log10(error / signal);
}

double middle_magnitude(const Image& image) { return std::abs(image.echo(image.shape.grid.voxels() / 2)); }

class Schemes : public testing::TestWithParam<NamedExperiment> {};

TEST_P(Schemes, AgreeWithTheReference) {
  const Experiment experiment = GetParam().make();
  const std::vector<std::byte> frame = experiment.record();
  const Imager reference(experiment.acquisition, frame);
  for (const Vec3& target : experiment.targets) {
    const Grid grid = grid_round(experiment.acquisition, target);
    EXPECT_LT(error_db(gpu_image(experiment.acquisition, frame, {}, grid), reference), -55);
    EXPECT_LT(
        error_db(gpu_image(experiment.acquisition, frame, {.precision = Precision::full}, grid), reference),
        -70);
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Schemes, testing::ValuesIn(all_experiments()),
                         testing::PrintToStringParamName());

class ChannelCounts : public testing::TestWithParam<int> {};

TEST_P(ChannelCounts, AddEachChannelOnce) {
  const int channels = GetParam();
  const Probe probe =
      channels == 1024 ? matrix_probe(32, 32, 0.3 * mm, 0.3 * mm) : linear_probe(channels, 0.1 * mm);
  const Vec3 target(0.7 * mm, 0, 15 * mm);
  const Experiment experiment =
      probe_experiment(probe, {element_firing(probe, 0), element_firing(probe, channels / 2)}, {target},
                       [](Acquisition& acquisition) { acquisition.code = Decode::hadamard; });
  const std::vector<std::byte> frame = experiment.record();
  const BeamformSettings whole{.f_number = 0};
  const Image image =
      gpu_image(experiment.acquisition, frame, whole, grid_round(experiment.acquisition, target));
  EXPECT_LT(error_db(image, Imager(experiment.acquisition, frame, whole)), -55);
  EXPECT_NEAR(decibels(middle_magnitude(image) / (2 * channels)), 0, 1);
}

INSTANTIATE_TEST_SUITE_P(Any, ChannelCounts, testing::Values(1, 17, 100, 256, 1024),
                         testing::PrintToStringParamName());

TEST(LargeFrames, Of128By128By4096SamplesAreSplitAsTheDeviceNeeds) {
  for (const RowColumnScheme scheme : {RowColumnScheme::forces, RowColumnScheme::hercules}) {
    RowColumn description = array_of(scheme, 128, 128, 4096);
    description.raw.kind = SampleKind::int16;
    const Vec3 target(4 * mm, 0, 150 * mm);
    Experiment experiment = row_column_experiment(description, {target});
    experiment.rig.gain = 200;
    const double lit =
        std::abs(simulate::incident_wave(experiment.rig, experiment.rig.shots[0], target).amplitude);
    BeamformSettings settings{.f_number = 0, .decimation = 1};
    if (scheme == RowColumnScheme::hercules) settings.hercules_weight = false;
    const Image image = gpu_image(experiment.acquisition, experiment.record(), settings,
                                  grid_round(experiment.acquisition, target));
    // Linear interpolation and the filter's edge cost 0.15 dB; a lost sixteenth of the traces would cost
    // 0.56.
    EXPECT_NEAR(decibels(middle_magnitude(image) / (128 * 128 * 200 * lit)), -0.15, 0.05)
        << scheme_name(scheme);
  }
}

TEST(NumberRange, FullScaleDoesNotOverflowAndASignal60DbDownSurvives) {
  RowColumn description = array_of(RowColumnScheme::forces, 64, 64);
  description.raw.kind = SampleKind::int16;
  description.code = Decode::none;
  const Vec3 strong(1 * mm, 0, 8 * mm);
  const Vec3 weak(-2 * mm, 0, 16 * mm);
  const Experiment experiment = row_column_experiment(description, {});
  const std::vector<simulate::Scatterer> scatterers{{strong, 32767}, {weak, 32.767}};
  const std::vector<std::byte> frame = simulate::Scanner(experiment.rig).record(scatterers);
  const BeamformSettings whole{.f_number = 0};
  const Imager reference(experiment.acquisition, frame, whole);
  for (const simulate::Scatterer& scatterer : scatterers) {
    const Image image = gpu_image(experiment.acquisition, frame, whole,
                                  grid_round(experiment.acquisition, scatterer.position));
    EXPECT_LT(error_db(image, reference), -55);
    EXPECT_NEAR(decibels(middle_magnitude(image) / (64 * 64 * scatterer.amplitude)), 0, 1);
  }
}

}  // namespace
}  // namespace glbeam::test
