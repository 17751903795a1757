#include "core/stages/factorized/plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/stages/factorized/jobs.hpp"
#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/pack.hpp"
#include "core/stages/front_end/plan.hpp"

namespace glbeam {
namespace factorized {
namespace {

const BufferRange delay_table{"delays of boxes"};
const std::string kept_delays = "kept delays ";
const BufferRange merge_taps_table{"taps of merges"};
const BufferRange finish_taps_table{"taps of the last pass"};
// Each level writes over what the one before it read.
const std::array<BufferRange, 2> level_windows{{{"windows"}, {"more windows"}}};
const BufferRange last_windows{"last windows"};

constexpr int lanes = 128;

// Of a submission's terms, on the GPU that the costs are for.
constexpr double terms_a_second = 2e12;

// A row of zeros first, so that every trace has some before it.
WantedRows rows_of(const PlanRequest& request, const std::vector<Design>& designs) {
  WantedRows rows{.traces = {{}}};
  for (int frame = 0; frame < request.frames; ++frame) {
    for (const Design& design : designs) {
      for (const Transmit& wave : design.group.transmits) {
        for (const Receiver& receiver : design.group.receivers)
          rows.traces.push_back(receiver.weight == 0 ? WantedTrace()
                                                     : wanted_trace(request, wave, receiver, frame));
      }
    }
  }
  return rows;
}

MergeShader merge_shader(const PlanRequest& request, const Aperture& aperture) {
  const bool half_arithmetic = request.format.half_storage && request.limits.half_arithmetic;
  const int load_values = half_arithmetic ? 8 : 4;
  const int taps = request.factorization->shape().merge_taps;
  int most_inputs = 1;
  for (int index = 0; index < 3; ++index)
    most_inputs = std::max(most_inputs, aperture.mergeable[index] ? aperture.counts()[index] : 0);
  return {.taps = taps,
          .tap_loads = divide_up(taps, load_values),
          .weight_loads = divide_up(merge_band + 1, load_values),
          .most_inputs = round_up(most_inputs, 128),
          .ahead = half_arithmetic                                           ? 3
                   : request.limits.software || request.limits.few_registers ? 1
                                                                             : 2,
          .half_storage = request.format.half_storage,
          .half_arithmetic = half_arithmetic,
          .lanes = lanes};
}

FinishShader finish_shader(const PlanRequest& request, const Aperture& aperture) {
  const Recipe& recipe = request.recipe;
  // Frames that will be compared must be rounded alike, however many a batch has.
  const bool many_frames = request.frames >= 4 || request.kernel == Kernel::ensemble;
  const bool most_frames =
      request.frames >= 8 && request.format.half_storage && request.limits.half_arithmetic;
  const int frames = !many_frames ? 1 : most_frames ? 8 : request.limits.few_registers ? 2 : 4;
  // Virtual elements have the shape of the real ones that they lie between.
  return {.lattice = aperture.lattice.has_value(),
          .paths = classify_paths(aperture.waves, request.factorization->recipe().grid),
          .receiver_shape = classify_receivers(aperture.receivers),
          .transmit_apodization = recipe.transmit_apodization,
          .window = recipe.window,
          .taps = request.factorization->shape().finish_taps,
          .frames = frames,
          .blocks = many_frames || request.limits.few_registers ? 1 : 2,
          .fraction_bits = std::min(10, 23 - static_cast<int>(std::bit_width(static_cast<unsigned>(
                                                 request.format.row_entries + trace_margin)))),
          .touches = request.limits.loop_iterations >= std::numeric_limits<int>::max(),
          .half_storage = request.format.half_storage,
          .half_arithmetic = request.format.half_storage && request.limits.half_arithmetic,
          .lanes = lanes,
          .reserve = request.limits.spills_to_shared_memory ? (many_frames ? 32 : 24) * lanes : 0};
}

void add_tap_tables(const PlanRequest& request, bool halves, Graph& graph) {
  if (graph.bytes_of(merge_taps_table.buffer) > 0) return;
  std::vector<glm::uvec4> rows;
  for (const std::vector<double>& row : request.factorization->merge_taps().rows)
    append_row(row, halves, rows);
  graph.append(merge_taps_table.buffer, rows);
  const std::vector<glm::dvec4>& series = request.factorization->finish_taps().series;
  graph.append(finish_taps_table.buffer, std::vector<glm::vec4>(series.begin(), series.end()));
}

std::size_t kept_delay_bytes(const Graph& graph) {
  std::size_t bytes = 0;
  for (const BufferSpec& buffer : graph.buffers)
    bytes += buffer.name.starts_with(kept_delays) ? buffer.bytes : 0;
  return bytes;
}

// The three buffers of windows and the delays share what the other buffers leave. Where that is little, fewer
// frames or channels at once do better than tiny parts.
PartLimits part_limits(const PlanRequest& request, const Graph& graph, int frame_block) {
  const std::size_t memory = request.limits.memory_bytes;
  std::size_t taken = graph.bytes() - kept_delay_bytes(graph) - graph.bytes_of(delay_table.buffer) -
                      graph.bytes_of(last_windows.buffer);
  for (const BufferRange& windows : level_windows) taken -= graph.bytes_of(windows.buffer);
  const std::size_t one_frame =
      (graph.bytes_of(raw_frames.buffer) + graph.bytes_of(beamformed_images.buffer)) / request.frames;
  const std::size_t bytes =
      std::min(std::max((memory - std::min(taken, memory)) / 4, (memory - std::min(one_frame, memory)) / 16),
               request.limits.storage_block_bytes / 8 * 7);
  // Each batch leaves the GPU idle for a while, but more than this gains little.
  const std::size_t enough = std::max<std::size_t>(
      750'000'000, 8 * request.recipe.grid.voxels() * request.frames * sizeof(glm::vec2));
  return {enough / request.format.entry_bytes, bytes / request.format.entry_bytes, bytes / 2 / sizeof(float),
          frame_block};
}

// The passes of one group.
class PassBuilder {
 public:
  PassBuilder(const PlanRequest& request, const Aperture& aperture, Plan& plan)
      : request_(request),
        aperture_(aperture),
        plan_(plan),
        merge_(merge_shader(request, aperture)),
        finish_(finish_shader(request, aperture)) {}

