#pragma once

#include "core/io/read/frames.hpp"
#include "core/schemes/trace_list.hpp"

namespace glbeam::io {

/// The table's frames, from stored ones that have one event and a channel for each trace of the list.
Frames arranged_frames(Frames stored, const TraceTable& table);

}  // namespace glbeam::io
