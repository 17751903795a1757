// The further clutter filters, XDoppler and vectors against their float64 references, however the work is
// split.
#include "core/schemes/resolve.hpp"
#include "core/simulate/demo.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/doppler/blocks.hpp"
#include "core/stages/doppler/clutter.hpp"
#include "core/stages/doppler/singular_values.hpp"
#include "core/stages/doppler/xdoppler_stage.hpp"
#include "core/stages/vector/reference.hpp"
#include "tests/pipeline/support.hpp"

namespace glbeam::test {
namespace {

constexpr int flow_frames = 19;

DopplerRecipe flow_recipe(const Pipeline& pipeline, const Source& source, const Settings& settings) {
  return resolve_doppler(source.acquisition(), settings, pipeline.recipe(), pipeline.selection());
}

/// Little more than beamforming needs, so that an ensemble is cut into slabs and pages.
DeviceLimits tight_limits(const Pipeline& pipeline, std::size_t bytes_per_voxel) {
  DeviceLimits limits = gpu().limits();
  limits.memory_bytes = make_plan({pipeline.recipe(), limits}).graph.bytes() + 200'000 +
                        bytes_per_voxel * pipeline.recipe().grid.voxels();
  return limits;
}

TEST(FlowFilters, AgreeWithTheReference) {
  const auto source = tissue_and_blood(flow_frames, 30);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, {.doppler = {.mode = Mode::power}});
  const reference::Frames frames = reference_frames(pipeline.recipe(), *source, {0, flow_frames});
  for (const DopplerSettings& doppler : std::vector<DopplerSettings>{
           {.clutter_filter = ClutterFilter::svd, .clutter_cutoff = 3, .clutter_upper_cutoff = 9},
           {.clutter_filter = ClutterFilter::polynomial, .clutter_cutoff = 3, .clutter_upper_cutoff = 9},
           {.clutter_filter = ClutterFilter::svd, .auto_cutoff = true},
           {.clutter_filter = ClutterFilter::butterworth},
           {.clutter_filter = ClutterFilter::butterworth, .clutter_frequency = 200, .clutter_order = 2}}) {
    Settings settings{.doppler = doppler};
    pipeline.configure(source, settings);
    DopplerRecipe recipe = flow_recipe(pipeline, *source, settings);
    if (recipe.auto_cutoff) recipe.cutoff = 3;  // The tissue has as many parts.
    SCOPED_TRACE(fmt::format("{} {} {}", name_of(recipe.filter), recipe.auto_cutoff, recipe.order));
    const reference::Frames filtered = reference::filter_clutter(recipe, frames);
    const std::vector<Image> images = series_of(pipeline);
    for (const int frame : {1, 9, flow_frames - 2})
      EXPECT_LT(difference_db(images.at(frame), filtered[frame]), -55);

    settings.doppler.mode = Mode::power;
    pipeline.configure(source, settings);
    EXPECT_LT(difference_db(series_of(pipeline).at(0).values, reference::doppler_power(filtered)), -60);
  }
}

TEST(FlowFilters, SingularVectorsAreOrthonormalAlsoWhereValuesRepeat) {
  constexpr int frames = 60;
  const ClutterBasis axes = polynomial_basis(frames, frames);
  std::vector<Complex> gram(std::size_t{frames} * frames);
  const auto strength = [](int k) { return k < 2 ? 1e12 : k < 20 ? 1e3 * (20 - k / 3) : k < 40 ? 1.0 : 0.0; };
  const auto axis = [&](int k, int n) { return axes.vectors[k * frames + n] * phasor(0.01 * n * n); };
  for (int k = 0; k < frames; ++k) {
    for (int entry = 0; entry < frames * frames; ++entry)
      gram[entry] += strength(k) * axis(k, entry / frames) * std::conj(axis(k, entry % frames));
  }
  const ClutterBasis found =
      singular_basis(gram, frames, [](const std::vector<double>& /*values*/) { return frames; });
  for (int i = 0; i < frames; ++i) {
    double quotient = 0;
    for (int k = 0; k < frames; ++k) {
      Complex with_found;
      Complex with_axis;
      for (int n = 0; n < frames; ++n) {
        with_found += found.vectors[i * frames + n] * std::conj(found.vectors[k * frames + n]);
        with_axis += found.vectors[i * frames + n] * std::conj(axis(k, n));
      }
      ASSERT_NEAR(std::abs(with_found), i == k ? 1 : 0, 1e-9) << i << " " << k;
      quotient += strength(k) * std::norm(with_axis);
    }
    EXPECT_NEAR(quotient, strength(i), 0.01 + 1e-9 * strength(i)) << i;
  }
}

TEST(FlowFilters, BlocksBlendEachOnesOwnFilter) {
  const auto source = tissue_and_blood(flow_frames, 30);
  Settings settings{.beamform = {.x = Axis{-3 * mm, 3 * mm, 21}, .z = Axis{7 * mm, 13 * mm, 37}},
                    .doppler = {.mode = Mode::power, .clutter_cutoff = 3, .clutter_block = 16}};
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, settings);
  const Grid grid = pipeline.recipe().grid;
  const reference::Frames frames = reference_frames(pipeline.recipe(), *source, {0, flow_frames});
  const DopplerRecipe recipe = flow_recipe(pipeline, *source, settings);

