#include "core/pipeline/pipeline.hpp"

#include "core/pipeline/stage_list.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/stages/channels/read.hpp"
#include "core/stages/doppler/recipe.hpp"
#include "core/stages/ulm/stage.hpp"
#include "core/stages/user/code.hpp"

namespace glbeam {

void Pipeline::configure(std::shared_ptr<Source> source, const Settings& settings,
                         const std::optional<Grid>& grid) {
  const FrameSelection selection = select_frames(settings, source->frame_count());
  Recipe recipe = resolve(source->acquisition(), settings.beamform, grid);
  for (const UserStage& stage : settings.stages) compile_stage(executor_.programs(), stage);
  Job job{std::move(source), settings, std::move(recipe), selection, grid};
  try {
    apply(job);
  } catch (const InputError&) {
    if (asked_.source) apply(asked_);
    throw;
  }
  asked_ = std::move(job);
}

void Pipeline::apply(Job job) {
  const std::vector<ListedStage> list = list_stages(job.settings);
  std::size_t kept = 0;
  while (kept < std::min(list.size(), stages_.size()) && list[kept].name == stages_[kept].first) ++kept;
  stages_.resize(kept);
  for (const ListedStage& listed : std::span(list).subspan(kept))
    stages_.emplace_back(listed.name, listed.make(executor_, stages_.empty() ? nullptr : &last()));

  for (const auto& [name, stage] : stages_) stage->adjust(job);
  bool input_changed = false;
  for (const auto& [name, stage] : stages_) {
    if (input_changed) stage->forget();
    input_changed = stage->configure(job) || input_changed;
  }
  job_ = std::move(job);
  Request first = request(0, 1);
  first.interactive = true;
  last().plan(first);
}

Request Pipeline::request(std::size_t first, std::size_t count) const {
  return {job_.recipe.grid.box(), first, count, executor_.limits().memory_bytes};
}

BeamformStage& Pipeline::beamformer() const { return dynamic_cast<BeamformStage&>(*stages_.front().second); }

UlmStage& Pipeline::localizer() const { return dynamic_cast<UlmStage&>(last()); }

Algorithm Pipeline::algorithm() const {
  return beamformer().factorization() != nullptr ? Algorithm::factorized : Algorithm::direct;
}

bool Pipeline::prepare(const Progress& progress) {
  for (const auto& [name, stage] : stages_) {
    if (stage->is_prepared()) continue;
    if (!stage->prepare(request(0, 1), progress)) return false;
    apply(asked_);            // The same settings list the same stages.
    executor_.take_timers();  // Those were no image's.
  }
  return true;
}

PipelineImage Pipeline::image_of(const Batch& batch, int index) const {
  PipelineImage image{{batch.fields.front().shape, executor_.view(batch.image(index))}};
  for (const Field& field : std::span(batch.fields).subspan(1))
    image.others.push_back({field.shape, executor_.view(field.values)});
  return image;
}

std::optional<PipelineImage> Pipeline::compute(std::size_t index, const Progress& progress,
                                               std::optional<int> stream, std::optional<Span> groups) {
  if (index >= image_count())
    throw InputError("there is no image {}: the frames give {}", index, image_count());
  if (!prepare(progress)) return std::nullopt;
  Request one = request(index, 1);
  one.interactive = true;
  one.stream = stream;
  one.groups = groups;
  std::optional<PipelineImage> image;
  const auto keep = [&](const Batch& batch) {
    image = image_of(batch, 0);
    return true;
  };
  return last().run(one, keep, progress) ? image : std::nullopt;
}

bool Pipeline::compute_series(std::size_t count, const ImageSink& sink, const Progress& progress,
                              std::size_t first) {
  if (count == 0) return true;
  const auto hand_on = [&](const Batch& batch) {
    for (int index = 0; index < batch.count; ++index) sink(batch.first + index, image_of(batch, index));
    return true;
  };
  if ((progress && !progress(0)) || !prepare(progress)) return false;
  if (const auto ahead = beamformer().read_ahead(frames_of(first + count - 1).end.value_or(0));
      !last().run(request(first, count), hand_on, progress))
    return false;
  while (!job_.source->verify(std::chrono::milliseconds(50))) {
    if (progress && !progress(1)) return false;
  }
  return true;
}

bool Pipeline::read_channels(const ChannelChoice& choice, std::span<std::complex<float>> values,
                             const Progress& progress) {
  if (!prepare(progress)) return false;
  Recipe recipe = job_.recipe;
  recipe.grid = choice.grid;
  if (choice.event) recipe.groups = keep_events(recipe.groups, {*choice.event});
  if (is_adaptive(recipe.beamformer)) recipe.window = Window::uniform;
  if (!choice.weighted) {
    recipe.f_number = 0;
    for (Group& group : recipe.groups) group.edges.reset();
  }
  return glbeam::read_channels(executor_, beamformer(), recipe, choice.frame - job_.selection.first_frame,
                               ReceiverList(job_.source->acquisition().groups), values, progress);
}

void Pipeline::forget_frames() {
  for (const auto& [name, stage] : stages_) stage->forget();
}

ImageTimes Pipeline::times(std::size_t images) const {
  return {select_frames(job_.settings, job_.source->frame_count()), images / transmit_count().value_or(1),
          frame_rate_of(job_.source->acquisition(), job_.settings)};
}

void Pipeline::release() {
  if (!stages_.empty()) beamformer().release();
}

Settings Pipeline::resolved_settings() const {
  Settings resolved = glbeam::resolved_settings(job_.source->acquisition(), job_.settings, job_.selection);
  resolved.beamform.algorithm = algorithm();
  resolved.ulm = resolved_ulm_settings(job_.source->acquisition(), job_.settings, job_.recipe);
  return settled(resolved, resolved.beamform);
}

Report Pipeline::report() {
  Report report{.notes = doppler_notes(job_.settings, job_.selection)};
  if (!job_.selection.gathered && job_.settings.ulm != UlmSettings{})
    report.notes.emplace_back("the settings of localization have an effect only in the mode ulm");
  for (const auto& [name, stage] : stages_) stage->report(report);
  return report;
}

}  // namespace glbeam
