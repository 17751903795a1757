#include "core/stages/autofocus/search_stage.hpp"

#include "core/schemes/resolve.hpp"
#include "core/stages/autofocus/sharpness.hpp"

namespace glbeam {

void SearchStage::adjust(Job& job) {
  check(job);
  if (job.source != job_.source || job.settings.beamform != job_.settings.beamform ||
      job.recipe.grid != job_.recipe.grid || job.selection.first_frame != job_.selection.first_frame ||
      stages_on(StagePlace::traces, job.settings.stages) !=
          stages_on(StagePlace::traces, job_.settings.stages)) {
    found_.reset();
  }
  job_ = job;
  if (!found_) return;
  job.settings.beamform = found_->settings;
  job.recipe = resolve(job.source->acquisition(), job.settings.beamform, job.grid);
}

bool SearchStage::prepare(const Request& request, const Progress& progress) {
  memory_bytes_ = request.memory_bytes;
  std::optional<Found> found = search(job_, progress);
  // So that one which is refused does not count as done.
  if (found) resolve(job_.source->acquisition(), found->settings, job_.grid);
  found_ = std::move(found);
  return found_.has_value();
}

void SearchStage::report(Report& report) {
  if (!found_) return;
  const Report& own = found_->report;
  report.notes.insert(report.notes.end(), own.notes.begin(), own.notes.end());
  report.details.insert(report.details.end(), own.details.begin(), own.details.end());
}

bool SearchStage::try_recipe(const Recipe& recipe, const std::function<void(const Field&)>& use,
                             const Progress& progress) {
  const auto hand_on = [&](const Batch& batch) {
    use(batch.fields.front());
    return true;
  };
  return (!progress || progress(0)) && input_->run({.region = recipe.grid.box(),
                                                    .memory_bytes = memory_bytes_,
                                                    .trial = &recipe,
                                                    .summing = Summing::plain},
                                                   hand_on, progress);
}

std::optional<double> SearchStage::sharpness_by(const Recipe& recipe, const Progress& progress) {
  std::optional<double> sharpness;
  try_recipe(
      recipe, [&](const Field& image) { sharpness = measure_sharpness(executor_, image); }, progress);
  return sharpness;
}

}  // namespace glbeam
