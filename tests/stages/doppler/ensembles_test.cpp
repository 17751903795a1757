// What is decided about ensembles without a GPU.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/waves.hpp"
#include "core/settings/settings_text.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/doppler/clutter_basis.hpp"
#include "core/stages/doppler/plan.hpp"
#include "core/stages/doppler/reference.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

Acquisition one_plane_wave() {
  const Probe probe = linear_probe(16, 0.3 * mm);
  return probe_experiment(probe, {plane_firing(probe, steering(0))}, {}).acquisition;
}

DopplerRecipe doppler_for(const Acquisition& acquisition, const Settings& settings) {
  return resolve_doppler(acquisition, settings, resolve(acquisition, settings.beamform),
                         select_frames(settings, 20));
}

TEST(Ensembles, TakeAllFramesUpTo256ByDefault) {
  const Settings power{.doppler = {.mode = Mode::power}};
  EXPECT_EQ(select_frames(power, 37).frames_of(0), (Span{0, 37}));
  const FrameSelection many = select_frames(power, 600);
  EXPECT_EQ(many.image_count(), 2);
  EXPECT_EQ(many.frames_of(1), (Span{256, 512}));
  EXPECT_EQ(doppler_notes(power, many),
            std::vector<std::string>{"88 frames are left over after the last ensemble: 512:600"});
}

TEST(Ensembles, OverlapOrLeaveGaps) {
  Settings settings{.source = {.frames = Span{3, 30}},
                    .doppler = {.mode = Mode::power, .ensemble = 10, .ensemble_step = 4}};
  FrameSelection selection = select_frames(settings, 32);
  EXPECT_EQ(selection.image_count(), 5);
  EXPECT_EQ(selection.frames_of(4), (Span{19, 29}));
  EXPECT_EQ(selection.left_over(), 1);

  settings.doppler = {.ensemble = 10, .ensemble_step = 17, .clutter_filter = ClutterFilter::svd};
  selection = select_frames(settings, 32);
  EXPECT_EQ(selection.image_count(), 20);
  EXPECT_EQ(selection.frames_of(9), (Span{3, 13}));
  EXPECT_EQ(selection.frames_of(10), (Span{20, 30}));
  EXPECT_TRUE(doppler_notes(settings, selection).empty());
}

TEST(Ensembles, RefuseWhatCannotBeDone) {
  EXPECT_THROW(select_frames({.doppler = {.mode = Mode::power}}, 1), InputError);
  EXPECT_THROW(select_frames({.doppler = {.mode = Mode::power, .ensemble = 9}}, 8), InputError);
  EXPECT_THROW(select_frames({.beamform = {.average = 2}, .doppler = {.mode = Mode::power}}, 8), InputError);

  const Acquisition acquisition = one_plane_wave();
  EXPECT_EQ(doppler_for(acquisition, {.doppler = {.mode = Mode::power, .clutter_cutoff = 19}}).cutoff, 19);
  EXPECT_THROW(doppler_for(acquisition, {.doppler = {.mode = Mode::power, .clutter_cutoff = 20}}),
               InputError);
  EXPECT_THROW(doppler_for(acquisition, {.doppler = {.mode = Mode::velocity}}), InputError);
  EXPECT_THROW(doppler_for(acquisition, {.beamform = {.filter = FilterKind::none},
                                         .doppler = {.mode = Mode::velocity, .frame_rate = 1000}}),
               InputError);
}

TEST(Ensembles, HalfATurnAFrameIsAQuarterWavelengthOrForLightAHalf) {
  Acquisition acquisition = one_plane_wave();
  const Settings settings{.doppler = {.mode = Mode::velocity, .frame_rate = 1000}};
  EXPECT_NEAR(pi * doppler_for(acquisition, settings).velocity_per_radian, 1000 * wavelength / 4, 1e-12);
  acquisition.groups[0].transmits[0].wave = Wave::none;
  EXPECT_NEAR(pi * doppler_for(acquisition, settings).velocity_per_radian, 1000 * wavelength / 2, 1e-12);
}

TEST(Ensembles, SlabsHoldEachVoxelOnceAndInOrder) {
  const Grid grid{{1, 2, 3}, {Vec3(1, 0.5, 0), Vec3(0, 2, 0.25), Vec3(0.1, 0, 3)}, {7, 5, 6}};
  for (const std::size_t most : {1, 3, 7, 20, 35, 100, 209, 210}) {
    std::size_t next = 0;
    const std::vector<VoxelBox> slabs = cut_into_slabs(grid, most);
    for (const VoxelBox& slab : slabs) {
      ASSERT_EQ(grid.box().voxel(slab.first), next);
      ASSERT_LE(slab.voxels(), std::min(most, slabs.front().voxels()));
      for (std::size_t voxel = 0; voxel < slab.voxels(); ++voxel) {
        ASSERT_LT(glm::distance(grid.part(slab).position(voxel), grid.position(next++)), 1e-12);
      }
    }
    EXPECT_EQ(next, grid.voxels());
  }
}

