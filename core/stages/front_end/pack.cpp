#include "core/stages/front_end/pack.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/plan.hpp"
#include "core/stages/user/traces.hpp"
#include "generated/front_end.hpp"

namespace glbeam {
namespace {

// The filter with an even lead, so that samples can be read in aligned pairs.
Filter padded_filter(Filter filter) {
  if (filter.lead % 2 != 0) {
    filter.taps.insert(filter.taps.begin(), 0);
    ++filter.lead;
  }
  return filter;
}

// Real and imaginary in turn, as at four samples a period.
bool is_quadrature(const std::vector<Complex>& taps) {
  double kept = 0;
  double dropped = 0;
  for (std::size_t i = 0; i < taps.size(); ++i) {
    kept += std::abs(i % 2 == 0 ? taps[i].real() : taps[i].imag());
    dropped += std::abs(i % 2 == 0 ? taps[i].imag() : taps[i].real());
  }
  return dropped < 1e-7 * kept;
}

int pack_groups(const PackShader& shader) {
  return divide_up(shader.row_entries, shader.lanes * shader.run - 4);
}

PackShader choose_pack(const PlanRequest& request, const Placement& input, const Filter& filter,
                       int interleave) {
  const Recipe& recipe = request.recipe;
  const int taps = static_cast<int>(filter.taps.size());
  const int decimation = filter.decimation;
  PackShader shader{.kind = input.kind,
                    .contrast = input.contrast,
                    .components = input.components,
                    .samples = input.samples,
                    .taps = taps,
                    .lead = filter.lead,
                    .decimation = decimation,
                    .outputs = request.format.samples,
                    .single = request.format.single,
                    .interpolation = recipe.interpolation,
                    .half_storage = request.format.half_storage,
                    .interleave = interleave,
                    .row_entries = request.format.row_entries};
  const int most_lanes = std::min(128, 256 / interleave);
  const auto with_run = [&](PackShader result, int run) {
    const auto most_run = std::bit_floor(std::max<std::size_t>(request.limits.loop_iterations / 4 / taps, 2));
    result.run = static_cast<int>(std::min<std::size_t>(run, most_run));
    result.line_stride = result.run + 1;
    // Whole warps, with as little of the last workgroup idle as may be.
    result.lanes = most_lanes;
    const int share = divide_up(result.row_entries, pack_groups(result)) + 4;
    result.lanes = round_up(divide_up(share, result.run), 32);
    return result;
  };

  // An invocation holds two lines of input in registers.
  constexpr int most_line_numbers = 32;
  const int numbers = decimation * shader.components;
  PackShader staged = with_run(shader, numbers <= 2 ? 8 : (numbers <= 8 ? 4 : 2));
  staged.staged = true;
  staged.aligned = input.is_aligned(2);
  staged.quadrature = input.components == 1 && staged.run * decimation % 4 == 0 && is_quadrature(filter.taps);
  staged.taps = round_up(taps, staged.run * decimation);
  // Small workgroups overlap their phases best, as long as most of what they stage is their own.
  staged.lanes = std::clamp(round_up(4 * staged.taps / (staged.run * decimation), 32), 32, most_lanes);
  staged.line_stride = std::max(staged.run * numbers / 2, staged.run) | 1;
  const bool fits = staged.run * numbers <= most_line_numbers &&
                    staged.variant().shared_bytes <= request.limits.shared_bytes;
  return taps > 2 && fits ? staged : with_run(shader, 4);
}

/// One use of pack.comp.
struct Packing {
  std::string name;
  Filter filter;
  double phase = 0;  ///< In cycles, added to every trace.
  std::vector<TraceRow> rows;
  PackShader shader;
  BufferRange output;
};

void add_filter_tables(const PlanRequest& request, const Packing& packing, Graph& graph) {
  const Filter& filter = packing.filter;
  const Sampling& output = request.format.sampling;
  std::vector<glm::vec2> taps;
  for (const Complex& tap : filter.taps) taps.emplace_back(tap.real(), tap.imag());
  taps.resize(filter.taps.size() + std::size_t{32} * filter.decimation, glm::vec2(0));
  graph.append(packing.name + " taps", taps);
  std::vector<glm::vec2> rotations;
  for (int m = -2; m < request.format.samples; ++m) {
    const Complex rotation = phasor(packing.phase - filter.shift * (output.start_time + m / output.rate));
    rotations.emplace_back(rotation.real(), rotation.imag());
  }
  graph.append(packing.name + " phases", rotations);
}

void add_packing(const PlanRequest& request, const Placement& input, const Packing& packing, Graph& graph) {
  const PackShader& shader = packing.shader;
  if (graph.bytes_of(packing.name + " taps") == 0) add_filter_tables(request, packing, graph);
  const std::optional<Mute>& mute = request.recipe.mute;
  const double rate = request.format.sampling.rate;
  const Complex turn = phasor(-packing.filter.shift * (shader.staged ? 1 : shader.lanes) / rate);
  PackShader::Uniforms uniforms{.tap_count = shader.taps,
                                .first_source = graph.append("trace rows", packing.rows),
                                .gain_exponent = gain_exponent(request.recipe),
                                .cycles_per_entry = static_cast<float>(request.format.cycles_per_entry()),
                                .rotation_step = {turn.real(), turn.imag()},
                                .frame_numbers = static_cast<unsigned>(input.frame_stride),
                                .mute_slope = mute ? static_cast<float>(1 / (mute->rise * rate)) : 0,
                                .sharpening = request.format.sharpening};
  const std::vector<Binding> buffers{{PackShader::raw_binding, input.buffer},
                                     {PackShader::raw_pairs_binding, input.buffer},
                                     {PackShader::rows_binding, {"trace rows"}},
                                     {PackShader::coefficients_binding, {packing.name + " taps"}},
                                     {PackShader::rotations_binding, {packing.name + " phases"}},
                                     {PackShader::peaks_binding, frame_peaks},
                                     {PackShader::traces_binding, packing.output}};
  const int count = static_cast<int>(packing.rows.size()) / shader.interleave;
  const std::size_t row_terms =
      static_cast<std::size_t>(shader.row_entries) * shader.interleave * (shader.taps / 8 + 2);
  const auto most =
      static_cast<int>(std::clamp<std::size_t>(request.limits.submission_terms / row_terms, 1, most_groups));
  for (uniforms.first_row = 0; uniforms.first_row < count; uniforms.first_row += most) {
    const int now = std::min(most, count - uniforms.first_row);
    Pass pass = Pass::of(packing.name, shader, uniforms, {pack_groups(shader), now, 1}, buffers,
                         static_cast<double>(now * row_terms));
    pass.overlaps_previous = uniforms.first_row > 0;
    graph.steps.emplace_back(std::move(pass));
  }
}

// Users' stages see plain IQ, so with them filtering and packing are two passes.
Placement run_trace_stages(const PlanRequest& request, const std::vector<int>& channels,
                           const Placement& input, Graph& graph) {
  const int events = request.recipe.decoded_events();
  Packing packing{.name = "demodulate", .filter = padded_filter(request.recipe.filter)};
  for (const int start : input.starts) {
    for (int event = 0; event < events; ++event) packing.rows.push_back({start + event * input.event_stride});
  }
  packing.shader = choose_pack(request, input, packing.filter, 1);
  packing.shader.plain = true;
  packing.output =
      graph.reserve("IQ traces", packing.rows.size() * request.format.samples * sizeof(glm::vec2));
  add_packing(request, input, packing, graph);

  Placement iq = input.packed_in(plan_trace_stages(request, channels, packing.output, graph), request.frames,
                                 events, 2 * request.format.samples);
  iq.components = 2;
  iq.samples = request.format.samples;
  return iq;
}

}  // namespace

void plan_packing(const PlanRequest& request, const std::vector<int>& channels, const Placement& input,
                  const WantedRows& rows, Graph& graph) {
  const bool has_stages = !request.trace_stages.empty();
  const Placement source = has_stages ? run_trace_stages(request, channels, input, graph) : input;
  // The kernels count the carrier's phase from position 0; what it had reached by then goes in here.
  Packing packing{.name = "pack",
                  .filter = has_stages ? Filter() : padded_filter(request.recipe.filter),
                  .phase = request.format.sampling.mixing_frequency * request.format.time_at_zero()};
  std::vector<std::size_t> places(request.recipe.raw.channels);
  for (std::size_t i = 0; i < channels.size(); ++i) places[channels[i]] = i;
  for (const WantedTrace& trace : rows.traces) {
    const int start = source.starts[trace.frame * channels.size() + places[trace.channel]] +
                      trace.event * source.event_stride;
    packing.rows.push_back(
        {trace.weight == 0.0F ? -1 : start, trace.mute_end, {trace.weight.real(), trace.weight.imag()}});
  }
  packing.shader = choose_pack(request, source, packing.filter, rows.interleave);
  packing.shader.with_carrier = rows.with_carrier;
  packing.shader.mutes = request.recipe.mute.has_value();
  packing.output = graph.reserve(packed_traces.buffer, rows.traces.size() * request.format.trace_bytes());
  add_packing(request, source, packing, graph);
}

int gain_exponent(const Recipe& recipe) {
  double gain = 0;
  for (const Complex& tap : recipe.filter.taps) gain += std::abs(tap);
  double weight = 0;
  for (const Group& group : recipe.groups) {
    const auto heaviest = [](const auto& items) {
      double most = 0;
      for (const auto& item : items) most = std::max(most, std::abs(item.weight));
      return most;
    };
    weight = std::max(weight, heaviest(group.transmits) * heaviest(group.receivers));
  }
  if (!recipe.trace_weights.empty()) {
    const auto [least, most] = std::ranges::minmax(recipe.trace_weights);
    weight *= std::max(-least, most);
  }
  double decoding = 1;
  for (const std::vector<double>& row : recipe.decode_matrix) {
    double sum = 0;
    for (const double each : row) sum += std::abs(each);
    decoding = &row == recipe.decode_matrix.data() ? sum : std::max(decoding, sum);
  }
  const double bound =
      decoding * gain * weight * recipe.raw.firings_per_event() * (recipe.raw.complex ? std::sqrt(2) : 1);
  return bound > 0 ? static_cast<int>(std::ceil(std::log2(bound))) : 0;
}

}  // namespace glbeam
