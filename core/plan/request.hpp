#pragma once

#include "core/plan/plan.hpp"
#include "core/plan/trace_format.hpp"

namespace glbeam {

/// What every part of the planner is asked.
struct PlanRequest {
  const Recipe& recipe;
  const DeviceLimits& limits;
  std::optional<Kernel> kernel;
  TraceFormat format;
  int frames = 1;
};

/// A trace that a kernel reads, or zeros if the weight is 0.
struct WantedTrace {
  int frame = 0;
  int channel = 0;
  int event = 0;
  std::complex<float> weight = 0;
  float mute_end = 0;  ///< In filtered samples.
};

/// Traces in the order of the packed buffer; `interleave` of them make a row.
struct WantedRows {
  int interleave = 1;
  bool with_carrier = false;  ///< Each entry is turned by the carrier's phase at its middle.
  std::vector<WantedTrace> traces;
};

}  // namespace glbeam
