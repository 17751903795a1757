#pragma once

#include "core/live/protocol/messages.hpp"
#include "core/model/acquisition.hpp"

namespace glbeam::live {

struct StageFilters {
  Filter combined;
  std::optional<Pulse> pulse;  ///< The chirp that one of them is matched to.
};

/// A block's Demodulate, Filter and Hilbert stages as one filter, with the gain that they have in
/// ogl_beamforming. Throws an InputError.
StageFilters stage_filters(const Block& block, const Acquisition& acquisition);

}  // namespace glbeam::live
