#include "core/live/stream_setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/description/recorded.hpp"
#include "core/io/medium_file.hpp"
#include "core/io/settings_file.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/beamform/plan.hpp"
#include "core/stages/doppler/recipe.hpp"
#include "core/stages/factorized/choice.hpp"
#include "core/stages/ulm/recipe.hpp"

namespace glbeam::live {
namespace {

// The texts come in threes: the caller's folder, a name and a value.
struct Entry {
  std::filesystem::path folder;
  std::string name;
  std::string value;

  [[nodiscard]] std::filesystem::path file() const { return folder / value; }
};

std::vector<Entry> entries_of(std::string_view texts) {
  const std::vector<std::string> parts = split_texts(texts);
  std::vector<Entry> entries;
  for (std::size_t first = 0; first + 3 <= parts.size(); first += 3)
    entries.push_back({parts[first], parts[first + 1], parts[first + 2]});
  return entries;
}

const Entry* find_entry(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

Settings settings_of(const std::vector<Entry>& entries) {
  std::vector<std::filesystem::path> stages;
  for (const Entry& entry : entries) {
    if (entry.name == stage_entry) stages.push_back(entry.file());
  }
  const Entry* file = find_entry(entries, settings_entry);
  Settings settings =
      io::initial_settings(file != nullptr ? std::optional(file->file()) : std::nullopt, stages);
  for (const auto& [folder, name, value] : entries) {
    if (name == stage_entry || name == settings_entry || name.starts_with(description_mark)) continue;
    if (name == "frames") throw InputError("frames cannot be chosen from a stream; push those that you want");
    io::set_any_setting(settings, name, value, Units::typed, folder);
  }
  return settings;
}

// The server's own options lie under the client's.
Settings over_server_options(Settings settings, const std::vector<Entry>& entries, const Budget& budget,
                             const Surroundings& surroundings) {
  BeamformSettings& own = settings.beamform;
  own.precision = own.precision.value_or(budget.precision);
  if (own.algorithm == Algorithm::direct && find_entry(entries, "algorithm") == nullptr)
    own.algorithm = budget.algorithm;
  if (!own.path && !own.medium) own.path = surroundings.path;
  if (own.element_delays.empty()) own.element_delays = surroundings.element_delays;
  return settings;
}

bool reads_alike(const Setup& earlier, const Settings& now) {
  const ReaderInputs& inputs = earlier.acquisition.reader_inputs;
  const BeamformSettings& before = earlier.settings.beamform;
  return earlier.settings.source.acquisition == now.source.acquisition &&
         before.medium.has_value() == now.beamform.medium.has_value() &&
         (!inputs.sound_speed || before.sound_speed == now.beamform.sound_speed) &&
         (!inputs.center_frequency || before.center_frequency == now.beamform.center_frequency);
}

}  // namespace

std::vector<std::string> split_texts(std::string_view texts) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = texts.find('\0')) != std::string_view::npos; texts.remove_prefix(end + 1))
    parts.emplace_back(texts.substr(0, end));
  return parts;
}

Settings StreamChecker::chosen_settings(std::string_view texts) { return settings_of(entries_of(texts)); }

std::shared_ptr<const Setup> StreamChecker::check(std::string_view texts, const Budget& budget,
                                                  const Surroundings& surroundings) {
  if (setup_ && texts == texts_) return setup_;
  const std::vector<Entry> entries = entries_of(texts);
  std::vector<const Entry*> described;
  std::vector<std::string> description;
  for (const char* name : {file_entry, type_entry, axes_entry, revision_entry}) {
    described.push_back(find_entry(entries, name));
    if (described.back() == nullptr) throw InputError("the frames have not been described");
    description.push_back(described.back()->value);
  }
  Settings chosen = settings_of(entries);
  const bool chose_frames = std::exchange(chosen.source.frames, std::nullopt).has_value();
  Setup setup{.settings = over_server_options(chosen, entries, budget, surroundings),
              .chosen = std::make_shared<Settings>(chosen)};
  if (setup_ && description == description_ && reads_alike(*setup_, setup.settings)) {
    if (setup.settings == setup_->settings) return setup_;
    setup.reader = setup_->reader;
  } else {
    setup.reader = std::make_shared<io::PushedFrames>(described[0]->file(), description[1], description[2],
                                                      setup.settings);
  }
  setup.acquisition = setup.reader->acquisition();
  if (!surroundings.medium.empty()) setup.acquisition.medium = surroundings.medium;
  if (setup.acquisition.raw.frame_bytes() > budget.frame_bytes) {
    throw InputError("a frame has {} bytes, and this GPU's limit is {}", setup.acquisition.raw.frame_bytes(),
                     budget.frame_bytes);
  }
  if (setup_ && setup.reader == setup_->reader) {
    setup.meaning = setup_->meaning;
  } else {
    const RawLayout& raw = setup.acquisition.raw;
    const std::string text = fmt::format("{}{} {} {} {} {} {}", io::recorded_description(setup.acquisition),
                                         name_of(raw.kind), raw.samples, raw.channel_stride, raw.event_stride,
                                         raw.frame_samples, fmt::join(raw.channel_map, ","));
    const auto bytes = std::as_bytes(std::span(text));
    setup.meaning.assign(bytes.begin(), bytes.end());
  }
  if (chose_frames)
    setup.acquisition.notes.emplace_back("the settings file's frames do not apply to a stream");

  const Recipe recipe = resolve(setup.acquisition, setup.settings.beamform);
  const FrameSelection selection = select_frames(setup.settings, endless_frames);
  if (uses_ensembles(setup.settings)) resolve_doppler(setup.acquisition, setup.settings, recipe, selection);
  if (selection.gathered) resolve_ulm(setup.acquisition, setup.settings, recipe);
  if (setup.settings.beamform.algorithm == Algorithm::factorized)
    SumChooser().choose(recipe, Algorithm::factorized, budget.limits);
  setup.gpu_bytes = make_plan({recipe, budget.limits}).graph.bytes();

  texts_ = texts;
  description_ = std::move(description);
  return setup_ = std::make_shared<Setup>(std::move(setup));
}

}  // namespace glbeam::live
