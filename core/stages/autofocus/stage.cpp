#include "core/stages/autofocus/stage.hpp"

#include "core/schemes/trace_selection.hpp"
#include "core/stages/autofocus/sharpness.hpp"

namespace glbeam {
namespace {

/// The transmits change too, if the source states them as element delays.
Recipe at_sound_speed(Recipe recipe, double sound_speed, const Job& job) {
  BeamformSettings settings = job.settings.beamform;
  settings.sound_speed = recipe.sound_speed = sound_speed;
  recipe.groups = selected_groups(job.source->acquisition(), settings);
  return recipe;
}

}  // namespace

void AutofocusStage::adjust(Job& job) {
  if (job.source != job_.source || job.settings.beamform != job_.settings.beamform ||
      job.recipe.grid != job_.recipe.grid || job.selection.first_frame != job_.selection.first_frame ||
      stages_on(StagePlace::traces, job.settings.stages) !=
          stages_on(StagePlace::traces, job_.settings.stages)) {
    curve_.reset();
  }
  job_ = job;
  if (const std::optional<double> found = curve_ ? curve_->optimum : std::nullopt)
    job.recipe = at_sound_speed(job.recipe, *found, job);
}

bool AutofocusStage::prepare(const Request& request, const Progress& progress) {
  const auto meter = [&](const Recipe& trial, double done) {
    std::optional<double> sharpness;
    if (progress && !progress(done)) return sharpness;
    const Recipe recipe = at_sound_speed(trial, trial.sound_speed, job_);
    const auto measure = [&](const Batch& batch) {
      sharpness = measure_sharpness(executor_, batch.fields.front());
      return true;
    };
    input_->run({.region = recipe.grid.box(),
                 .memory_bytes = request.memory_bytes,
                 .trial = &recipe,
                 .summing = Summing::plain},
                measure, held_at(progress, done));
    return sharpness;
  };
  curve_ = search_focus(job_.recipe, job_.center_frequency(), meter);
  return curve_.has_value();
}

void AutofocusStage::report(Report& report) {
  if (!curve_) return;
  if (auto note = focus_note(*curve_, curve_->optimum.value_or(job_.recipe.sound_speed)))
    report.notes.push_back(std::move(*note));
  report.details.emplace_back(*curve_);
}

}  // namespace glbeam
