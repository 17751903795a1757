#include "core/engine/ensemble.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/error.hpp"
#include "core/plan/arithmetic.hpp"
#include "generated/doppler.hpp"

namespace glbeam {

Ensemble::Ensemble(gl::Programs& programs, const DeviceLimits& limits, EnsemblePlan plan)
    : programs_(programs),
      limits_(limits),
      plan_(std::move(plan)),
      peaks_("the pages' peaks", plan_.pages(plan_.tiles.front()) * sizeof(float)),
      scratch_("partial sums", plan_.scratch_bytes()),
      gram_("the Gram matrix", plan_.gram_bytes),
      vectors_("the clutter filter", sizeof(glm::vec2) * plan_.frames * plan_.frames),
      echo_("the ensemble's echo", plan_.grid.voxels() * sizeof(glm::vec2)),
      power_("Doppler power", plan_.grid.voxels() * sizeof(float)),
      velocity_("Doppler velocity", plan_.grid.voxels() * sizeof(float)) {
  for (int page = 0; page < plan_.pages(plan_.tiles.front()); ++page) {
    pages_.emplace_back("the ensemble", plan_.page_bytes());
  }
  clear_peaks();
}

bool Ensemble::for_each_page(const Place& place, int products_per_sample, const Progress& progress,
                             const std::function<void(const Page&)>& work) {
  const GridTile& tile = plan_.tiles.at(place.tile);
  const int count = plan_.pages(tile);
  // A complex product is about a quarter of a delay-and-sum term.
  const double terms = 0.25 * plan_.page_voxels * plan_.frames * (products_per_sample + 1);
  Submissions submissions(terms * count, static_cast<double>(limits_.submission_terms), progress);
  for (int index = 0; index < count; ++index) {
    if (!submissions.admit(terms)) return false;
    const std::size_t first = static_cast<std::size_t>(index) * plan_.page_voxels;
    const int voxels = static_cast<int>(std::min<std::size_t>(plan_.page_voxels, tile.grid.voxels() - first));
    work({{index, voxels, plan_.page_voxels},
          {plan_.frames, place.first_row, plan_.rows},
          voxels,
          first,
          pages_[index].view()});
  }
  gl::check("filtering an ensemble");
  return true;
}

template <class Shader>
void Ensemble::launch(std::string_view pass, const Shader& shader, const Page& page,
                      typename Shader::Uniforms uniforms, glm::ivec3 groups) {
  uniforms.page = page.page;
  uniforms.ring = page.ring;
  peaks_.view().bind(Shader::peaks_binding);
  programs_.use(shader, uniforms);
  if (timing_)
    timed_.emplace_back(PassInfo{pass, shader.variant()}, gl::Timer(limits_.software)).second.start();
  gl::dispatch_groups(groups);
  if (timing_) timed_.back().second.stop();
  gl::barrier();
}

void Ensemble::clear_peaks() { peaks_.view().clear(); }

void Ensemble::store(const Engine& engine, int count, const Place& place) {
  const std::size_t stride = engine.plan().image_stride;
  for_each_page(place, 0, {}, [&](Page page) {
    page.ring.x = count;
    engine.images()
        .part(page.first_voxel * sizeof(glm::vec2), ((count - 1) * stride + page.voxels) * sizeof(glm::vec2))
        .bind(StoreFramesShader::images_binding);
    page.samples.bind(StoreFramesShader::samples_binding);
    launch("store", StoreFramesShader{}, page, {.image_stride = static_cast<int>(stride)},
           {divide_up(page.voxels, 256), divide_up(count, 32), 1});
  });
}

void Ensemble::clear_gram() { gram_.view().clear(); }

bool Ensemble::add_to_gram(const Place& place, const Progress& progress) {
  const int frames = plan_.frames;
  return for_each_page(place, frames, progress, [&](const Page& page) {
    const int runs = divide_up(page.voxels, plan_.run_voxels);
    const int squares = divide_up(frames, gram_side);
    page.samples.bind(GramShader::samples_binding);
    scratch_.view().bind(GramShader::partials_binding);
    launch("gram", GramShader{}, page, {.run_voxels = plan_.run_voxels}, {squares, squares, runs});

    scratch_.view().bind(FoldGramShader::partials_binding);
    gram_.view().bind(FoldGramShader::gram_binding);
    launch("fold", FoldGramShader{limits_.emulated_doubles}, page, {.runs = runs},
           {divide_up(frames, 32), divide_up(frames, 8), 1});
  });
}

std::vector<Complex> Ensemble::gram() const {
  if (!limits_.emulated_doubles) return gram_.view().read<Complex>();
  std::vector<Complex> entries;
  for (const SplitSum& sum : gram_.view().read<SplitSum>()) {
    entries.push_back((Complex(sum.high.x, sum.high.y) + Complex(sum.low.x, sum.low.y)) *
                      std::ldexp(1.0, 2 * (sum.exponent - 127)));
  }
  return entries;
}

void Ensemble::set_vectors(const std::vector<Complex>& vectors) {
  const std::vector<std::complex<float>> rounded(vectors.begin(), vectors.end());
  if (!rounded.empty()) vectors_.view().write(std::as_bytes(std::span(rounded)));
  vector_count_ = static_cast<int>(vectors.size()) / plan_.frames;
}

void Ensemble::project_page(const Page& page, int block) {
  if (vector_count_ == 0) return;
  page.samples.bind(ProjectShader::samples_binding);
  vectors_.view().bind(ProjectShader::vectors_binding);
  scratch_.view().bind(ProjectShader::projections_binding);
  launch("project", ProjectShader{block}, page, {.vector_count = vector_count_},
         {divide_up(page.voxels, 64), divide_up(vector_count_, block), 1});
}

bool Ensemble::project(const Place& place, const ProjectionSink& sink, const Progress& progress) {
  return for_each_page(place, vector_count_, progress, [&](const Page& page) {
    project_page(page, vector_count_ == 1 ? 1 : doppler_block);
    sink(plan_.tiles[place.tile].first_voxel + page.first_voxel, page.voxels, scratch_.view());
  });
}

bool Ensemble::sum(const Place& place, double velocity_per_radian, const Progress& progress) {
  return for_each_page(place, 2 * vector_count_, progress, [&](const Page& page) {
    project_page(page, doppler_block);
    // A tile may begin at any voxel, and a storage block may not.
    const std::size_t first = plan_.tiles[place.tile].first_voxel + page.first_voxel;
    const std::size_t skipped = first % (gl::binding_alignment / sizeof(float));
    const auto part_of = [&](const gl::Buffer& image, std::size_t voxel_bytes) {
      return image.view().part((first - skipped) * voxel_bytes, (skipped + page.voxels) * voxel_bytes);
    };
    page.samples.bind(DopplerSumsShader::samples_binding);
    vectors_.view().bind(DopplerSumsShader::vectors_binding);
    scratch_.view().bind(DopplerSumsShader::projections_binding);
    part_of(echo_, sizeof(glm::vec2)).bind(DopplerSumsShader::echo_binding);
    part_of(power_, sizeof(float)).bind(DopplerSumsShader::power_binding);
    part_of(velocity_, sizeof(float)).bind(DopplerSumsShader::velocity_binding);
    launch("sums", DopplerSumsShader{limits_.emulated_doubles}, page,
           {.vector_count = vector_count_,
            .first_output = static_cast<int>(skipped),
            .velocity_per_radian = static_cast<float>(velocity_per_radian)},
           {divide_up(page.voxels, doppler_lanes), 1, 1});
  });
}

float Ensemble::peak() const { return std::ranges::max(peaks_.view().read<float>()); }

void Ensemble::start_timing() {
  timing_ = true;
  timed_.clear();
}

std::vector<PassTime> Ensemble::take_pass_times() {
  std::vector<PassTime> times;
  for (const auto& [pass, timer] : std::exchange(timed_, {})) times.push_back({pass, timer.seconds()});
  return times;
}

}  // namespace glbeam
