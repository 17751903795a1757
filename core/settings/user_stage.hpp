// A user's stage, as its .meta file declares it. docs/stages.md is the public side of this.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/model/image.hpp"

namespace glbeam {

enum class StagePlace { traces, channels, image, ensemble };

struct StageSetting {
  std::string name;  ///< In GLSL. The choice among several outputs has none.
  std::string key;   ///< For users: with the stage's name in front, so that it is unique.
  std::string type;  ///< real, int, bool, or the name of an enum.
  std::vector<std::string> choices;
  std::string help;
  std::string unit;
  double unit_in_si = 1;
  std::array<double, 2> range{};
  std::array<double, 2> slider{};
  double initial = 0;
  int line = 0;

  /// Points into this.
  [[nodiscard]] SettingInfo info() const {
    return {key, help, unit, unit_in_si, range[0], range[1], slider[0], slider[1]};
  }
  bool operator==(const StageSetting&) const = default;
};

struct StageOutput {
  std::string name;
  Quantity quantity = Quantity::echo;
  int line = 0;
  bool operator==(const StageOutput&) const = default;
};

struct StageDefinition {
  std::filesystem::path file;
  std::filesystem::path glsl_file;
  std::string name;
  StagePlace place = StagePlace::image;
  int reach = 0;  ///< In voxels.
  std::vector<StageSetting> settings;
  std::vector<StageOutput> outputs;
  std::string glsl;
  bool operator==(const StageDefinition&) const = default;
};

struct UserStage {
  std::shared_ptr<const StageDefinition> definition;
  /// Of each setting: in SI units, or the number of a choice.
  std::vector<double> values;

  /// The one that it hands on.
  [[nodiscard]] const StageOutput& output() const;
  [[nodiscard]] UserStage with_defaults() const;
  /// As its files are now, with the values that the user has changed and that still suit. Throws as
  /// `load_stage` does.
  [[nodiscard]] UserStage reloaded() const;

  bool operator==(const UserStage& other) const {
    return values == other.values && (definition == other.definition || *definition == *other.definition);
  }
};

/// Reads a .meta file and its GLSL. Throws an InputError that names the file and the line.
UserStage load_stage(const std::filesystem::path& file);

std::vector<UserStage> stages_on(StagePlace place, std::vector<UserStage> stages);

}  // namespace glbeam
