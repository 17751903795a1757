// From a client's parameter block to the one model. Needs no GL.
#pragma once

#include <span>

#include "core/io/pushed_frames.hpp"
#include "core/live/protocol/messages.hpp"
#include "core/model/error.hpp"
#include "core/schemes/row_column.hpp"
#include "core/settings/settings.hpp"
#include "generated/device.hpp"

namespace glbeam::live {

/// An InputError with the code that the client gets.
class Refusal : public InputError {
 public:
  template <class... Args>
  Refusal(ErrorKind error_kind, fmt::format_string<Args...> format, Args&&... args)
      : InputError(format, std::forward<Args>(args)...), kind(error_kind) {}

  ErrorKind kind;
};

/// What lies between the probe and the voxels, for which a client's block has no fields.
struct Surroundings {
  Medium medium;
  std::optional<WavePath> path;
  std::vector<double> element_delays;
};

/// How a server shares out its device.
struct Budget {
  explicit Budget(const DeviceLimits& device, Precision wanted = Precision::fast,
                  Algorithm sum = Algorithm::direct);

  std::size_t history_bytes;
  std::size_t frame_bytes;
  DeviceLimits limits;  ///< For the pipelines of all blocks together.
  Precision precision;
  Algorithm algorithm;
};

/// A block, or a stream of glbeam.h, that can be beamformed.
struct Setup {
  RowColumn description;    ///< Of a block.
  Acquisition acquisition;  ///< Its preferences hold all that the block chooses.
  Settings settings;
  /// Equal for blocks whose raw frames mean the same, whatever is done with them. Empty if that is unknown.
  std::vector<std::byte> meaning;
  bool demodulates = false;
  bool complex_image = false;
  std::size_t image_bytes = 0;  ///< As the client gets it.
  std::size_t gpu_bytes = 0;
  /// Set for a stream. Only the server's GL thread reads frames with it.
  std::shared_ptr<io::PushedFrames> reader;
  std::shared_ptr<const Settings> chosen;  ///< A stream's settings, without the server's own.

  [[nodiscard]] bool means_the_same(const Setup& other) const {
    return this == &other || (!meaning.empty() && meaning == other.meaning);
  }
};

/// Takes any bytes, and throws a Refusal unless they are such a Block. Only a block that is otherwise sound
/// is refused for its filters.
Setup check_block(std::span<const std::byte> bytes, const Budget& budget,
                  const Surroundings& surroundings = {});

}  // namespace glbeam::live
