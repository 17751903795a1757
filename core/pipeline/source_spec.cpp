#include "core/pipeline/source_spec.hpp"

#include "core/io/description/survey.hpp"
#include "core/io/open.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"
#include "core/os/shell.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam {

std::shared_ptr<Source> open_source(const SourceSpec& spec, const Settings& settings) {
  for (const auto& file : spec.files) io::protect_input(file);
  for (const UserStage& stage : settings.stages) {
    io::protect_input(stage.definition->file);
    io::protect_input(stage.definition->glsl_file);
  }
  if (!spec.description.empty()) return io::open_unsaved(spec.description, spec.files, settings);
  if (!spec.files.empty()) return io::open_recording(spec.files, settings);
  if (settings.source.acquisition.value_or(0) != 0) {
    throw InputError("acquisition {} does not exist: a demo has only acquisition 0",
                     *settings.source.acquisition);
  }
  return simulate::open_demo(spec.demo_name(), settings.beamform.transmits, spec.demo_size);
}

std::shared_ptr<const io::Survey> survey_after(const std::exception& error) try {
  const auto* unknown = dynamic_cast<const io::UnknownFormat*>(&error);
  if (unknown == nullptr) return nullptr;
  const auto survey = std::make_shared<io::Survey>(unknown->file());
  return survey->is_raw || !survey->arrays.empty() ? survey : nullptr;
} catch (const std::exception&) {
  return nullptr;  // The first error then stands.
}

std::string capture_command(const SourceSpec& spec, const Settings& settings, const std::string& output) {
  std::vector<std::string> words{"glbeam", "capture"};
  for (const auto& file : spec.files) words.push_back(std::filesystem::absolute(file).string());
  if (spec.files.empty() && !spec.demo.empty()) words.push_back("--demo=" + spec.demo);
  for (std::string& flag : settings_flags(settings)) words.push_back(std::move(flag));
  words.insert(words.end(), {"-o", output});
  return os::shell_command(words);
}

}  // namespace glbeam
