// From raw frames to the packed traces that delay-and-sum reads.
#pragma once

#include "core/stages/front_end/request.hpp"

namespace glbeam {

inline const BufferRange raw_frames{"raw frames"};
inline const BufferRange decoded_traces{"decoded traces"};
inline const BufferRange packed_traces{"packed traces"};

/// Adds the steps that turn `channels`, in ascending order, into `rows`, with their buffers. Those that look
/// for the frames' peaks go to `first_steps`, since the sums of all channels must share one scale.
void plan_front_end(const PlanRequest& request, const std::vector<int>& channels, const WantedRows& rows,
                    Graph& graph, Steps& first_steps);

/// The bytes of one decoded channel of one frame; 0 if there is nothing to decode.
std::size_t decoded_channel_bytes(const Recipe& recipe);

}  // namespace glbeam
