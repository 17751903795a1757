#pragma once

#include <atomic>
#include <memory>

#include "core/gl/buffer.hpp"
#include "core/gl/fence.hpp"
#include "core/graph/pass_timers.hpp"
#include "core/viewer/views.hpp"

namespace glbeam {

/// What a live server hands to a viewer after each frame. The two have contexts that share objects.
struct LiveFrames {
  std::size_t number = 0;  ///< Counts the server's frames.
  PlaneTag tag = PlaneTag::arbitrary;
  std::shared_ptr<Source> source;  ///< The latest raw frames of its kind, which never change.
  std::size_t run = 0;             ///< The same as long as those follow on from each other.
  std::size_t frames_before = 0;   ///< Of the run, which `source` has lost.
  BeamformSettings settings;       ///< What the client chose beyond the source's preferences.
  /// A stream's options, which become the window's settings as they change.
  std::shared_ptr<const Settings> chosen;

  /// The client's image of the newest, which is shown unless the user asks for another.
  ImageShape shape;
  Algorithm algorithm = Algorithm::direct;
  std::shared_ptr<const gl::Buffer> image;  ///< May be null for a stream.
  std::shared_ptr<const gl::Fence> image_done;
  std::vector<PassTime> passes;

  std::size_t server_bytes = 0;                    ///< Of GPU memory.
  std::shared_ptr<const std::atomic<int>> queued;  ///< How many frames the server has yet to finish.
};

/// The user's settings, with the client's where those are silent, and frames whose last image ends with the
/// newest. Throws an InputError if there are too few.
Settings with_client_settings(Settings settings, const BeamformSettings& client, const Source& frames);

}  // namespace glbeam
