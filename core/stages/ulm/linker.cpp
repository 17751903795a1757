#include "core/stages/ulm/linker.hpp"

#include <algorithm>

namespace glbeam {
namespace {

/// Where the mean of its last few steps leads.
glm::vec3 heading_of(const Track& track) {
  constexpr std::size_t most_steps = 4;
  const std::size_t steps = std::min(track.indices.size() - 1, most_steps);
  const glm::vec3& last = track.indices.back();
  if (steps == 0) return last;
  return last + (last - track.indices[track.indices.size() - 1 - steps]) / static_cast<float>(steps);
}

float square_of(const glm::vec3& vector) { return glm::dot(vector, vector); }

}  // namespace

Linker::Linker(const Tracking& tracking)
    : steps_(tracking.steps / tracking.link_distance), min_length_(tracking.min_length) {
  Vec3 longest(0);
  for (int index = 0; index < 3; ++index) {
    const Vec3 edge = tracking.steps[index] * (tracking.counts[index] - 1.0);
    if (glm::length(edge) > glm::length(longest)) longest = edge;
  }
  sweep_ = glm::normalize(longest);
}

std::vector<Linker::Pair> Linker::pairs_within_reach(std::span<const Spot> spots) const {
  // Sorted along one direction, so that a track looks only at a slab of them.
  struct Placed {
    float along;
    glm::vec3 position;
    int spot;
  };
  std::vector<Placed> placed;
  placed.reserve(spots.size());
  for (const Spot& spot : spots) {
    const glm::vec3 position = steps_ * spot.index;
    placed.push_back({glm::dot(position, sweep_), position, static_cast<int>(placed.size())});
  }
  std::ranges::sort(placed, {}, &Placed::along);

  std::vector<Pair> pairs;
  pairs.reserve(2 * open_.size());
  for (std::size_t track = 0; track < open_.size(); ++track) {
    const glm::vec3 last = steps_ * open_[track].indices.back();
    const glm::vec3 heading = steps_ * heading_of(open_[track]);
    const float along = glm::dot(last, sweep_);
    for (auto near = std::ranges::lower_bound(placed, along - 1, {}, &Placed::along);
         near != placed.end() && near->along <= along + 1; ++near) {
      if (square_of(near->position - last) <= 1)
        pairs.push_back({square_of(near->position - heading), static_cast<int>(track), near->spot});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

void Linker::add_frame(std::span<const Spot> spots, const TrackSink& ended) {
  std::vector<Track> tracks(spots.size());
  if (spots.front().frame == next_frame_) {
    for (const Pair& pair : pairs_within_reach(spots)) {
      if (tracks[pair.spot].spots.empty()) std::swap(tracks[pair.spot], open_[pair.track]);
    }
  }
  visit_open(ended);
  for (std::size_t spot = 0; spot < spots.size(); ++spot) {
    tracks[spot].indices.push_back(spots[spot].index);
    tracks[spot].spots.push_back(spots_added_++);
  }
  open_ = std::move(tracks);
  next_frame_ = spots.front().frame + 1;
}

void Linker::add(std::span<const Spot> spots, const TrackSink& ended) {
  while (!spots.empty()) {
    const auto end = std::ranges::upper_bound(spots, spots.front().frame, {}, &Spot::frame);
    add_frame({spots.begin(), end}, ended);
    spots = {end, spots.end()};
  }
}

void Linker::visit_open(const TrackSink& sink) const {
  for (const Track& track : open_) {
    if (track.spots.size() >= min_length_) sink(track);
  }
}

std::vector<int> track_numbers(const Tracking& tracking, std::span<const Spot> spots) {
  std::vector<std::vector<std::size_t>> tracks;
  const auto keep = [&](const Track& track) { tracks.push_back(track.spots); };
  Linker linker(tracking);
  linker.add(spots, keep);
  linker.visit_open(keep);
  std::ranges::sort(tracks);

  std::vector<int> numbers(spots.size(), -1);
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    for (const std::size_t spot : tracks[track]) numbers[spot] = static_cast<int>(track);
  }
  return numbers;
}

}  // namespace glbeam
