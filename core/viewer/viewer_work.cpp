// What the GL thread does: sources, jobs, images and zoomed regions.
#include <algorithm>
#include <utility>

#include "core/pipeline/stage_list.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/stages/autofocus/search.hpp"
#include "core/stages/doppler/recipe.hpp"
#include "core/viewer/viewer_loop.hpp"

namespace glbeam {
namespace {

/// Zoomed regions that take less than this keep up with playback and with a dragged slider.
constexpr double quick_detail_seconds = 0.1;

ViewCache::Fill fill_with(const PipelineImage& image) {
  return [image](render::Renderer& renderer) { show_image(renderer, image); };
}

}  // namespace

void ViewerLoop::update_source() {
  std::optional<LoadedSource> loaded;
  std::optional<SourceRequest> order;
  bool dismissed = false;
  requests_ = mailbox_.receive([&](ViewerRequests& requests) {
    dismissed = std::exchange(requests.dismiss_open_error, false);
    loaded = std::exchange(requests.loaded, std::nullopt);
    if (!loading_ || loaded) order = std::exchange(requests.open, std::nullopt);
  });
  if (dismissed) status_.open_error.clear();
  if (loaded) {
    loading_ = false;
    status_.activity.clear();
    if (!order) adopt(*loaded);
  }
  if (failed_reopening_ && needs_reopening(*failed_reopening_, requests_.settings)) failed_reopening_.reset();
  if (!order && !loading_ && opened_.source && needs_reopening(opened_, requests_.settings) &&
      !failed_reopening_) {
    order = {opened_.order.spec, requests_.settings, false};
  }
  if (order) start_loading(*order);
  if (order || loaded || dismissed) report();
}

void ViewerLoop::start_loading(SourceRequest order) {
  loading_ = true;
  status_.activity = "Opening " + source_name(order.spec);
  status_.activity_from = {};
  status_.open_error.clear();
  loader_ = std::jthread([&mailbox = mailbox_, order = std::move(order)] {
    LoadedSource loaded = load_source(order);
    mailbox.send([&](ViewerRequests& requests) { requests.loaded = std::move(loaded); });
  });
}

void ViewerLoop::adopt(const LoadedSource& loaded) {
  const SourceRequest& order = loaded.order;
  if (!loaded.source && order.is_new) {
    status_.open_error = loaded.error;
    if (loaded.survey) status_.unknown = std::make_shared<LoadedSource>(loaded);
    return;
  }
  done_.reset();
  if (!loaded.source) {
    failed_reopening_ = loaded;
    image_error_ = loaded.error;
    return;
  }
  status_.source = loaded.source;
  status_.spec = order.spec;
  opened_ = loaded;
  failed_reopening_.reset();
  levels_for_.reset();
  described_.reset();
  if (!order.is_new) return;
  ++status_.sources_opened;
  status_.resolved = order.settings;
  status_.image_count = 0;
  status_.image_seconds.clear();
  first_image_ = true;
  requests_ = mailbox_.receive([&](ViewerRequests& requests) {
    requests.settings = order.settings;
    requests.playback = {order.spec.is_demo(), 0};
    requests.live = {};
  });
  live_error_.clear();
  drop_live_maps();
  renew_pipeline(limits_);
}

void ViewerLoop::run_jobs() {
  for (const ViewerJob& job : mailbox_.take_jobs()) {
    gave_way_ = ViewerClock::now();
    JobContext context{*pipeline_, progress(job.activity, [] { return false; }),
                       [&](ImageChoice image) { return views_.renderer_of(image); }};
    const auto forget_cancelling = [](ViewerRequests& requests) { requests.cancel_job = false; };
    requests_ = mailbox_.receive(forget_cancelling);
    status_.in_job = true;
    job.run(context);
    status_.in_job = false;
    status_.activity.clear();
    status_.progress.reset();
    configured_.reset();
    if (!views_.outdated()) report();
    poll();
    if (requests_.stop) return;
  }
}

bool ViewerLoop::source_ready() const {
  return opened_.source && !loading_ && !needs_reopening(opened_, requests_.settings);
}

bool ViewerLoop::image_outdated() const {
  return done_ != Work{requests_.settings, requests_.playback.index};
}

bool ViewerLoop::playing() const {
  return requests_.playback.playing && status_.image_count > 1 && image_error_.empty();
}

void ViewerLoop::describe(const ImageOrigin& origin) {
  const Acquisition& acquisition = origin.source->acquisition();
  status_.source = origin.source;
  status_.spec = origin.spec;
  Settings settings = origin.settings;
  const FrameSelection selection = select_frames(settings, origin.source->frame_count());
  if (origin.spec.live) settings.source.frames = Span{0, selection.frames_per_image};
  if (described_ == std::pair(&acquisition, settings)) return;
  status_.resolved = resolved_settings(acquisition, settings, selection);
  BeamformSettings all_transmits = settings.beamform;
  all_transmits.transmits.reset();
  status_.transmits_available =
      resolved_settings(acquisition, all_transmits).transmits.value_or(acquisition.raw.events);
  described_ = {&acquisition, settings};
}

bool ViewerLoop::show(ImageOrigin origin, ImageChoice place, const std::function<bool()>& obsolete) {
  const Settings asked = requests_.settings;
  if (configured_ != std::pair(origin.source, origin.settings)) {
    configured_.reset();
    pipeline_->configure(origin.source, origin.settings);
    configured_ = {origin.source, origin.settings};
    describe(origin);
  }
  const bool is_of_source = !place.tag;
  if (is_of_source) status_.image_count = pipeline_->image_count();
  origin.index = std::min(origin.index, pipeline_->image_count() - 1);
  origin.frames = pipeline_->frames_of(origin.index);
  if (const std::optional<std::size_t> transmits = pipeline_->transmit_count())
    origin.event = used_events(pipeline_->recipe().groups).at(origin.index % *transmits);
  pipeline_->executor().take_timers();
  const auto image =
      pipeline_->compute(origin.index, progress("Beamforming", obsolete), {}, next_map_groups());
  if (!image) return false;

  PassTimers timers = pipeline_->executor().take_timers();
  status_.report = pipeline_->report();
  status_.resolved.beamform.algorithm = origin.algorithm = pipeline_->algorithm();
  if (searches(origin.settings)) {
    const BeamformSettings found = pipeline_->resolved_settings().beamform;
    // A zoomed region or an export must not search again, over its own region and frame.
    origin.settings = settled(origin.settings, found);
    describe(origin);
    status_.resolved.beamform.algorithm = origin.algorithm;
    // Nor must each new frame of a scanner.
    if (origin.spec.live)
      mailbox_.send([&](ViewerRequests& requests) { requests.settings = settled(requests.settings, found); });
  }
  origin.resolved = std::make_shared<Settings>(status_.resolved);
  note_map_growth(origin);
  if (is_of_source) status_.index = origin.index;
  views_.set_image(place, std::make_shared<ImageOrigin>(std::move(origin)), fill_with(*image));
  note_new_image(asked, timers.read(), image->shape.grid.voxels());
  return true;
}

void ViewerLoop::note_new_image(const Settings& settings, const std::vector<PassTime>& passes,
                                std::size_t voxels) {
  if (std::exchange(first_image_, false)) views_.refresh_crosshair();
  if (std::exchange(levels_for_, settings) != settings) {
    views_.refresh_levels();
    timing_.restart();
  }
  if (!moving()) timing_.restart();
  timing_.record(status_, passes, ViewerClock::now() - work_start_);
  // With no beamforming among them, they do not tell what a zoomed region would take.
  if (std::ranges::find(passes, "beamform", &PassTime::name) == passes.end()) return;
  seconds_per_voxel_ = 0;
  for (const PassTime& pass : passes) seconds_per_voxel_ += pass.seconds / static_cast<double>(voxels);
}

void ViewerLoop::finish_image(bool finished) {
  if (finished && ViewerClock::now() >= views_at_rest_) {
    // Before drawing, or a zoomed view would flicker between coarse and fine.
    for (const ViewCache::Detail& detail : details_to_compute(true)) compute_detail(detail);
  }
  status_.activity.clear();
  status_.progress.reset();
  if (!finished) report();
}

void ViewerLoop::compute_image() {
  const Work work{requests_.settings, requests_.playback.index};
  if (std::exchange(done_, work) != work) map_groups_ = 0;
  map_grows_ = false;
  if (levels_for_ != work.settings) {
    // New work may have to compile first, which reports no progress.
    status_.activity = "Beamforming";
    status_.activity_from = levels_for_ ? work_start_ + std::chrono::milliseconds(300) : work_start_;
    report();
  }
  ImageOrigin origin{opened_.order.spec, opened_.source, work.settings, work.index};
  bool finished = false;
  attempt(image_error_, [&] {
    if (origin.spec.live)
      origin.settings = with_client_settings(work.settings, client_settings_, *origin.source);
    finished = show(origin, {.frozen = origin.spec.live}, [&] { return image_outdated() || requests_.open; });
    if (!finished) done_.reset();
  });
  finish_image(finished);
}

std::vector<ViewCache::Detail> ViewerLoop::details_to_compute(bool only_quick) {
  std::vector<ViewCache::Detail> details;
  std::string reported_by_drawing;
  attempt(reported_by_drawing, [&] { details = views_.missing_details(); });
  std::erase_if(details,
                [](const ViewCache::Detail& detail) { return depends_on_grid(detail.origin->settings); });
  if (only_quick) {
    // A scanner's frozen frames stand still while the others move.
    const auto still = opened_.order.spec.live && !playing() ? views_.origin_of({.frozen = true}) : nullptr;
    std::erase_if(details, [&](const ViewCache::Detail& detail) {
      return detail.origin != still &&
             static_cast<double>(detail.grid.voxels()) * seconds_per_voxel_ > quick_detail_seconds;
    });
  }
  return details;
}

void ViewerLoop::compute_detail(const ViewCache::Detail& detail) {
  const auto obsolete = [&] {
    const auto wanted = details_to_compute(moving());
    return (source_ready() && image_outdated()) || requests_.open ||
           std::find(wanted.begin(), wanted.end(), detail) == wanted.end();
  };
  configured_.reset();
  std::string error;
  const bool succeeded = attempt(error, [&] {
    pipeline_->configure(detail.origin->source, detail.origin->settings, detail.grid);
    const auto image =
        pipeline_->compute(detail.origin->index, progress("Beamforming the zoomed region", obsolete));
    if (image) views_.set_detail(detail, fill_with(*image), pipeline_->algorithm());
  });
  // The view then says that it is only magnified.
  if (!succeeded) views_.set_detail(detail, {});
  status_.activity.clear();
  status_.progress.reset();
  if (!views_.outdated()) report();
}

void ViewerLoop::advance() {
  const std::chrono::duration<double> period(1 / requests_.playback_rate);
  const auto ticks = std::chrono::duration_cast<ViewerClock::duration>(period);
  next_image_ = std::max(next_image_ + ticks, ViewerClock::now() + ticks / 2);
  mailbox_.receive([&](ViewerRequests& requests) {
    if (requests.playback.playing)
      requests.playback.index = (requests.playback.index + 1) % status_.image_count;
  });
}

}  // namespace glbeam
