// Transmits and receivers as the kernels read them.
#pragma once

#include "core/stages/front_end/trace_format.hpp"
#include "generated/beamform.hpp"

namespace glbeam {

struct Records {
  std::vector<TransmitRecord> transmits;
  std::vector<ReceiverRecord> receivers;
  std::vector<glm::vec4> firings;
};

void add_transmit_record(const Transmit& transmit, Paths paths, const TraceFormat& format, Records& records);

ReceiverRecord receiver_record(const Receiver& receiver, const TraceFormat& format);

}  // namespace glbeam
