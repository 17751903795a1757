// Maps of tracks, which the viewer shows while they grow.
#include "core/stages/ulm/stage.hpp"
#include "core/viewer/viewer_loop.hpp"

namespace glbeam {

std::optional<Span> ViewerLoop::next_map_groups() const {
  const FrameSelection& selection = pipeline_->selection();
  if (!selection.gathered) return std::nullopt;
  return Span{0, std::min(map_groups_ + 1, selection.group_count())};
}

void ViewerLoop::note_map_growth(ImageOrigin& origin) {
  const auto* contents = status_.report.find<MapContents>();
  if (contents == nullptr) return;
  const FrameSelection& selection = pipeline_->selection();
  map_groups_ = contents->groups;
  map_grows_ = map_groups_ < selection.group_count();
  // An export then gives the map as far as it is shown.
  origin.frames.end = origin.frames.begin + (map_groups_ - 1) * selection.step + selection.frames_per_image;
  origin.settings.doppler.ensemble = static_cast<int>(selection.frames_per_image);
  status_.resolved.ulm =
      resolved_ulm_settings(origin.source->acquisition(), origin.settings, pipeline_->recipe());
  views_.refresh_levels();
}

bool ViewerLoop::show_live_map(const LiveFrames& frames, const DeviceLimits& limits) {
  const Settings settings = requests_.settings;
  // A search would go back to the first frames, which the ring drops.
  if (searches(settings)) throw InputError("a live map cannot search; find the medium in bmode first");
  std::optional<LiveMap>& map = live_maps_.at(static_cast<std::size_t>(frames.tag));
  if (!map || !map->continues_with(frames)) map.emplace(programs_, limits, frames);
  if (!map->take(frames, settings)) return true;

  const auto obsolete = [&] { return requests_.settings != settings || requests_.open; };
  const std::optional<PipelineImage> image = map->compute(progress("Localizing", obsolete));
  if (!image) return false;
  Pipeline& pipeline = map->pipeline();
  PassTimers timers = pipeline.executor().take_timers();
  status_.report = pipeline.report();
  status_.resolved = pipeline.resolved_settings();
  described_.reset();
  // It has no origin, since most of its frames are gone.
  views_.set_image({.tag = frames.tag}, nullptr,
                   [&](render::Renderer& renderer) { show_image(renderer, *image); });
  views_.refresh_levels();
  note_new_image(settings, timers.read(), pipeline.recipe().grid.voxels());
  return true;
}

void ViewerLoop::drop_live_maps() {
  for (std::optional<LiveMap>& map : live_maps_) map.reset();
}

void ViewerLoop::restart_live_maps() {
  for (std::optional<LiveMap>& map : live_maps_) {
    if (map) map->restart();
  }
  live_done_ = {};
}

}  // namespace glbeam
