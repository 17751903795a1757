#include "bindings/python/beamformer.hpp"

#include <atomic>

#include "bindings/python/gl_threads.hpp"
#include "core/gl/fence.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/autofocus/search.hpp"

namespace glbeam::python {

Beamformer::Beamformer(const Acquisition& acquisition, const Settings& settings, int device,
                       std::optional<std::size_t> gpu_memory)
    : settings_(for_numbers(settings)),
      resolved_(settings_),
      grid_(resolve(acquisition, settings.beamform).grid),
      device_(device),
      gpu_memory_(gpu_memory) {
  resolved_.beamform = resolved_settings(acquisition, settings_.beamform);
  // The grid stays, whatever is beamformed later.
  settings_.beamform.x = resolved_.beamform.x;
  settings_.beamform.y = resolved_.beamform.y;
  settings_.beamform.z = resolved_.beamform.z;
}

Beamformer::~Beamformer() {
  if (gl_threads_lost_in_fork()) static_cast<void>(pipeline_.release());
  if (pipeline_) gl_thread_of(device_).post([this](gl::Programs& /*programs*/) { pipeline_.reset(); }).wait();
}

std::optional<Images> Beamformer::run(const std::shared_ptr<Source>& source,
                                      const std::optional<Span>& frames,
                                      const std::function<bool()>& interrupted) {
  Settings settings = settings_;
  if (frames) settings.source.frames = frames;
  std::atomic<bool> cancelled = false;
  Images images;
  const auto keep = [&](std::size_t /*index*/, const DeviceImage& image) {
    std::vector<float> values = download(image).values;
    if (images.count == 1) {
      images.values = std::move(values);
    } else {
      images.values.reserve(images.count * values.size());
      images.values.insert(images.values.end(), values.begin(), values.end());
    }
  };
  GlThread& thread = gl_thread_of(device_);
  std::future<void> done = thread.post([&](gl::Programs& programs) {
    DeviceLimits limits = thread.device().limits;
    limits.memory_bytes = gpu_memory_.value_or(limits.memory_bytes);
    if (!pipeline_) pipeline_ = std::make_unique<Pipeline>(programs, limits);
    if (found_speed_) {
      settings.autofocus = false;
      settings.beamform.sound_speed = found_speed_;
    }
    pipeline_->configure(source, settings, grid_);
    pipeline_->forget_frames();
    images.count = pipeline_->image_count();
    // The process may end after a cancelled call, and must not while the driver works.
    if (!pipeline_->compute_series(images.count, keep, [&](double /*done*/) { return !cancelled; }))
      return gl::Fence::insert().wait();
    const Report report = pipeline_->report();
    if (const auto* curve = report.find<FocusCurve>()) found_speed_ = curve->optimum;
    images.notes = report.notes;
    images.notes.insert(images.notes.end(), report.warnings.begin(), report.warnings.end());
    images.resolved = pipeline_->resolved_settings();
    images.resolved.source = settings_.source;
  });
  while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    cancelled = cancelled || interrupted();
  }
  if (cancelled) return std::nullopt;
  done.get();
  return images;
}

}  // namespace glbeam::python
