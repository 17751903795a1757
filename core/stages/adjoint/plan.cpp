#include "core/stages/adjoint/plan.hpp"

#include <algorithm>
#include <numeric>

#include "core/stages/beamform/records.hpp"
#include "core/stages/beamform/shapes.hpp"
#include "core/stages/medium/plan.hpp"
#include "generated/adjoint.hpp"

namespace glbeam {
namespace {

const BufferRange spread_rows{"spread rows"};

constexpr int shared_banks = 32;
// An atomic sum is taken to cost as much as so many terms of the forward one.
constexpr double spread_terms = 4;

std::size_t term_iterations(const Recipe& recipe) {
  std::size_t firings = 0;
  for (const Group& group : recipe.groups) {
    for (const Transmit& transmit : group.transmits) {
      if (transmit.wave == Wave::delays) firings = std::max(firings, transmit.firings.size());
    }
  }
  return firings + 8 + (recipe.refraction ? recipe.refraction->layer_count() : 0);
}

glm::vec2 as_floats(Complex value) { return {value.real(), value.imag()}; }

// The bins leave room for one workgroup on a multiprocessor, which must then keep that busy alone.
int spread_lanes(const DeviceLimits& limits) { return limits.software || limits.few_registers ? 256 : 1024; }

SpreadShader spread_shader(const PlanRequest& request, const Grid& grid, const Group& group) {
  const Recipe& recipe = request.recipe;
  const int lanes = spread_lanes(request.limits);
  const int most_bins =
      std::min(static_cast<int>(request.limits.shared_bytes / sizeof(glm::ivec2)), 16 * lanes) -
      2 * shared_banks;
  const int span = even_share(request.format.samples, most_bins - 2 * spread_margin);
  const int row_bins = span + 2 * spread_margin;
  const std::size_t iterations = term_iterations(recipe) * run_voxels(recipe, request.limits) / lanes;
  const auto most_block =
      static_cast<int>(std::clamp<std::size_t>(request.limits.loop_iterations / 2 / iterations, 1, 8));
  const int block =
      even_share(static_cast<int>(group.transmits.size()), std::min(most_bins / row_bins, most_block));
  return {.block = block,
          .span = span,
          .real_bins = round_up(block * row_bins, shared_banks) + shared_banks / 2,
          .lanes = lanes,
          .line_voxels = grid.counts[0],
          .lines = grid.counts[1],
          .paths = classify_paths(group.transmits, recipe),
          .receiver_shape = classify_receivers(group.receivers),
          .transmit_apodization = recipe.transmit_apodization,
          .window = recipe.window,
          .fit_window = group.edges.has_value(),
          .grid_kind = recipe.grid.kind(),
          .interpolation = recipe.interpolation,
          .row_entries = request.format.row_entries};
}

void plan_spreading(const PlanRequest& request, const Grid& grid, const Group& group, int first_row,
                    Records& records, Graph& graph) {
  const TraceFormat& format = request.format;
  const DeviceLimits& limits = request.limits;
  const SpreadShader shader = in_medium(spread_shader(request, grid, group), request.recipe);
  const auto transmits = static_cast<int>(group.transmits.size());
  const auto receivers = static_cast<int>(group.receivers.size());
  SpreadShader::Uniforms uniforms{
      .first_edge = add_edge_records(group, format, records),
      .aperture = static_cast<float>(4 * request.recipe.f_number * request.recipe.f_number),
      .cycles_per_unit = static_cast<float>(format.sampling.mixing_frequency / format.units_per_second),
      .samples = format.samples,
      .run_voxels = run_voxels(request.recipe, limits),
      .first_transmit = static_cast<int>(records.transmits.size()),
      .transmit_count = transmits};
  set_grid(uniforms, grid, format);
  const auto first_receiver = static_cast<int>(records.receivers.size());
  add_transmit_records(group, shader.paths, request, records);
  for (const Receiver& receiver : group.receivers)
    records.receivers.push_back(receiver_record(receiver, format));

  // All receivers at once fill a GPU best, so voxels are cut first.
  const int spans = divide_up(format.samples, shader.span);
  const double run_terms = spread_terms * uniforms.run_voxels * transmits * spans;
  const auto runs_in_submission =
      static_cast<std::size_t>(static_cast<double>(limits.submission_terms) / run_terms);
  const std::size_t run_iterations =
      (term_iterations(request.recipe) * shader.block + 8) * uniforms.run_voxels / shader.lanes + 32;
  const std::size_t runs =
      std::min({runs_in_submission / receivers, limits.loop_iterations * 3 / 4 / run_iterations,
                limits.storage_block_bytes / sizeof(glm::vec4) / uniforms.run_voxels});
  const std::size_t most_voxels = std::max<std::size_t>(runs, 1) * uniforms.run_voxels;
  const auto most_receivers = static_cast<int>(std::clamp<std::size_t>(runs_in_submission, 1, most_groups));
  for (std::size_t voxel = 0; voxel < grid.voxels(); voxel += most_voxels) {
    const std::size_t count = std::min(most_voxels, grid.voxels() - voxel);
    uniforms.first_voxel = static_cast<int>(voxel);
    uniforms.voxel_count = static_cast<int>(count);
    for (int receiver = 0; receiver < receivers; receiver += most_receivers) {
      const int now = std::min(most_receivers, receivers - receiver);
      uniforms.first_receiver = first_receiver + receiver;
      uniforms.first_row = first_row + receiver * transmits;
      Pass pass =
          Pass::of("spread", shader, uniforms, {divide_up(transmits, shader.block), now, spans},
                   {{SpreadShader::image_binding,
                     spread_image.part(voxel * sizeof(glm::vec2), count * sizeof(glm::vec2))},
                    {SpreadShader::points_binding,
                     grid.points ? listed_points.part(voxel * sizeof(glm::vec4), count * sizeof(glm::vec4))
                                 : listed_points},
                    {SpreadShader::scales_binding, spread_scales},
                    {SpreadShader::transmits_binding, transmit_records},
                    {SpreadShader::receivers_binding, receiver_records},
                    {SpreadShader::firings_binding, firing_records},
                    {SpreadShader::rows_binding, spread_rows}},
                   run_terms * now * static_cast<double>(count) / uniforms.run_voxels);
      bind_travel_times(pass, shader, spread_scales);
      pass.overlaps_previous = receiver > 0;
      graph.steps.emplace_back(std::move(pass));
    }
  }
}

// Adds the passes of a shader that takes 128 numbers of one trace in a workgroup.
template <class Shader>
void plan_over_traces(const std::string& name, const Shader& shader, typename Shader::Uniforms uniforms,
                      const std::vector<Binding>& buffers, glm::ivec2 numbers_and_traces, double terms_each,
                      const DeviceLimits& limits, Graph& graph) {
  const int traces = numbers_and_traces.y;
  const double terms = terms_each * numbers_and_traces.x;
  const auto most = static_cast<int>(
      std::clamp(static_cast<double>(limits.submission_terms) / terms, 1.0, double{most_groups}));
  for (; uniforms.first_trace < traces; uniforms.first_trace += most) {
    const int now = std::min(most, traces - uniforms.first_trace);
    Pass pass = Pass::of(name, shader, uniforms, {divide_up(numbers_and_traces.x, 128), now, 1}, buffers,
                         now * terms);
    pass.overlaps_previous = uniforms.first_trace > 0;
    graph.steps.emplace_back(std::move(pass));
  }
}

BufferRange plan_unfiltering(const PlanRequest& request, const std::vector<std::vector<SpreadRow>>& readers,
                             Graph& graph) {
  const Recipe& recipe = request.recipe;
  const Filter& filter = recipe.filter;
  const TraceFormat& format = request.format;
  std::vector<int> first_readers{0};
  for (const std::vector<SpreadRow>& rows : readers)
    first_readers.push_back(graph.append("readers", rows) + static_cast<int>(rows.size()));
  graph.append("first readers", first_readers);

  std::vector<glm::vec2> taps(3 * filter.taps.size());
  Complex before;
  const Complex all = std::accumulate(filter.taps.begin(), filter.taps.end(), Complex());
  for (std::size_t i = 0; i < filter.taps.size(); before += filter.taps[i++]) {
    taps[i] = as_floats(filter.taps[i]);
    taps[filter.taps.size() + i] = as_floats(recipe.raw.samples > 1 ? before + filter.taps[i] : all);
    taps[2 * filter.taps.size() + i] = as_floats(all - before);
  }
  graph.append("adjoint taps", taps);
  std::vector<glm::vec2> rotations(format.samples);
  for (int m = 0; m < format.samples; ++m) {
    rotations[m] = as_floats(phasor(format.sampling.mixing_frequency * format.time_at_zero() -
                                    filter.shift * (format.sampling.start_time + m / format.sampling.rate)));
  }
  graph.append("adjoint phases", rotations);

  BufferRange traces = graph.reserve("unfiltered traces", readers.size() * recipe.raw.samples *
                                                              (recipe.raw.complex ? 2 : 1) * sizeof(float));
  const auto tap_count = static_cast<int>(filter.taps.size());
  plan_over_traces(
      "unfilter", UnfilterShader{recipe.raw.complex},
      {.samples = recipe.raw.samples,
       .outputs = format.samples,
       .tap_count = tap_count,
       .lead = filter.lead,
       .decimation = filter.decimation,
       .mute_slope = recipe.mute ? static_cast<float>(1 / (recipe.mute->rise * format.sampling.rate)) : 0},
      {{UnfilterShader::rows_binding, spread_rows},
       {UnfilterShader::readers_binding, {"readers"}},
       {UnfilterShader::first_readers_binding, {"first readers"}},
       {UnfilterShader::taps_binding, {"adjoint taps"}},
       {UnfilterShader::rotations_binding, {"adjoint phases"}},
       {UnfilterShader::traces_binding, traces}},
      {recipe.raw.samples, readers.size()}, divide_up(tap_count, filter.decimation), request.limits, graph);
  return traces;
}

BufferRange plan_encoding(const PlanRequest& request, const BufferRange& decoded, int channels,
                          Graph& graph) {
  const Recipe& recipe = request.recipe;
  for (int line = 0; line < recipe.decoded_events(); ++line) {
    const std::vector<double> weights =
        decoding_weights(recipe.decode, recipe.decode_matrix, recipe.raw.events, line);
    graph.append("code", std::vector<float>(weights.begin(), weights.end()));
  }
  const int numbers = recipe.raw.samples * (recipe.raw.complex ? 2 : 1);
  const int traces = channels * recipe.raw.events;
  BufferRange recorded = graph.reserve("encoded traces", sizeof(float) * traces * numbers);
  plan_over_traces(
      "encode", EncodeShader{},
      {.numbers = numbers, .events = recipe.raw.events, .decoded_events = recipe.decoded_events()},
      {{EncodeShader::decoded_binding, decoded},
       {EncodeShader::matrix_binding, {"code"}},
       {EncodeShader::recorded_binding, recorded}},
      {numbers, traces}, recipe.decoded_events(), request.limits, graph);
  return recorded;
}

}  // namespace

glm::ivec3 spreading_order(const Grid& grid) {
  const int depth = grid.indices_along_axes().z;
  return {depth, (depth + 1) % 3, (depth + 2) % 3};
}

int run_voxels(const Recipe& recipe, const DeviceLimits& limits) {
  return spread_lanes(limits) * static_cast<int>(std::clamp<std::size_t>(
                                    limits.loop_iterations / 2 / term_iterations(recipe), 1, 16));
}

std::size_t adjoint_channel_bytes(const Recipe& recipe) {
  std::vector<std::size_t> rows(recipe.raw.channels);
  for (const Group& group : recipe.groups) {
    for (const Receiver& receiver : group.receivers) rows[receiver.channel] += group.transmits.size();
  }
  const std::size_t events = std::max(recipe.raw.events, recipe.decoded_events());
  return std::max(
      std::ranges::max(rows) * recipe.filter.output_samples(recipe.raw.samples) * sizeof(glm::vec2),
      events * recipe.raw.samples * (recipe.raw.complex ? 2 : 1) * sizeof(float));
}

AdjointPlan plan_adjoint(const PlanRequest& request, std::span<const int> channels) {
  const Recipe& recipe = request.recipe;
  const Grid grid = recipe.grid.transposed(spreading_order(recipe.grid));
  AdjointPlan plan;
  Graph& graph = plan.graph;
  Records records;
  const auto events = static_cast<std::size_t>(recipe.decoded_events());
  std::vector<std::vector<SpreadRow>> readers(channels.size() * events);
  int rows = 0;
  for (const Group& group : heard_on(recipe.groups, channels.front(), channels.back())) {
    plan_spreading(request, grid, group, rows, records, graph);
    for (const Receiver& receiver : group.receivers) {
      const std::size_t place = std::ranges::lower_bound(channels, receiver.channel) - channels.begin();
      for (const Transmit& transmit : group.transmits) {
        const WantedTrace trace = wanted_trace(request, transmit, receiver, 0);
        readers[place * events + trace.event].push_back({as_floats(trace.weight), rows++, trace.mute_end});
      }
    }
  }
  graph.reserve(spread_rows.buffer, sizeof(glm::vec2) * rows * request.format.samples);
  const Steps tables = plan_travel_times(request, records, graph).steps;
  graph.steps.insert(graph.steps.begin(), tables.begin(), tables.end());
  add_tables(records, graph);
  add_points(grid, graph);
  plan.traces = plan_unfiltering(request, readers, graph);
  if (recipe.decode != Decode::none)
    plan.traces = plan_encoding(request, plan.traces, static_cast<int>(channels.size()), graph);
  return plan;
}

}  // namespace glbeam