  [[nodiscard]] const MergeShader& merge() const { return merge_; }
  [[nodiscard]] const FinishShader& finish() const { return finish_; }

  // `voxels` are of the image, and follow each other in it.
  void add(const BatchJobs& jobs, const VoxelBox& voxels, const PartLimits& limits) {
    Graph& graph = plan_.graph;
    // Delays are the same for every frame, so they are kept while there is room.
    const std::size_t delay_bytes =
        (jobs.delay_count + delay_margin + aperture_.counts()[columns]) * sizeof(float);
    const bool keeps_delays = kept_delay_bytes(graph) + delay_bytes <= limits.delays * sizeof(float);
    const BufferRange delays = graph.reserve(
        keeps_delays ? kept_delays + std::to_string(plan_.preparation.size()) : delay_table.buffer,
        delay_bytes);
    add_jobs("delays", DelaysShader{finish_.lattice, finish_.paths}, with_geometry<DelaysShader>(),
             jobs.delays,
             {{DelaysShader::transmits_binding, {"transmits"}},
              {DelaysShader::receivers_binding, {"receivers"}},
              {DelaysShader::firings_binding, {"element delays"}},
              {DelaysShader::delays_binding, delays}},
             keeps_delays ? plan_.preparation : graph.steps);

    const auto reserve = [&](const BufferRange& windows, std::size_t samples) {
      return graph.reserve(windows.buffer, (samples + trace_margin) * request_.format.entry_bytes);
    };
    reserve(last_windows, jobs.last_samples);
    BufferRange input = packed_traces;
    for (std::size_t level = 0; level < jobs.merges.size(); ++level) {
      const BufferRange output = reserve(level_windows.at(level % 2), jobs.level_samples[level]);
      // The next merge reads a little past both ends, and a NaN there would outlast a weight of 0.
      const std::size_t sample_bytes = request_.format.entry_bytes;
      for (const std::size_t first : {std::size_t{0}, jobs.level_samples[level]})
        plan_.preparation.emplace_back(Clear{output.part(first * sample_bytes, trace_margin * sample_bytes)});
      add_jobs("merge", merge_, with_carrier(MergeShader::Uniforms()), jobs.merges[level],
               {{MergeShader::windows_binding, input},
                {MergeShader::delays_binding, delays},
                {MergeShader::tap_rows_binding, merge_taps_table},
                {MergeShader::weight_rows_binding, merge_weights},
                {MergeShader::merged_binding, output},
                {MergeShader::finished_binding, last_windows}},
               graph.steps);
      input = output;
    }
    for (const Jobs<FinishJob>& each : jobs.unmerged_finishes)
      add_finish(each, packed_traces, delays, voxels);
    for (const Jobs<FinishJob>& each : jobs.finishes) add_finish(each, last_windows, delays, voxels);
  }

