#include "core/plan/front_end.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/model/hadamard.hpp"

namespace glbeam {
namespace {

// Where the traces of a chunk lie in the buffer that a pass reads, counted in numbers.
struct Placement {
  SampleKind kind = SampleKind::float32;
  Contrast contrast = Contrast::none;
  std::vector<int> starts;  ///< [frame][channel of the chunk]
  int event_stride = 0;
  std::size_t frame_stride = 0;
};

int components(const RawLayout& raw) { return raw.complex ? 2 : 1; }
int trace_numbers(const RawLayout& raw) { return raw.samples * components(raw); }
int decoded_stride(const RawLayout& raw) { return round_up(trace_numbers(raw), 4); }
bool decodes(const Recipe& recipe) {
  return recipe.decode == Decode::matrix || (recipe.decode == Decode::hadamard && recipe.raw.events > 1);
}

Placement place_raw(const PlanRequest& request, const std::vector<int>& channels, Chunk& chunk, Plan& plan) {
  const RawLayout& raw = request.recipe.raw;
  const std::size_t number_bytes = raw.sample_bytes() / components(raw);
  Placement placement{
      .kind = raw.kind, .contrast = raw.contrast, .frame_stride = plan.raw_frame_stride / number_bytes};
  if (plan.sizes.raw <= request.limits.storage_block_bytes) {
    placement.event_stride = raw.events > 1 ? static_cast<int>(raw.event_stride) * components(raw) : 0;
    for (int frame = 0; frame < request.frames; ++frame) {
      for (const int channel : channels) {
        const std::size_t byte =
            frame * plan.raw_frame_stride + raw.trace_start(channel, 0) * raw.sample_bytes();
        placement.starts.push_back(static_cast<int>(byte / number_bytes));
      }
    }
    return placement;
  }

  placement.event_stride = trace_numbers(raw) * raw.firings_per_event();
  const std::size_t event_bytes = placement.event_stride * number_bytes;
  std::size_t end = 0;
  for (const int channel : channels) {
    placement.starts.push_back(static_cast<int>(end / number_bytes));
    for (int event = 0; event < raw.events; ++event, end += event_bytes) {
      const std::size_t from = raw.trace_start(channel, event) * raw.sample_bytes();
      if (!chunk.gather.empty() && chunk.gather.back().from + chunk.gather.back().bytes == from) {
        chunk.gather.back().bytes += event_bytes;
      } else {
        chunk.gather.push_back({from, end, event_bytes});
      }
    }
  }
  placement.frame_stride = end / number_bytes;
  plan.sizes.gathered = std::max(plan.sizes.gathered, round_up<std::size_t>(end, 16));
  return placement;
}

bool is_aligned(const Placement& input, const RawLayout& raw, int width) {
  const auto aligned = [&](int numbers) { return numbers % width == 0; };
  return aligned(trace_numbers(raw)) && aligned(input.event_stride) &&
         std::all_of(input.starts.begin(), input.starts.end(), aligned);
}

Launch<PeakShader> plan_peak(const PlanRequest& request, const Placement& input, int first_start) {
  const RawLayout& raw = request.recipe.raw;
  const int channels = static_cast<int>(input.starts.size()) / request.frames;
  const int numbers = trace_numbers(raw) * raw.firings_per_event();
  const int groups = divide_up(channels * raw.events, 8) * request.frames;
  const int lines = divide_up(groups, most_groups);
  return {{raw.kind, request.limits.subgroups},
          {.first_start = first_start,
           .frames = request.frames,
           .channels = channels,
           .events = raw.events,
           .event_stride = input.event_stride,
           .numbers = numbers},
          {divide_up(groups, lines), lines, divide_up(numbers, 8192)}};
}

Launch<DecodeShader> plan_decode(const PlanRequest& request, const Placement& input, int first_start) {
  const RawLayout& raw = request.recipe.raw;
  const int order = raw.events;
  const int base = hadamard_base(order);
  // Software renderers take seconds to compile long unrolled code, and AMD's and Intel's compilers spill it.
  const bool small = request.limits.software || request.limits.few_registers;
  const int most_in_registers = small ? 16 : 32;
  const int inner = order <= most_in_registers ? order : (base == 1 ? 16 : base);
  DecodeShader shader{.kind = raw.kind,
                      .contrast = raw.contrast,
                      .numbers = trace_numbers(raw),
                      .event_stride = input.event_stride,
                      .output_stride = decoded_stride(raw),
                      .width = (order <= 4 || order > 64) && !small ? 4 : 2,
                      .lanes = inner == order ? 128 : 32,
                      .base = base,
                      .inner = inner,
                      .outer = order / inner,
                      .exchange = inner < order};
  while (shader.lanes > 1 && shader.variant().shared_bytes > request.limits.shared_bytes) shader.lanes /= 2;
  shader.aligned = is_aligned(input, raw, shader.width);
  return {shader,
          {.first_start = first_start},
          {divide_up(shader.numbers, shader.lanes * shader.width),
           static_cast<int>(input.starts.size()) / request.frames, request.frames}};
}

void fill_matrix_table(const Recipe& recipe, std::vector<float>& table) {
  const std::size_t events = recipe.raw.events;
  table.resize(round_up(recipe.decoded_events(), matrix_block) * events);
  for (std::size_t line = 0; line < recipe.decode_matrix.size(); ++line) {
    for (std::size_t event = 0; event < events; ++event) {
      table[(line / matrix_block * events + event) * matrix_block + line % matrix_block] =
          static_cast<float>(recipe.decode_matrix[line][event]);
    }
  }
}

std::vector<Launch<DecodeMatrixShader>> plan_decode_matrix(const PlanRequest& request, const Placement& input,
                                                           int first_start) {
  const RawLayout& raw = request.recipe.raw;
  const int all_blocks = divide_up(request.recipe.decoded_events(), matrix_block);
  // A load and a block's products take about as long as two delay-and-sum terms.
  const std::size_t block_terms = 2 * input.starts.size() * raw.events * trace_numbers(raw);
  const auto most = static_cast<int>(std::clamp<std::size_t>(request.limits.submission_terms / block_terms, 1,
                                                             most_groups / request.frames));
  std::vector<Launch<DecodeMatrixShader>> launches;
  for (int first = 0; first < all_blocks; first += most) {
    const int blocks = std::min(most, all_blocks - first);
    launches.push_back({{raw.kind, raw.contrast},
                        {.first_start = first_start,
                         .numbers = trace_numbers(raw),
                         .events = raw.events,
                         .event_stride = input.event_stride,
                         .decoded_events = request.recipe.decoded_events(),
                         .output_stride = decoded_stride(raw),
                         .first_block = first,
                         .blocks = blocks},
                        {divide_up(trace_numbers(raw), 128),
                         static_cast<int>(input.starts.size()) / request.frames, request.frames * blocks},
                        static_cast<double>(blocks * block_terms)});
  }
  return launches;
}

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

PackShader choose_pack(const PlanRequest& request, const Placement& input, int interleave) {
  const Recipe& recipe = request.recipe;
  const Filter filter = padded_filter(recipe.filter);
  const int taps = static_cast<int>(filter.taps.size());
  const int decimation = filter.decimation;
  PackShader shader{.kind = input.kind,
                    .contrast = input.contrast,
                    .components = components(recipe.raw),
                    .samples = recipe.raw.samples,
                    .taps = taps,
                    .lead = filter.lead,
                    .decimation = decimation,
                    .outputs = request.format.samples,
                    .interpolation = recipe.interpolation,
                    .half_storage = request.format.half_storage,
                    .interleave = interleave,
                    .row_entries = request.format.row_entries};
  const auto with_run = [&](PackShader result, int run) {
    const auto most_run = std::bit_floor(std::max<std::size_t>(request.limits.loop_iterations / 4 / taps, 2));
    result.run = static_cast<int>(std::min<std::size_t>(run, most_run));
    result.line_stride = result.run + 1;
    // Whole warps, with as little of the last workgroup idle as may be.
    result.lanes = 128;
    const int share = divide_up(result.row_entries, pack_groups(result)) + 4;
    result.lanes = round_up(divide_up(share, result.run), 32);
    return result;
  };

  // An invocation holds two lines of input in registers.
  constexpr int most_line_numbers = 32;
  const int numbers = decimation * shader.components;
  PackShader staged = with_run(shader, numbers <= 2 ? 8 : (numbers <= 8 ? 4 : 2));
  staged.staged = true;
  staged.aligned = is_aligned(input, recipe.raw, 2);
  staged.quadrature = !recipe.raw.complex && staged.run * decimation % 4 == 0 && is_quadrature(filter.taps);
  staged.taps = round_up(taps, staged.run * decimation);
  // Small workgroups overlap their phases best, as long as most of what they stage is their own.
  staged.lanes = std::clamp(round_up(4 * staged.taps / (staged.run * decimation), 32), 32, 128);
  staged.line_stride = std::max(staged.run * numbers / 2, staged.run) | 1;
  const bool fits = staged.run * numbers <= most_line_numbers &&
                    staged.variant().shared_bytes <= request.limits.shared_bytes;
  return taps > 2 && fits ? staged : with_run(shader, 4);
}

void fill_filter_tables(const PlanRequest& request, Tables& tables) {
  const Filter filter = padded_filter(request.recipe.filter);
  const Sampling& output = request.format.sampling;
  for (const Complex& tap : filter.taps) tables.coefficients.emplace_back(tap.real(), tap.imag());
  tables.coefficients.resize(filter.taps.size() + std::size_t{32} * filter.decimation, glm::vec2(0));
  // The kernels count the carrier's phase from position 0; what it had reached by then goes in here.
  const double reached = output.mixing_frequency * request.format.time_at_zero();
  for (int m = -2; m < request.format.samples; ++m) {
    const Complex rotation = phasor(reached - filter.shift * (output.start_time + m / output.rate));
    tables.rotations.emplace_back(rotation.real(), rotation.imag());
  }
}

void plan_pack(const PlanRequest& request, const std::vector<int>& channels, const Placement& input,
               const WantedRows& rows, Chunk& chunk, Plan& plan) {
  const int first_source = static_cast<int>(plan.tables.rows.size());
  std::vector<std::size_t> places(request.recipe.raw.channels);
  for (std::size_t i = 0; i < channels.size(); ++i) places[channels[i]] = i;
  for (const WantedTrace& trace : rows.traces) {
    const int start = input.starts[trace.frame * channels.size() + places[trace.channel]] +
                      trace.event * input.event_stride;
    plan.tables.rows.push_back(
        {trace.weight == 0.0F ? -1 : start, trace.mute_end, {trace.weight.real(), trace.weight.imag()}});
  }
  plan.sizes.traces = std::max(plan.sizes.traces, rows.traces.size() * request.format.trace_bytes());

  PackShader shader = choose_pack(request, input, rows.interleave);
  shader.with_carrier = rows.with_carrier;
  const std::optional<Mute>& mute = request.recipe.mute;
  shader.mutes = mute.has_value();
  const double mute_slope = mute ? 1 / (mute->rise * request.format.sampling.rate) : 0;
  const int count = static_cast<int>(rows.traces.size()) / rows.interleave;
  const std::size_t row_terms =
      static_cast<std::size_t>(shader.row_entries) * rows.interleave * (shader.taps / 8 + 2);
  const auto most =
      static_cast<int>(std::clamp<std::size_t>(request.limits.submission_terms / row_terms, 1, most_groups));
  const int gain = gain_exponent(request.recipe);
  const int output_step = shader.staged ? 1 : shader.lanes;
  const Complex turn = phasor(-request.recipe.filter.shift * output_step / request.format.sampling.rate);
  for (int first = 0; first < count; first += most) {
    const int now = std::min(most, count - first);
    chunk.pack.push_back({shader,
                          {.tap_count = shader.taps,
                           .first_source = first_source,
                           .first_row = first,
                           .gain_exponent = gain,
                           .cycles_per_entry = static_cast<float>(request.format.cycles_per_entry()),
                           .rotation_step = {turn.real(), turn.imag()},
                           .frame_numbers = static_cast<unsigned>(input.frame_stride),
                           .mute_slope = static_cast<float>(mute_slope)},
                          {pack_groups(shader), now, 1},
                          static_cast<double>(now * row_terms)});
  }
}

}  // namespace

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

std::size_t decoded_channel_bytes(const Recipe& recipe) {
  return decodes(recipe) ? sizeof(float) * decoded_stride(recipe.raw) * recipe.decoded_events() : 0;
}

void plan_front_end(const PlanRequest& request, const std::vector<int>& channels, const WantedRows& rows,
                    Chunk& chunk, Plan& plan) {
  const RawLayout& raw = request.recipe.raw;
  if (plan.tables.rotations.empty()) fill_filter_tables(request, plan.tables);
  Placement input = place_raw(request, channels, chunk, plan);
  const int first_start = static_cast<int>(plan.tables.starts.size());
  plan.tables.starts.insert(plan.tables.starts.end(), input.starts.begin(), input.starts.end());

  if (raw.kind != SampleKind::int16) chunk.peak = plan_peak(request, input, first_start);
  if (decodes(request.recipe)) {
    if (request.recipe.decode == Decode::hadamard) {
      chunk.decode = plan_decode(request, input, first_start);
    } else {
      if (plan.tables.decode_matrix.empty()) fill_matrix_table(request.recipe, plan.tables.decode_matrix);
      chunk.decode_matrix = plan_decode_matrix(request, input, first_start);
    }
    plan.sizes.decoded =
        std::max(plan.sizes.decoded, input.starts.size() * decoded_channel_bytes(request.recipe));
    const std::size_t channel_numbers = decoded_channel_bytes(request.recipe) / sizeof(float);
    input = {.starts = input.starts,
             .event_stride = decoded_stride(raw),
             .frame_stride = channels.size() * channel_numbers};
    for (std::size_t i = 0; i < input.starts.size(); ++i)
      input.starts[i] = static_cast<int>(i * channel_numbers);
  }
  plan_pack(request, channels, input, rows, chunk, plan);
}

}  // namespace glbeam
