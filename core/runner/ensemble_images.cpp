#include "core/runner/ensemble_images.hpp"

#include <algorithm>
#include <future>

namespace glbeam {
namespace {

constexpr std::size_t most_staged_bytes = 1 << 30;

}  // namespace

void EnsembleImages::forget_frames() {
  latest_ = earlier_ = std::nullopt;
  singular_first_frame_.reset();
  staged_ = {};
}

std::optional<Ensemble::Place> EnsembleImages::load(std::size_t tile, std::size_t first_frame,
                                                    const Progress& progress) {
  for (const std::optional<Held>& held : {latest_, earlier_}) {
    if (held && held->place.tile == tile && held->first_frame == first_frame) return held->place;
  }
  const EnsemblePlan& plan = ensemble_.plan();
  const std::optional<Held> before = std::exchange(latest_, std::nullopt);
  earlier_.reset();

  const bool follows = before && before->place.tile == tile && before->first_frame < first_frame;
  const int fresh =
      follows ? static_cast<int>(std::min<std::size_t>(first_frame - before->first_frame, plan.frames))
              : plan.frames;
  const int kept = plan.frames - fresh;
  const bool spares_before = follows && plan.frames + fresh <= plan.rows;
  const Ensemble::Place place{tile, follows ? (before->place.first_row + fresh) % plan.rows : 0};
  if (kept == 0 && !spares_before) ensemble_.clear_peaks();

  beamformer_.plan_for(plan.tiles[tile].grid, fresh, plan.beamforming_bytes);
  const auto store = [&](std::size_t done, int count) {
    ensemble_.store(beamformer_.engine(), count,
                    {tile, (place.first_row + kept + static_cast<int>(done)) % plan.rows});
  };
  if (!beamformer_.run(first_frame + kept, fresh, store, progress)) return std::nullopt;
  latest_ = {place, first_frame};
  if (spares_before) earlier_ = before;
  return place;
}

bool EnsembleImages::for_each_tile(std::size_t first_frame, const TileWork& work, const Progress& progress) {
  const std::size_t tiles = ensemble_.plan().tiles.size();
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    const Progress part = part_of(progress, static_cast<double>(tile), static_cast<double>(tiles));
    if (tile > 0 && part && !part(0)) return false;
    // Beamforming is most of the work.
    const auto place = load(tile, first_frame, part_of(part, 0, 1.25));
    if (!place || !work(*place, part_of(part, 4, 5))) return false;
  }
  return true;
}

bool EnsembleImages::find_singular_basis(const Request& request, const Progress& progress) {
  const EnsemblePlan& plan = ensemble_.plan();
  singular_first_frame_.reset();
  ensemble_.clear_gram();
  if (!for_each_tile(request.first_frame, std::bind_front(&Ensemble::add_to_gram, &ensemble_), progress))
    return false;

  auto solving = std::async(std::launch::async, singular_basis, ensemble_.gram(), plan.frames,
                            request.cutoff_may_change ? plan.frames : request.recipe.cutoff);
  const Progress standing = progress ? [&](double /*done*/) { return progress(1); } : Progress();
  if (request.next_first_frame && plan.rows > plan.frames && !load(0, *request.next_first_frame, standing))
    return false;
  singular_ = solving.get();
  singular_first_frame_ = request.first_frame;
  return true;
}

// Each filtered frame needs the whole ensemble. With tiles, many are therefore made at once and wait on the
// host.
bool EnsembleImages::stage_frames(const Request& request, const Progress& progress) {
  const EnsemblePlan& plan = ensemble_.plan();
  const std::size_t image_bytes = ImageShape{plan.grid}.bytes();
  const std::size_t count =
      std::clamp<std::size_t>(most_staged_bytes / image_bytes, 1, plan.frames - request.frame);
  staged_ = {};
  Staged staged{
      request.recipe, request.first_frame, request.frame, {count, std::vector<std::byte>(image_bytes)}};
  ensemble_.set_vectors(
      basis().filters(request.recipe.cutoff, static_cast<int>(request.frame), static_cast<int>(count)));

  const auto fetch = [&](std::size_t first_voxel, std::size_t voxels, gl::BufferView values) {
    constexpr std::size_t voxel_bytes = sizeof(glm::vec2);
    for (std::size_t index = 0; index < count; ++index) {
      values.part(index * plan.page_voxels * voxel_bytes, voxels * voxel_bytes)
          .read(std::span(staged.images[index]).subspan(first_voxel * voxel_bytes, voxels * voxel_bytes));
    }
  };
  const auto work = [&](const Ensemble::Place& place, const Progress& part) {
    return ensemble_.project(place, fetch, part);
  };
  if (!for_each_tile(request.first_frame, work, progress)) return false;
  staged_ = std::move(staged);
  return true;
}

bool EnsembleImages::filter_frame(const Request& request, const Progress& progress) {
  if (ensemble_.plan().tiles.size() > 1) {
    const bool is_staged = staged_.recipe == request.recipe && staged_.first_frame == request.first_frame &&
                           request.frame >= staged_.frame &&
                           request.frame < staged_.frame + staged_.images.size();
    if (!is_staged && !stage_frames(request, progress)) return false;
    ensemble_.echo().write(staged_.images[request.frame - staged_.frame]);
    return true;
  }
  ensemble_.set_vectors(basis().filters(request.recipe.cutoff, static_cast<int>(request.frame), 1));
  const auto copy = [&](std::size_t first_voxel, std::size_t voxels, gl::BufferView values) {
    const std::size_t bytes = voxels * sizeof(glm::vec2);
    values.part(0, bytes).copy_to(ensemble_.echo().part(first_voxel * sizeof(glm::vec2), bytes));
  };
  const auto work = [&](const Ensemble::Place& place, const Progress& part) {
    return ensemble_.project(place, copy, part);
  };
  return for_each_tile(request.first_frame, work, progress);
}

std::optional<PipelineImage> EnsembleImages::compute(const Request& request, const Progress& progress) {
  const DopplerRecipe& recipe = request.recipe;
  const EnsemblePlan& plan = ensemble_.plan();
  filter_ = recipe.filter;
  Progress rest = progress;
  if (filter_ != ClutterFilter::svd) {
    if (polynomials_.size() < recipe.cutoff) polynomials_ = polynomial_basis(plan.frames, recipe.cutoff);
  } else if (singular_first_frame_ != request.first_frame || singular_.size() < recipe.cutoff) {
    const double share = plan.tiles.size() > 1 ? 0.5 : 0.9;
    if (!find_singular_basis(request, part_of(progress, 0, 1 / share))) return std::nullopt;
    rest = part_of(progress, share / (1 - share), 1 / (1 - share));
  }

  if (recipe.mode == Mode::bmode) {
    if (!filter_frame(request, rest)) return std::nullopt;
    return PipelineImage{{{plan.grid}, ensemble_.echo()}};
  }
  ensemble_.set_vectors(basis().leading(recipe.cutoff));
  const auto sum = [&](const Ensemble::Place& place, const Progress& part) {
    return ensemble_.sum(place, recipe.velocity_per_radian, part);
  };
  if (!for_each_tile(request.first_frame, sum, rest)) return std::nullopt;
  if (recipe.mode == Mode::power) return PipelineImage{{{plan.grid, Quantity::power}, ensemble_.power()}};
  return PipelineImage{
      {{plan.grid, Quantity::velocity}, ensemble_.velocity()}, ensemble_.echo(), ensemble_.power()};
}

}  // namespace glbeam
