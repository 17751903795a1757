// The GL thread's schedule. runner_work.cpp has the work itself.
#include "core/runner/runner_loop.hpp"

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

RunnerLoop::RunnerLoop(RunnerMailbox& mailbox, const RunnerOptions& options, const DeviceLimits& limits)
    : mailbox_(mailbox),
      options_(options),
      limits_(limits),
      programs_(options.folders),
      pipeline_(programs_, limits),
      gallery_(programs_, limits) {
  pipeline_.time_passes();
}

void RunnerLoop::run() {
  for (attend(); !orders_.stop; attend()) {
    tend_source();
    // Readers share libraries that need not be thread-safe, so no source is read while another opens.
    if (!loading_) run_jobs();
    const bool worked = step();
    verify_source();
    if (!worked) sleep();
  }
}

bool RunnerLoop::step() {
  if (!source_ready()) return false;
  if (image_outdated()) {
    compute_image();
    return true;
  }
  const auto now = RunnerClock::now();
  if (const auto details = details_to_compute(playing()); !details.empty() && now >= views_at_rest_) {
    compute_detail(details.front());
    return true;
  }
  if (!playing() || now < next_image_) return false;
  advance();
  return true;
}

void RunnerLoop::sleep() {
  std::optional<RunnerClock::time_point> deadline;
  const auto wake_by = [&](RunnerClock::time_point time) {
    deadline = std::min(deadline.value_or(time), time);
  };
  if (gallery_.outdated()) wake_by(next_draw_);
  if (source_ready() && playing()) wake_by(next_image_);
  if (source_ready() && !details_to_compute(playing()).empty()) wake_by(views_at_rest_);
  if (verifying_) wake_by(RunnerClock::now() + verify_interval);
  const bool idle = !deadline && !loading_;
  if (options_.folders.shaders) wake_by(next_shader_check_);
  mailbox_.sleep(deadline, idle);
}

void RunnerLoop::verify_source() {
  if (std::exchange(verified_source_, opened_.source).lock() != opened_.source && !damage_.empty()) {
    damage_.clear();
    report();
  }
  verifying_ = false;
  if (!source_ready() || !damage_.empty()) return;
  if (!attempt(damage_, [&] { verifying_ = !opened_.source->verify({}); })) report();
}

void RunnerLoop::attend() {
  std::optional<ImageChoice> freeze;
  bool new_settings = false;
  orders_ = mailbox_.receive([&](RunnerOrders& orders) {
    freeze = std::exchange(orders.freeze, std::nullopt);
    if (std::exchange(orders.refresh_levels, false)) gallery_.refresh_levels();
    if (orders.playback.playing && !orders_.playback.playing) timing_.restart();
    new_settings = orders.settings != orders_.settings;
  });
  const auto now = RunnerClock::now();
  if (gallery_.set_views(orders_.views)) views_at_rest_ = now + view_rest_time;
  if (options_.folders.shaders && (new_settings || now >= next_shader_check_)) reload_shaders();
  if (freeze && !attempt(view_error_, [&] { gallery_.freeze(*freeze); })) report();
  if (gallery_.outdated() && now >= next_draw_) draw();
}

void RunnerLoop::reload_shaders() {
  std::string error;
  attempt(error, [&] {
    if (!programs_.reload()) return;
    done_.reset();
    pipeline_.forget_frames();
    gallery_.shaders_changed();
  });
  if (error.empty()) error = programs_.reload_error();
  if (std::exchange(status_.shader_error, error) != error) report();
  next_shader_check_ = RunnerClock::now() + shader_check_interval;
}

void RunnerLoop::draw() {
  attempt(view_error_, [&] { status_.views = gallery_.draw(); });
  status_.volume = gallery_.holds_volume();
  status_.frozen_image = gallery_.renderer_of({.frozen = true}) != nullptr;
  next_draw_ = RunnerClock::now() + pause_between_draws;
  report();
}

void RunnerLoop::report() {
  status_.error = image_error_.empty() ? view_error_ : image_error_;
  if (!damage_.empty()) status_.error = damage_;
  mailbox_.report(status_);
  if (options_.on_change) options_.on_change();
}

bool RunnerLoop::attempt(std::string& error, const std::function<void()>& work) {
  try {
    work();
    error.clear();
    return true;
  } catch (const std::exception& fault) {
    error = fault.what();
    return false;
  }
}

Progress RunnerLoop::progress(std::string activity, std::function<bool()> obsolete) {
  return [this, activity = std::move(activity), obsolete = std::move(obsolete),
          start = RunnerClock::now()](double done) {
    attend();
    const std::chrono::duration<double> elapsed = RunnerClock::now() - start;
    if (elapsed > short_work) {
      status_.activity = activity;
      status_.activity_from = {};
      status_.progress = done;
      report();
    }
    const bool nearly_done = elapsed * (1 - done) < short_work * done;
    return !orders_.stop && !(status_.in_job && orders_.cancel_job) && (nearly_done || !obsolete());
  };
}

}  // namespace glbeam
