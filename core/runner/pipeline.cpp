// Setting a pipeline up, autofocus included. pipeline_work.cpp computes its images.
#include "core/runner/pipeline.hpp"

#include "core/engine/sharpness.hpp"
#include "core/model/trace_selection.hpp"
#include "core/runner/ensemble_images.hpp"

namespace glbeam {
namespace {

/// The transmits change too, if the source states them as element delays.
Recipe at_sound_speed(Recipe recipe, double sound_speed, const Acquisition& acquisition,
                      BeamformSettings settings) {
  settings.sound_speed = sound_speed;
  recipe.sound_speed = sound_speed;
  recipe.groups = selected_groups(acquisition, settings);
  return recipe;
}

}  // namespace

std::size_t Pipeline::beamforming_bytes(const Grid& grid, int average) const {
  const std::size_t kept = average > 1 ? (average + 1) * ImageShape{grid}.bytes() : 0;
  if (kept >= limits_.memory_bytes) {
    throw InputError("averaging {} frames needs {} MiB, and the limit is {} MiB of GPU memory", average,
                     kept >> 20, limits_.memory_bytes >> 20);
  }
  return limits_.memory_bytes - kept;
}

Pipeline::Pipeline(gl::Programs& programs, const DeviceLimits& limits)
    : programs_(programs), limits_(limits), beamformer_(programs, limits), average_(programs) {}

Pipeline::~Pipeline() = default;

void Pipeline::configure(std::shared_ptr<Source> source, const Settings& settings,
                         const std::optional<Grid>& grid) {
  const Acquisition& acquisition = source->acquisition();
  const FrameSelection selection = select_frames(settings, source->frame_count());
  Recipe recipe = resolve(acquisition, settings.beamform, grid);
  const bool is_focused = settings.autofocus && focus_.source.lock() == source &&
                          focus_.settings == settings.beamform && focus_.grid == recipe.grid &&
                          focus_.frame == selection.first_frame;
  if (const std::optional<double> found = is_focused ? focus_.curve.optimum : std::nullopt)
    recipe = at_sound_speed(std::move(recipe), *found, acquisition, settings.beamform);

  std::optional<DopplerRecipe> doppler;
  if (uses_ensembles(settings.doppler)) {
    doppler = resolve_doppler(acquisition, settings, recipe, selection);
    recipe.precision = Precision::full;  // The rounding of half floats would bury the blood.
  }
  const bool keeps_ensemble = beamformer_has_recipe_ && doppler && doppler_ &&
                              doppler->frames == doppler_->frames && source == source_ &&
                              settings.beamform == settings_.beamform && recipe.grid == recipe_.grid &&
                              recipe.sound_speed == recipe_.sound_speed;
  if (!keeps_ensemble) {
    if (doppler) {
      const EnsemblePlan plan = plan_ensemble(recipe, limits_, doppler->frames);
      Recipe tile = recipe;
      tile.grid = plan.tiles.front().grid;
      beamformer_.configure(source, std::move(tile), doppler->frames, plan.beamforming_bytes, true);
    } else {
      beamformer_.configure(source, recipe, 1, beamforming_bytes(recipe.grid, settings.beamform.average));
    }
    beamformer_has_recipe_ = true;
    if (ensembles_) ensembles_->forget_frames();
    engine().checker().forget();
    faults_.clear();
  }
  if (!doppler) ensembles_.reset();
  if (settings.beamform.average == 1) average_.clear();
  averaged_.reset();
  source_ = std::move(source);
  settings_ = settings;
  selection_ = selection;
  recipe_ = std::move(recipe);
  doppler_ = doppler;
  is_focused_ = is_focused;
}

bool Pipeline::autofocus(const Progress& progress) {
  if (!settings_.autofocus || is_focused_) return true;
  ensembles_.reset();
  beamformer_has_recipe_ = false;
  const auto meter = [&](const Recipe& trial, double done) {
    std::optional<double> sharpness;
    const Progress standing = progress ? [&](double /*part*/) { return progress(done); } : Progress();
    if (standing && !standing(0)) return sharpness;
    beamformer_.configure(
        source_, at_sound_speed(trial, trial.sound_speed, source_->acquisition(), settings_.beamform), 1,
        limits_.memory_bytes);
    const auto measure = [&](std::size_t /*done*/, int /*count*/) {
      sharpness = measure_sharpness(programs_, limits_, engine().image());
    };
    beamformer_.run(selection_.first_frame, 1, measure, standing);
    return sharpness;
  };
  std::optional<FocusCurve> curve = search_focus(recipe_, center_frequency(), meter);
  if (!curve) return false;
  focus_ = {source_, settings_.beamform, recipe_.grid, selection_.first_frame, std::move(*curve)};
  configure(source_, settings_, focus_.grid);
  return true;
}

double Pipeline::center_frequency() const {
  return settings_.beamform.center_frequency.value_or(source_->acquisition().pulse.center_frequency);
}

Settings Pipeline::resolved_settings() const {
  Settings resolved = glbeam::resolved_settings(source_->acquisition(), settings_, selection_);
  resolved.beamform.sound_speed = recipe_.sound_speed;
  resolved.autofocus = false;
  return resolved;
}

std::vector<std::string> Pipeline::notes() const {
  std::vector<std::string> notes = doppler_notes(settings_.doppler, selection_);
  if (auto note = is_focused_ ? focus_note(focus_.curve, recipe_.sound_speed) : std::nullopt) {
    notes.push_back(std::move(*note));
  }
  return notes;
}

std::vector<std::string> Pipeline::warnings() {
  for (const FrameCheck& check : engine().checker().take(true)) faults_.add(check);
  std::vector<std::string> warnings = faults_.warnings();
  if (settings_.beamform.filter == FilterKind::none && !recipe_.raw.complex &&
      center_frequency() > recipe_.sampling.rate / 2) {
    warnings.emplace_back(
        "this RF is band-pass sampled, so without a filter it is interpolated at the wrong frequency and the "
        "image is out of focus");
  }
  if (ensembles_ && settings_.doppler.mode != Mode::bmode) {
    // Blood may lie 80 dB under the peak, and its square must still be a float.
    const float peak = ensembles_->ensemble().peak();
    if (peak > 1e19F || (peak > 0 && peak < 1e-15F)) {
      warnings.emplace_back(
          "the power of these echoes is beyond the range of float32; scale the samples towards 1");
    }
  }
  return warnings;
}

void Pipeline::forget_frames() {
  beamformer_.forget_frames();
  faults_.clear();
  averaged_.reset();
  if (ensembles_) ensembles_->forget_frames();
}

std::vector<double> Pipeline::singular_values() const {
  return ensembles_ ? ensembles_->singular_values() : std::vector<double>();
}

std::vector<PassTime> Pipeline::take_pass_times() {
  std::vector<PassTime> times = beamformer_.take_pass_times();
  if (ensembles_) add_pass_times(times, ensembles_->ensemble().take_pass_times());
  return times;
}

}  // namespace glbeam
