// The user's changes to which traces are summed, and how.
#pragma once

#include <set>

#include <vector>

#include "core/model/acquisition.hpp"
#include "generated/beamform_settings.hpp"

namespace glbeam {

/// The acquisition's groups after `transmits`, `dead_channels`, `hercules_weight` and `time_offset`.
std::vector<Group> selected_groups(const Acquisition& acquisition, const BeamformSettings& settings);

/// The decoded events that some trace uses, in ascending order.
std::vector<int> used_events(const std::vector<Group>& groups);

/// Whether the code selects receivers and its first event is used, so that `hercules_weight` applies.
bool has_hercules_weight(const std::vector<Group>& groups);

/// Without the traces of the other decoded events.
std::vector<Group> keep_events(const std::vector<Group>& groups, const std::set<int>& kept);

/// The user's weights of transmits and traces, as a Recipe has them.
std::vector<double> trace_weights(const Acquisition& acquisition, const BeamformSettings& settings);

}  // namespace glbeam