 private:
  template <class Shader>
  [[nodiscard]] typename Shader::Uniforms with_geometry() const {
    const Grid& grid = request_.factorization->recipe().grid;
    const double scale = request_.format.units_per_metre;
    const Lattice& lattice = aperture_.lattice.value_or(Lattice());
    typename Shader::Uniforms uniforms{.grid_origin = grid.origin * scale,
                                       .grid_step_x = grid.step(0) * scale,
                                       .grid_step_y = grid.step(1) * scale,
                                       .grid_step_z = grid.step(2) * scale,
                                       .lattice_u = lattice.u,
                                       .lattice_v = lattice.v,
                                       .lattice_normal = glm::vec4(lattice.normal, lattice.height * scale)};
    uniforms.aperture = static_cast<float>(4 * request_.recipe.f_number * request_.recipe.f_number);
    return uniforms;
  }

  template <class Uniforms>
  [[nodiscard]] Uniforms with_carrier(Uniforms uniforms) const {
    uniforms.cycles_per_unit = static_cast<float>(request_.format.cycles_per_entry());
    uniforms.radians_per_unit = static_cast<float>(2 * pi * request_.format.cycles_per_entry());
    return uniforms;
  }

  void add_finish(const Jobs<FinishJob>& jobs, const BufferRange& input, const BufferRange& delays,
                  const VoxelBox& voxels) {
    const Recipe& recipe = request_.recipe;
    const std::size_t first = recipe.grid.box().voxel(voxels.first);
    const std::size_t bound = first / aligned_voxels * aligned_voxels;
    const std::size_t count = first - bound + voxels.voxels() + (plan_.frames - 1) * plan_.image_stride;
    FinishShader::Uniforms uniforms = with_carrier(with_geometry<FinishShader>());
    uniforms.region_first = request_.region.first;
    uniforms.region_counts = request_.region.counts;
    uniforms.first_voxel = static_cast<int>(bound);
    uniforms.image_stride = static_cast<int>(plan_.image_stride);
    uniforms.gain_exponent = gain_exponent(recipe);
    uniforms.faintest = faintest_voxel(recipe);
    add_jobs("beamform", finish_, uniforms, jobs,
             {{FinishShader::windows_binding, input},
              {FinishShader::delays_binding, delays},
              {FinishShader::transmits_binding, {"transmits"}},
              {FinishShader::receivers_binding, {"receivers"}},
              {FinishShader::firings_binding, {"element delays"}},
              {FinishShader::peaks_binding, frame_peaks},
              {FinishShader::marks_binding, image_levels},
              {FinishShader::voxels_binding,
               beamformed_images.part(bound * sizeof(glm::vec2), count * sizeof(glm::vec2))},
              {FinishShader::tap_series_binding, finish_taps_table}},
             plan_.graph.steps);
  }

