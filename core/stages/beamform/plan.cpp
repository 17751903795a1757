#include "core/stages/beamform/plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/stages/beamform/partial_sums.hpp"
#include "core/stages/beamform/shapes.hpp"
#include "core/stages/beamform/tiles.hpp"
#include "core/stages/channels/plan.hpp"
#include "core/stages/factorized/plan.hpp"
#include "core/stages/front_end/frame_checker.hpp"
#include "core/stages/front_end/plan.hpp"
#include "core/stages/medium/plan.hpp"

namespace glbeam {
namespace {

constexpr double mebibyte = 1 << 20;

// The buffers whose sizes depend on the number of frames alone.
Plan empty_plan(const PlanRequest& request) {
  const Grid& grid = request.recipe.grid;
  Plan plan{.frames = request.frames,
            .raw_frame_stride = request.raw_frame_stride(),
            .grid = request.channels ? grid.part(request.channels->wanted) : grid};
  plan.image_stride = round_up<std::size_t>(plan.grid.voxels(), aligned_voxels);
  plan.graph.reserve(raw_frames.buffer, plan.raw_frame_stride * plan.frames);
  plan.graph.reserve(beamformed_images.buffer, plan.image_stride * plan.frames * sizeof(glm::vec2));
  return plan;
}

const BufferRange carried_sums{"carried sums"};

void plan_direct_sum(const PlanRequest& request, const Chunk& chunk, Plan& plan, Records& records,
                     Steps& first_steps) {
  Graph& graph = plan.graph;
  std::vector<PartialSum> sums;
  const std::vector<Group> groups =
      heard_on(request.recipe.groups, chunk.channels.front(), chunk.channels.back());
  const WantedRows rows = plan_partial_sums(request, groups, plan.image_stride, sums, records);
  plan_front_end(request, chunk.channels, rows, graph, first_steps);

  sums.front().uniforms.is_first = chunk.is_first ? 1 : 0;
  sums.back().uniforms.is_last = chunk.is_last ? 1 : 0;
  SumBuffers buffers{beamformed_images};
  if (request.recipe.beamformer != Beamformer::das && (sums.size() > 1 || !chunk.is_first || !chunk.is_last))
    buffers.carried = graph.reserve(carried_sums.buffer, 2 * graph.bytes_of(beamformed_images.buffer));
  if (plan.grid.points) buffers.points = chunk.is_first ? add_points(plan.grid, graph) : listed_points;
  for (const PartialSum& sum : sums) add_sum_passes(sum, buffers, request.limits, plan);
  plan.sums.insert(plan.sums.end(), sums.begin(), sums.end());
}

Plan plan_in_chunks(const PlanRequest& request, const std::vector<int>& channels,
                    std::size_t chunk_channels) {
  Plan plan = empty_plan(request);
  Graph& graph = plan.graph;
  Records records;
  Steps first_steps;
  std::vector<Chunk> chunks;
  for (std::size_t first = 0; first < channels.size(); first += chunk_channels, ++plan.chunks) {
    const std::size_t end = std::min(first + chunk_channels, channels.size());
    chunks.push_back({{&channels[first], channels.data() + end}, first == 0, end == channels.size()});
  }
  if (request.channels) {
    plan_delayed_channels(request, chunks, plan, records, first_steps);
  } else {
    const auto plan_sum = request.factorization != nullptr ? plan_factorized_sum : plan_direct_sum;
    for (const Chunk& chunk : chunks) plan_sum(request, chunk, plan, records, first_steps);
  }
  graph.steps.insert(graph.steps.begin(), first_steps.begin(), first_steps.end());
  TablePlan tables = plan_travel_times(request, records, graph);
  plan.preparation.insert(plan.preparation.end(), tables.steps.begin(), tables.steps.end());
  plan.notes = std::move(tables.notes);
  add_tables(records, graph);
  return plan;
}

// By what factor the largest buffer that is bound whole, or all the memory, is too large.
double excess(const Plan& plan, const PlanRequest& request) {
  const BeamformShader sum{.grid_kind = plan.grid.kind(), .beamformer = request.recipe.beamformer};
  std::size_t block = plan.frames > 1 ? plan.image_stride * plan.frames * bound_voxel_bytes(sum) : 0;
  for (const BufferSpec& buffer : plan.graph.buffers) {
    const bool bound_in_parts = buffer.name == raw_frames.buffer || buffer.name == beamformed_images.buffer ||
                                buffer.name == carried_sums.buffer || buffer.name == listed_points.buffer;
    if (plan.frames > 1 || !bound_in_parts) block = std::max(block, buffer.bytes);
  }
  const auto over = [](std::size_t size, std::size_t limit) {
    return static_cast<double>(size) / static_cast<double>(limit);
  };
  return std::max(over(block, request.limits.storage_block_bytes),
                  over(plan.graph.bytes(), request.limits.memory_bytes));
}

// `excess` from below, without building the tables of a plan that may be far too large.
double least_excess(const PlanRequest& request, std::size_t channels, double share) {
  double traces = 0;
  for (const Group& group : request.recipe.groups)
    traces += static_cast<double>(group.transmits.size() * group.receivers.size());
  Plan plan = empty_plan(request);
  plan.graph.reserve(decoded_traces.buffer,
                     channels * request.frames * decoded_channel_bytes(request.recipe));
  plan.graph.reserve(packed_traces.buffer, static_cast<std::size_t>(traces * share) * request.frames *
                                               request.format.trace_bytes());
  return excess(plan, request);
}

}  // namespace

std::size_t repeated_preparation(const Plan& plan, const Plan& before) {
  if (plan.preparation.empty()) return 0;
  std::set<std::string> same_buffers;
  for (const BufferSpec& buffer : plan.graph.buffers) {
    if (std::ranges::count(before.graph.buffers, buffer) > 0) same_buffers.insert(buffer.name);
  }
  const auto repeats = [&](const Step& step, const Step& earlier) {
    const auto is_same = [&](const Binding& binding) { return same_buffers.contains(binding.range.buffer); };
    if (const Pass* pass = std::get_if<Pass>(&step))
      return step == earlier && std::ranges::all_of(pass->buffers, is_same);
    const Clear* clear = std::get_if<Clear>(&step);
    return clear != nullptr && step == earlier && is_same({0, clear->range});
  };
  const Steps& steps = plan.preparation;
  auto end =
      std::mismatch(steps.begin(), steps.end(), before.preparation.begin(), before.preparation.end(), repeats)
          .first;
  // Passes in a row may hand each other what later ones overwrite.
  while (end != steps.begin() && end != steps.end() && std::holds_alternative<Pass>(*end) &&
         std::holds_alternative<Pass>(end[-1]))
    --end;
  return end - steps.begin();
}

Plan make_plan(PlanRequest request) {
  const Recipe& recipe = request.recipe;
  const DeviceLimits& limits = request.limits;
  validate(recipe.grid);
  if (recipe.filter.taps.size() > max_filter_taps) {
    throw InputError("a filter of {} taps is longer than the limit of {}", recipe.filter.taps.size(),
                     max_filter_taps);
  }
  const std::vector<int> channels = used_channels(recipe);
  if (channels.empty()) throw InputError("no channel is left to beamform");
  if (request.channels) request.frames = 1;

  // Fewer frames at once cost less than splitting the channels, which rules out some kernels.
  std::size_t chunk_channels = channels.size();
  while (true) {
    double over = least_excess(request, chunk_channels,
                               static_cast<double>(chunk_channels) / static_cast<double>(channels.size()));
    if (over <= 1) {
      Plan plan = plan_in_chunks(request, channels, chunk_channels);
      over = excess(plan, request);
      if (over <= 1) return plan;
    }
    if (request.frames > 1) {
      request.frames = std::max(static_cast<int>(request.frames / over), 1);
    } else if (chunk_channels > 1) {
      // Whole blocks of receivers, while there are several.
      const auto fewer =
          std::max<std::size_t>(static_cast<std::size_t>(static_cast<double>(chunk_channels) / over), 1);
      chunk_channels = fewer > 8 ? fewer / 8 * 8 : fewer;
    } else {
      const Graph least = empty_plan(request).graph;
      throw InputError(
          "a frame of {:.0f} MiB and its image of {:.0f} MiB cannot be done within the limits of {:.0f} MiB "
          "of GPU "
          "memory and {:.0f} MiB a buffer",
          std::ceil(static_cast<double>(least.bytes_of(raw_frames.buffer)) / mebibyte),
          std::ceil(static_cast<double>(least.bytes_of(beamformed_images.buffer)) / mebibyte),
          static_cast<double>(limits.memory_bytes) / mebibyte,
          static_cast<double>(limits.storage_block_bytes) / mebibyte);
    }
  }
}

}  // namespace glbeam
