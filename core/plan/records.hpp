// Transmits and receivers as the kernels read them.
#pragma once

#include "core/plan/plan.hpp"
#include "core/plan/trace_format.hpp"

namespace glbeam {

void add_transmit_record(const Transmit& transmit, Paths paths, const TraceFormat& format, Tables& tables);

ReceiverRecord receiver_record(const Receiver& receiver, const TraceFormat& format);

}  // namespace glbeam
