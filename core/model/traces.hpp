// Frames without their padding and channel map, in C order (event, channel, sample).
#pragma once

#include "core/model/source.hpp"

namespace glbeam {

/// For the traces of `like`. The firings of an event lie back to back along the samples.
RawLayout trace_layout(const RawLayout& like, SampleKind kind);

/// What the next two give. Complex samples become floats, since NumPy has no narrower complex type.
RawLayout trace_layout(const RawLayout& stored);

void copy_traces(const RawLayout& stored, std::span<const std::byte> frame, std::span<std::byte> traces);
void read_traces(Source& source, std::size_t frame, std::span<std::byte> traces);

}  // namespace glbeam
