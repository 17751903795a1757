// What the client library and the server say to each other. This folder uses nothing but libc.
//
// A client owns the memory of its frames, in a few slots. It fills one, and only then sends a `frame`
// request, so a frame is whole or unknown to the server. Whatever can be refused is in its block, which is
// checked beforehand.
//
// The library of glbeam.h has `push` for that, and asks one question at a time. Texts, each with its zero,
// come in memory of their own, with a request or a reply.
#pragma once

#include <cstdint>

#include "generated/ogl_beamformer_lib.h"

namespace glbeam::live {

/// Changes only if a released library could no longer talk to the server.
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
  enum class Kind : std::uint32_t {
    check,
    frame,
    images,
    own_image,
    timings,
    // Of glbeam.h.
    options,   ///< Asks whether its entries can be read.
    describe,  ///< The same, and if they also suit one another they hold for the pushes that follow.
    push,
    get,  ///< Its text is a setting's name.
    read,
    notes,
    record  ///< Its texts are a folder and a file; none to stop.
  };
  Kind kind;
  std::uint32_t block;
  std::uint32_t slot;
  std::uint32_t tag;    ///< Of a plane. For glbeam.h, 1 to restart first.
  std::uint64_t count;  ///< Of images.
  std::uint64_t bytes;  ///< Of the frames, the texts, or the room for the result.
  Block contents;       ///< To check.
};

/// Every request has one reply. `welcome` comes first, with the Board.
struct Reply {
  enum class Kind : std::uint32_t { welcome, checked, frame_done, result, answer, images };
  std::uint32_t version = protocol_version;
  Kind kind;
  ErrorKind error;
  std::uint32_t slot;
  std::uint64_t frame_bytes;  ///< welcome: the most; checked, answer: the block's or the description's.
  std::uint64_t image_bytes;  ///< welcome: the history's; checked: one image's; result: those written.
  char cause[256];
};

/// The memory of an `images` reply is new only if the last was too small, and starts with this.
struct alignas(image_alignment) ImagesHeader {
  std::uint64_t count, first, z, y, x, parts;
};

/// An entry is three texts: the caller's folder, a name and a value. Most names are those of settings.
inline constexpr const char* settings_entry = "settings";
inline constexpr const char* stage_entry = "stage";
inline constexpr char description_mark = '#';
inline constexpr const char* file_entry = "#file";
inline constexpr const char* type_entry = "#type";
inline constexpr const char* axes_entry = "#axes";
inline constexpr const char* revision_entry = "#revision";  ///< Changes when the file is to be read again.

/// Shared by the library, which can then refuse a pipeline at once, and the server.
ErrorKind pipeline_error(const std::int32_t* stages, std::uint32_t count, BeamformerDataKind data_kind);

}  // namespace glbeam::live
