#include "core/stages/doppler/layered_stage.hpp"

#include "core/stages/beamform/stage.hpp"

namespace glbeam {

void LayeredStage::adjust(Job& job) {
  const std::string_view mode = name_of(job.settings.doppler.mode);
  job.recipe.precision = Precision::full;
  require_direct_sum(job, fmt::format("the mode {} needs parts of the aperture apart", mode));
  if (job.recipe.beamformer != Beamformer::das)
    throw InputError("the mode {} needs the phases of plain sums; set beamformer to das", mode);
  if (job.settings.doppler.clutter_block)
    throw InputError(
        "clutter_block cannot go with the mode {}, which filters each part of the aperture whole", mode);
  for (const UserStage& stage : stages_on(StagePlace::ensemble, job.settings.stages))
    throw InputError("the stage {} takes the place of {}; set mode to bmode", stage.definition->name, mode);
}

bool LayeredStage::configure(const Job& job) {
  if (const ImageShape frames = input_->shape(); frames.quantity != Quantity::echo)
    throw InputError("an ensemble needs complex frames, and the output {} is real", frames.name);
  const DopplerRecipe recipe =
      resolve_doppler(job.source->acquisition(), job.settings, job.recipe, job.selection);
  const bool changed = recipe != recipe_ || job.settings.doppler != job_.settings.doppler;
  if (changed) forget();
  job_ = job;
  recipe_ = recipe;
  prepare_layers();
  return changed;
}

EnsemblePlan LayeredStage::ensemble_plan(const Request& request) {
  DeviceLimits limits = executor_.limits();
  limits.memory_bytes = request.memory_bytes;
  return plan_ensemble(job_.recipe.grid, limits, input_->least_bytes(), recipe_.frames, 0, layer_count(),
                       Graph{own_buffers()}.bytes());
}

bool LayeredStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  if (EnsemblePlan wanted = ensemble_plan(request); !ensemble_ || ensemble_->plan() != wanted) {
    done_.reset();
    ensemble_.reset();  // So that both never count against the memory.
    buffers_.assign({});
    input_->plan(Ensemble::frames_request(wanted));
    ensemble_ = std::make_unique<Ensemble>(executor_, *input_, std::move(wanted));
  }
  buffers_.assign(own_buffers());
  if (done_ != request.first) singular_ = {};
  for (std::size_t index = request.first; index < request.first + request.count; ++index) {
    const Progress part =
        part_of(progress, static_cast<double>(index - request.first), static_cast<double>(request.count));
    has_singular_values_ = false;
    if (std::exchange(done_, std::nullopt) != index &&
        ((index > request.first && part && !part(0)) || !compute(index * job_.selection.step, part))) {
      return false;
    }
    done_ = index;
    if (!sink({index, fields()})) return false;
  }
  return true;
}

bool LayeredStage::correlate(
    std::vector<Recipe> layers, int filters, std::size_t first_frame,
    const std::function<void(PageSteps&, const Page&, const std::vector<Operand>&)>& add,
    const Progress& progress) {
  ensemble_->set_layers(std::move(layers));
  const bool is_svd = recipe_.filter == ClutterFilter::svd;
  const double share = !is_svd ? 0 : ensemble_->plan().slabs.size() > 1 ? 0.5 : 0.9;
  if (is_svd) {
    for (int filter = 0; filter < filters; ++filter) executor_.run({Clear{gram_of(filter)}});
    const auto add_grams = [&](PageSteps& steps, const Page& page) {
      for (int filter = 0; filter < filters; ++filter) steps.add_layer_to_gram(page, filter);
    };
    if (!ensemble_->run_on_pages(first_frame, add_grams, part_of(progress, 0, 1 / share))) return false;
  }
  std::vector<Operand> operands;
  for (int filter = 0; filter < filters; ++filter) {
    ClutterBasis basis;
    if (is_svd) basis = singular_basis_for(recipe_, read_gram(executor_, filter), false);
    if (is_svd && !std::exchange(has_singular_values_, true))
      singular_.add(basis.singular_values, lower_cutoff(recipe_, basis));
    const Clutter clutter = is_svd ? singular_clutter(recipe_, basis) : fixed_clutter(recipe_);
    write_clutter(executor_, clutter, filter);
    operands.push_back({.layer = filter, .filter = filter, .vectors = clutter.size(), .slot = filter});
  }
  return ensemble_->run_on_pages(
      first_frame, [&](PageSteps& steps, const Page& page) { add(steps, page, operands); },
      part_of(progress, share / (1 - share), 1 / (1 - share)));
}

bool LayeredStage::beamform_frame(std::size_t frame, const Progress& progress) {
  const auto keep = [&](const Batch& batch) { return executor_.run({Copy{batch.image(0), ensemble_echo}}); };
  return input_->run(
      {.region = job_.recipe.grid.box(), .first = frame, .memory_bytes = ensemble_->plan().input_bytes}, keep,
      progress);
}

void LayeredStage::report(Report& report) {
  if (!ensemble_) return;
  singular_.report(recipe_, report);
  warn_of_power_range(executor_, report);
}

}  // namespace glbeam
