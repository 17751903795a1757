// UFF's waves. At time zero, less its delay, a wave passes the origin.
#pragma once

#include "core/io/read/listed_probe.hpp"

namespace glbeam::io {

std::vector<ListedEvent> uff_events(const std::vector<NodePtr>& waves, const ListedProbe& probe,
                                    Recording& recording);

}  // namespace glbeam::io
