// A flat list of traces, each with its event and its element, as a table of events by channels.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace glbeam {

struct TraceTable {
  /// The number of each row's event, rising. Numbers that no trace has get no row.
  std::vector<int> events;
  /// [row][channel]: the trace of the list, and the element that heard it; -1 where a row is shorter than
  /// others.
  std::vector<std::vector<int>> traces;
  std::vector<std::vector<int>> receive_elements;
  std::vector<std::string> notes;
};

/// `events` and `elements` have a value for each trace. If each event is one element that fires, all at one
/// time, `senders` may give that element for each row; half a matrix is then completed by reciprocity. Throws
/// an InputError if a trace is listed twice.
TraceTable arrange_traces(std::span<const int> events, std::span<const int> elements,
                          std::span<const int> senders = {});

/// As `TraceTable::events`.
std::vector<int> distinct_events(std::span<const int> events);

}  // namespace glbeam
