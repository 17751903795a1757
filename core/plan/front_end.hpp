#pragma once

#include "core/plan/request.hpp"

namespace glbeam {

/// Adds the passes that turn `channels`, in ascending order, into `rows`, with their tables and buffer sizes.
void plan_front_end(const PlanRequest& request, const std::vector<int>& channels, const WantedRows& rows,
                    Chunk& chunk, Plan& plan);

/// 2 to this power bounds a packed value over the largest raw one.
int gain_exponent(const Recipe& recipe);

/// The bytes of one decoded channel of one frame; 0 if there is nothing to decode.
std::size_t decoded_channel_bytes(const Recipe& recipe);

}  // namespace glbeam
