#include "core/model/frame_selection.hpp"

#include <algorithm>

#include "core/model/doppler.hpp"
#include "core/model/error.hpp"
#include "core/model/value_text.hpp"

namespace glbeam {
namespace {

constexpr std::size_t longest_default_ensemble = 256;

FrameSelection select_ensembles(const Settings& settings, std::size_t first, std::size_t count) {
  const DopplerSettings& doppler = settings.doppler;
  if (settings.beamform.average > 1) {
    throw InputError("frames cannot be averaged for Doppler or a clutter filter; set average to 1");
  }
  if (count < 2) throw InputError("Doppler and clutter filters need at least 2 frames, and there is only 1");
  const std::size_t frames = doppler.ensemble.value_or(std::min(count, longest_default_ensemble));
  if (frames > count)
    throw InputError("an ensemble of {} frames is longer than the {} there are", frames, count);
  const std::size_t step = doppler.ensemble_step.value_or(frames);
  return {first, count, frames, step, doppler.mode == Mode::bmode ? frames : 1};
}

}  // namespace

FrameSelection select_frames(const Settings& settings, std::size_t source_frames) {
  const Span frames = settings.source.frames.value_or(Span());
  const std::size_t end = frames.end.value_or(source_frames);
  if (end > source_frames || frames.begin >= end) {
    throw InputError("frames {} are not among the source's, which are 0:{}", format_span(frames),
                     source_frames);
  }
  if (uses_ensembles(settings.doppler)) return select_ensembles(settings, frames.begin, end - frames.begin);
  const auto average = static_cast<std::size_t>(settings.beamform.average);
  if (end - frames.begin < average) {
    throw InputError("cannot average {} frames: there are only {}", average, end - frames.begin);
  }
  return {frames.begin, end - frames.begin, average};
}

}  // namespace glbeam
