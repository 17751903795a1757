#include <cmath>

#include "bindings/python/bind.hpp"
#include "core/stages/ulm/stage.hpp"

namespace glbeam::python {
namespace {

/// The density, the speed, a row of seven numbers for each point, and the notes.
nb::tuple localize_bubbles(BeamformerHandle& self, const SourceHandle& source) {
  if (self.beamformer->settings().doppler.mode != Mode::ulm)
    throw InputError("localize needs a beamformer with mode='ulm'");
  std::vector<float> density;
  std::vector<float> speed;
  std::vector<double> rows;
  const auto gather = [&](Pipeline& pipeline, const Progress& progress) {
    const auto ignore = [](std::size_t /*index*/, const PipelineImage& /*image*/) {};
    if (!pipeline.compute_series(1, ignore, progress)) return false;
    UlmStage& stage = pipeline.localizer();
    density = stage.values(UlmMap::density);
    speed = stage.values(UlmMap::speed);
    for (const auto& [frame, time, track, at, level_db] : stage.points()) {
      rows.insert(rows.end(), {static_cast<double>(frame), time.value_or(NAN), static_cast<double>(track),
                               at.x, at.y, at.z, level_db});
    }
    return true;
  };
  const std::vector<std::string> notes = compute(self, source, std::nullopt, gather);
  return nb::make_tuple(to_numpy(std::move(density)), to_numpy(std::move(speed)), to_numpy(std::move(rows)),
                        notes);
}

}  // namespace

void bind_localization(nb::module_& module) { module.def("localize", localize_bubbles); }

}  // namespace glbeam::python
