#include "core/stages/doppler/stage.hpp"

#include <algorithm>

#include "core/stages/user/code.hpp"

namespace glbeam {
namespace {

constexpr std::size_t most_downloaded_bytes = 1 << 30;
constexpr std::size_t most_batch_bytes = 128 << 20;

const BufferRange filtered_frames{"filtered frames"};

void check_ensemble_stages(const std::vector<UserStage>& stages, const DopplerRecipe& recipe,
                           const DeviceLimits& limits) {
  if (stages.empty()) return;
  const std::string& name = stages.front().definition->name;
  if (stages.size() > 1) {
    throw InputError("the stages {} and {} both run on an ensemble, and only one can", name,
                     stages[1].definition->name);
  }
  if (recipe.mode != Mode::bmode)
    throw InputError("the stage {} takes the place of {}; set mode to bmode", name, name_of(recipe.mode));
  // The filter's own loop counts too, and the stage may go over the frames a few times.
  if (std::size_t{4} * recipe.frames * (recipe.most_vectors() + 2) > limits.loop_iterations) {
    throw InputError(
        "on this device the stage {} cannot have {} frames with a clutter cut-off of {}; take fewer", name,
        recipe.frames, recipe.most_vectors());
  }
}

}  // namespace

bool DopplerStage::configure(const Job& job) {
  if (const ImageShape frames = input_->shape(); frames.quantity != Quantity::echo)
    throw InputError("an ensemble needs complex frames, and the output {} is real", frames.name);
  const DopplerRecipe recipe =
      resolve_doppler(job.source->acquisition(), job.settings, job.recipe, job.selection);
  std::vector<UserStage> stages = stages_on(StagePlace::ensemble, job.settings.stages);
  check_ensemble_stages(stages, recipe, executor_.limits());
  for (const UserStage& stage : stages) check_grid(stage, job.recipe.grid);
  const bool changed =
      recipe != recipe_ || stages != user_stage_ || job.settings.doppler != job_.settings.doppler;
  if (recipe.frames != recipe_.frames) forget();
  if (changed) {
    clutter_.reset();
    downloaded_ = {};
    user_faults_.forget();
  }
  if (ensemble_ && ensemble_->plan().grid != job.recipe.grid) ensemble_.reset();
  job_ = job;
  recipe_ = recipe;
  user_stage_ = std::move(stages);
  return changed;
}

void DopplerStage::forget() {
  if (ensemble_) ensemble_->forget();
  user_faults_.forget();
  least_input_bytes_.reset();
  singular_first_frame_.reset();
  downloaded_ = {};
}

std::vector<Field> DopplerStage::fields() const {
  const Grid& grid = job_.recipe.grid;
  if (!user_stage_.empty()) {
    const StageOutput& output = user_stage_.front().output();
    return {{{grid, output.quantity, output.name},
             output.quantity == Quantity::echo ? ensemble_echo : power_image}};
  }
  const Field echo{{grid}, ensemble_echo};
  const Field power{{grid, Quantity::power, "power"}, power_image};
  if (recipe_.mode != Mode::velocity) return {recipe_.mode == Mode::power ? power : echo};
  return {{{grid, Quantity::velocity, "velocity"}, velocity_image}, echo, power};
}

std::size_t DopplerStage::image_stride() const {
  return round_up<std::size_t>(job_.recipe.grid.voxels(), aligned_voxels) * sizeof(glm::vec2);
}

// Each filtered frame reads the whole ensemble, and several share those reads.
std::size_t DopplerStage::batch_bytes(const Request& request) const {
  const std::size_t room =
      std::min({most_batch_bytes, request.memory_bytes / 64, executor_.limits().storage_block_bytes});
  const std::size_t images =
      std::min({room / image_stride(), request.count, job_.selection.images_per_group});
  return images > 1 ? images * image_stride() : 0;
}

EnsemblePlan DopplerStage::ensemble_plan(const Request& request) {
  const FrameSelection& selection = job_.selection;
  const bool looks_ahead = recipe_.filter == ClutterFilter::svd && request.count > selection.images_per_group;
  DeviceLimits limits = executor_.limits();
  limits.memory_bytes = request.memory_bytes;
  if (!least_input_bytes_) least_input_bytes_ = input_->least_bytes();
  return plan_ensemble(
      job_.recipe.grid, limits, *least_input_bytes_, recipe_.frames,
      looks_ahead ? static_cast<int>(std::min(selection.step, selection.frames_per_image)) : 0, 1,
      batch_bytes(request));
}

bool DopplerStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  if (EnsemblePlan wanted = ensemble_plan(request); !ensemble_ || ensemble_->plan() != wanted) {
    ensemble_.reset();  // So that both never count against the memory.
    buffers_.assign({});
    input_->plan(Ensemble::frames_request(wanted));
    ensemble_ = std::make_unique<Ensemble>(executor_, *input_, std::move(wanted));
    singular_first_frame_.reset();
  }
  const std::size_t batch_room = ensemble_->plan().slabs.size() == 1 ? batch_bytes(request) : 0;
  buffers_.assign(batch_room > 0 ? std::vector<BufferSpec>{{filtered_frames.buffer, batch_room}}
                                 : std::vector<BufferSpec>());
  const std::size_t per_ensemble = job_.selection.images_per_group;
  reported_ = {};
  next_.reset();  // An earlier run left one only if it was cut short.
  for (std::size_t done = 0; done < request.count;) {
    const std::size_t index = request.first + done;
    Wanted wanted{.first_frame = index / per_ensemble * job_.selection.step,
                  .frame = index % per_ensemble,
                  .batch = {index, fields(), 1, image_stride()},
                  .cutoff_may_change = request.interactive};
    if (batch_room > 0) {
      wanted.batch.fields.front().values = filtered_frames;
      wanted.batch.count = static_cast<int>(
          std::min({batch_room / image_stride(), per_ensemble - wanted.frame, request.count - done}));
    }
    if (done + per_ensemble < request.count)
      wanted.next_first_frame = wanted.first_frame + job_.selection.step;
    const double count = wanted.batch.count;
    const Progress part =
        part_of(progress, static_cast<double>(done) / count, static_cast<double>(request.count) / count);
    if ((done > 0 && part && !part(0)) || !compute(wanted, part) || !sink(wanted.batch)) return false;
    done += wanted.batch.count;
  }
  return true;
}

