#include "core/runner/source_loader.hpp"

#include <fmt/core.h>

#include "core/model/recipe.hpp"

namespace glbeam {

LoadedSource load_source(const SourceOrder& order) {
  try {
    const std::shared_ptr<Source> source = open_source(order.spec, order.settings);
    if (order.is_new) resolve(source->acquisition(), order.settings.beamform);
    // This finds damaged data, and a demo simulates its phantom here and not on the GL thread.
    std::vector<std::byte> frame(source->acquisition().raw.frame_bytes());
    source->read(0, frame);
    return {order, source, {}};
  } catch (const std::exception& error) {
    return {order, nullptr, error.what()};
  }
}

bool needs_reopening(const SourceOrder& order, const Settings& settings) {
  if (order.settings.source.acquisition != settings.source.acquisition) return true;
  return order.spec.files.empty() && order.settings.beamform.transmits != settings.beamform.transmits;
}

std::string source_name(const SourceSpec& spec) {
  if (spec.files.empty()) {
    return fmt::format("{} demo", spec.demo.empty() ? simulate::demos().front().name : spec.demo);
  }
  const std::string first = spec.files.front().filename().string();
  return spec.files.size() == 1 ? first : fmt::format("{} and {} more", first, spec.files.size() - 1);
}

}  // namespace glbeam
