// A scanner's frames, on the viewer's GL thread.
#include <algorithm>
#include <utility>

#include "core/model/arithmetic.hpp"
#include "core/settings/settings_text.hpp"
#include "core/viewer/viewer_loop.hpp"

namespace glbeam {
namespace {

/// While a scanner's frames wait, the viewer rests this many times as long as it has worked.
constexpr int rest_per_work = 9;
constexpr std::chrono::seconds longest_rest(1);
/// A scanner that sends nothing for this long is taken to have paused.
constexpr std::chrono::milliseconds live_pause(500);

DeviceLimits limits_beside_server(DeviceLimits limits, std::size_t server_bytes) {
  // In steps, since new limits mean new buffers and the server's history grows with each frame.
  limits.memory_bytes -= std::min(round_up(server_bytes, limits.memory_bytes / 32 + 1), limits.memory_bytes);
  // A scanner's frame may have to wait for two submissions of a view.
  limits.submission_terms /= 16;
  return limits;
}

}  // namespace

Settings with_client_settings(Settings settings, const BeamformSettings& client, const Source& frames) {
  BeamformSettings& own = settings.beamform;
  // Left open, it is fast in a view and full in an export.
  if (!own.precision && client.precision == Precision::full) own.precision = Precision::full;
  if (!own.path && !own.medium) own.path = client.path;
  if (own.element_delays.empty()) own.element_delays = client.element_delays;
  if (own.average == 1 && !uses_ensembles(settings))
    own.average = static_cast<int>(std::min<std::size_t>(client.average, frames.frame_count()));
  settings.source.frames.reset();
  settings.source.frames =
      Span{select_frames(settings, frames.frame_count()).left_over(), frames.frame_count()};
  return settings;
}

std::shared_ptr<const LiveFrames> ViewerLoop::outdated_live() const {
  std::shared_ptr<const LiveFrames> oldest;
  for (const auto& frames : requests_.live) {
    if (!frames ||
        live_done_.at(static_cast<std::size_t>(frames->tag)) == Work{requests_.settings, frames->number})
      continue;
    if (!oldest || frames->number < oldest->number) oldest = frames;
  }
  return oldest;
}

void ViewerLoop::close_source() {
  opened_ = {};
  image_error_.clear();
  status_.image_count = 0;
  status_.client_choices.reset();
  clients_view_ = window_defaults();
  requests_ = mailbox_.receive([](ViewerRequests& requests) {
    requests.settings = window_defaults(requests.settings.stages);
    requests.playback = {};
  });
}

void ViewerLoop::follow_client(const std::shared_ptr<const Settings>& chosen) {
  if (chosen == status_.client_choices) return;
  const auto or_defaults = [](const auto& settings) { return settings ? *settings : Settings{}; };
  const Settings before = or_defaults(std::exchange(status_.client_choices, chosen));
  const Settings after = or_defaults(chosen);
  clients_view_ = with_changes(window_defaults(), {}, after);
  requests_ = mailbox_.receive(
      [&](ViewerRequests& requests) { requests.settings = with_changes(requests.settings, before, after); });
}

void ViewerLoop::show_live(const LiveFrames& frames) {
  if (opened_.source && !opened_.order.spec.live) close_source();
  follow_client(frames.chosen);
  const Settings settings = requests_.settings;
  std::optional<Work>& done = live_done_.at(static_cast<std::size_t>(frames.tag));
  if (!done || done->index != frames.number) live_until_ = ViewerClock::now() + live_pause;
  done = {settings, frames.number};
  live_queued_ = frames.queued;
  const DeviceLimits limits = limits_beside_server(limits_, frames.server_bytes);
  Settings alike = clients_view_;
  alike.display = settings.display;
  if (settings.beamform.algorithm == frames.algorithm) alike.beamform.algorithm = frames.algorithm;
  const bool shows_clients_image = frames.image && settings == alike;
  const auto is_zoomed = [](const ViewRequest& view) { return view.display.zoom > 1; };
  const bool computes =
      !shows_clients_image || opened_.source || std::ranges::any_of(requests_.views, is_zoomed);
  // An idle pipeline would keep frames that the ring has dropped.
  const bool localizes = settings.doppler.mode == Mode::ulm;
  if (!localizes) drop_live_maps();
  if (!computes || (localizes && !opened_.source) || limits != pipeline_->executor().limits())
    renew_pipeline(limits);
  status_.tagged_images = true;

  ImageOrigin origin{.spec = {.live = true}, .source = frames.source, .index = SIZE_MAX};
  bool finished = false;
  attempt(live_error_, [&] {
    if (localizes) {
      finished = show_live_map(frames, limits);
      if (!finished) done.reset();
      return;
    }
    origin.settings = with_client_settings(settings, frames.settings, *frames.source);
    const FrameSelection selection = select_frames(origin.settings, frames.source->frame_count());
    origin.settings.source.frames = origin.frames = selection.frames_of(selection.image_count() - 1);
    if (!shows_clients_image) {
      finished =
          show(origin, {.tag = frames.tag}, [&] { return requests_.settings != settings || requests_.open; });
      if (!finished) done.reset();
      return;
    }
    frames.image_done->wait();
    gave_way_ = ViewerClock::now();  // That was the client's own work.
    origin.index = 0;
    describe(origin);
    status_.resolved.beamform.algorithm = origin.algorithm = frames.algorithm;
    status_.report = {};
    views_.set_image(
        {.tag = frames.tag}, std::make_shared<ImageOrigin>(origin),
        [&](render::Renderer& renderer) { renderer.set_image(frames.shape, frames.image->view()); });
    // The times and the rate are then the server's.
    for (const PassTime& pass : frames.passes)
      work_start_ -=
          std::chrono::duration_cast<ViewerClock::duration>(std::chrono::duration<double>(pass.seconds));
    timing_.skip(frames.number -
                 std::min(frames.number, std::exchange(next_live_number_, frames.number + 1)));
    note_new_image(settings, frames.passes, frames.shape.grid.voxels());
    finished = true;
  });
  // The panels need a source even to mend the settings that failed.
  status_.source = frames.source;
  status_.spec = origin.spec;
  finish_image(finished);
}

void ViewerLoop::freeze(ImageChoice image) {
  views_.freeze(image);
  const std::shared_ptr<const ImageOrigin> origin = views_.origin_of(image);
  if (image.frozen || !origin || !origin->spec.live) return;
  opened_ = {{origin->spec}, origin->source};
  client_settings_ = origin->settings.beamform;
  for (const auto& frames : requests_.live) {
    if (frames && &frames->source->acquisition() == &origin->source->acquisition())
      client_settings_ = frames->settings;
  }
  done_.reset();
  requests_ = mailbox_.receive([&](ViewerRequests& requests) {
    requests.playback = {false, origin->source->frame_count() - 1};
  });
}

void ViewerLoop::give_way() {
  if (!live_queued_) return;
  const auto now = ViewerClock::now();
  const auto until = now + std::min<ViewerClock::duration>(rest_per_work * (now - gave_way_), longest_rest);
  while (*live_queued_ > 0 && !requests_.stop && ViewerClock::now() < until) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    poll();
  }
  gave_way_ = ViewerClock::now();
}

}  // namespace glbeam
