#include "core/stages/front_end/plan.hpp"

#include <algorithm>

#include "core/model/hadamard.hpp"
#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/pack.hpp"
#include "generated/front_end.hpp"

namespace glbeam {
namespace {

const BufferRange channel_starts{"channel starts"};

int decoded_stride(const RawLayout& raw) { return round_up(raw.samples * (raw.complex ? 2 : 1), 4); }

bool decodes(const Recipe& recipe) {
  return recipe.decode == Decode::matrix || (recipe.decode == Decode::hadamard && recipe.raw.events > 1);
}

// If a frame is too large for a storage block, `gather` gets the copies that bring the channels together.
Placement place_raw(const PlanRequest& request, const std::vector<int>& channels, Graph& graph,
                    Steps& gather) {
  const RawLayout& raw = request.recipe.raw;
  const int components = raw.complex ? 2 : 1;
  const std::size_t number_bytes = raw.sample_bytes() / components;
  Placement placement{raw_frames, raw.kind, raw.contrast, components, raw.samples};
  if (graph.bytes_of(raw_frames.buffer) <= request.limits.storage_block_bytes) {
    placement.frame_stride = request.raw_frame_stride() / number_bytes;
    placement.event_stride = raw.events > 1 ? static_cast<int>(raw.event_stride) * components : 0;
    for (int frame = 0; frame < request.frames; ++frame) {
      for (const int channel : channels) {
        const std::size_t byte =
            frame * request.raw_frame_stride() + raw.trace_start(channel, 0) * raw.sample_bytes();
        placement.starts.push_back(static_cast<int>(byte / number_bytes));
      }
    }
    return placement;
  }

  placement.event_stride = placement.numbers() * raw.firings_per_event();
  const std::size_t event_bytes = placement.event_stride * number_bytes;
  const std::size_t bytes = channels.size() * raw.events * event_bytes;
  placement.frame_stride = bytes / number_bytes;
  placement.buffer = graph.reserve("gathered channels", round_up<std::size_t>(bytes, 16));
  std::size_t end = 0;
  for (const int channel : channels) {
    placement.starts.push_back(static_cast<int>(end / number_bytes));
    for (int event = 0; event < raw.events; ++event, end += event_bytes) {
      const std::size_t from = raw.trace_start(channel, event) * raw.sample_bytes();
      BufferRange* last = gather.empty() ? nullptr : &std::get<Copy>(gather.back()).from;
      if (last != nullptr && last->offset + last->bytes.value_or(0) == from) {
        last->bytes = from + event_bytes - last->offset;
      } else {
        gather.emplace_back(Copy{raw_frames.part(from, event_bytes), {placement.buffer.buffer, end}});
      }
    }
  }
  return placement;
}

Pass peak_pass(const PlanRequest& request, const Placement& input, int first_start) {
  const RawLayout& raw = request.recipe.raw;
  const int channels = static_cast<int>(input.starts.size()) / request.frames;
  const int numbers = input.numbers() * raw.firings_per_event();
  const int groups = divide_up(channels * raw.events, 8) * request.frames;
  const int lines = divide_up(groups, most_groups);
  return Pass::of("peak", PeakShader{raw.kind, request.limits.subgroups},
                  {.first_start = first_start,
                   .frames = request.frames,
                   .channels = channels,
                   .events = raw.events,
                   .event_stride = input.event_stride,
                   .numbers = numbers},
                  {divide_up(groups, lines), lines, divide_up(numbers, 8192)},
                  {{PeakShader::raw_binding, input.buffer},
                   {PeakShader::starts_binding, channel_starts},
                   {PeakShader::peaks_binding, frame_peaks},
                   {PeakShader::histograms_binding, frame_histograms}});
}

Pass hadamard_pass(const PlanRequest& request, const Placement& input, int first_start) {
  const RawLayout& raw = request.recipe.raw;
  const int order = raw.events;
  const int base = hadamard_base(order);
  // Software renderers take seconds to compile long unrolled code, and AMD's and Intel's compilers spill it.
  const bool small = request.limits.software || request.limits.few_registers;
  const int most_in_registers = small ? 16 : 32;
  const int inner = order <= most_in_registers ? order : (base == 1 ? 16 : base);
  DecodeShader shader{.kind = raw.kind,
                      .contrast = raw.contrast,
                      .numbers = input.numbers(),
                      .event_stride = input.event_stride,
                      .output_stride = decoded_stride(raw),
                      .width = (order <= 4 || order > 64) && !small ? 4 : 2,
                      .lanes = inner == order ? 128 : 32,
                      .base = base,
                      .inner = inner,
                      .outer = order / inner,
                      .exchange = inner < order};
  while (shader.lanes > 1 && shader.variant().shared_bytes > request.limits.shared_bytes) shader.lanes /= 2;
  shader.aligned = input.is_aligned(shader.width);
  return Pass::of("decode", shader, {.first_start = first_start},
                  {divide_up(shader.numbers, shader.lanes * shader.width),
                   static_cast<int>(input.starts.size()) / request.frames, request.frames},
                  {{DecodeShader::raw_binding, input.buffer},
                   {DecodeShader::starts_binding, channel_starts},
                   {DecodeShader::decoded_binding, decoded_traces}});
}

std::vector<float> matrix_table(const Recipe& recipe) {
  const std::size_t events = recipe.raw.events;
  std::vector<float> table(round_up(recipe.decoded_events(), matrix_block) * events);
  for (std::size_t line = 0; line < recipe.decode_matrix.size(); ++line) {
    for (std::size_t event = 0; event < events; ++event) {
      table[(line / matrix_block * events + event) * matrix_block + line % matrix_block] =
          static_cast<float>(recipe.decode_matrix[line][event]);
    }
  }
  return table;
}

void add_matrix_passes(const PlanRequest& request, const Placement& input, int first_start, Graph& graph) {
  const RawLayout& raw = request.recipe.raw;
  const BufferRange matrix{"decoding matrix"};
  if (graph.bytes_of(matrix.buffer) == 0) graph.append(matrix.buffer, matrix_table(request.recipe));
  const int all_blocks = divide_up(request.recipe.decoded_events(), matrix_block);
  // A load and a block's products take about as long as two delay-and-sum terms.
  const std::size_t block_terms = 2 * input.starts.size() * raw.events * input.numbers();
  const auto most = static_cast<int>(std::clamp<std::size_t>(request.limits.submission_terms / block_terms, 1,
                                                             most_groups / request.frames));
  for (int first = 0; first < all_blocks; first += most) {
    const int blocks = std::min(most, all_blocks - first);
    graph.steps.emplace_back(
        Pass::of("decode", DecodeMatrixShader{raw.kind, raw.contrast},
                 {.first_start = first_start,
                  .numbers = input.numbers(),
                  .events = raw.events,
                  .event_stride = input.event_stride,
                  .decoded_events = request.recipe.decoded_events(),
                  .output_stride = decoded_stride(raw),
                  .first_block = first,
                  .blocks = blocks},
                 {divide_up(input.numbers(), 128), static_cast<int>(input.starts.size()) / request.frames,
                  request.frames * blocks},
                 {{DecodeMatrixShader::raw_binding, input.buffer},
                  {DecodeMatrixShader::starts_binding, channel_starts},
                  {DecodeMatrixShader::matrix_binding, matrix},
                  {DecodeMatrixShader::decoded_binding, decoded_traces}},
                 static_cast<double>(blocks * block_terms)));
  }
}

}  // namespace

std::size_t decoded_channel_bytes(const Recipe& recipe) {
  return decodes(recipe) ? sizeof(float) * decoded_stride(recipe.raw) * recipe.decoded_events() : 0;
}

void plan_front_end(const PlanRequest& request, const std::vector<int>& channels, const WantedRows& rows,
                    Graph& graph, Steps& first_steps) {
  const Recipe& recipe = request.recipe;
  Steps gather;
  Placement input = place_raw(request, channels, graph, gather);
  const int first_start = graph.append(channel_starts.buffer, input.starts);
  if (recipe.raw.kind != SampleKind::int16) {
    first_steps.insert(first_steps.end(), gather.begin(), gather.end());
    first_steps.emplace_back(peak_pass(request, input, first_start));
  }
  graph.steps.insert(graph.steps.end(), gather.begin(), gather.end());
  if (decodes(recipe)) {
    if (recipe.decode == Decode::hadamard) {
      graph.steps.emplace_back(hadamard_pass(request, input, first_start));
    } else {
      add_matrix_passes(request, input, first_start, graph);
    }
    graph.reserve(decoded_traces.buffer, input.starts.size() * decoded_channel_bytes(recipe));
    input =
        input.packed_in(decoded_traces, request.frames, recipe.decoded_events(), decoded_stride(recipe.raw));
  }
  plan_packing(request, channels, input, rows, graph);
}

}  // namespace glbeam
