#pragma once

#include <mutex>
#include <string>

#include "core/live/protocol/messages.hpp"
#include "core/os/sockets.hpp"

namespace glbeam::live {

using ControlValues = BeamformerLiveImagingParameters;

/// The live controls, in the memory that the server shares with its clients. Any thread may call it.
class Controls {
 public:
  Controls();

  /// For a client to map.
  [[nodiscard]] const Descriptor& memory() const { return memory_; }

  /// A copy with every number in its range, whatever a client wrote.
  [[nodiscard]] ControlValues read() const;
  /// Stores the members of `values` that `flag` stands for, and tells the client.
  void relay(BeamformerLiveFeedbackFlags flag, const ControlValues& values);
  void move_plane(BeamformerViewPlaneTag tag, double metres);
  /// For when no client is left to obey them.
  void deactivate();

 private:
  [[nodiscard]] Board& board() const { return *reinterpret_cast<Board*>(mapping_.bytes().data()); }

  Descriptor memory_;
  Mapping mapping_;
  /// Between the server's threads. Clients hold a plain pointer, and take no lock.
  mutable std::mutex mutex_;
};

/// `values` must come from `Controls::read`.
std::string name_tag(const ControlValues& values);
/// Cuts it, between characters, to what fits.
void set_name_tag(ControlValues& values, std::string_view tag);

}  // namespace glbeam::live