bool DopplerStage::compute(const Wanted& wanted, const Progress& progress) {
  Progress rest = progress;
  const bool is_svd = recipe_.filter == ClutterFilter::svd;
  if (is_svd && (singular_first_frame_ != wanted.first_frame || !suffices(singular_, recipe_))) {
    const double share = ensemble_->plan().slabs.size() > 1 ? 0.5 : 0.9;
    if (!find_singular_basis(wanted, part_of(progress, 0, 1 / share))) return false;
    rest = part_of(progress, share / (1 - share), 1 / (1 - share));
  }
  if (!clutter_) clutter_ = is_svd ? singular_clutter(recipe_, singular_) : fixed_clutter(recipe_);
  if (is_svd && (wanted.frame == 0 || reported_.cutoffs.empty()))
    reported_.add(singular_.singular_values, lower_cutoff(recipe_, singular_));
  if (recipe_.mode == Mode::bmode && user_stage_.empty()) return filter_frames(wanted, rest);

  write_clutter(executor_, *clutter_);
  const auto reduce = [&](PageSteps& steps, const Page& page) {
    if (user_stage_.empty()) return steps.sum(page, clutter_->size(), recipe_.velocity_per_radian);
    steps.run_stage(page, clutter_->size(), user_stage_.front(), job_, fields().front(),
                    user_faults_.marks());
  };
  return ensemble_->run_on_pages(wanted.first_frame, reduce, rest);
}

