#include "core/stages/doppler/recipe.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/resolve.hpp"
#include "core/settings/image_times.hpp"

namespace glbeam {
namespace {

constexpr double default_high_pass = 0.05;
constexpr int default_order = 4;

bool has_components(const DopplerSettings& settings) {
  const ClutterFilter filter = chosen_clutter_filter(settings);
  return filter == ClutterFilter::polynomial || filter == ClutterFilter::svd;
}

bool finds_cutoff(const DopplerSettings& settings) {
  return settings.auto_cutoff && chosen_clutter_filter(settings) == ClutterFilter::svd;
}

int chosen_cutoff(const DopplerSettings& settings, int frames) {
  if (!has_components(settings) || finds_cutoff(settings)) return 0;
  // A few bubbles are strong components themselves.
  const int cutoff =
      settings.clutter_cutoff.value_or(settings.mode == Mode::ulm ? (frames + 49) / 50 : (frames + 9) / 10);
  if (cutoff >= frames) {
    throw InputError("a clutter cut-off of {} leaves nothing of an ensemble of {} frames", cutoff, frames);
  }
  if (const int upper = settings.clutter_upper_cutoff.value_or(frames); cutoff >= upper)
    throw InputError("a clutter cut-off of {} leaves nothing under the upper one, {}", cutoff, upper);
  return cutoff;
}

bool uses_frame_rate(const DopplerSettings& settings) {
  return settings.mode == Mode::velocity || settings.mode == Mode::vector ||
         (chosen_clutter_filter(settings) == ClutterFilter::butterworth && settings.clutter_frequency);
}

double required_frame_rate(const Acquisition& acquisition, const DopplerSettings& settings) {
  const std::optional<double> rate = settings.frame_rate ? settings.frame_rate : acquisition.frame_rate;
  if (rate) return *rate;
  throw InputError(
      "{} needs the frame rate, which the source does not state; set frame_rate",
      settings.mode == Mode::velocity || settings.mode == Mode::vector ? "velocity" : "clutter_frequency");
}

bool is_lit_by_light(const Group& group) {
  return std::ranges::all_of(group.transmits, [](const Transmit& each) { return each.wave == Wave::none; });
}

double velocity_per_radian(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe) {
  const double rate = required_frame_rate(acquisition, settings.doppler);
  if (gives_real_images(recipe)) throw InputError("velocity needs a phase, which RF lacks without a filter");
  const double frequency = settings.beamform.center_frequency.value_or(acquisition.pulse.center_frequency);
  // An echo's path shortens by twice the motion, and that of a photoacoustic wave by once.
  const double ways = std::ranges::all_of(recipe.groups, is_lit_by_light) ? 1 : 2;
  return imaged_sound_speed(recipe) * rate / (2 * pi * frequency * ways);
}

}  // namespace

DopplerRecipe resolve_doppler(const Acquisition& acquisition, const Settings& settings, const Recipe& recipe,
                              const FrameSelection& selection) {
  const DopplerSettings& doppler = settings.doppler;
  const int frames = static_cast<int>(selection.frames_per_image);
  DopplerRecipe own{doppler.mode, frames, chosen_clutter_filter(doppler), chosen_cutoff(doppler, frames)};
  if (own.mode == Mode::ulm) own.mode = Mode::bmode;  // A later stage takes the filtered frames.
  if (doppler.mode == Mode::velocity || doppler.mode == Mode::vector)
    own.velocity_per_radian = velocity_per_radian(acquisition, settings, recipe);
  if (uses_frame_rate(doppler)) own.frame_rate = required_frame_rate(acquisition, doppler);
  own.auto_cutoff = finds_cutoff(doppler);
  if (has_components(doppler) && doppler.clutter_upper_cutoff < frames)
    own.upper_cutoff = doppler.clutter_upper_cutoff;
  if (own.filter != ClutterFilter::butterworth) return own;
  if (frames < 3) throw InputError("the Butterworth filter leaves nothing of an ensemble of 2 frames");
  own.high_pass = doppler.clutter_frequency ? *doppler.clutter_frequency / own.frame_rate : default_high_pass;
  own.order = doppler.clutter_order.value_or(default_order);
  if (own.high_pass >= 0.5) {
    throw InputError(
        "a clutter_frequency of {:g} Hz leaves nothing of {:g} frames a second, whose band ends at half that",
        own.high_pass * own.frame_rate, own.frame_rate);
  }
  return own;
}

Settings resolved_settings(const Acquisition& acquisition, const Settings& settings,
                           const FrameSelection& selection) {
  Settings resolved = settings;
  resolved.beamform = resolved_settings(acquisition, settings.beamform);
  // The renderer chooses so too, once it has the image.
  if (!resolved.display.compression && settings.doppler.mode != Mode::ulm &&
      !is_coherence(resolved.beamform.beamformer.value_or(Beamformer::das)))
    resolved.display.compression = Compression::log;
  if (!uses_ensembles(settings)) return resolved;
  DopplerSettings& doppler = resolved.doppler;
  resolved.beamform.precision = Precision::full;
  doppler.ensemble = static_cast<int>(selection.frames_per_image);
  doppler.ensemble_step = static_cast<int>(selection.step);
  doppler.clutter_filter = chosen_clutter_filter(doppler);
  if (has_components(doppler) && !finds_cutoff(doppler))
    doppler.clutter_cutoff = chosen_cutoff(doppler, *doppler.ensemble);
  if (doppler.clutter_filter == ClutterFilter::butterworth) {
    doppler.clutter_order = doppler.clutter_order.value_or(default_order);
    if (const std::optional<double> rate = frame_rate_of(acquisition, settings))
      doppler.clutter_frequency = doppler.clutter_frequency.value_or(default_high_pass * *rate);
  }
  if ((uses_frame_rate(doppler) || doppler.mode == Mode::ulm) && !doppler.frame_rate)
    doppler.frame_rate = acquisition.frame_rate;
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
  const ClutterFilter filter = chosen_clutter_filter(settings);
  const auto note_if = [&](bool is_unused, std::string_view name, std::string_view user) {
    if (is_unused) notes.push_back(fmt::format("{} has an effect only on {}", name, user));
  };
  note_if(settings.clutter_cutoff && (filter == ClutterFilter::butterworth || finds_cutoff(settings)),
          "clutter_cutoff", "the polynomial filter, and the SVD without auto_cutoff");
  note_if(settings.clutter_upper_cutoff && !has_components(settings), "clutter_upper_cutoff",
          "the polynomial and SVD filters");
  note_if(settings.auto_cutoff && filter != ClutterFilter::svd, "auto_cutoff", "the SVD filter");
  note_if(settings.clutter_block && filter != ClutterFilter::svd, "clutter_block", "the SVD filter");
  note_if(settings.clutter_frequency && filter != ClutterFilter::butterworth, "clutter_frequency",
          "the Butterworth filter");
  note_if(settings.clutter_order && filter != ClutterFilter::butterworth, "clutter_order",
          "the Butterworth filter");
  note_if(settings.vector_smoothing && settings.mode != Mode::vector, "vector_smoothing", "the mode vector");
  return notes;
}

}  // namespace glbeam
