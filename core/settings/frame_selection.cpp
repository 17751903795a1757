#include "core/settings/frame_selection.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"
#include "core/model/error.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam {
namespace {

constexpr std::size_t longest_default_ensemble = 256;

bool has_ensemble_stage(const Settings& settings) {
  return !stages_on(StagePlace::ensemble, settings.stages).empty();
}

FrameSelection select_ensembles(const Settings& settings, std::size_t first, std::size_t count) {
  const DopplerSettings& doppler = settings.doppler;
  const bool has_stage = has_ensemble_stage(settings);
  if (settings.beamform.average > 1) {
    throw InputError("frames cannot be averaged for {}; set average to 1",
                     has_stage ? "a stage on an ensemble" : "Doppler or a clutter filter");
  }
  if (count < 2) {
    throw InputError("{} at least 2 frames, and there is only 1",
                     has_stage ? "a stage on an ensemble needs" : "Doppler and clutter filters need");
  }
  const bool gathered = doppler.mode == Mode::ulm;
  if (gathered && has_stage)
    throw InputError("a stage on an ensemble cannot go with ulm, which needs frames");
  // A map is of the whole selection, so hardly a frame should be left over.
  const std::size_t frames =
      doppler.ensemble.value_or(gathered ? count / divide_up(count, longest_default_ensemble)
                                         : std::min(count, longest_default_ensemble));
  if (frames > count)
    throw InputError("an ensemble of {} frames is longer than the {} there are", frames, count);
  const std::size_t step = doppler.ensemble_step.value_or(frames);
  if (gathered) return {first, count, frames, step, frames, true};
  return {first, count, frames, step, doppler.mode == Mode::bmode && !has_stage ? frames : 1};
}

}  // namespace

ClutterFilter chosen_clutter_filter(const DopplerSettings& settings) {
  return settings.clutter_filter.value_or(settings.mode == Mode::bmode ? ClutterFilter::none
                                                                       : ClutterFilter::svd);
}

bool uses_ensembles(const Settings& settings) {
  return settings.doppler.mode != Mode::bmode ||
         chosen_clutter_filter(settings.doppler) != ClutterFilter::none || has_ensemble_stage(settings);
}

FrameSelection select_frames(const Settings& settings, std::size_t source_frames) {
  const Span frames = settings.source.frames.value_or(Span());
  const std::size_t end = frames.end.value_or(source_frames);
  if (end > source_frames || frames.begin >= end) {
    throw InputError("frames {} are not among the source's, which are 0:{}", format_span(frames),
                     source_frames);
  }
  if (uses_ensembles(settings)) return select_ensembles(settings, frames.begin, end - frames.begin);
  const auto average = static_cast<std::size_t>(settings.beamform.average);
  if (end - frames.begin < average) {
    throw InputError("cannot average {} frames: there are only {}", average, end - frames.begin);
  }
  return {frames.begin, end - frames.begin, average};
}

}  // namespace glbeam
