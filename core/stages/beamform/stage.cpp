#include "core/stages/beamform/stage.hpp"

#include <algorithm>

#include "core/model/error.hpp"
#include "core/schemes/adaptive.hpp"
#include "core/schemes/medium_checks.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/stages/user/code.hpp"

namespace glbeam {
namespace {

constexpr double long_work_submissions = 100;

// Larger batches gain little, and a software renderer's memory is the host's.
std::size_t usual_batch_frames(const RawLayout& raw) {
  return std::clamp<std::size_t>((512 << 20) / raw.frame_bytes(), 1, 256);
}

Plan plan_even_batches(PlanRequest request, std::size_t frames, std::size_t most) {
  request.frames = static_cast<int>(std::min(frames, most));
  Plan plan = make_plan(request);
  // A short last batch costs as much as a full one.
  request.frames = static_cast<int>(even_share<std::size_t>(frames, plan.frames));
  if (request.frames != plan.frames) plan = make_plan(request);
  return plan;
}

bool gives_same_frames(const Job& a, const Job& b) {
  return a.source == b.source && a.selection.first_frame == b.selection.first_frame &&
         a.settings.beamform == b.settings.beamform && a.recipe == b.recipe &&
         stages_on(StagePlace::traces, a.settings.stages) ==
             stages_on(StagePlace::traces, b.settings.stages) &&
         stages_on(StagePlace::channels, a.settings.stages) ==
             stages_on(StagePlace::channels, b.settings.stages);
}

std::optional<UserStage> channel_stage_of(const Job& job) {
  const std::vector<UserStage> stages = stages_on(StagePlace::channels, job.settings.stages);
  if (stages.empty()) return std::nullopt;
  const std::string& name = stages.front().definition->name;
  if (stages.size() > 1) {
    throw InputError("the stages {} and {} both run on the channels, and only one can", name,
                     stages[1].definition->name);
  }
  if (job.recipe.beamformer != Beamformer::das)
    throw InputError("the stage {} takes the place of {}; set beamformer to das", name,
                     name_of(job.recipe.beamformer));
  check_grid(stages.front(), job.recipe.grid);
  return stages.front();
}

std::optional<ChannelRequest> channel_request(const Recipe& recipe, const std::optional<UserStage>& stage,
                                              Summing summing) {
  const auto listed = [&] { return std::make_shared<ReceiverList>(recipe.groups); };
  if (summing == Summing::none) return ChannelRequest{.receivers = listed(), .kept = true};
  if (stage && summing == Summing::as_set)
    return ChannelRequest{listed(), {}, recipe.grid.indices_along_axes().z, stage->definition->reach, stage};
  if (!is_adaptive(recipe.beamformer)) return std::nullopt;
  const std::string user = fmt::format("the {} beamformer", name_of(recipe.beamformer));
  return ChannelRequest{std::make_shared<ReceiverList>(ReceiverList::in_row(recipe.groups, user)),
                        {},
                        recipe.adaptive.depth_index,
                        recipe.adaptive.depth_reach};
}

}  // namespace

void require_direct_sum(Job& job, std::string_view reason) {
  if (job.settings.beamform.algorithm == Algorithm::factorized)
    throw InputError("algorithm must be direct or auto here: {}", reason);
  job.settings.beamform.algorithm = Algorithm::direct;
}

void BeamformStage::adjust(Job& job) {
  // Half floats need a bound on the traces, and a user's formula has none.
  if (!stages_on(StagePlace::traces, job.settings.stages).empty())
    job.settings.beamform.precision = job.recipe.precision = Precision::full;
  if (const std::optional<UserStage> stage = channel_stage_of(job))
    require_direct_sum(job, fmt::format("the stage {} needs each receiver apart", stage->definition->name));
}

ImageShape BeamformStage::shape() const {
  const Grid& grid = job_.recipe.grid;
  if (channel_stage_) return {grid, channel_stage_->output().quantity, channel_stage_->output().name};
  return is_coherence(job_.recipe.beamformer) ? ImageShape{grid, Quantity::coherence, "coherence"}
                                              : ImageShape{grid};
}

bool BeamformStage::configure(const Job& job) {
  const bool changed = !gives_same_frames(job, job_);
  if (changed)
    factorization_ = chooser_.choose(job.recipe, job.settings.beamform.algorithm, executor_.limits());
  if (job.source != job_.source) uploaded_.reset();
  if (changed && (job.recipe != job_.recipe || job.settings.beamform != job_.settings.beamform))
    medium_notes_.reset();
  job_ = job;
  if (!changed) return false;
  channel_stage_ = channel_stage_of(job);
  stage_faults_.forget();
  series_terms_ = 0;
  planned_.reset();
  checker_.forget();
  faults_.clear();
  return true;
}

void BeamformStage::forget() {
  uploaded_.reset();
  stage_faults_.forget();
  checker_.forget();
  faults_.clear();
}

void BeamformStage::release() {
  planned_.reset();
  uploaded_.reset();
  prepared_steps_ = 0;
  buffers_.assign({});
  uploader_.release();
}

PlanRequest BeamformStage::plan_request(const Recipe& recipe, const DeviceLimits& limits,
                                        Factorization* factorization, const VoxelBox& region) const {
  return {recipe,
          limits,
          1,
          kernel_,
          stages_on(StagePlace::traces, job_.settings.stages),
          job_.center_frequency(),
          factorization,
          region};
}

// The factorized sum takes what it is given, and makes do with what the direct one needs.
std::size_t BeamformStage::least_bytes() const {
  PlanRequest request = plan_request(job_.recipe, executor_.limits());
  request.channels = channel_request(job_.recipe, channel_stage_, Summing::as_set);
  if (request.channels) request.channels->wanted = job_.recipe.grid.box();
  return make_plan(request).graph.bytes();
}

void BeamformStage::plan(const Request& request) {
  const Planned wanted{request.region, request.interactive ? 1 : request.count, request.memory_bytes,
                       request.rounded_alike};
  if (planned_ == wanted && request.trial == nullptr) return;
  Recipe recipe = request.trial != nullptr ? *request.trial : job_.recipe;
  std::optional<ChannelRequest> channels = channel_request(recipe, channel_stage_, request.summing);
  VoxelBox region = request.region;
  if (channels) {
    region = widened(region, channels->depth_index, channels->depth_reach, recipe.grid.box());
    channels->wanted = {request.region.first - region.first, request.region.counts};
  }
  recipe.grid = recipe.grid.part(region);
  DeviceLimits limits = executor_.limits();
  limits.memory_bytes = request.memory_bytes;
  // A trial is used once, and would not repay a design.
  PlanRequest asked =
      plan_request(recipe, limits, request.trial == nullptr ? factorization() : nullptr, request.region);
  asked.channels = channels;
  // Kernels round differently. The other beamformers have only one.
  if (request.rounded_alike && recipe.beamformer == Beamformer::das && !channels)
    asked.kernel = Kernel::ensemble;
  Plan plan =
      plan_even_batches(asked, wanted.frames, most_batch_frames_.value_or(usual_batch_frames(recipe.raw)));

  // Forgotten first, in case the GPU runs out of memory half way.
  planned_.reset();
  const std::size_t prepared = std::min(std::exchange(prepared_steps_, 0), repeated_preparation(plan, plan_));
  has_images_ = false;
  const std::optional<Span> uploaded = std::exchange(uploaded_, std::nullopt);
  uploader_.allow(request.memory_bytes - std::min(plan.graph.bytes(), request.memory_bytes));
  buffers_.assign(plan.graph.buffers);
  checker_.configure(plan.frames, recipe.raw.kind != SampleKind::int16);
  if (plan.frames == plan_.frames) uploaded_ = uploaded;
  plan_ = std::move(plan);
  prepared_steps_ = prepared;
  if (request.trial == nullptr) planned_ = wanted;
}

bool BeamformStage::run_preparation(const Progress& progress) {
  const Steps& steps = plan_.preparation;
  if (builds_ != executor_.programs().builds()) prepared_steps_ = 0;
  if (!executor_.run({steps.begin() + static_cast<std::ptrdiff_t>(prepared_steps_), steps.end()}, progress))
    return false;
  prepared_steps_ = steps.size();
  return true;
}

bool BeamformStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  plan(request);
  const std::size_t batch = plan_.frames;
  const std::size_t batches = divide_up(request.count, batch);
  for (std::size_t index = 0; index < batches; ++index) {
    const std::size_t first = request.first + index * batch;
    const int count = static_cast<int>(std::min(batch, request.count - index * batch));
    const Progress part = part_of(progress, static_cast<double>(index), static_cast<double>(batches));
    if (index > 0 && part && !part(0)) return false;

    const std::size_t frame = job_.selection.first_frame + first;
    if (const Span frames{frame, frame + count}; uploaded_ != frames) {
      uploaded_.reset();
      // After the last batch, a request like this one is likely.
      const std::size_t left = request.count - index * batch - count;
      uploader_.upload(*job_.source, {frame, static_cast<std::size_t>(count), plan_.raw_frame_stride},
                       std::min(batch, left > 0 ? left : request.count));
      uploaded_ = frames;
      has_images_ = false;
    }
    // Then only a later stage has changed.
    const bool keeps_images = std::exchange(has_images_, false) && request.interactive;
    if (!keeps_images) {
      if (!run_preparation(held_at(part, 0))) return false;
      if (channel_stage_) stage_faults_.marks();
      checker_.begin_run();
      if (!executor_.run(plan_.graph.steps, part)) return false;
      builds_ = executor_.programs().builds();
      checker_.end_run(frame, count);
      if (!request.interactive && request.trial == nullptr)
        series_terms_ += term_count(job_.recipe) * count * static_cast<double>(request.region.voxels()) /
                         static_cast<double>(job_.recipe.grid.voxels());
    }
    has_images_ = true;
    ImageShape own = request.summing == Summing::as_set ? shape() : ImageShape();
    own.grid = plan_.grid;
    if (!sink({first, {{own, beamformed_images}}, count, plan_.image_stride * sizeof(glm::vec2)}))
      return false;
  }
  return true;
}

