// Sources that stand on files: they name the file in every error, and notice when it changes.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/io/container/reading_file.hpp"
#include "core/model/error.hpp"
#include "core/model/source.hpp"
#include "core/settings/settings.hpp"

namespace glbeam::io {

/// `text` with a ? for each control character, so that names from a file keep a message on one line.
std::string printable(std::string text);

/// Returns `action()`, and puts the file's name in front of any InputError.
template <class Action>
auto naming(const std::filesystem::path& file, const Action& action) {
  const std::string name = printable(file.string());
  const ReadingFile reading(name);
  try {
    return action();
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    if (message.starts_with(name + ":")) throw;
    throw InputError("{}: {}", name, printable(std::string(message)));
  }
}

/// The source that `open` returns. Reading fails once `file` is no longer as it was. It also warns of, and
/// verifies, the parameters that `open` read.
std::unique_ptr<Source> watching(const std::filesystem::path& file,
                                 const std::function<std::unique_ptr<Source>()>& open);

using FileOpener = std::function<std::unique_ptr<Source>(const std::filesystem::path&, const Settings&)>;

/// The frames of several files, which must share one acquisition. One file is open at a time, apart
/// from a few that are being unpacked or verified.
std::unique_ptr<Source> open_series(std::vector<std::filesystem::path> files, const Settings& settings,
                                    FileOpener open);

}  // namespace glbeam::io
