#include "core/plan/plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/plan/front_end.hpp"
#include "core/plan/slices.hpp"
#include "core/plan/tiles.hpp"

namespace glbeam {
namespace {

constexpr double mebibyte = 1 << 20;

std::vector<int> used_channels(const Recipe& recipe) {
  std::vector<bool> used(recipe.raw.channels);
  for (const Group& group : recipe.groups) {
    for (const Receiver& receiver : group.receivers) used[receiver.channel] = true;
  }
  std::vector<int> channels;
  for (int channel = 0; channel < recipe.raw.channels; ++channel) {
    if (used[channel]) channels.push_back(channel);
  }
  return channels;
}

std::vector<Group> heard_on(const std::vector<Group>& groups, const std::vector<int>& channels) {
  std::vector<Group> heard;
  for (const Group& group : groups) {
    Group part;
    std::copy_if(
        group.receivers.begin(), group.receivers.end(), std::back_inserter(part.receivers),
        [&](const Receiver& r) { return r.channel >= channels.front() && r.channel <= channels.back(); });
    if (part.receivers.empty() || group.transmits.empty()) continue;
    part.transmits = group.transmits;
    heard.push_back(std::move(part));
  }
  return heard;
}

// The sizes that depend on the number of frames alone.
Plan empty_plan(const Recipe& recipe, int frames) {
  Plan plan{.frames = frames,
            .raw_frame_stride = round_up<std::size_t>(recipe.raw.frame_bytes(), 16),
            .image_stride = round_up<std::size_t>(recipe.grid.voxels(), aligned_voxels),
            .grid = recipe.grid};
  plan.sizes.raw = plan.raw_frame_stride * frames;
  plan.sizes.image = plan.image_stride * frames * sizeof(glm::vec2);
  return plan;
}

Plan plan_in_chunks(const PlanRequest& request, const std::vector<int>& channels,
                    std::size_t chunk_channels) {
  Plan plan = empty_plan(request.recipe, request.frames);
  std::size_t slices = 0;
  for (std::size_t first = 0; first < channels.size(); first += chunk_channels) {
    const std::vector<int> own(&channels[first],
                               channels.data() + std::min(first + chunk_channels, channels.size()));
    Chunk& chunk = plan.chunks.emplace_back();
    const WantedRows rows = plan_slices(request, heard_on(request.recipe.groups, own), chunk, plan);
    plan_front_end(request, own, rows, chunk, plan);
    slices += chunk.slices.size();
  }
  plan.chunks.front().slices.front().uniforms.is_first = 1;
  plan.chunks.back().slices.back().uniforms.is_last = 1;
  if (slices > 1 && request.recipe.beamformer != Beamformer::das) plan.sizes.carried = 2 * plan.sizes.image;
  return plan;
}

// By what factor the largest buffer that is bound whole, or all the memory, is too large.
double excess(const Plan& plan, const PlanRequest& request) {
  const BufferSizes& sizes = plan.sizes;
  const std::size_t rows = plan.tables.rows.size() * sizeof(TraceRow);
  std::size_t block = std::max({sizes.gathered, sizes.decoded, sizes.traces, rows});
  if (plan.frames > 1) {
    block = std::max(
        {block, sizes.raw, plan.image_stride * plan.frames * bound_voxel_bytes(request.recipe.beamformer)});
  }
  const auto over = [](std::size_t size, std::size_t limit) {
    return static_cast<double>(size) / static_cast<double>(limit);
  };
  return std::max(over(block, request.limits.storage_block_bytes),
                  over(sizes.total() + rows, request.limits.memory_bytes));
}

// `excess` from below, without building the tables of a plan that may be far too large.
double least_excess(const PlanRequest& request, std::size_t channels, double share) {
  double traces = 0;
  for (const Group& group : request.recipe.groups)
    traces += static_cast<double>(group.transmits.size() * group.receivers.size());
  Plan plan = empty_plan(request.recipe, request.frames);
  plan.sizes.decoded = channels * request.frames * decoded_channel_bytes(request.recipe);
  plan.sizes.traces =
      static_cast<std::size_t>(traces * share) * request.frames * request.format.trace_bytes();
  return excess(plan, request);
}

}  // namespace

std::vector<PassInfo> Plan::passes() const {
  const Chunk& chunk = chunks.front();
  std::vector<PassInfo> list;
  if (chunk.peak) list.push_back({"peak", chunk.peak->shader.variant()});
  if (chunk.decode) list.push_back({"decode", chunk.decode->shader.variant()});
  if (!chunk.decode_matrix.empty()) list.push_back({"decode", chunk.decode_matrix.front().shader.variant()});
  list.push_back({"pack", chunk.pack.front().shader.variant()});
  list.push_back({"beamform", chunk.slices.front().shader.variant()});
  return list;
}

Plan make_plan(const Recipe& recipe, const DeviceLimits& limits, int frames, std::optional<Kernel> kernel) {
  validate(recipe.grid);
  if (recipe.filter.taps.size() > max_filter_taps) {
    throw InputError("a filter of {} taps is longer than the limit of {}", recipe.filter.taps.size(),
                     max_filter_taps);
  }
  const std::vector<int> channels = used_channels(recipe);
  if (channels.empty()) throw InputError("no channel is left to beamform");
  PlanRequest request{recipe, limits, kernel, TraceFormat(recipe), frames};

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
      const BufferSizes sizes = empty_plan(recipe, 1).sizes;
      throw InputError(
          "a frame of {:.0f} MiB and its image of {:.0f} MiB cannot be done within the limits of {:.0f} MiB "
          "of GPU "
          "memory and {:.0f} MiB a buffer",
          std::ceil(static_cast<double>(sizes.raw) / mebibyte),
          std::ceil(static_cast<double>(sizes.image) / mebibyte),
          static_cast<double>(limits.memory_bytes) / mebibyte,
          static_cast<double>(limits.storage_block_bytes) / mebibyte);
    }
  }
}

}  // namespace glbeam
