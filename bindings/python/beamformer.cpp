#include "bindings/python/beamformer.hpp"

#include "bindings/python/gl_threads.hpp"
#include "core/gl/fence.hpp"
#include "core/model/error.hpp"
#include "core/pipeline/stage_list.hpp"
#include "core/schemes/resolve.hpp"
#include "core/schemes/sector.hpp"
#include "core/stages/autofocus/search.hpp"
#include "core/stages/doppler/singular_values.hpp"
#include "core/stages/ulm/recipe.hpp"

namespace glbeam::python {

Beamformer::Beamformer(const Acquisition& acquisition, const Settings& settings,
                       const std::optional<Grid>& grid, int device, std::optional<std::size_t> gpu_memory)
    : acquisition_(acquisition),
      settings_(for_numbers(settings)),
      resolved_(settings_),
      recipe_(resolve(acquisition, settings_.beamform, grid)),
      image_grid_(recipe_.grid),
      device_(device),
      gpu_memory_(gpu_memory) {
  if (grid && asks_for_sector(settings.beamform))
    throw InputError("points and uneven axes cannot go with a sector");
  resolved_.beamform = resolved_settings(acquisition, settings_.beamform);
  resolved_.ulm = settings_.ulm = resolved_ulm_settings(acquisition, settings_, recipe_);
  if (settings.doppler.mode == Mode::ulm)
    image_grid_ = resolve_ulm(acquisition, settings_, recipe_).shape.grid;
  // The grid stays, whatever is beamformed later. Stated axes would turn the automatic crop off.
  if (cropping_sector(acquisition, settings.beamform, settings.display))
    settings_.display.crop_to_sector = true;
  settings_.beamform.x = resolved_.beamform.x;
  settings_.beamform.y = resolved_.beamform.y;
  settings_.beamform.z = resolved_.beamform.z;
}

Beamformer::~Beamformer() {
  if (gl_threads_lost_in_fork()) static_cast<void>(pipeline_.release());
  if (pipeline_) gl_thread_of(device_).post([this](gl::Programs& /*programs*/) { pipeline_.reset(); }).wait();
}

Settings Beamformer::stated() const {
  const std::scoped_lock lock(found_mutex_);
  return found_ ? settled(settings_, *found_) : settings_;
}

DeviceLimits Beamformer::limits_beside_pipeline(DeviceLimits limits) {
  if (pipeline_ && pipeline_->executor().allocated_bytes() > limits.memory_bytes / 2) pipeline_.reset();
  if (pipeline_) limits.memory_bytes -= pipeline_->executor().allocated_bytes();
  return limits;
}

bool Beamformer::on_device(int device, std::optional<std::size_t> gpu_memory, const DeviceWork& work,
                           const Interrupted& interrupted) {
  std::atomic<bool> cancelled = false;
  GlThread& thread = gl_thread_of(device);
  std::future<void> done = thread.post([&](gl::Programs& programs) {
    DeviceLimits limits = thread.device().limits;
    limits.memory_bytes = gpu_memory.value_or(limits.memory_bytes);
    // The process may end after a cancelled call, and must not while the driver works.
    if (!work(programs, limits, [&](double /*done*/) { return !cancelled; })) gl::Fence::insert().wait();
  });
  while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    cancelled = cancelled || interrupted();
  }
  if (cancelled) return false;
  done.get();
  return true;
}

std::optional<Outcome> Beamformer::compute(const std::shared_ptr<Source>& source,
                                           const std::optional<Span>& frames, const PipelineWork& work,
                                           const Interrupted& interrupted, bool for_channels) {
  Outcome outcome;
  const auto with_pipeline = [&](gl::Programs& programs, const DeviceLimits& limits,
                                 const Progress& progress) {
    if (!pipeline_) pipeline_ = std::make_unique<Pipeline>(programs, limits);
    Settings settings = for_channels ? up_to_channels(stated()) : stated();
    if (frames) settings.source.frames = frames;
    pipeline_->configure(source, settings, grid());
    pipeline_->forget_frames();
    if (!work(*pipeline_, progress)) return false;
    const Report report = pipeline_->report();
    outcome.notes = report.notes;
    outcome.notes.insert(outcome.notes.end(), report.warnings.begin(), report.warnings.end());
    if (const auto* singular = report.find<SingularValues>()) outcome.singular_values = singular->series;
    outcome.resolved = pipeline_->resolved_settings();
    outcome.resolved.source = settings_.source;
    if (const auto* curve = report.find<FocusCurve>();
        searches(settings) && (curve == nullptr || curve->optimum)) {
      const std::scoped_lock lock(found_mutex_);
      found_ = outcome.resolved.beamform;
    }
    return true;
  };
  return on_device(device_, gpu_memory_, with_pipeline, interrupted) ? std::optional(std::move(outcome))
                                                                     : std::nullopt;
}

}  // namespace glbeam::python
