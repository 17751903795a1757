// The [recorded] table, which glbeam writes in place of timing, probe and transmit: any acquisition, exactly.
#pragma once

#include "core/io/description/section.hpp"
#include "core/io/read/frames.hpp"
#include "core/model/source.hpp"

namespace glbeam::io {

/// A whole description of frames as `read_traces` gives them, in the .npy file `samples`, if one is named.
std::string recorded_description(const Acquisition& acquisition, const std::string& samples = {});

/// From [recorded] and any [medium].
std::unique_ptr<Source> open_recorded(Section& top, const Samples& samples,
                                      const std::optional<Medium>& medium);

}  // namespace glbeam::io
