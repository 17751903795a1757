// What the GL thread does: sources, jobs, images and zoomed regions.
#include <algorithm>
#include <utility>

#include "core/runner/runner_loop.hpp"

namespace glbeam {
namespace {

/// Zoomed regions that take less than this keep up with playback and with a dragged slider.
constexpr double quick_detail_seconds = 0.1;

Gallery::Fill fill_with(const PipelineImage& image) {
  return [image](render::Renderer& renderer) { show_image(renderer, image); };
}

}  // namespace

void RunnerLoop::tend_source() {
  std::optional<LoadedSource> loaded;
  std::optional<SourceOrder> order;
  bool dismissed = false;
  orders_ = mailbox_.receive([&](RunnerOrders& orders) {
    dismissed = std::exchange(orders.dismiss_open_error, false);
    loaded = std::exchange(orders.loaded, std::nullopt);
    if (!loading_ || loaded) order = std::exchange(orders.open, std::nullopt);
  });
  if (dismissed) status_.open_error.clear();
  if (loaded) {
    loading_ = false;
    status_.activity.clear();
    if (!order) adopt(*loaded);
  }
  if (failed_reopening_ && needs_reopening(*failed_reopening_, orders_.settings)) failed_reopening_.reset();
  if (!order && !loading_ && opened_.source && needs_reopening(opened_, orders_.settings) &&
      !failed_reopening_) {
    order = {opened_.order.spec, orders_.settings, false};
  }
  if (order) start_loading(*order);
  if (order || loaded || dismissed) report();
}

void RunnerLoop::start_loading(SourceOrder order) {
  loading_ = true;
  status_.activity = "Opening " + source_name(order.spec);
  status_.activity_from = {};
  status_.open_error.clear();
  loader_ = std::jthread([&mailbox = mailbox_, order = std::move(order)] {
    LoadedSource loaded = load_source(order);
    mailbox.send([&](RunnerOrders& orders) { orders.loaded = std::move(loaded); });
  });
}

void RunnerLoop::adopt(const LoadedSource& loaded) {
  const SourceOrder& order = loaded.order;
  if (!loaded.source && order.is_new) {
    status_.open_error = loaded.error;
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
  configured_ = levels_for_ = std::nullopt;
  if (!order.is_new) return;
  ++status_.sources_opened;
  status_.resolved = order.settings;
  status_.image_count = 0;
  status_.image_seconds.clear();
  first_image_ = true;
  orders_ = mailbox_.receive([&](RunnerOrders& orders) {
    orders.settings = order.settings;
    orders.playback = {order.spec.files.empty(), 0};
  });
}

void RunnerLoop::run_jobs() {
  for (const RunnerJob& job : mailbox_.take_jobs()) {
    auto start = RunnerClock::now();
    const auto publish = [&](PlaneTag tag, const PipelineImage& image, const std::vector<PassTime>& passes) {
      gallery_.set_image(tag, nullptr, fill_with(image));
      status_.tagged_images = true;
      timing_.record(status_, passes, RunnerClock::now() - start);
      start = RunnerClock::now();
    };
    Workbench bench{programs_, limits_,
                    pipeline_, progress(job.activity, [] { return false; }),
                    publish,   [&](ImageChoice image) { return gallery_.renderer_of(image); }};
    const auto forget_cancelling = [](RunnerOrders& orders) { orders.cancel_job = false; };
    orders_ = mailbox_.receive(forget_cancelling);
    status_.in_job = true;
    job.run(bench);
    status_.in_job = false;
    status_.activity.clear();
    status_.progress.reset();
    configured_.reset();
    if (!gallery_.outdated()) report();
    attend();
    if (orders_.stop) return;
  }
}

bool RunnerLoop::source_ready() const {
  return opened_.source && !loading_ && !needs_reopening(opened_, orders_.settings);
}

bool RunnerLoop::image_outdated() const { return done_ != Work{orders_.settings, orders_.playback.index}; }

bool RunnerLoop::playing() const {
  return orders_.playback.playing && status_.image_count > 1 && image_error_.empty();
}

void RunnerLoop::configure(const Settings& settings) {
  if (configured_ == settings) return;
  configured_.reset();
  pipeline_.configure(opened_.source, settings);
  configured_ = settings;
  status_.image_count = pipeline_.image_count();
  status_.resolved = pipeline_.resolved_settings();
  BeamformSettings all_transmits = settings.beamform;
  all_transmits.transmits.reset();
  status_.transmits_available = resolved_settings(opened_.source->acquisition(), all_transmits)
                                    .transmits.value_or(opened_.source->acquisition().raw.events);
}

void RunnerLoop::compute_image() {
  const Work work{orders_.settings, orders_.playback.index};
  done_ = work;
  const auto start = RunnerClock::now();
  const auto obsolete = [&] { return image_outdated() || orders_.open; };
  if (levels_for_ != work.settings) {
    // New work may have to compile first, which reports no progress.
    status_.activity = "Beamforming";
    status_.activity_from = levels_for_ ? start + std::chrono::milliseconds(300) : start;
    report();
  }
  bool finished = false;
  attempt(image_error_, [&] {
    configure(work.settings);
    const std::size_t index = std::min(work.index, status_.image_count - 1);
    const auto image = pipeline_.compute(index, progress("Beamforming", obsolete));
    if (!image) return done_.reset();

    const std::vector<PassTime> passes = pipeline_.take_pass_times();
    status_.warnings = pipeline_.warnings();
    status_.notes = pipeline_.notes();
    status_.singular_values = pipeline_.singular_values();
    status_.focus_curve.reset();
    ImageOrigin origin{opened_.order.spec, opened_.source, work.settings, index, pipeline_.frames_of(index)};
    if (const FocusCurve* curve = pipeline_.focus_curve()) {
      status_.focus_curve = *curve;
      // A zoomed region or an export must not search again, over its own region and frame.
      status_.resolved.beamform.sound_speed = origin.settings.beamform.sound_speed =
          pipeline_.recipe().sound_speed;
      origin.settings.autofocus = false;
    }
    gallery_.set_image(PlaneTag::arbitrary, std::make_shared<ImageOrigin>(origin), fill_with(*image));
    if (std::exchange(first_image_, false)) gallery_.refresh_crosshair();
    if (std::exchange(levels_for_, work.settings) != work.settings) {
      gallery_.refresh_levels();
      timing_.restart();
    }
    if (!playing()) timing_.restart();
    timing_.record(status_, passes, RunnerClock::now() - start);
    seconds_per_voxel_ = 0;
    for (const PassTime& pass : passes)
      seconds_per_voxel_ += pass.seconds / static_cast<double>(image->shape.grid.voxels());
    status_.index = index;
    finished = true;
  });
  if (finished && RunnerClock::now() >= views_at_rest_) {
    // Before drawing, or a zoomed view would flicker between coarse and fine.
    for (const Gallery::Detail& detail : details_to_compute(true)) compute_detail(detail);
  }
  status_.activity.clear();
  status_.progress.reset();
  if (!finished) report();
}

std::vector<Gallery::Detail> RunnerLoop::details_to_compute(bool only_quick) {
  std::vector<Gallery::Detail> details;
  std::string reported_by_drawing;
  attempt(reported_by_drawing, [&] { details = gallery_.missing_details(); });
  // The singular vectors of a region are not those of the whole image.
  std::erase_if(details, [](const Gallery::Detail& detail) {
    return chosen_clutter_filter(detail.origin->settings.doppler) == ClutterFilter::svd;
  });
  if (only_quick) {
    std::erase_if(details, [&](const Gallery::Detail& detail) {
      return static_cast<double>(detail.grid.voxels()) * seconds_per_voxel_ > quick_detail_seconds;
    });
  }
  return details;
}

void RunnerLoop::compute_detail(const Gallery::Detail& detail) {
  const auto obsolete = [&] {
    const auto wanted = details_to_compute(playing());
    return image_outdated() || orders_.open ||
           std::find(wanted.begin(), wanted.end(), detail) == wanted.end();
  };
  configured_.reset();
  std::string error;
  const bool succeeded = attempt(error, [&] {
    pipeline_.configure(detail.origin->source, detail.origin->settings, detail.grid);
    const auto image =
        pipeline_.compute(detail.origin->index, progress("Beamforming the zoomed region", obsolete));
    if (image) gallery_.set_detail(detail, fill_with(*image));
  });
  // The view then says that it is only magnified.
  if (!succeeded) gallery_.set_detail(detail, {});
  status_.activity.clear();
  status_.progress.reset();
  if (!gallery_.outdated()) report();
}

void RunnerLoop::advance() {
  const std::chrono::duration<double> period(1 / orders_.playback_rate);
  const auto ticks = std::chrono::duration_cast<RunnerClock::duration>(period);
  next_image_ = std::max(next_image_ + ticks, RunnerClock::now() + ticks / 2);
  mailbox_.receive([&](RunnerOrders& orders) {
    if (orders.playback.playing) orders.playback.index = (orders.playback.index + 1) % status_.image_count;
  });
}

}  // namespace glbeam
