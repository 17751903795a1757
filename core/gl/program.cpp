#include "core/gl/program.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cstring>

#include "core/gl/error.hpp"

namespace glbeam::gl {
namespace {

template <class GetLog>
std::string info_log(GLuint name, GetLog get_log) {
  std::string log(8192, '\0');
  GLsizei length = 0;
  get_log(name, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

std::vector<GLint> binary_formats() {
  GLint count = 0;
  glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
  std::vector<GLint> formats(count);
  if (count > 0) glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats.data());
  return formats;
}

}  // namespace

Program::Program(std::string_view label) : object_(Object::Kind::program, glCreateProgram(), label) {}

bool Program::linked() const {
  GLint status = GL_FALSE;
  glGetProgramiv(object_.name(), GL_LINK_STATUS, &status);
  return status == GL_TRUE;
}

Program Program::compile(const ShaderText& text, std::string_view label) {
  Program program(label);
  const GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
  glAttachShader(program.object_.name(), shader);
  glDeleteShader(shader);  // It lasts as long as the program.
  const char* source = text.text().c_str();
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != GL_TRUE) throw ShaderError(text.locate(info_log(shader, glGetShaderInfoLog)));

  glProgramParameteri(program.object_.name(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  glLinkProgram(program.object_.name());
  if (!program.linked()) {
    throw ShaderError(std::string(label) + ": " +
                      text.locate(info_log(program.object_.name(), glGetProgramInfoLog)));
  }
  return program;
}

std::optional<Program> Program::from_binary(std::string_view binary, std::string_view label) {
  GLint format = 0;
  if (binary.size() <= sizeof format) return std::nullopt;
  std::memcpy(&format, binary.data(), sizeof format);
  binary.remove_prefix(sizeof format);
  const std::vector<GLint> formats = binary_formats();
  if (std::find(formats.begin(), formats.end(), format) == formats.end()) return std::nullopt;
  Program program(label);
  glProgramBinary(program.object_.name(), format, binary.data(), static_cast<GLsizei>(binary.size()));
  if (!program.linked()) return std::nullopt;
  return program;
}

std::string Program::binary() const {
  GLint length = 0;
  glGetProgramiv(object_.name(), GL_PROGRAM_BINARY_LENGTH, &length);
  if (length == 0 || binary_formats().empty()) return {};
  GLenum format = 0;
  std::string bytes(sizeof format + length, '\0');
  glGetProgramBinary(object_.name(), length, nullptr, &format, bytes.data() + sizeof format);
  std::memcpy(bytes.data(), &format, sizeof format);
  return bytes;
}

int Program::location(const char* name) {
  const auto found = locations_.find(std::string_view(name));
  if (found != locations_.end()) return found->second;
  return locations_[name] = glGetUniformLocation(object_.name(), name);
}

void Program::use() const { glUseProgram(object_.name()); }

void Program::set(const char* name, int value) { glProgramUniform1i(object_.name(), location(name), value); }
void Program::set(const char* name, unsigned value) {
  glProgramUniform1ui(object_.name(), location(name), value);
}
void Program::set(const char* name, float value) {
  glProgramUniform1f(object_.name(), location(name), value);
}
void Program::set(const char* name, const glm::vec2& value) {
  glProgramUniform2fv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::vec3& value) {
  glProgramUniform3fv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::vec4& value) {
  glProgramUniform4fv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::ivec2& value) {
  glProgramUniform2iv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::ivec3& value) {
  glProgramUniform3iv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::ivec4& value) {
  glProgramUniform4iv(object_.name(), location(name), 1, &value.x);
}
void Program::set(const char* name, const glm::uvec2& value) {
  glProgramUniform2uiv(object_.name(), location(name), 1, &value.x);
}

void dispatch_groups(glm::ivec3 groups) { glDispatchCompute(groups.x, groups.y, groups.z); }

void barrier() {
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                  GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                  GL_BUFFER_UPDATE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

}  // namespace glbeam::gl
