#include "core/io/read/trace_list.hpp"

namespace glbeam::io {

Frames arranged_frames(Frames stored, const TraceTable& table) {
  const RawLayout layout = stored.layout;
  std::vector<TraceStart> starts;
  for (const std::vector<int>& row : table.traces) {
    for (const int trace : row) starts.push_back(trace < 0 ? TraceStart() : layout.trace_start(trace, 0));
  }
  return picked_frames(std::move(stored), static_cast<int>(table.traces.size()),
                       static_cast<int>(table.traces.front().size()), layout.samples, std::move(starts));
}

}  // namespace glbeam::io
