#include "core/io/open.hpp"

#include <tuple>

#include "core/io/bp/reader.hpp"
#include "core/io/container/container.hpp"
#include "core/io/description/description.hpp"
#include "core/io/read/reader.hpp"
#include "core/io/read/series.hpp"
#include "core/io/write/pending_file.hpp"

namespace glbeam::io {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Source> open_by_content(const fs::path& file, const Settings& settings) {
  if (is_bp(file)) return open_bp(file, settings);
  try {
    const NodePtr root = open_container(file);
    if (auto source = root ? read_known_format({root, settings}) : nullptr) return source;
  } catch (const MissingField& missing) {
    throw UnknownFormat(file, missing.what());
  }
  throw UnknownFormat(file,
                      fmt::format("found no channel data of a known format (.bp, {})", known_format_names()));
}

std::unique_ptr<Source> open_one_file(const fs::path& file, const Settings& settings) {
  const auto text = description_text(file);
  return naming(file, [&] {
    return text ? open_description(*text, file.parent_path(), settings)
                : watching(file, [&] { return open_by_content(file, settings); });
  });
}

// A file that describes itself is a recording whatever its shape. A bare array is one if the description
// gives frames like the input's for it, however many.
void protect_like(const Acquisition& input, Settings settings, const FileOpener& described) {
  // Another file may be too quiet for an estimate.
  settings.beamform.center_frequency = input.pulse.center_frequency;
  settings.source.acquisition.reset();
  protect_recordings([raw = input.raw, settings, described](const fs::path& file) {
    try {
      return open_one_file(file, settings) != nullptr;
    } catch (const InputError&) {
      if (!described) return false;
    }
    const RawLayout found = described(file, settings)->acquisition().raw;
    return std::tie(found.events, found.channels, found.samples, found.kind, found.complex) ==
           std::tie(raw.events, raw.channels, raw.samples, raw.kind, raw.complex);
  });
}

}  // namespace

UnknownFormat::UnknownFormat(const fs::path& file, const std::string& cause)
    : InputError("{}: {}; 'glbeam info' shows the file's arrays and a TOML description to fill in",
                 printable(file.string()), printable(cause)),
      file_(std::make_shared<fs::path>(file)) {}

std::unique_ptr<Source> open_recording(const std::vector<fs::path>& files, const Settings& settings) {
  if (files.empty()) throw InputError("no file was given");
  const auto text = description_text(files[0]);
  const bool samples_follow = text && files.size() > 1 && !description_text(files[1]);
  const FileOpener described = [description = files[0], text](const fs::path& file, const Settings& wanted) {
    return naming(description,
                  [&] { return open_description(*text, description.parent_path(), wanted, file); });
  };
  auto source = samples_follow ? open_series({files.begin() + 1, files.end()}, settings, described)
                               : open_series(files, settings, open_one_file);
  protect_like(source->acquisition(), settings, text ? described : FileOpener());
  return source;
}

std::unique_ptr<Source> open_unsaved(const std::string& description, const std::vector<fs::path>& files,
                                     const Settings& settings) {
  return open_series(files, settings, [description](const fs::path& file, const Settings& wanted) {
    return open_description(description, {}, wanted, file);
  });
}

}  // namespace glbeam::io
