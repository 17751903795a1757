#include "core/stages/doppler/block_stage.hpp"

#include "core/model/arithmetic.hpp"

namespace glbeam {
namespace {

const BufferRange block_shares{"shares of blocks"};
const BufferRange blended_phasors{"blended phasors"};
constexpr std::size_t most_blended_voxels = std::size_t{65535} * 256;

}  // namespace

bool BlockDopplerStage::configure(const Job& job) {
  const Grid& grid = job.recipe.grid;
  if (grid.points) throw InputError("clutter_block needs a box or a sector, and not a list of points");
  if (grid.voxels() >
      std::min(most_blended_voxels, executor_.limits().storage_block_bytes / sizeof(glm::vec2)))
    throw InputError("on this device {} voxels are too many for clutter_block; take fewer", grid.voxels());
  const DopplerRecipe recipe =
      resolve_doppler(job.source->acquisition(), job.settings, job.recipe, job.selection);
  Blocks blocks = overlapping_blocks(grid, job.settings.doppler.clutter_block.value());
  if (const std::size_t voxels = blocks.blocks.front().box.voxels();
      voxels < static_cast<std::size_t>(recipe.frames)) {
    throw InputError(
        "a block of {} voxels cannot tell the {} components of an ensemble apart; make clutter_block larger",
        voxels, recipe.frames);
  }
  const bool changed = recipe != recipe_ || job.settings.doppler != job_.settings.doppler ||
                       stages_on(StagePlace::ensemble, job.settings.stages) !=
                           stages_on(StagePlace::ensemble, job_.settings.stages);
  if (changed) done_.reset();
  job_ = block_job_ = job;
  // All blocks must have one scale of velocity.
  block_job_.recipe.sound_speed = imaged_sound_speed(job.recipe);
  block_job_.recipe.refraction.reset();
  recipe_ = recipe;
  blocks_ = std::move(blocks);
  frames_.configure(job);
  choose(blocks_.blocks.front().box);
  return changed;
}

void BlockDopplerStage::forget() {
  done_.reset();
  frames_.forget();
}

void BlockDopplerStage::choose(const VoxelBox& block) {
  frames_.choose(block);
  block_job_.recipe.grid = job_.recipe.grid.part(block);
  block_stage_.forget();
  block_stage_.configure(block_job_);
}

std::vector<Field> BlockDopplerStage::fields_of(std::size_t image) const {
  std::vector<Field> fields = block_stage_.fields();
  for (Field& field : fields) {
    field.shape.grid = job_.recipe.grid;
    field.values = {fmt::format("blended {} {}", field.shape.name, image)};
  }
  return fields;
}

Graph BlockDopplerStage::own_buffers() const {
  Graph graph;
  for (std::size_t image = 0; image < job_.selection.images_per_group; ++image) {
    for (const Field& field : fields_of(image))
      graph.buffers.push_back({field.values.buffer, field.shape.bytes()});
  }
  if (recipe_.mode == Mode::velocity)
    graph.reserve(blended_phasors.buffer, ImageShape{job_.recipe.grid}.bytes());
  for (const BufferSpec& buffer : graph.buffers) graph.steps.emplace_back(Clear{{buffer.name}});
  graph.append(block_shares.buffer, blocks_.shares);
  return graph;
}

std::size_t BlockDopplerStage::spare_bytes(const Request& request) const {
  const std::size_t bytes = own_buffers().bytes();
  if (bytes < request.memory_bytes) return request.memory_bytes - bytes;
  throw InputError(
      "the images of an ensemble take {} MiB with clutter_block, and the limit is {} MiB of GPU memory",
      bytes >> 20, request.memory_bytes >> 20);
}

Steps BlockDopplerStage::blend(const Batch& batch, const Blocks::Block& block) const {
  const std::vector<Field> wholes = fields_of(batch.first % job_.selection.images_per_group);
  Steps steps;
  for (std::size_t index = 0; index < wholes.size(); ++index) {
    const Field& field = batch.fields[index];
    const bool is_velocity = field.shape.quantity == Quantity::velocity;
    const Blended blended = is_velocity                ? Blended::phasor
                            : field.shape.parts() == 2 ? Blended::complex
                                                       : Blended::real;
    steps.emplace_back(
        Pass::of("blend", BlendBlockShader{blended},
                 {.counts = job_.recipe.grid.box().counts,
                  .block_first = block.box.first,
                  .block_counts = block.box.counts,
                  .first_shares = block.first_shares,
                  .velocity_per_radian = static_cast<float>(recipe_.velocity_per_radian)},
                 {divide_up<std::size_t>(block.box.voxels(), 256), 1, 1},
                 {{BlendBlockShader::block_binding, field.values},
                  {BlendBlockShader::block_power_binding, power_image},
                  {BlendBlockShader::shares_binding, block_shares},
                  {BlendBlockShader::whole_binding, is_velocity ? blended_phasors : wholes[index].values}}));
  }
  return steps;
}

bool BlockDopplerStage::compute(std::size_t ensemble, const Request& request, const Progress& progress) {
  done_.reset();
  const Graph own = own_buffers();
  const std::optional<std::size_t> memory_bytes =
      frames_.load(ensemble * job_.selection.step, spare_bytes(request), part_of(progress, 0, 2));
  if (!memory_bytes) return false;
  buffers_.assign(own.buffers);
  executor_.run(own.steps);

  const Progress rest = frames_.keeps() ? part_of(progress, 1, 2) : progress;
  const std::size_t images = job_.selection.images_per_group;
  for (std::size_t index = 0; index < blocks_.blocks.size(); ++index) {
    const Blocks::Block& block = blocks_.blocks[index];
    const Progress part =
        part_of(rest, static_cast<double>(index), static_cast<double>(blocks_.blocks.size()));
    choose(block.box);
    const auto add = [&](const Batch& batch) {
      for (int image = 0; image < batch.count; ++image) {
        Batch one{batch.first + image, batch.fields};
        one.fields.front().values = batch.image(image);
        executor_.run(blend(one, block));
      }
      return true;
    };
    if ((part && !part(0)) ||
        !block_stage_.run({{{}, block.box.counts}, ensemble * images, images, *memory_bytes}, add, part))
      return false;
    Report report;
    block_stage_.report(report);
    cutoffs_.push_back(report.find<SingularValues>()->cutoffs.front());
    if (warnings_.empty()) warnings_ = report.warnings;
  }
  if (recipe_.mode == Mode::velocity) {
    const Grid& grid = job_.recipe.grid;
    executor_.run({Pass::of("blend", BlendBlockShader{Blended::angle},
                            {.block_counts = grid.box().counts,
                             .velocity_per_radian = static_cast<float>(recipe_.velocity_per_radian)},
                            {divide_up<std::size_t>(grid.voxels(), 256), 1, 1},
                            {{BlendBlockShader::block_binding, blended_phasors},
                             {BlendBlockShader::whole_binding, fields_of(0).front().values}})});
  }
  done_ = ensemble;
  return true;
}

bool BlockDopplerStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  const std::size_t images = job_.selection.images_per_group;
  if (done_ != request.first / images) {
    cutoffs_.clear();
    warnings_.clear();
  }
  const std::size_t ensembles = (request.first + request.count - 1) / images - request.first / images + 1;
  for (std::size_t index = request.first; index < request.first + request.count; ++index) {
    const std::size_t ensemble = index / images;
    const std::size_t before = ensemble - request.first / images;
    if (done_ != ensemble &&
        !compute(ensemble, request,
                 part_of(progress, static_cast<double>(before), static_cast<double>(ensembles))))
      return false;
    if (!sink({index, fields_of(index % images)})) return false;
  }
  return true;
}

void BlockDopplerStage::report(Report& report) {
  if (recipe_.auto_cutoff && !cutoffs_.empty()) report.notes.push_back(SingularValues::cutoff_note(cutoffs_));
  report.warnings.insert(report.warnings.end(), warnings_.begin(), warnings_.end());
}

}  // namespace glbeam
