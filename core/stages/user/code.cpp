#include "core/stages/user/code.hpp"

#include <cctype>

#include "core/gl/error.hpp"
#include "core/model/error.hpp"
#include "generated/user.hpp"

namespace glbeam {
namespace {

std::vector<ShaderVariant::Code> user_code(const UserStage& stage) {
  const StageDefinition& definition = *stage.definition;
  const std::string file = definition.file.string();
  std::vector<ShaderVariant::Code> code;
  for (const StageSetting& setting : definition.settings) {
    if (setting.name.empty()) continue;
    const std::string type = setting.type == "real" ? "float" : setting.type == "bool" ? "bool" : "int";
    code.push_back({file, setting.line, fmt::format("uniform {} {};", type, setting.name)});
    for (std::size_t index = 0; index < setting.choices.size(); ++index)
      code.push_back(
          {file, setting.line, fmt::format("#define {}_{} {}", setting.type, setting.choices[index], index)});
  }
  for (const StageOutput& output : definition.outputs) {
    const char* type = output.quantity == Quantity::echo ? "vec2" : "float";
    code.push_back({file, output.line, fmt::format("{0} {1} = {0}(0.0);", type, output.name)});
  }
  const std::string glsl_file = definition.glsl_file.string();
  const StageOutput& chosen = stage.output();
  // The user's text comes last, so that a missing brace is met at its end.
  code.push_back(
      {file, chosen.line,
       fmt::format("void stage_formula(); vec2 stage_result() {{ stage_formula(); return vec2({}{}); }}",
                   chosen.name, chosen.quantity == Quantity::echo ? "" : ", 0.0")});
  code.push_back({glsl_file, 1, "#define main stage_formula"});
  code.push_back({glsl_file, 1, definition.glsl});
  return code;
}

std::string without_comments(std::string glsl) {
  for (std::size_t at = 0; (at = glsl.find('/', at)) != std::string::npos; ++at) {
    if (glsl[at + 1] == '/')
      glsl.erase(at, glsl.find('\n', at) - at);
    else if (glsl[at + 1] == '*')
      glsl.erase(at, glsl.find("*/", at + 2) - at);
  }
  return glsl;
}

bool has_word(const std::string& glsl, const std::string& word) {
  const auto is_letter = [](char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
  };
  for (std::size_t at = 0; (at = glsl.find(word, at + 1)) != std::string::npos;) {
    if (!is_letter(glsl[at - 1]) && !(is_letter(word.back()) && is_letter(glsl[at + word.size()])))
      return true;
  }
  return false;
}

}  // namespace

Pass with_user_code(Pass pass, const UserStage& stage, double sound_speed, double center_frequency) {
  pass.name = stage.definition->name;
  pass.shader.appended = user_code(stage);
  pass.uniforms.emplace_back("sound_speed", static_cast<float>(sound_speed));
  pass.uniforms.emplace_back("center_frequency", static_cast<float>(center_frequency));
  for (std::size_t index = 0; index < stage.values.size(); ++index) {
    const StageSetting& setting = stage.definition->settings[index];
    const double value = stage.values[index];
    if (setting.name.empty()) continue;
    pass.uniforms.emplace_back(setting.name, setting.type == "real" ? Uniform(static_cast<float>(value))
                                                                    : Uniform(static_cast<int>(value)));
  }
  return pass;
}

void add_grid_uniforms(Pass& pass, const Grid& grid) {
  pass.uniforms.emplace_back("stage_apex", glm::vec3(grid.apex.value_or(Vec3(0))));
  pass.uniforms.emplace_back("stage_origin", glm::vec3(grid.origin));
  for (int index = 0; index < 3; ++index)
    pass.uniforms.emplace_back(fmt::format("stage_step_{}", index), glm::vec3(grid.step(index)));
}

void check_grid(const UserStage& stage, const Grid& grid) {
  for (const char* name : {"position", "spacing"}) {
    if (grid.points && has_word(without_comments(stage.definition->glsl), name))
      throw InputError("the stage {} uses {}, which a list of points does not give it",
                       stage.definition->name, name);
  }
}

ShaderVariant stage_variant(const UserStage& stage) {
  const bool real = stage.output().quantity != Quantity::echo;
  const StagePlace place = stage.definition->place;
  ShaderVariant variant = place == StagePlace::traces     ? TraceStageShader{}.variant()
                          : place == StagePlace::image    ? ImageStageShader{false, real}.variant()
                          : place == StagePlace::channels ? ChannelStageShader{real}.variant()
                                                          : EnsembleStageShader{real}.variant();
  variant.appended = user_code(stage);
  return variant;
}

void compile_stage(gl::Programs& programs, const UserStage& stage) try {
  programs.get(stage_variant(stage));
} catch (const gl::ShaderError& error) {
  // Drivers blame the call, and do not say what hides the function.
  const StageDefinition& definition = *stage.definition;
  const auto refuse_if_called = [&](const std::string& name, int line) {
    if (name.empty() || !has_word(definition.glsl, name + "(")) return;
    throw InputError("{}:{}: '{}' hides the function of that name; give it another name\n{}",
                     definition.file.string(), line, name, error.what());
  };
  for (const StageSetting& setting : definition.settings) refuse_if_called(setting.name, setting.line);
  for (const StageOutput& output : definition.outputs) refuse_if_called(output.name, output.line);
  throw InputError("{}", error.what());
}

}  // namespace glbeam
