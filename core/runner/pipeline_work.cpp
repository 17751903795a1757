// The images of a pipeline that has been set up.
#include <algorithm>

#include "core/model/error.hpp"
#include "core/runner/ensemble_images.hpp"
#include "core/runner/pipeline.hpp"

namespace glbeam {

bool Pipeline::prepare(const Progress& progress) {
  if (!autofocus(progress)) return false;
  if (timing_) beamformer_.start_timing();
  return true;
}

EnsembleImages& Pipeline::ensembles(int frames_ahead) {
  EnsemblePlan plan = plan_ensemble(recipe_, limits_, doppler_.value().frames, frames_ahead);
  if (!ensembles_ || ensembles_->ensemble().plan() != plan) {
    ensembles_.reset();  // So that both never count against the memory.
    ensembles_ = std::make_unique<EnsembleImages>(programs_, beamformer_, std::move(plan));
  }
  if (timing_) ensembles_->ensemble().start_timing();
  return *ensembles_;
}

std::optional<PipelineImage> Pipeline::compute(std::size_t index, const Progress& progress) {
  if (index >= image_count())
    throw InputError("there is no image {}: the frames give {}", index, image_count());
  if (!prepare(progress)) return std::nullopt;
  if (!doppler_) return compute_average(index, progress);
  return ensembles(0).compute({.recipe = *doppler_,
                               .first_frame = frames_of(index).begin,
                               .frame = index % selection_.images_per_group,
                               .cutoff_may_change = true},
                              progress);
}

std::optional<PipelineImage> Pipeline::compute_average(std::size_t index, const Progress& progress) {
  beamformer_.plan_for(recipe_.grid, 1, beamforming_bytes(recipe_.grid, settings_.beamform.average));
  const std::size_t count = selection_.frames_per_image;
  const std::size_t kept = index > 0 && averaged_ == index - 1 ? count - 1 : 0;
  averaged_.reset();
  const auto add = [&](std::size_t /*done*/, int /*count*/) {
    if (count > 1) average_.add(engine().image(), count);
  };
  if (!beamformer_.run(frames_of(index).begin + kept, count - kept, add, progress)) return std::nullopt;
  averaged_ = index;
  return PipelineImage{count > 1 ? average_.mean() : engine().image()};
}

bool Pipeline::compute_series(std::size_t count, const ImageSink& sink, const Progress& progress) {
  if (count == 0) return true;
  if ((progress && !progress(0)) || !prepare(progress)) return false;
  if (!(doppler_ ? compute_ensemble_series(count, sink, progress)
                 : compute_frame_series(count, sink, progress)))
    return false;
  while (!source_->verify(std::chrono::milliseconds(50))) {
    if (progress && !progress(1)) return false;
  }
  return true;
}

void Pipeline::plan_series(std::size_t count) {
  if (doppler_ || count == 0) return;  // An ensemble's plan serves any number of them.
  beamformer_.plan_for(recipe_.grid, count + selection_.frames_per_image - 1,
                       beamforming_bytes(recipe_.grid, settings_.beamform.average));
}

bool Pipeline::compute_frame_series(std::size_t count, const ImageSink& sink, const Progress& progress) {
  const std::size_t average = selection_.frames_per_image;
  const std::size_t frames = count + average - 1;
  plan_series(count);
  averaged_.reset();
  const auto hand_on = [&](std::size_t done, int batch) {
    for (int i = 0; i < batch; ++i) {
      if (average > 1) average_.add(engine().image(i), average);
      if (done + i + 1 >= average)
        sink(done + i + 1 - average, {average > 1 ? average_.mean() : engine().image(i)});
    }
  };
  return beamformer_.run(selection_.first_frame, frames, hand_on, progress);
}

bool Pipeline::compute_ensemble_series(std::size_t count, const ImageSink& sink, const Progress& progress) {
  const DopplerRecipe recipe = doppler_.value();
  const std::size_t per_ensemble = selection_.images_per_group;
  const bool looks_ahead = recipe.filter == ClutterFilter::svd && count > per_ensemble;
  EnsembleImages& images =
      ensembles(looks_ahead ? static_cast<int>(std::min(selection_.step, selection_.frames_per_image)) : 0);
  for (std::size_t index = 0; index < count; ++index) {
    EnsembleImages::Request request{recipe, frames_of(index).begin, index % per_ensemble};
    if (index + per_ensemble < count) request.next_first_frame = frames_of(index + per_ensemble).begin;
    const Progress part = part_of(progress, static_cast<double>(index), static_cast<double>(count));
    if (part && !part(0)) return false;
    const std::optional<PipelineImage> image = images.compute(request, part);
    if (!image) return false;
    sink(index, *image);
  }
  return true;
}

}  // namespace glbeam
