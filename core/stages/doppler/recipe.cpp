#include "core/stages/doppler/recipe.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam {
namespace {

int chosen_cutoff(const DopplerSettings& settings, int frames) {
  if (chosen_clutter_filter(settings) == ClutterFilter::none) return 0;
  // A few bubbles are strong components themselves.
  const int cutoff = settings.clutter_cutoff.value_or(settings.mode == Mode::ulm ? (frames + 49) / 50 : (frames + 9) / 10);
  if (cutoff >= frames) {
    throw InputError("a clutter cut-off of {} leaves nothing of an ensemble of {} frames", cutoff, frames);
  }
  return cutoff;
}

bool is_lit_by_light(const Group& group) {
  return std::ranges::all_of(group.transmits, [](const Transmit& each) { return each.wave == Wave::none; });
}

double velocity_per_radian(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe) {
  const std::optional<double> rate =
      settings.doppler.frame_rate ? settings.doppler.frame_rate : acquisition.frame_rate;
  if (!rate)
    throw InputError("velocity needs the frame rate, which the source does not state; set frame_rate");
  if (gives_real_images(recipe)) throw InputError("velocity needs a phase, which RF lacks without a filter");
  const double frequency = settings.beamform.center_frequency.value_or(acquisition.pulse.center_frequency);
  // An echo's path shortens by twice the motion, and that of a photoacoustic wave by once.
  const double ways = std::ranges::all_of(recipe.groups, is_lit_by_light) ? 1 : 2;
  return imaged_sound_speed(recipe) * *rate / (2 * pi * frequency * ways);
}

}  // namespace

DopplerRecipe resolve_doppler(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe,
                              const FrameSelection& selection) {
  const DopplerSettings& doppler = settings.doppler;
  const int frames = static_cast<int>(selection.frames_per_image);
  // Localization is a stage of its own, which takes the filtered frames.
  return {doppler.mode == Mode::ulm ? Mode::bmode : doppler.mode, frames, chosen_clutter_filter(doppler), chosen_cutoff(doppler, frames),
          doppler.mode == Mode::velocity ? velocity_per_radian(acquisition, settings, recipe) : 0};
}

Settings resolved_settings(const Acquisition& acquisition, const Settings& settings,
                           const FrameSelection& selection) {
  Settings resolved = settings;
  resolved.beamform = resolved_settings(acquisition, settings.beamform);
  // The renderer chooses so too, once it has the image.
  if (!resolved.display.compression && settings.doppler.mode != Mode::ulm && !is_coherence(resolved.beamform.beamformer.value_or(Beamformer::das)))
    resolved.display.compression = Compression::log;
  if (!uses_ensembles(settings)) return resolved;
  DopplerSettings& doppler = resolved.doppler;
  resolved.beamform.precision = Precision::full;
  doppler.ensemble = static_cast<int>(selection.frames_per_image);
  doppler.ensemble_step = static_cast<int>(selection.step);
  doppler.clutter_filter = chosen_clutter_filter(doppler);
  if (doppler.clutter_filter != ClutterFilter::none)
    doppler.clutter_cutoff = chosen_cutoff(doppler, *doppler.ensemble);
  if ((doppler.mode == Mode::velocity || doppler.mode == Mode::ulm) && !doppler.frame_rate) doppler.frame_rate = acquisition.frame_rate;
  return resolved;
}

std::vector<std::string> doppler_notes(const Settings& all, const FrameSelection& selection) {
  const DopplerSettings& settings = all.doppler;
  std::vector<std::string> notes;
  if (const std::size_t left = selection.left_over(); left > 0) {
    const std::size_t end = selection.first_frame + selection.frame_count;
    notes.push_back(fmt::format("{} {} left over after the last ensemble: {}:{}", left,
                                left == 1 ? "frame is" : "frames are", end - left, end));
  }
  if (!uses_ensembles(all) && (settings.ensemble || settings.ensemble_step)) {
    notes.emplace_back("ensembles have no effect in bmode without a clutter filter");
  }
  if (settings.clutter_cutoff && chosen_clutter_filter(settings) == ClutterFilter::none) {
    notes.emplace_back("the clutter cut-off has no effect without a clutter filter");
  }
  if (settings.frame_rate && settings.mode != Mode::velocity && settings.mode != Mode::ulm &&
      stages_on(StagePlace::ensemble, all.stages).empty()) {
    notes.emplace_back("the frame rate has an effect only on velocity");
  }
  return notes;
}

}  // namespace glbeam
