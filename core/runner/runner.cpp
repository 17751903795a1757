#include "core/runner/runner.hpp"

#include "core/runner/headless_gpu.hpp"
#include "core/runner/runner_loop.hpp"
#include "core/runner/runner_mailbox.hpp"

namespace glbeam {

RunnerOptions::WithContext headless_context(std::optional<int> device) {
  return [device](const auto& work) { work(context_on(device).device()); };
}

Runner::Runner(RunnerOptions options) : mailbox_(std::make_unique<RunnerMailbox>()) {
  std::promise<gl::DeviceInfo> started;
  std::future<gl::DeviceInfo> device = started.get_future();
  thread_ = std::thread([this, options = std::move(options), started = std::move(started)]() mutable {
    try {
      options.with_context([&](gl::DeviceInfo info) {
        info.limits.memory_bytes = options.gpu_memory.value_or(info.limits.memory_bytes);
        RunnerLoop loop(*mailbox_, options, info.limits);
        started.set_value(info);
        loop.run();
      });
    } catch (...) {
      // A loop that has started reports its faults in the status.
      started.set_exception(std::current_exception());
    }
  });
  try {
    device_ = device.get();
  } catch (...) {
    thread_.join();
    throw;
  }
}

Runner::~Runner() {
  mailbox_->send([](RunnerOrders& orders) { orders.stop = true; });
  thread_.join();
}

RunnerStatus Runner::status() const { return mailbox_->status(); }

void Runner::open(SourceSpec spec, Settings settings) {
  settings.display = {};
  mailbox_->send([&](RunnerOrders& orders) { orders.open = {std::move(spec), std::move(settings)}; });
}

void Runner::dismiss_open_error() {
  mailbox_->send([](RunnerOrders& orders) { orders.dismiss_open_error = true; });
}

void Runner::set_settings(Settings settings) {
  settings.display = {};
  mailbox_->send([&](RunnerOrders& orders) { orders.settings = std::move(settings); });
}

Settings Runner::settings() const { return mailbox_->orders().settings; }

void Runner::set_views(std::vector<ViewRequest> views) {
  if (views == mailbox_->orders().views) return;
  mailbox_->send([&](RunnerOrders& orders) { orders.views = std::move(views); });
}

void Runner::freeze(ImageChoice image) {
  mailbox_->send([&](RunnerOrders& orders) { orders.freeze = image; });
}

void Runner::refresh_levels() {
  mailbox_->send([](RunnerOrders& orders) { orders.refresh_levels = true; });
}

Runner::Playback Runner::playback() const { return mailbox_->orders().playback; }

void Runner::play(bool on) {
  mailbox_->send([&](RunnerOrders& orders) { orders.playback.playing = on; });
}

void Runner::set_playback_rate(double images_per_second) {
  mailbox_->send([&](RunnerOrders& orders) { orders.playback_rate = images_per_second; });
}

void Runner::seek(std::size_t index) {
  mailbox_->send([&](RunnerOrders& orders) { orders.playback = {false, index}; });
}

void Runner::cancel_job() {
  mailbox_->send([](RunnerOrders& orders) { orders.cancel_job = true; });
}

void Runner::wait_until_idle() { mailbox_->wait_until_idle(); }

void Runner::enqueue(std::string activity, std::function<void(Workbench&)> job) {
  mailbox_->send(RunnerJob{std::move(activity), std::move(job)});
}

}  // namespace glbeam
