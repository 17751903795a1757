// What the client library and the server say to each other. This folder uses nothing but libc.
//
// A client owns the memory of its frames, in a few slots. It fills one, and only then sends a `frame`
// request, so a frame is whole or unknown to the server. Whatever can be refused is in its block, which is
// checked beforehand.
#pragma once

#include <cstdint>

#include "generated/ogl_beamformer_lib.h"

namespace glbeam::live {

/// Changes with anything in this file.
inline constexpr std::uint32_t protocol_version = 1;

inline constexpr std::uint32_t frame_slots = BeamformerMaxRawDataFramesInFlight;
/// The slot that the server writes images and timings into.
inline constexpr std::uint32_t result_slot = frame_slots;
inline constexpr std::uint64_t image_alignment = 64;

using ErrorKind = BeamformerLibErrorKind;

struct Block {
  BeamformerSimpleParameters parameters;
  BeamformerFilterParameters filters[BeamformerFilterSlots];
  std::uint32_t filter_created[BeamformerFilterSlots];
};

/// The memory that the server shares with all clients.
struct Board {
  BeamformerLiveImagingParameters controls;
  std::uint32_t raised_flags;  ///< Atomic. A bit for each of BeamformerLiveFeedbackFlags.
  std::uint32_t block_count;   ///< 0 until a client has connected.
  /// Kept here so that they outlast a client. The server never reads them.
  Block blocks[BeamformerMaxParameterBlocks];
};

/// A request that uses a slot may bring new memory for it.
struct Request {
  enum class Kind : std::uint32_t { check, frame, images, own_image, timings };
  Kind kind;
  std::uint32_t block;
  std::uint32_t slot;
  std::uint32_t tag;
  std::uint64_t count;  ///< Of images.
  std::uint64_t bytes;  ///< Of the frame, or of the room for the result.
  Block contents;       ///< To check.
};

/// Every request has one reply. `welcome` comes first, with the Board.
struct Reply {
  enum class Kind : std::uint32_t { welcome, checked, frame_done, result };
  std::uint32_t version = protocol_version;
  Kind kind;
  ErrorKind error;
  std::uint32_t slot;
  std::uint64_t frame_bytes;  ///< welcome: the most; checked: the block's.
  std::uint64_t image_bytes;  ///< welcome: the history's; checked: one image's; result: those written.
  char cause[256];
};

/// Shared by the library, which can then refuse a pipeline at once, and the server.
ErrorKind pipeline_error(const std::int32_t* stages, std::uint32_t count, BeamformerDataKind data_kind);

}  // namespace glbeam::live