  const Blocks blocks = overlapping_blocks(grid, 16);
  ASSERT_EQ(blocks.blocks.size(), 2 * 4);
  std::vector<double> shares(grid.voxels());
  std::vector<double> power(grid.voxels());
  std::vector<Complex> last_frame(grid.voxels());
  for (const auto& [box, first_shares] : blocks.blocks) {
    reference::Frames own(flow_frames);
    for (std::size_t voxel = 0; voxel < box.voxels(); ++voxel) {
      for (int frame = 0; frame < flow_frames; ++frame)
        own[frame].push_back(frames[frame][grid.box().voxel(box.index(voxel))]);
    }
    own = reference::filter_clutter(recipe, own);
    const std::vector<double> own_power = reference::doppler_power(own);
    for (std::size_t voxel = 0; voxel < box.voxels(); ++voxel) {
      const glm::ivec3 at = first_shares + box.index(voxel) - box.first;
      const double share = blocks.shares[at.x] * blocks.shares[at.y] * blocks.shares[at.z];
      const std::size_t whole = grid.box().voxel(box.index(voxel));
      shares[whole] += share;
      power[whole] += share * own_power[voxel];
      last_frame[whole] += share * own.back()[voxel];
    }
  }
  for (const double share : shares) ASSERT_NEAR(share, 1, 1e-6);

  for (const DeviceLimits& limits : {gpu().limits(), tight_limits(pipeline, 0)}) {
    settings.doppler = {.mode = Mode::power, .clutter_cutoff = 3, .clutter_block = 16};
    source->reads.clear();
    EXPECT_LT(difference_db(images_of(source, settings, limits).at(0).values, power), -60);
    EXPECT_EQ(source->reads.size() == flow_frames, limits == gpu().limits())
        << "with room, each frame is read once";
    settings.doppler.mode = Mode::bmode;
    settings.doppler.clutter_filter = ClutterFilter::svd;
    EXPECT_LT(difference_db(images_of(source, settings, limits).back(), last_frame), -55);
  }
}

/// In memory, as the reference takes them.
std::shared_ptr<MemorySource> frames_of_demo(std::string_view name, int count) {
  const std::shared_ptr<Source> demo = simulate::open_demo(name);
  const RawLayout& raw = demo->acquisition().raw;
  std::vector<std::byte> bytes(count * raw.frame_bytes());
  for (int frame = 0; frame < count; ++frame)
    demo->read(frame, std::span(bytes).subspan(frame * raw.frame_bytes(), raw.frame_bytes()));
  return std::make_shared<MemorySource>(demo->acquisition(), std::move(bytes));
}

TEST(FlowModes, XDopplerAgreesWithTheReference) {
  constexpr int frames = 5;
  const auto source = frames_of_demo("tpw", frames);
  const Settings settings{.beamform = {.x = Axis{-2 * mm, 2 * mm, 13},
                                       .y = Axis{-2 * mm, 2 * mm, 11},
                                       .z = Axis{7 * mm, 9 * mm, 9}},
                          .doppler = {.mode = Mode::xdoppler, .clutter_cutoff = 1}};
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, settings);
  const DopplerRecipe recipe = flow_recipe(pipeline, *source, settings);
  const auto [rows, columns] = orientations_of(pipeline.recipe());
  std::vector<double> expected;
  for (const Complex mean : reference::correlation(
           reference::filter_clutter(recipe, reference_frames(rows, *source, {0, frames})),
           reference::filter_clutter(recipe, reference_frames(columns, *source, {0, frames})), 0)) {
    expected.push_back(std::abs(mean));
  }
  EXPECT_LT(difference_db(series_of(pipeline).at(0).values, expected), -60);
  DeviceLimits limits = tight_limits(pipeline, 0);
  limits.memory_bytes -= 130'000;
  EXPECT_LT(difference_db(images_of(source, settings, limits).at(0).values, expected), -60);
}

TEST(FlowModes, VectorsAgreeWithTheReference) {
  const auto source = frames_of_demo("flow", flow_frames);
  const Settings settings{
      .beamform = {.x = Axis{-0.8 * mm, 0.8 * mm, 15}, .z = Axis{11.3 * mm, 12.7 * mm, 22}},
      .doppler = {.mode = Mode::vector,
                  .clutter_filter = ClutterFilter::polynomial,
                  .clutter_cutoff = 4,
                  .vector_smoothing = 0.4 * mm}};
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, settings);
  const Recipe& recipe = pipeline.recipe();
  const auto beamform = [&](const Recipe& layer) {
    return reference_frames(layer, *source, {0, flow_frames});
  };
  std::vector<double> expected;
  for (const Vec3& velocity : reference::velocity_vectors(flow_recipe(pipeline, *source, settings),
                                                          looks_of(recipe, recipe.pulse.center_frequency),
                                                          smoothing_reach(recipe.grid, 0.4 * mm), beamform)) {
    expected.insert(expected.end(), {velocity.x, velocity.y, velocity.z});
  }
  const PipelineImage image = pipeline.compute(0).value();
  EXPECT_LT(difference_db(download(image).values, expected), -55);
  EXPECT_LT(difference_db(download(image.field("echo")), reference_frames(recipe, *source, {0, 1}).front()),
            -60);
  EXPECT_LT(difference_db(images_of(source, settings, tight_limits(pipeline, 400)).at(0).values, expected),
            -55);
}

}  // namespace
}  // namespace glbeam::test