void BeamformStage::report_on_sum(Report& report) {
  if (factorization_) {
    for (std::string& note : factorized_notes(*factorization_)) report.notes.push_back(std::move(note));
  } else if (!channel_stage_ &&
             series_terms_ >
                 long_work_submissions * static_cast<double>(executor_.limits().submission_terms)) {
    series_terms_ = -HUGE_VAL;  // Once is enough.
    if (auto note = faster_sum_note(job_.recipe)) report.notes.push_back(std::move(*note));
  }
}

void BeamformStage::report(Report& report) {
  report_on_sum(report);
  if (!medium_notes_)
    medium_notes_ = medium_notes(job_.source->acquisition(), job_.settings.beamform, job_.recipe);
  report.notes.insert(report.notes.end(), medium_notes_->begin(), medium_notes_->end());
  if (auto note = job_.settings.doppler.mode == Mode::velocity ? velocity_note(job_.recipe) : std::nullopt)
    report.warnings.push_back(std::move(*note));
  report.notes.insert(report.notes.end(), plan_.notes.begin(), plan_.notes.end());
  for (std::string& note : adaptive_notes(job_.settings.beamform, job_.recipe))
    report.notes.push_back(std::move(note));
  if (is_coherence(job_.recipe.beamformer) && job_.settings.display.white_level.value_or(0) > 10) {
    report.warnings.emplace_back(
        "white_level is far above a coherence, which is at most 0 dB, so pictures are dark; set it and "
        "compression to default");
  }
  if (channel_stage_) stage_faults_.report(*channel_stage_, report);
  for (const FrameCheck& check : checker_.take(true)) faults_.add(check);
  for (std::string& warning : faults_.warnings()) report.warnings.push_back(std::move(warning));
  if (job_.settings.beamform.filter == FilterKind::none && !job_.recipe.raw.complex &&
      job_.center_frequency() > job_.recipe.sampling.rate / 2) {
    report.warnings.emplace_back(
        "this RF is band-pass sampled, so without a filter it is interpolated at the wrong frequency and the "
        "image is out of focus");
  }
}

}  // namespace glbeam
