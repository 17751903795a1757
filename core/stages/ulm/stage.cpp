#include "core/stages/ulm/stage.hpp"

#include <algorithm>
#include <cmath>

namespace glbeam {
namespace {

const BufferRange track_image{"map of tracks"};

char nearest_axis_name(const Vec3& step) {
  const Vec3 size = glm::abs(step);
  return size.x >= std::max(size.y, size.z) ? 'x' : size.y >= size.z ? 'y' : 'z';
}

}  // namespace

bool UlmStage::configure(const Job& job) {
  const UlmRecipe recipe = resolve_ulm(job.source->acquisition(), job.settings, job.recipe);
  const bool changed = recipe != recipe_ || job.selection != selection_;
  if (recipe.search != recipe_.search) finder_.reset();
  if (recipe.tracking != recipe_.tracking) map_.reset();
  if (recipe.search != recipe_.search || job.selection != selection_ || (!map_ && !keeps_spots_)) forget();
  recipe_ = recipe;
  selection_ = job.selection;
  return changed;
}

void UlmStage::forget() {
  next_image_ = next_frame_ = missed_images_ = fitted_ = 0;
  keeps_spots_ = true;
  spots_ = {};
  map_.reset();
  contents_ = {};
  narrow_ = {};
}

int UlmStage::stack_capacity(const Request& request) const {
  return SpotFinder::capacity_for(recipe_.search, executor_.limits(), request.memory_bytes);
}

Request UlmStage::frames_request(const Request& request) const {
  const std::size_t own = shape().bytes() + SpotFinder::bytes_for(recipe_.search, stack_capacity(request));
  if (own >= request.memory_bytes) {
    throw InputError("the map needs {} MiB of GPU memory, and the limit is {} MiB; lower ulm_scale",
                     (own >> 20) + 1, request.memory_bytes >> 20);
  }
  const Span groups = request.groups.value_or(Span{});
  const std::size_t first = std::max(next_image_, groups.begin * selection_.images_per_group);
  const std::size_t end = groups.end.value_or(selection_.group_count()) * selection_.images_per_group;
  return {input_->shape().grid.box(), first, end - std::min(first, end), request.memory_bytes - own};
}

TrackMap& UlmStage::track_map() {
  if (!map_) map_.emplace(recipe_.tracking).add(spots_);
  return *map_;
}

void UlmStage::empty_stack(std::size_t first) {
  const auto frame_of = [&](std::size_t image) {
    return image / selection_.images_per_group * selection_.step + image % selection_.images_per_group;
  };
  const std::size_t end = first + finder_->stacked();
  SpotFinder::Found found = finder_->find();
  fitted_ += found.spots.size();
  narrow_ += found.narrow;

  std::vector<bool> is_new;
  for (std::size_t image = first; image < end; ++image) {
    is_new.push_back(frame_of(image) >= next_frame_);
    next_frame_ = std::max(next_frame_, frame_of(image) + 1);
  }
  std::erase_if(found.spots, [&](const Spot& spot) { return !is_new[spot.frame]; });
  for (Spot& spot : found.spots) spot.frame = frame_of(first + spot.frame);
  track_map().add(found.spots);
  if (keeps_spots_) spots_.insert(spots_.end(), found.spots.begin(), found.spots.end());

  if (next_image_ > 0) missed_images_ += first - next_image_;
  next_image_ = end;
  contents_.groups = end / selection_.images_per_group;
  contents_.frames += std::ranges::count(is_new, true);
  contents_.points += found.spots.size();
  contents_.threshold_db = found.threshold_db;
}

bool UlmStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  const Request frames = frames_request(request);
  input_->plan(frames);  // First, so that it gives up the memory that is taken here.
  buffers_.assign({{track_image.buffer, shape().bytes()}});
  if (!finder_ || finder_->capacity() != stack_capacity(request))
    finder_.emplace(executor_, recipe_.search, stack_capacity(request));
  finder_->clear();
  if (request.stream) keeps_spots_ = false;  // A stream has no end.

  const auto stack = [&](const Batch& batch) {
    for (int done = 0; done < batch.count;) {
      done += finder_->add(batch, done);
      const std::size_t end = batch.first + done;
      if (finder_->stacked() == finder_->capacity() || end == frames.first + frames.count)
        empty_stack(end - finder_->stacked());
    }
    return true;
  };
  if (frames.count > 0 && !input_->run(frames, stack, progress)) return false;

  const std::vector<float> map =
      values(shape().quantity == Quantity::speed ? UlmMap::speed : UlmMap::density);
  executor_.view(track_image).write(std::as_bytes(std::span(map)));
  return sink({0, {{shape(), track_image}}});
}

std::vector<float> UlmStage::values(UlmMap map) {
  return track_map().values(map, recipe_.frame_rate.value_or(NAN));
}

std::vector<TrackPoint> UlmStage::points() const {
  const std::vector<int> tracks = track_numbers(recipe_.tracking, spots_);
  std::vector<TrackPoint> points;
  points.reserve(spots_.size());
  for (const Spot& spot : spots_) {
    TrackPoint point{.frame = spot.frame,
                     .track = tracks[points.size()],
                     .position = shape().grid.origin + recipe_.tracking.steps * Vec3(spot.index),
                     .level_db = spot.level_db};
    if (recipe_.frame_rate)
      point.time = static_cast<double>(selection_.first_frame + spot.frame) / *recipe_.frame_rate;
    points.push_back(point);
  }
  return points;
}

void UlmStage::report(Report& report) {
  if (contents_.frames > 0) contents_.tracks = track_map().track_count();
  report.details.emplace_back(contents_);
  if (contents_.frames > 0 && contents_.tracks == 0) {
    report.notes.emplace_back(
        contents_.points == 0
            ? "the map is empty, since no bubble is above the threshold; see ulm_threshold"
            : "the map is empty, since no track is long enough; see ulm_min_length and ulm_link_distance");
  }
  if (missed_images_ > 0) {
    report.notes.push_back(fmt::format(
        "the map lacks {} frames, which were gone before there was time for them", missed_images_));
  }
  for (int index = 0; index < 3; ++index) {
    if (2 * narrow_[index] <= fitted_) continue;
    const Vec3 step = recipe_.tracking.steps[index];
    report.notes.push_back(fmt::format(
        "voxels of {:.3g} mm along {} are too coarse for these bubbles, whose positions will cling "
        "to the grid; take more points",
        glm::length(step) * 1e3, nearest_axis_name(step)));
  }
}

}  // namespace glbeam
