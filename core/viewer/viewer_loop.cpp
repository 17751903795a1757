// The GL thread's schedule. viewer_work.cpp and viewer_live.cpp have the work itself.
#include "core/viewer/viewer_loop.hpp"

#include <algorithm>
#include <utility>

namespace glbeam {
namespace {

using namespace std::chrono_literals;

constexpr auto shader_check_interval = 250ms;
constexpr auto verify_interval = 50ms;
/// Leaves the GPU to the beamformer when images come faster than a screen can show them.
constexpr auto pause_between_draws = 8ms;
/// A zoomed region is beamformed once the wheel has stopped.
constexpr auto view_rest_time = 120ms;
/// Work shorter than this shows no progress bar and is not cancelled, so that a drag gives images on the way.
constexpr std::chrono::duration<double> short_work = 150ms;

}  // namespace

ViewerLoop::ViewerLoop(ViewerMailbox& mailbox, const ViewerOptions& options, gl::Programs& programs,
                       const DeviceLimits& limits)
    : mailbox_(mailbox), options_(options), limits_(limits), programs_(programs), views_(programs_, limits) {
  renew_pipeline(limits);
  if (const auto& folder = options.gpu.folders.shaders)
    status_.shader_hints = gl::unused_shader_hints(*folder);
}

void ViewerLoop::renew_pipeline(const DeviceLimits& limits) {
  configured_.reset();
  pipeline_ = std::make_unique<Pipeline>(programs_, limits);
  pipeline_->executor().time_passes(true);
}

void ViewerLoop::run() {
  for (poll(); !requests_.stop; poll()) {
    update_source();
    // Readers share libraries that need not be thread-safe, so no source is read while another opens.
    if (!loading_) run_jobs();
    const bool worked = step();
    verify_source();
    if (!worked) sleep();
  }
}

bool ViewerLoop::step() {
  const auto now = work_start_ = gave_way_ = ViewerClock::now();
  if (loading_) return false;
  if (std::exchange(shaders_changed_, false)) {
    pipeline_->forget_frames();
    done_.reset();
    live_done_ = {};
    drop_live_maps();
  }
  if (std::exchange(restarts_maps_, false)) restart_live_maps();
  if (source_ready() && image_outdated()) {
    compute_image();
  } else if (const auto frames = outdated_live(); frames && now >= next_live_) {
    show_live(*frames);
    give_way();  // First, so that other work gets the pause.
    next_live_ = ViewerClock::now() + pause_between_draws;
  } else if (source_ready() && map_grows_) {
    compute_image();
  } else if (const auto details = details_to_compute(moving()); !details.empty() && now >= views_at_rest_) {
    compute_detail(details.front());
  } else if (source_ready() && playing() && now >= next_image_) {
    advance();
  } else {
    return false;
  }
  give_way();
  return true;
}

void ViewerLoop::sleep() {
  std::optional<ViewerClock::time_point> deadline;
  const auto wake_by = [&](ViewerClock::time_point time) {
    deadline = std::min(deadline.value_or(time), time);
  };
  if (views_.outdated()) wake_by(next_draw_);
  if (source_ready() && playing()) wake_by(next_image_);
  if (!loading_ && outdated_live()) wake_by(next_live_);
  if (ViewerClock::now() < live_until_) wake_by(live_until_);
  if (!loading_ && !details_to_compute(moving()).empty()) wake_by(views_at_rest_);
  if (verifying_) wake_by(ViewerClock::now() + verify_interval);
  const bool idle = !deadline && !loading_;
  if (watches_files()) wake_by(next_shader_check_);
  mailbox_.sleep(deadline, idle);
}

void ViewerLoop::verify_source() {
  if (std::exchange(verified_source_, opened_.source).lock() != opened_.source && !damage_.empty()) {
    damage_.clear();
    report();
  }
  verifying_ = false;
  if (!source_ready() || !damage_.empty()) return;
  if (!attempt(damage_, [&] { verifying_ = !opened_.source->verify({}); })) report();
}

void ViewerLoop::poll() {
  std::optional<ImageChoice> frozen;
  bool new_settings = false;
  requests_ = mailbox_.receive([&](ViewerRequests& requests) {
    frozen = std::exchange(requests.freeze, std::nullopt);
    if (std::exchange(requests.refresh_levels, false)) {
      views_.refresh_levels();
      views_.refresh_shared_levels();
    }
    if (std::exchange(requests.restart_map, false)) restarts_maps_ = true;
    if (requests.playback.playing && !requests_.playback.playing) timing_.restart();
    new_settings = requests.settings != requests_.settings;
  });
  const auto now = ViewerClock::now();
  if (views_.set_views(requests_.views)) views_at_rest_ = now + view_rest_time;
  if (watches_files() && (new_settings || now >= next_shader_check_)) reload_shaders();
  if (frozen && !attempt(view_error_, [&] { freeze(*frozen); })) report();
  if (views_.outdated() && now >= next_draw_) draw();
}

bool ViewerLoop::watches_files() const {
  return options_.gpu.folders.shaders || !requests_.settings.stages.empty() || !status_.shader_error.empty();
}

void ViewerLoop::reload_stages() {
  const std::vector<UserStage> before = requests_.settings.stages;
  const std::vector<UserStage> after = stage_watcher_.reloaded(before, programs_);
  if (after == before) return;
  mailbox_.send([&](ViewerRequests& requests) {
    if (requests.settings.stages == before) requests.settings.stages = after;
  });
  report();  // The window's widgets change.
}

void ViewerLoop::reload_shaders() {
  std::string error;
  attempt(error, [&] {
    if (const auto& folder = options_.gpu.folders.shaders; folder && programs_.reload()) {
      done_.reset();  // Cancels the work under way.
      shaders_changed_ = true;
      views_.shaders_changed();
      status_.shader_hints = gl::unused_shader_hints(*folder);
    }
    reload_stages();
  });
  if (error.empty()) error = programs_.reload_error();
  if (std::exchange(status_.shader_error, error) != error) report();
  next_shader_check_ = ViewerClock::now() + shader_check_interval;
}

void ViewerLoop::draw() {
  attempt(view_error_, [&] { status_.views = views_.draw(); });
  status_.volume = views_.holds_volume();
  status_.frozen_image = views_.renderer_of({.frozen = true}) != nullptr;
  next_draw_ = ViewerClock::now() + pause_between_draws;
  report();
}

void ViewerLoop::report() {
  status_.error = image_error_.empty() ? view_error_ : image_error_;
  if (!live_error_.empty()) status_.error = live_error_;
  if (!damage_.empty()) status_.error = damage_;
  mailbox_.report(status_);
  if (options_.on_change) options_.on_change();
}

bool ViewerLoop::attempt(std::string& error, const std::function<void()>& work) {
  try {
    work();
    error.clear();
    return true;
  } catch (const std::exception& fault) {
    error = fault.what();
    return false;
  }
}

Progress ViewerLoop::progress(std::string activity, std::function<bool()> obsolete) {
  return [this, activity = std::move(activity), obsolete = std::move(obsolete),
          start = ViewerClock::now()](double done) {
    poll();
    give_way();
    const std::chrono::duration<double> elapsed = ViewerClock::now() - start;
    if (elapsed > short_work) {
      status_.activity = activity;
      status_.activity_from = {};
      status_.progress = done;
      report();
    }
    const bool nearly_done = elapsed * (1 - done) < short_work * done;
    return !requests_.stop && !(status_.in_job && requests_.cancel_job) && (nearly_done || !obsolete());
  };
}

}  // namespace glbeam