std::optional<DopplerStage::Eigenproblem> DopplerStage::pose(std::size_t first_frame, bool cutoff_may_change,
                                                             const Progress& progress) {
  executor_.run({Clear{gram_matrix}});
  if (!ensemble_->run_on_pages(first_frame, &PageSteps::add_to_gram, progress)) return std::nullopt;
  return Eigenproblem{first_frame, std::async(std::launch::async, singular_basis_for, recipe_,
                                              read_gram(executor_), cutoff_may_change)};
}

bool DopplerStage::find_singular_basis(const Wanted& wanted, const Progress& progress) {
  singular_first_frame_.reset();
  clutter_.reset();
  std::optional<Eigenproblem> own = std::exchange(next_, std::nullopt);
  if (!own || own->first_frame != wanted.first_frame)
    own = pose(wanted.first_frame, wanted.cutoff_may_change, progress);
  if (!own) return false;
  if (wanted.next_first_frame && ensemble_->plan().rows > recipe_.frames) {
    next_ = pose(*wanted.next_first_frame, wanted.cutoff_may_change, held_at(progress, 1));
    if (!next_) return false;
  }
  singular_ = own->basis.get();
  singular_first_frame_ = wanted.first_frame;
  return true;
}

bool DopplerStage::filter_frames(const Wanted& wanted, const Progress& progress) {
  if (ensemble_->plan().slabs.size() > 1) {
    const bool is_at_hand = downloaded_.first_frame == wanted.first_frame &&
                            wanted.frame >= downloaded_.frame &&
                            wanted.frame < downloaded_.frame + downloaded_.images.size();
    if (!is_at_hand && !download_frames(wanted, progress)) return false;
    executor_.view(ensemble_echo).write(downloaded_.images[wanted.frame - downloaded_.frame]);
    return true;
  }
  write_duals(executor_, clutter_->filters(static_cast<int>(wanted.frame), wanted.batch.count));
  const auto filter = [&](PageSteps& planned, const Page& page) { planned.filter(page, wanted.batch); };
  return ensemble_->run_on_pages(wanted.first_frame, filter, progress);
}

// Each filtered frame needs the whole ensemble. With slabs, many are therefore made at once and wait on the
// host.
bool DopplerStage::download_frames(const Wanted& wanted, const Progress& progress) {
  const EnsemblePlan& plan = ensemble_->plan();
  const std::size_t image_bytes = ImageShape{plan.grid}.bytes();
  const std::size_t count =
      std::clamp<std::size_t>(most_downloaded_bytes / image_bytes, 1, plan.frames - wanted.frame);
  downloaded_ = {};
  Downloaded frames{wanted.first_frame, wanted.frame, {count, std::vector<std::byte>(image_bytes)}};
  write_duals(executor_, clutter_->filters(static_cast<int>(wanted.frame), static_cast<int>(count)));

  const auto work = [&](const std::vector<Page>& pages, const Progress& part) {
    constexpr std::size_t voxel_bytes = sizeof(glm::vec2);
    for (const Page& page : pages) {
      if (part && !part(static_cast<double>(page.index) / static_cast<double>(pages.size()))) return false;
      PageSteps planned(plan, executor_.limits());
      planned.project(page, {.vectors = static_cast<int>(count)});
      executor_.run(planned.steps);
      for (std::size_t index = 0; index < count; ++index) {
        executor_
            .view(page_projections.part(index * plan.page_voxels * voxel_bytes, page.voxels * voxel_bytes))
            .read(std::span(frames.images[index])
                      .subspan(page.first_voxel * voxel_bytes, page.voxels * voxel_bytes));
      }
    }
    return true;
  };
  if (!ensemble_->for_each_slab(wanted.first_frame, work, progress)) return false;
  downloaded_ = std::move(frames);
  return true;
}

void DopplerStage::report(Report& report) {
  if (!ensemble_) return;
  if (!user_stage_.empty()) user_faults_.report(user_stage_.front(), report);
  reported_.report(recipe_, report);
  if (recipe_.mode == Mode::bmode) return;
  warn_of_power_range(executor_, report);
}

}  // namespace glbeam
