#include "core/schemes/trace_list.hpp"

#include <algorithm>
#include <map>

#include "core/model/error.hpp"
#include "core/schemes/sequence.hpp"

namespace glbeam {
namespace {

using TracesByElement = std::map<int, int>;

// True if every two senders have one trace between them, which then stands for both ways.
bool complete_half_matrix(std::vector<TracesByElement>& rows, std::span<const int> senders) {
  if (senders.size() != rows.size() || rows.size() < 2) return false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t other = 0; other < row; ++other) {
      if (rows[row].contains(senders[other]) == rows[other].contains(senders[row])) return false;
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t other = 0; other < rows.size(); ++other) {
      if (const auto heard = rows[row].find(senders[other]); heard != rows[row].end())
        rows[other].emplace(senders[row], heard->second);
    }
  }
  return true;
}

}  // namespace

std::vector<int> distinct_events(std::span<const int> events) {
  std::vector<int> distinct(events.begin(), events.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

TraceTable arrange_traces(std::span<const int> events, std::span<const int> elements,
                          std::span<const int> senders) {
  TraceTable table{distinct_events(events)};
  std::vector<TracesByElement> rows(table.events.size());
  for (std::size_t trace = 0; trace < events.size(); ++trace) {
    if (events[trace] < 0 || elements[trace] < 0)
      throw InputError("trace {} has event {} and element {}; both count from 0", trace, events[trace],
                       elements[trace]);
    const auto row = std::ranges::lower_bound(table.events, events[trace]) - table.events.begin();
    if (const auto [earlier, is_new] = rows[row].emplace(elements[trace], trace); !is_new) {
      throw InputError(
          "traces {} and {} are both event {} on element {}; a repeat belongs in another frame or event",
          earlier->second, trace, events[trace], elements[trace]);
    }
  }
  if (complete_half_matrix(rows, senders))
    table.notes.emplace_back("the traces are half a matrix, so each also stands for its mirror image");

  std::size_t channels = 0;
  for (const TracesByElement& row : rows) channels = std::max(channels, row.size());
  if (rows.size() * channels > max_traces)
    throw InputError("{} events of up to {} traces are more than the limit of {}", rows.size(), channels,
                     max_traces);
  for (const TracesByElement& row : rows) {
    std::vector<int>& traces = table.traces.emplace_back(channels, -1);
    std::vector<int>& heard = table.receive_elements.emplace_back(channels, unused_channel);
    for (std::size_t channel = 0; const auto& [element, trace] : row) {
      traces[channel] = trace;
      heard[channel++] = element;
    }
  }
  return table;
}

}  // namespace glbeam
