#pragma once

#include "core/live/protocol/messages.hpp"

namespace glbeam::client {

/// Sets the last error. Always false, so that a caller can return it.
bool fail(live::ErrorKind kind, const char* cause = "");

}  // namespace glbeam::client
