// Transmits, receivers and their traces as the kernels read them.
#pragma once

#include "core/stages/front_end/request.hpp"
#include "generated/beamform.hpp"

namespace glbeam {

struct Records {
  std::vector<TransmitRecord> transmits;
  std::vector<ReceiverRecord> receivers;
  std::vector<glm::vec4> firings;
};

void add_transmit_record(const Transmit& transmit, Paths paths, const TraceFormat& format, Records& records);

ReceiverRecord receiver_record(const Receiver& receiver, const TraceFormat& format);

WantedTrace wanted_trace(const PlanRequest& request, const Transmit& transmit, const Receiver& receiver,
                         int frame);

/// Times the largest sample, what a voxel must pass to be clear of rounding.
float faintest_voxel(const Recipe& recipe);

}  // namespace glbeam
