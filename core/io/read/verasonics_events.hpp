// From the shots of a Verasonics sequence to the model's events.
#pragma once

#include "core/io/read/verasonics_sequence.hpp"
#include "core/io/read/verasonics_transducer.hpp"

namespace glbeam::io::verasonics {

/// Sets the recording's frequencies, groups, code and start times. Element k is on channel k.
void set_events(const Sequence& sequence, const Transducer& probe, const Settings& settings,
                Recording& recording);

}  // namespace glbeam::io::verasonics