TEST(Ensembles, PlansKeepWithinTheLimits) {
  const Recipe recipe =
      resolve(one_plane_wave(), {}, Grid::from_axes({-0.01, 0.01, 101}, {-0.01, 0.01, 67}, {0.01, 0.03, 90}));
  for (const std::size_t mebibytes : {48, 100, 1000, 8000}) {
    for (const int frames : {2, 200, 512}) {
      const DeviceLimits limits{.memory_bytes = mebibytes << 20};
      const std::size_t input_bytes = make_plan({recipe, limits}).graph.bytes();
      const EnsemblePlan plan = plan_ensemble(recipe.grid, limits, input_bytes, frames, frames);
      EXPECT_LE(plan.bytes() + input_bytes, limits.memory_bytes);
      EXPECT_LE(std::max(plan.page_bytes(), plan.scratch_bytes()), limits.storage_block_bytes);
      EXPECT_EQ(plan.slabs.size() > 1, recipe.grid.voxels() * frames * 8 > limits.memory_bytes);
    }
  }
  EXPECT_THROW(plan_ensemble(recipe.grid, {.memory_bytes = 12 << 20}, 5 << 20, 200), InputError);
}

TEST(ClutterFilters, NPolynomialsRemoveDegreeNLessOneAndNoMore) {
  reference::Frames frames;
  for (int n = 0; n < 40; ++n)
    frames.push_back({Complex(3, 1) + Complex(0.2, -1) * (1.0 * n * n), 1.0 * n * n * n});
  const auto power = reference::doppler_power(
      reference::filter_clutter({Mode::power, 40, ClutterFilter::polynomial, 3}, frames));
  EXPECT_LT(power[0], 1e-20);
  EXPECT_GT(power[1], 1);
}

TEST(ClutterFilters, PolynomialsOfHighDegreeStayOrthonormal) {
  constexpr int frames = 100;
  const std::vector<Complex> vectors = polynomial_basis(frames, frames - 1).vectors;
  for (int i = 0; i < frames - 1; ++i) {
    Complex product;
    for (int n = 0; n < frames; ++n) product += vectors[i * frames + n] * vectors[(frames - 2) * frames + n];
    EXPECT_NEAR(std::abs(product), i == frames - 2 ? 1 : 0, 1e-10);
  }
}

TEST(ClutterFilters, TheReferenceSvdSeparatesKnownComponents) {
  // Voxels in two disjoint sets hold two orthogonal tones.
  reference::Frames frames;
  for (int n = 0; n < 16; ++n)
    frames.push_back(
        {300.0 * phasor(n / 16.0), Complex(0, 400) * phasor(n / 16.0), 2.0 * phasor(-3 * n / 16.0)});
  const std::vector<double> values = reference::singular_values(frames);
  EXPECT_NEAR(values[0], 500 * 4, 1e-8);
  EXPECT_NEAR(values[1], 2 * 4, 1e-8);

  const DopplerRecipe recipe{Mode::velocity, 16, ClutterFilter::svd, 1, 1 / (2 * pi)};
  const reference::Frames filtered = reference::filter_clutter(recipe, frames);
  EXPECT_LT(reference::doppler_power(filtered)[1], 1e-15);
  EXPECT_NEAR(reference::doppler_power(filtered)[2], 4, 1e-9);
  EXPECT_NEAR(reference::doppler_velocity(recipe, filtered)[2], -3.0 / 16, 1e-9);
}

TEST(Autofocus, IsAValueOfTheSoundSpeed) {
  Settings settings;
  set_setting(settings, "sound_speed", "1500");
  set_setting(settings, "--sound-speed", "auto");
  EXPECT_EQ(settings, Settings{.autofocus = true});
  EXPECT_EQ(settings_flags(settings), std::vector<std::string>{"--sound-speed=auto"});
  set_setting(settings, "sound_speed", "default");
  EXPECT_EQ(settings, Settings{});
  EXPECT_THROW(set_setting(settings, "f_number", "auto"), InputError);
}

}  // namespace
}  // namespace glbeam::test
