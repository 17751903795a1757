#include "core/settings/user_stage.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "core/model/error.hpp"
#include "core/settings/value_text.hpp"
#include "meta/compiler/names.hpp"

namespace glbeam {
namespace {

constexpr int default_reach = 8;
constexpr std::uintmax_t most_stage_bytes = 1 << 20;

std::string stage_text(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  std::ifstream stream(file, std::ios::binary);
  if (error || !stream) throw InputError("{}: no such file, or it cannot be read", file.string());
  if (bytes > most_stage_bytes) throw InputError("{}: a stage's file may have up to 1 MiB", file.string());
  std::ostringstream contents;
  contents << stream.rdbuf();
  const std::string text = contents.str();
  if (text.find('\0') != std::string::npos) throw InputError("{}: this is not text in UTF-8", file.string());
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

StageSetting declared_setting(const meta::Setting& declared, const std::string& stage,
                              const meta::Symbols& symbols) {
  const auto text = [&](const char* attribute, std::size_t index = 0) {
    const auto found = declared.attributes.find(attribute);
    return found == declared.attributes.end() ? "" : found->second.at(index).text;
  };
  const auto pair = [&](const char* attribute) {
    return std::array{parse_real(text(attribute), 0).value_or(0),
                      parse_real(text(attribute, 1), 0).value_or(0)};
  };
  StageSetting setting{.name = declared.name.text,
                       .key = stage + "_" + declared.name.text,
                       .type = declared.type.text,
                       .help = text("help"),
                       .unit = text("unit"),
                       .unit_in_si = parse_real(meta::unit_factors().at(text("unit")), 0).value_or(1),
                       .range = pair("range"),
                       .slider = pair(text("slider").empty() ? "range" : "slider"),
                       .line = declared.name.line};
  if (setting.type == "bool") {
    setting.initial = text("default") == "true" ? 1 : 0;
  } else if (setting.type == "real" || setting.type == "int") {
    const auto exponent = static_cast<int>(std::lround(std::log10(setting.unit_in_si)));
    setting.initial = parse_real(text("default"), exponent).value_or(0);
  } else {
    for (const meta::Token& member : symbols.at(setting.type).enumeration->members) {
      if (member.text == text("default")) setting.initial = static_cast<double>(setting.choices.size());
      setting.choices.push_back(member.text);
    }
  }
  return setting;
}

StageDefinition declared_stage(const std::filesystem::path& file) {
  const std::vector modules{meta::parse(file.string(), stage_text(file))};
  const meta::Symbols symbols = meta::check(modules);
  const meta::Module& module = modules.front();
  if (module.stages.size() != 1 || !module.constants.empty() || !module.structs.empty() ||
      !module.records.empty() || !module.groups.empty() || !module.shaders.empty()) {
    throw InputError("{}:1: a stage's file declares one stage, and beside it only enums", file.string());
  }
  const meta::Stage& declared = module.stages.front();
  StageDefinition stage{.file = file,
                        .glsl_file = file.parent_path() / declared.file.text,
                        .name = declared.name.text,
                        .place = declared.place.text == "traces"     ? StagePlace::traces
                                 : declared.place.text == "channels" ? StagePlace::channels
                                 : declared.place.text == "image"    ? StagePlace::image
                                                                     : StagePlace::ensemble,
                        .reach = declared.reach                      ? std::stoi(declared.reach->text)
                                 : declared.place.text == "channels" ? 0
                                                                     : default_reach};
  for (const meta::Setting& setting : declared.settings)
    stage.settings.push_back(declared_setting(setting, stage.name, symbols));
  StageSetting choice{.key = stage.name + "_output", .help = "Which of its outputs the stage gives."};
  for (const meta::Field& output : declared.outputs) {
    stage.outputs.push_back({output.name.text,
                             output.type.text == "complex" ? Quantity::echo : Quantity::amplitude,
                             output.name.line});
    choice.choices.push_back(output.name.text);
  }
  if (stage.outputs.size() > 1) stage.settings.push_back(std::move(choice));

  if (!std::filesystem::exists(stage.glsl_file))
    throw meta::Error(declared.file, "there is no file " + stage.glsl_file.string());
  stage.glsl = stage_text(stage.glsl_file);
  if (stage.glsl.find("main") == std::string::npos)
    throw InputError("{}:1: a stage needs the function void main()", stage.glsl_file.string());
  return stage;
}

}  // namespace

UserStage load_stage(const std::filesystem::path& file) try {
  if (file.extension() != ".meta") throw InputError("{}: a stage is given by its .meta file", file.string());
  return UserStage{std::make_shared<StageDefinition>(declared_stage(std::filesystem::absolute(file)))}
      .with_defaults();
} catch (const meta::Error& error) {
  throw InputError("{}", error.what());
}

const StageOutput& UserStage::output() const {
  return definition->outputs.at(definition->outputs.size() > 1 ? static_cast<std::size_t>(values.back()) : 0);
}

UserStage UserStage::with_defaults() const {
  UserStage stage{definition};
  for (const StageSetting& setting : definition->settings) stage.values.push_back(setting.initial);
  return stage;
}

UserStage UserStage::reloaded() const {
  UserStage stage = load_stage(definition->file);
  for (std::size_t index = 0; index < stage.values.size(); ++index) {
    const StageSetting& setting = stage.definition->settings[index];
    const auto old = std::ranges::find(definition->settings, setting.name, &StageSetting::name);
    if (old == definition->settings.end() || old->type != setting.type || old->unit != setting.unit) continue;
    const double value = values[old - definition->settings.begin()];
    if (value == old->initial) continue;
    if (!setting.choices.empty()) {
      const auto same = std::ranges::find(setting.choices, old->choices.at(static_cast<std::size_t>(value)));
      if (same != setting.choices.end())
        stage.values[index] = static_cast<double>(same - setting.choices.begin());
    } else if (setting.type == "bool") {
      stage.values[index] = value;
    } else {
      stage.values[index] =
          std::clamp(value, setting.range[0] * setting.unit_in_si, setting.range[1] * setting.unit_in_si);
    }
  }
  return stage;
}

std::vector<UserStage> stages_on(StagePlace place, std::vector<UserStage> stages) {
  std::erase_if(stages, [&](const UserStage& stage) { return stage.definition->place != place; });
  return stages;
}

}  // namespace glbeam
