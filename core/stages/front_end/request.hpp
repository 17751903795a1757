#pragma once

#include "core/graph/graph.hpp"
#include "core/settings/user_stage.hpp"
#include "core/stages/front_end/trace_format.hpp"
#include "generated/beamform.hpp"
#include "generated/device.hpp"

namespace glbeam {

class Factorization;
class ReceiverList;

/// Set when each receiver's sum is kept apart, for one frame at a time.
struct ChannelRequest {
  std::shared_ptr<const ReceiverList> receivers;
  /// The voxels of the recipe's grid that the image has. The rest are their neighbours in depth.
  VoxelBox wanted;
  int depth_index = 2;
  int depth_reach = 0;
  std::optional<UserStage> stage;  ///< Takes the place of the sum.
  bool kept = false;               ///< The channels are the result, all in one tile.
};

/// What the planners of the front end and of delay-and-sum are asked.
struct PlanRequest {
  const Recipe& recipe;
  const DeviceLimits& limits;
  int frames = 1;
  /// Overrides the choice, and is a std::logic_error if it cannot do the work.
  std::optional<Kernel> kernel;
  std::vector<UserStage> trace_stages;
  double center_frequency = 0;  ///< For those.
  /// Set for the factorized sum, which is designed for a whole grid. The recipe's is then `region` of that.
  Factorization* factorization = nullptr;
  VoxelBox region;
  std::optional<ChannelRequest> channels;
  TraceFormat format{recipe, factorization != nullptr};

  [[nodiscard]] std::size_t raw_frame_stride() const {
    return round_up<std::size_t>(recipe.raw.frame_bytes(), 16);
  }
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
