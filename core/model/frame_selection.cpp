#include "core/model/frame_selection.hpp"

#include "core/model/error.hpp"
#include "core/model/value_text.hpp"

namespace glbeam {

FrameSelection select_frames(const Settings& settings, std::size_t source_frames) {
  const Span frames = settings.source.frames.value_or(Span());
  const std::size_t end = frames.end.value_or(source_frames);
  if (end > source_frames || frames.begin >= end) {
    throw InputError("frames {} are not among the source's, which are 0:{}", format_span(frames),
                     source_frames);
  }
  const auto average = static_cast<std::size_t>(settings.beamform.average);
  if (end - frames.begin < average) {
    throw InputError("cannot average {} frames: there are only {}", average, end - frames.begin);
  }
  return {frames.begin, end - frames.begin, average};
}

}  // namespace glbeam
