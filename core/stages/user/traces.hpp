#pragma once

#include "core/stages/front_end/request.hpp"

namespace glbeam {

/// Adds the request's stages on traces, and gives where the last leaves them. `iq` holds every decoded event
/// of `channels`.
BufferRange plan_trace_stages(const PlanRequest& request, const std::vector<int>& channels, BufferRange iq,
                              Graph& graph);

}  // namespace glbeam
