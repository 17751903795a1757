#include "core/stages/doppler/passes.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/arithmetic.hpp"
#include "core/stages/user/code.hpp"
#include "generated/user.hpp"

namespace glbeam {
namespace {

BufferRange numbered(const BufferRange& first, int number) {
  return number == 0 ? first : BufferRange{fmt::format("{} {}", first.buffer, number + 1)};
}

// Each has a value for every frame.
BufferRange vectors_of(int filter) { return numbered({"clutter vectors"}, filter); }
BufferRange duals_of(int filter) { return numbered({"clutter duals"}, filter); }

void write_rounded(const Executor& executor, const BufferRange& range, const std::vector<Complex>& values) {
  const std::vector<std::complex<float>> rounded(values.begin(), values.end());
  if (!rounded.empty()) executor.view(range).write(std::as_bytes(std::span(rounded)));
}

// A slab may begin at any voxel, and a storage block may not.
int skipped_voxels(const Page& page) {
  return static_cast<int>(page.first_voxel % (gl::binding_alignment / sizeof(float)));
}

BufferRange page_of(const BufferRange& image, std::size_t voxel_bytes, const Page& page) {
  const std::size_t skipped = skipped_voxels(page);
  return image.part((page.first_voxel - skipped) * voxel_bytes, (skipped + page.voxels) * voxel_bytes);
}

}  // namespace

BufferRange gram_of(int filter) { return numbered(gram_matrix, filter); }

BufferRange Page::samples(int layer) const { return numbered({fmt::format("page {}, layer", index)}, layer); }

std::vector<BufferSpec> ensemble_buffers(const EnsemblePlan& plan) {
  const int pages = plan.pages(plan.slabs.front());
  const std::size_t voxels = plan.grid.voxels();
  std::vector<BufferSpec> buffers{{page_peaks.buffer, pages * sizeof(float)},
                                  {ensemble_echo.buffer, voxels * sizeof(glm::vec2)},
                                  {power_image.buffer, voxels * sizeof(float)},
                                  {velocity_image.buffer, voxels * sizeof(float)}};
  for (int filter = 0; filter < plan.filters(); ++filter) {
    const std::size_t square_bytes = sizeof(glm::vec2) * plan.frames * plan.frames;
    buffers.insert(buffers.end(),
                   {{numbered(page_projections, filter).buffer, plan.scratch_bytes() / plan.filters()},
                    {gram_of(filter).buffer, plan.gram_bytes},
                    {vectors_of(filter).buffer, square_bytes},
                    {duals_of(filter).buffer, square_bytes}});
  }
  for (int page = 0; page < pages; ++page) {
    for (int layer = 0; layer < plan.layers; ++layer)
      buffers.push_back({Page{page}.samples(layer).buffer, plan.page_bytes() / plan.layers});
  }
  return buffers;
}

std::vector<Page> pages_of(const EnsemblePlan& plan, std::size_t slab, int first_row) {
  const VoxelBox& box = plan.slabs.at(slab);
  std::vector<Page> pages;
  for (int index = 0; index < plan.pages(box); ++index) {
    const std::size_t first = static_cast<std::size_t>(index) * plan.page_voxels;
    pages.push_back({index, static_cast<int>(std::min<std::size_t>(plan.page_voxels, box.voxels() - first)),
                     plan.grid.box().voxel(box.first) + first, first_row});
  }
  return pages;
}

template <class Shader>
void PageSteps::add(const std::string& name, const Shader& shader, const Page& page,
                    typename Shader::Uniforms uniforms, glm::ivec3 groups, std::vector<Binding> buffers,
                    int products_per_sample) {
  uniforms.page = {page.index, page.voxels, plan_.page_voxels};
  uniforms.ring = {plan_.frames, page.first_row, plan_.rows};
  buffers.push_back({Shader::peaks_binding, page_peaks});
  // A complex product is about a quarter of a delay-and-sum term.
  steps.emplace_back(Pass::of(name, shader, uniforms, groups, std::move(buffers),
                              0.25 * plan_.page_voxels * plan_.frames * products_per_sample));
}

void PageSteps::store(const Page& page, const Batch& batch, int layer) {
  constexpr std::size_t voxel_bytes = sizeof(glm::vec2);
  const BufferRange images =
      batch.fields.front().values.part(voxel_bytes * page.index * plan_.page_voxels,
                                       (batch.count - 1) * batch.stride + page.voxels * voxel_bytes);
  add("store", StoreFramesShader{}, page, {.image_stride = static_cast<int>(batch.stride / voxel_bytes)},
      {divide_up(page.voxels, 256), divide_up(batch.count, 32), 1},
      {{StoreFramesShader::images_binding, images},
       {StoreFramesShader::samples_binding, page.samples(layer)}},
      1);
  std::get<Pass>(steps.back())
      .uniforms.emplace_back("ring", glm::ivec3(batch.count, page.first_row, plan_.rows));
}

void PageSteps::add_layer_to_gram(const Page& page, int layer) {
  const int frames = plan_.frames;
  const int runs = divide_up(page.voxels, plan_.run_voxels);
  const int squares = divide_up(frames, gram_side);
  // The partial sums borrow the projections' buffer.
  add("gram", GramShader{}, page, {.run_voxels = plan_.run_voxels}, {squares, squares, runs},
      {{GramShader::samples_binding, page.samples(layer)}, {GramShader::partials_binding, page_projections}},
      frames + 1);
  add("fold", FoldGramShader{limits_.emulated_doubles}, page, {.runs = runs},
      {divide_up(frames, 32), divide_up(frames, 8), 1},
      {{FoldGramShader::partials_binding, page_projections}, {FoldGramShader::gram_binding, gram_of(layer)}},
      0);
}

void PageSteps::add_projections(const Page& page, const Operand& operand, const BufferRange& output,
                                std::size_t stride, int block) {
  add("project", ProjectShader{block}, page,
      {.vector_count = operand.vectors, .output_stride = static_cast<int>(stride)},
      {divide_up(page.voxels, 64), divide_up(operand.vectors, block), 1},
      {{ProjectShader::samples_binding, page.samples(operand.layer)},
       {ProjectShader::vectors_binding, duals_of(operand.filter)},
       {ProjectShader::projections_binding, output}},
      operand.vectors);
}

void PageSteps::project(const Page& page, const Operand& operand) {
  if (operand.vectors > 0)
    add_projections(page, operand, numbered(page_projections, operand.slot), plan_.page_voxels,
                    doppler_block);
}

void PageSteps::filter(const Page& page, const Batch& batch) {
  constexpr std::size_t voxel_bytes = sizeof(glm::vec2);
  add_projections(
      page, {.vectors = batch.count},
      batch.fields.front().values.part(page.first_voxel * voxel_bytes,
                                       (batch.count - 1) * batch.stride + page.voxels * voxel_bytes),
      batch.stride / voxel_bytes, batch.count == 1 ? 1 : doppler_block);
}

void PageSteps::correlate(const Page& page, const Operand& a, const Operand& b, const BufferRange& results,
                          bool magnitude_only) {
  add("correlate", CorrelateShader{magnitude_only}, page,
      {.vector_counts = {a.vectors, b.vectors}, .first_output = skipped_voxels(page)},
      {divide_up(page.voxels, doppler_lanes), 1, 1},
      {{CorrelateShader::samples_binding, page.samples(a.layer)},
       {CorrelateShader::vectors_binding, vectors_of(a.filter)},
       {CorrelateShader::projections_binding, numbered(page_projections, a.slot)},
       {CorrelateShader::other_samples_binding, page.samples(b.layer)},
       {CorrelateShader::other_vectors_binding, vectors_of(b.filter)},
       {CorrelateShader::other_projections_binding, numbered(page_projections, b.slot)},
       {CorrelateShader::results_binding,
        page_of(results, magnitude_only ? sizeof(float) : sizeof(Correlation), page)}},
      a.vectors + b.vectors + 4);
}

void PageSteps::sum(const Page& page, int vectors, double velocity_per_radian) {
  project(page, {.vectors = vectors});
  add("sums", DopplerSumsShader{limits_.emulated_doubles}, page,
      {.vector_count = vectors,
       .first_output = skipped_voxels(page),
       .velocity_per_radian = static_cast<float>(velocity_per_radian)},
      {divide_up(page.voxels, doppler_lanes), 1, 1},
      {{DopplerSumsShader::samples_binding, page.samples()},
       {DopplerSumsShader::vectors_binding, vectors_of(0)},
       {DopplerSumsShader::projections_binding, page_projections},
       {DopplerSumsShader::echo_binding, page_of(ensemble_echo, sizeof(glm::vec2), page)},
       {DopplerSumsShader::power_binding, page_of(power_image, sizeof(float), page)},
       {DopplerSumsShader::velocity_binding, page_of(velocity_image, sizeof(float), page)}},
      vectors + 1);
}

void PageSteps::run_stage(const Page& page, int vectors, const UserStage& stage, const Job& job,
                          const Field& output, const BufferRange& marks) {
  project(page, {.vectors = vectors});
  const double frame_rate =
      job.settings.doppler.frame_rate.value_or(job.source->acquisition().frame_rate.value_or(0));
  Pass pass = Pass::of(
      "", EnsembleStageShader{output.shape.quantity != Quantity::echo, plan_.grid.apex.has_value()},
      {.stage_page = {page.first_voxel, skipped_voxels(page), page.voxels, plan_.page_voxels},
       .stage_ring = {page.first_row, plan_.rows},
       .stage_vector_count = vectors,
       .stage_counts = plan_.grid.box().counts,
       .frames = plan_.frames,
       .frame_rate = static_cast<float>(frame_rate)},
      {divide_up(page.voxels, stage_lanes), 1, 1},
      {{EnsembleStageShader::stage_samples_binding, page.samples()},
       {EnsembleStageShader::stage_marks_binding, marks},
       {EnsembleStageShader::stage_vectors_binding, vectors_of(0)},
       {EnsembleStageShader::stage_projections_binding, page_projections},
       {EnsembleStageShader::stage_output_binding, page_of(output.values, output.shape.voxel_bytes(), page)}},
      static_cast<double>(page.voxels) * plan_.frames * (vectors + 4));
  add_grid_uniforms(pass, plan_.grid);
  steps.emplace_back(with_user_code(std::move(pass), stage, job.recipe.sound_speed, job.center_frequency()));
}

void write_clutter(const Executor& executor, const Clutter& clutter, int filter) {
  write_rounded(executor, vectors_of(filter), clutter.vectors);
  write_rounded(executor, duals_of(filter), clutter.duals);
}

void write_duals(const Executor& executor, const std::vector<Complex>& duals) {
  write_rounded(executor, duals_of(0), duals);
}

std::vector<Complex> read_gram(const Executor& executor, int filter) {
  const gl::BufferView gram = executor.view(gram_of(filter));
  if (!executor.limits().emulated_doubles) return gram.read<Complex>();
  std::vector<Complex> entries;
  for (const SplitSum& sum : gram.read<SplitSum>()) {
    entries.push_back((Complex(sum.high.x, sum.high.y) + Complex(sum.low.x, sum.low.y)) *
                      std::ldexp(1.0, 2 * (sum.exponent - 127)));
  }
  return entries;
}

void warn_of_power_range(const Executor& executor, Report& report) {
  // Blood may lie 80 dB under the peak, and its square must still be a float.
  const float peak = std::ranges::max(executor.view(page_peaks).read<float>());
  if (peak > 1e19F || (peak > 0 && peak < 1e-15F)) {
    report.warnings.emplace_back(
        "the power of these echoes is beyond the range of float32; scale the samples towards 1");
  }
}

}  // namespace glbeam
