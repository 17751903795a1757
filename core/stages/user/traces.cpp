#include "core/stages/user/traces.hpp"

#include <algorithm>

#include "core/stages/user/code.hpp"
#include "generated/user.hpp"

namespace glbeam {

BufferRange plan_trace_stages(const PlanRequest& request, const std::vector<int>& channels, BufferRange iq,
                              Graph& graph) {
  const TraceFormat& format = request.format;
  const BufferRange table{"chunk channels"};
  const int count = static_cast<int>(channels.size());
  TraceStageShader::Uniforms uniforms{
      .stage_samples = format.samples,
      .stage_events = request.recipe.decoded_events(),
      .stage_chunk = {graph.append(table.buffer, channels), count},
      .stage_start_time = static_cast<float>(format.sampling.start_time),
      .sampling_frequency = static_cast<float>(format.sampling.rate),
      .demodulation_frequency = static_cast<float>(format.sampling.mixing_frequency)};
  const int rows = request.frames * count * uniforms.stage_events;
  const std::size_t row_terms = stage_terms * format.samples;
  const auto most =
      static_cast<int>(std::clamp<std::size_t>(request.limits.submission_terms / row_terms, 1, most_groups));
  // Each stage writes over what the one before it read.
  BufferRange spare = graph.reserve("more IQ traces", graph.bytes_of(iq.buffer));
  for (const UserStage& stage : request.trace_stages) {
    for (int first = 0; first < rows; first += most) {
      const int now = std::min(most, rows - first);
      uniforms.stage_first_row = first;
      graph.steps.emplace_back(with_user_code(
          Pass::of("", TraceStageShader{}, uniforms, {divide_up(format.samples, stage_lanes), now, 1},
                   {{TraceStageShader::stage_input_binding, iq},
                    {TraceStageShader::stage_output_binding, spare},
                    {TraceStageShader::stage_channels_binding, table}},
                   static_cast<double>(now * row_terms)),
          stage, request.recipe.sound_speed, request.center_frequency));
    }
    std::swap(iq, spare);
  }
  return iq;
}

}  // namespace glbeam
