#include "core/viewer/source_loader.hpp"

#include <fmt/core.h>

#include "core/model/recipe.hpp"
#include "core/schemes/resolve.hpp"

namespace glbeam {

LoadedSource load_source(const SourceRequest& order) {
  try {
    const std::shared_ptr<Source> source = open_source(order.spec, order.settings);
    if (order.is_new) resolve(source->acquisition(), order.settings.beamform);
    // This finds damaged data, and a demo simulates its phantom here and not on the GL thread.
    std::vector<std::byte> frame(source->acquisition().raw.frame_bytes());
    source->read(0, frame);
    return {order, source, {}};
  } catch (const std::exception& error) {
    return {order, nullptr, error.what(), survey_after(error)};
  }
}

bool needs_reopening(const LoadedSource& loaded, const Settings& settings) {
  if (loaded.order.spec.live) return false;
  const Settings& before = loaded.order.settings;
  if (before.source.acquisition != settings.source.acquisition) return true;
  if (loaded.order.spec.files.empty()) return before.beamform.transmits != settings.beamform.transmits;

  const ReaderInputs inputs =
      loaded.source ? loaded.source->acquisition().reader_inputs : ReaderInputs{true, true};
  return (inputs.sound_speed && before.beamform.sound_speed != settings.beamform.sound_speed) ||
         (inputs.center_frequency && before.beamform.center_frequency != settings.beamform.center_frequency);
}

std::string source_name(const SourceSpec& spec) {
  if (spec.live) return "live frames";
  if (spec.files.empty()) {
    return fmt::format("{} demo", spec.demo_name());
  }
  const std::string first = spec.files.front().filename().string();
  return spec.files.size() == 1 ? first : fmt::format("{} and {} more", first, spec.files.size() - 1);
}

}  // namespace glbeam
