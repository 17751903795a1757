#pragma once

#include <span>
#include <vector>

#include "core/simulate/propagation.hpp"
#include "core/simulate/pulse_table.hpp"

namespace glbeam::simulate {

/// Records raw frames of scatterers, on all cores.
class Scanner {
 public:
  /// The echoes of `still` are computed once, and are in every frame.
  explicit Scanner(Rig rig, std::span<const Scatterer> still = {});

  /// Sets the gain so that the largest sample of the middle channel would be `level`.
  void level_to(double level, std::span<const Scatterer> moving);

  /// Only writes to `frame`, which has the rig's `raw.frame_bytes()`.
  void record(std::span<const Scatterer> moving, std::span<std::byte> frame) const;
  [[nodiscard]] std::vector<std::byte> record(std::span<const Scatterer> moving) const;

 private:
  /// For each shot, the wave that each scatterer sends back.
  using Arrivals = std::vector<std::vector<Arrival>>;
  /// One channel, indexed [event][stream][sample], with the pulse table's margins.
  using Channel = std::vector<float>;

  [[nodiscard]] Arrivals scattered_waves(std::span<const Scatterer> scatterers) const;
  [[nodiscard]] Channel listen(int channel, std::span<const Scatterer> scatterers,
                               const Arrivals& arrivals) const;
  void store(int channel, const Channel& traces, std::span<std::byte> frame) const;
  [[nodiscard]] std::size_t stream_start(int event, int stream) const;

  Rig rig_;
  /// Traces are made of uniformly sampled real streams: RF is one; IQ, or quadrature pairs, are two.
  int streams_;
  int stream_samples_;
  double stream_rate_;
  PulseTable pulse_;
  std::vector<Channel> still_;
};

}  // namespace glbeam::simulate
