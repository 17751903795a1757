#include "core/viewer/viewer.hpp"

#include "core/viewer/viewer_loop.hpp"
#include "core/viewer/viewer_mailbox.hpp"

namespace glbeam {

Viewer::Viewer(ViewerOptions options) : mailbox_(std::make_unique<ViewerMailbox>()), thread_(options.gpu) {
  thread_.post([this, options = std::move(options)](gl::Programs& programs) noexcept {
    ViewerLoop(*mailbox_, options, programs, device().limits).run();
  });
}

Viewer::~Viewer() {
  mailbox_->send([](ViewerRequests& requests) { requests.stop = true; });
}

ViewerStatus Viewer::status() const { return mailbox_->status(); }

void Viewer::open(SourceSpec spec, Settings settings) {
  settings.display = {};
  mailbox_->send([&](ViewerRequests& requests) { requests.open = {std::move(spec), std::move(settings)}; });
}

void Viewer::dismiss_open_error() {
  mailbox_->send([](ViewerRequests& requests) { requests.dismiss_open_error = true; });
}

void Viewer::show_live(LiveFrames frames) {
  auto shared = std::make_shared<const LiveFrames>(std::move(frames));
  mailbox_->send(
      [&](ViewerRequests& requests) { requests.live.at(static_cast<std::size_t>(shared->tag)) = shared; });
}

void Viewer::set_settings(Settings settings) {
  settings.display = {};
  mailbox_->send([&](ViewerRequests& requests) { requests.settings = std::move(settings); });
}

Settings Viewer::settings() const { return mailbox_->requests().settings; }

void Viewer::set_views(std::vector<ViewRequest> views) {
  if (views == mailbox_->requests().views) return;
  mailbox_->send([&](ViewerRequests& requests) { requests.views = std::move(views); });
}

void Viewer::freeze(ImageChoice image) {
  mailbox_->send([&](ViewerRequests& requests) { requests.freeze = image; });
}

void Viewer::refresh_levels() {
  mailbox_->send([](ViewerRequests& requests) { requests.refresh_levels = true; });
}

void Viewer::restart_map() {
  mailbox_->send([](ViewerRequests& requests) { requests.restart_map = true; });
}

Viewer::Playback Viewer::playback() const { return mailbox_->requests().playback; }

void Viewer::play(bool on) {
  mailbox_->send([&](ViewerRequests& requests) { requests.playback.playing = on; });
}

void Viewer::set_playback_rate(double images_per_second) {
  mailbox_->send([&](ViewerRequests& requests) { requests.playback_rate = images_per_second; });
}

void Viewer::seek(std::size_t index) {
  mailbox_->send([&](ViewerRequests& requests) { requests.playback = {false, index}; });
}

void Viewer::cancel_job() {
  mailbox_->send([](ViewerRequests& requests) { requests.cancel_job = true; });
}

void Viewer::wait_until_idle() { mailbox_->wait_until_idle(); }

void Viewer::enqueue(std::string activity, std::function<void(JobContext&)> job) {
  mailbox_->send(ViewerJob{std::move(activity), std::move(job)});
}

}  // namespace glbeam
