#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"
#include "core/simulate/demo.hpp"

namespace glbeam {

namespace io {
struct Survey;
}

/// What the user asked to see: files or, if there are none, a demo.
struct SourceSpec {
  std::vector<std::filesystem::path> files;
  std::string demo;  ///< Empty for the default one.
  simulate::DemoSize demo_size = simulate::DemoSize::small;
  bool live = false;        ///< A scanner's frames, which cannot be opened again.
  std::string description;  ///< Of the files, while it is being written in the import form.

  [[nodiscard]] bool is_demo() const { return files.empty() && !live; }
  [[nodiscard]] std::string_view demo_name() const {
    return demo.empty() ? simulate::demos().front().name : demo;
  }
  bool operator==(const SourceSpec&) const = default;
};

/// A demo fires `settings.beamform.transmits` events, so it must be opened again when that changes.
std::shared_ptr<Source> open_source(const SourceSpec& spec, const Settings& settings);

/// Null unless `error` is `open_source`'s about a file of no known format, which has numbers to describe.
std::shared_ptr<const io::Survey> survey_after(const std::exception& error);

/// The shell command that writes this source, with these settings, to `output`.
std::string capture_command(const SourceSpec& spec, const Settings& settings, const std::string& output);

}  // namespace glbeam