  // In as many dispatches as the limits on workgroups and submissions ask for.
  template <class Shader, class Job>
  void add_jobs(const std::string& name, const Shader& shader, typename Shader::Uniforms uniforms,
                const Jobs<Job>& jobs, std::vector<Binding> buffers, Steps& steps) {
    const BufferRange table{name + " jobs"};
    uniforms.first_job = plan_.graph.append(table.buffer, jobs.jobs);
    uniforms.job_count = static_cast<int>(jobs.jobs.size());
    buffers.push_back({Shader::jobs_binding, table});
    const double group_terms = jobs.seconds * terms_a_second / jobs.groups;
    const int share = even_share(
        jobs.groups,
        static_cast<int>(std::clamp(static_cast<double>(request_.limits.submission_terms) / group_terms, 1.0,
                                    double{most_groups})));
    for (; uniforms.first_group < jobs.groups; uniforms.first_group += share) {
      const int groups = std::min(share, jobs.groups - uniforms.first_group);
      Pass pass = Pass::of(name, shader, uniforms, {groups, 1, 1}, buffers, groups * group_terms);
      if constexpr (requires { shader.half_arithmetic; }) {
        for (const auto& [point, range] : shader.half_arithmetic ? buffers : std::vector<Binding>()) {
          if (point == Shader::windows_binding)
            pass.uniforms.emplace_back("windows_address", AddressOf{range.buffer});
          if (point == Shader::delays_binding)
            pass.uniforms.emplace_back("delays_address", AddressOf{range.buffer});
        }
      }
      pass.overlaps_previous = uniforms.first_group > 0;
      steps.emplace_back(std::move(pass));
    }
  }

  const PlanRequest& request_;
  const Aperture& aperture_;
  Plan& plan_;
  MergeShader merge_;
  FinishShader finish_;
};

}  // namespace
}  // namespace factorized

void plan_factorized_sum(const PlanRequest& request, const Chunk& chunk, Plan& plan, Records& records,
                         Steps& first_steps) {
  using namespace factorized;
  const std::vector<Design>& designs = request.factorization->designs(
      chunk.is_first ? 0 : chunk.channels.front(), chunk.is_last ? max_channels : chunk.channels.back());
  const WantedRows rows = rows_of(request, designs);
  PlanRequest packing = request;
  packing.format.sharpening = request.factorization->finish_taps().sharpening;
  plan_front_end(packing, chunk.channels, rows, plan.graph, first_steps);

  const std::size_t row = request.format.row_entries;
  const std::size_t most_voxels = request.limits.storage_block_bytes / sizeof(glm::vec2) - aligned_voxels;
  JobBuilder::Placing placing{row, (rows.traces.size() - 1) / request.frames * row};
  for (const Design& design : designs) {
    placing.is_first = chunk.is_first && &design == &designs.front();
    placing.is_last = chunk.is_last && &design == &designs.back();
    PassBuilder passes(request, design.aperture, plan);
    add_tap_tables(request, passes.merge().half_arithmetic, plan.graph);
    const JobBuilder jobs(request, design, passes.merge(), passes.finish(), placing, records, plan.graph);
    const PartLimits limits = part_limits(request, plan.graph, passes.finish().frames);
    for (const VoxelBox& voxels : cut_into_slabs(request.recipe.grid, most_voxels)) {
      const VoxelBox region{request.region.first + voxels.first, voxels.counts};
      for (const std::vector<Part>& batch : batches_of(design, region, request.frames, limits))
        passes.add(jobs.jobs_of(batch), voxels, limits);
    }
    placing.first_sample += design.group.transmits.size() * design.group.receivers.size() * row;
  }
}

}  // namespace glbeam
