#include "core/stages/user/channels.hpp"

#include <algorithm>

#include "core/schemes/receiver_list.hpp"
#include "core/stages/user/code.hpp"
#include "generated/user.hpp"

namespace glbeam {

void plan_channel_stage(const PlanRequest& request, const ChannelTile& tile, Graph& graph) {
  const ChannelRequest& channels = request.channels.value();
  const UserStage& stage = channels.stage.value();
  const BufferRange positions{"positions of receivers"};
  if (graph.bytes_of(positions.buffer) == 0) {
    std::vector<glm::vec4> table;
    for (const Receiver& receiver : channels.receivers->receivers()) table.emplace_back(receiver.position, 0);
    graph.append(positions.buffer, table);
  }
  const bool real = stage.output().quantity != Quantity::echo;
  const auto terms = static_cast<double>(stage_terms) * channels.receivers->size();
  const double most = static_cast<double>(request.limits.submission_terms) / terms;
  for (const TileRun& run : tile_runs(tile, real ? sizeof(float) : sizeof(glm::vec2), most)) {
    Pass pass = Pass::of("", ChannelStageShader{real, tile.box.apex.has_value()},
                         {.stage_tile_first = tile.voxels.first,
                          .stage_tile_counts = tile.voxels.counts,
                          .stage_box_counts = tile.box.box().counts,
                          .stage_run = {run.first, run.count, run.first_output},
                          .stage_depth_index = channels.depth_index,
                          .stage_reach = channels.depth_reach,
                          .receivers = channels.receivers->size()},
                         {divide_up(run.count, stage_lanes), 1, 1},
                         {{ChannelStageShader::stage_channels_binding, delayed_values},
                          {ChannelStageShader::stage_weights_binding, delayed_weights},
                          {ChannelStageShader::stage_receivers_binding, positions},
                          {ChannelStageShader::stage_output_binding, run.image},
                          {ChannelStageShader::stage_marks_binding, channel_stage_faults}},
                         run.count * terms);
    add_grid_uniforms(pass, tile.box);
    pass.overlaps_previous = run.first > 0;
    graph.steps.emplace_back(
        with_user_code(std::move(pass), stage, request.recipe.sound_speed, request.center_frequency));
  }
}

}  // namespace glbeam
