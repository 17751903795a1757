#include "core/io/bp/trace_places.hpp"

#include <algorithm>
#include <numeric>

#include "core/io/bp/blocks.hpp"
#include "core/model/error.hpp"

namespace glbeam::io::bp {
namespace {

constexpr std::string_view layout_name = "layout parameters";
enum StoredAxis { event_axis, channel_axis, acquisition_axis, ensemble_axis };
using AxisLengths = std::array<std::uint64_t, 4>;

// `traces` are stored `per_block` at a time, in `block_bytes`, and there are `copies` of each block.
TracePlaces sized_places(std::uint64_t traces, std::uint64_t trace_bytes, std::uint64_t per_block,
                         std::uint64_t block_bytes, std::uint64_t copies) {
  if (per_block == 0 || per_block * trace_bytes > block_bytes) {
    throw InputError("damaged: the layout has {} traces of {} bytes in {} bytes", per_block, trace_bytes,
                     block_bytes);
  }
  const std::uint64_t blocks = (traces + per_block - 1) / per_block;
  if (blocks > UINT64_MAX / 2 / block_bytes / copies)
    throw InputError("damaged: the layout calls for more data than a file can hold");
  return {blocks * block_bytes * copies,
          static_cast<double>(block_bytes) / static_cast<double>(per_block * trace_bytes)};
}

TracePlaces block_places(const BlockLayout& layout, const AxisLengths& lengths, std::uint64_t trace_bytes,
                         std::uint64_t acquisition) {
  const auto [first, second, third, fourth] = layout.axes;
  if (!std::ranges::is_permutation(layout.axes, std::array{0U, 1U, 2U, 3U})) {
    throw InputError("the layout's axes are {}, {}, {}, {}; each of 0 to 3 must come once", first, second,
                     third, fourth);
  }
  AxisLengths strides{};
  std::uint64_t traces = 1;
  for (const std::uint32_t axis : layout.axes) {
    strides.at(axis) = traces;
    traces *= lengths.at(axis);
  }
  const bool padded = layout.block_bytes != 0 && layout.block_traces != 0;
  const std::uint64_t per_block = padded ? layout.block_traces : 1;
  const std::uint64_t block_bytes = padded ? layout.block_bytes : trace_bytes;
  TracePlaces places = sized_places(traces, trace_bytes, per_block, block_bytes, 1);
  const auto last = [&](StoredAxis axis) { return (lengths.at(axis) - 1) * strides.at(axis); };
  places.mixes_ensembles = last(event_axis) + last(channel_axis) >= strides[ensemble_axis];
  places.start = [=](std::uint64_t ensemble, std::uint64_t channel, std::uint64_t event) {
    const std::uint64_t trace = event * strides[event_axis] + channel * strides[channel_axis] +
                                acquisition * strides[acquisition_axis] + ensemble * strides[ensemble_axis];
    return trace / per_block * block_bytes + trace % per_block * trace_bytes;
  };
  return places;
}

// The lab's reader applies a map of version 4 backwards, and its beamformer forwards. They agree only on
// these.
std::vector<std::uint16_t> self_inverse_map(Bytes& file, std::int32_t offset, std::size_t count,
                                            std::string_view lines) {
  if (offset <= 0) return {};
  auto map = read_records<std::uint16_t>(file, offset, count, "channel mapping");
  for (std::size_t index = 0; index < count; ++index) {
    if (map[index] >= count || map[map[index]] != index) {
      throw InputError(
          "the channel map of the {} is not its own inverse (entry {} is {}), and version 4 leaves in "
          "warning "
          "which way it goes",
          lines, index, map[index]);
    }
  }
  return map;
}

// The place, among those of an ensemble, of each event of one acquisition.
std::vector<std::uint64_t> event_slots(Bytes& file, std::int32_t offset, const AxisLengths& lengths,
                                       std::uint64_t acquisition) {
  std::vector<std::uint64_t> slots(lengths[event_axis]);
  std::iota(slots.begin(), slots.end(), acquisition * slots.size());
  if (offset <= 0) return slots;
  const auto permutation =
      read_records<std::uint32_t>(file, offset, slots.size() * lengths[acquisition_axis], "permutation");
  std::vector<bool> taken(permutation.size());
  for (const std::uint32_t slot : permutation) {
    if (slot >= taken.size() || taken[slot]) {
      throw InputError("the layout's permutation must hold each of 0 to {} once, but holds {}{}",
                       taken.size() - 1, slot, slot < taken.size() ? " twice" : "");
    }
    taken[slot] = true;
  }
  for (std::uint64_t& slot : slots) slot = permutation[slot];
  return slots;
}

bool has_usual_order(const StackLayout& layout, const AxisLengths& lengths) {
  std::vector<std::uint32_t> axes(layout.axes.begin(), layout.axes.end());
  std::erase_if(axes, [&](std::uint32_t axis) { return axis < lengths.size() && lengths.at(axis) == 1; });
  return std::ranges::is_sorted(axes);
}

TracePlaces stack_places(Bytes& file, const StackLayout& layout, const AxisLengths& lengths,
                         std::uint64_t trace_bytes, std::uint64_t acquisition,
                         const std::vector<RowColumnEvent>& events) {
  if (layout.channels < lengths[channel_axis]) {
    throw InputError("the layout stores {} channels, fewer than the {} that receive", layout.channels,
                     lengths[channel_axis]);
  }
  const std::uint64_t ensemble_slots = lengths[event_axis] * lengths[acquisition_axis];
  TracePlaces places = sized_places(ensemble_slots * lengths[ensemble_axis], trace_bytes,
                                    layout.channel_traces, layout.channel_bytes, layout.channels);
  places.mixes_ensembles = ensemble_slots % layout.channel_traces != 0;
  places.start = [=, rows = self_inverse_map(file, layout.row_map_offset, layout.channels, "rows"),
                  columns = self_inverse_map(file, layout.column_map_offset, layout.channels, "columns"),
                  slots = event_slots(file, layout.permutation_offset, lengths, acquisition)](
                     std::uint64_t ensemble, std::uint64_t channel, std::uint64_t event) {
    const auto& map = events[events.size() > 1 ? event : 0].receive == Lines::rows ? rows : columns;
    const std::uint64_t slot = slots[event] + ensemble * ensemble_slots;
    const std::uint64_t stored_channel = map.empty() ? channel : map[channel];
    return (slot / layout.channel_traces * layout.channels + stored_channel) * layout.channel_bytes +
           slot % layout.channel_traces * trace_bytes;
  };
  return places;
}

}  // namespace

TracePlaces read_places(Bytes& file, const HeaderV4& header, std::size_t acquisition,
                        Parameters& parameters) {
  const RowColumn& description = parameters.description;
  const AxisLengths lengths{header.events, header.channels, parameters.acquisitions, parameters.ensembles};
  const std::uint64_t trace_bytes = header.samples * description.raw.sample_bytes();
  const std::int32_t offset = header.layout_offset == 0 ? absent : header.layout_offset;
  if (header.layout == 0)
    return block_places(read_record<BlockLayout>(file, offset, 0, layout_name), lengths, trace_bytes,
                        acquisition);
  if (header.layout != 1)
    throw InputError("data layout {} is not supported; 0 (block) and 1 (Verasonics stack) are",
                     header.layout);
  const auto layout = read_record<StackLayout>(file, offset, 0, layout_name);
  if (!has_usual_order(layout, lengths)) {
    parameters.warnings.push_back(fmt::format(
        "the stack's axes are stated as {}, {}, {}, but are read as 0, 2, 3, as the lab reads them",
        layout.axes[0], layout.axes[1], layout.axes[2]));
  }
  return stack_places(file, layout, lengths, trace_bytes, acquisition, description.events);
}

std::vector<Run> trace_runs(const TracePlaces& places, const RawLayout& raw, std::size_t first_ensemble,
                            std::size_t count) {
  const std::size_t trace_bytes = raw.samples * raw.sample_bytes();
  std::vector<Run> runs;
  for (std::size_t frame = 0; frame < count; ++frame) {
    for (int channel = 0; channel < raw.channels; ++channel) {
      for (int event = 0; event < raw.events; ++event) {
        const Run run{places.start(first_ensemble + frame, channel, event),
                      frame * raw.frame_bytes() + raw.trace_start(channel, event) * raw.sample_bytes(),
                      trace_bytes};
        if (!runs.empty() && runs.back().from + runs.back().bytes == run.from &&
            runs.back().to + runs.back().bytes == run.to) {
          runs.back().bytes += run.bytes;
        } else {
          runs.push_back(run);
        }
      }
    }
  }
  std::ranges::sort(runs, {}, &Run::from);
  return runs;
}

}  // namespace glbeam::io::bp
