#include <gmock/gmock.h>

#include "meta/compiler/emit.hpp"

namespace glbeam::meta {
namespace {

using testing::HasSubstr;

std::string error_in(const std::string& text) {
  try {
    compile({{"a.meta", text}});
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(MetaCompiler, ErrorsGiveFileLineAndColumn) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"// note\nconst a = ;", "a.meta:2:11: error: expected a whole number, found ';'"},
      {"enum A { x }\nenum A { y }", "a.meta:2:6: error: 'A' is declared twice"},
      {"struct S {\n  a: mat3;\n}", "a.meta:2:6: error: 'mat3' is not a type that can be used here"},
      {"const a = 1; $", "a.meta:1:14: error: unexpected character '$'"},
      {"enum A { x", "a.meta:1:11: error: expected '}', found the end of the file"},
      {R"(shader S "s" { workgroup(n, 1, 1); })",
       "a.meta:1:26: error: 'n' is not a baked number or a constant"},
      {R"(shader S "s" { })", "a.meta:1:8: error: the shader has no workgroup"},
      {R"(settings S "" { a: int help(""); })", "a.meta:1:17: error: 'a' has no range"},
      {R"(settings S "" { a: int range(0, 1) default(2) help(""); })",
       "a.meta:1:44: error: '2' is outside the range"},
      {R"(enum E { x } settings S "" { a: E default(y) help(""); })",
       "a.meta:1:43: error: 'y' is not a member of E"},
      {"library A matlab B; struct S { next: S; }",
       "a.meta:1:38: error: 'S' is not a type that can be used here"},
      {"library A matlab B; enum E { X, Y = Z }", "a.meta:1:37: error: 'Z' is not a member of E"},
      {"library A matlab B; struct S { a: u8; } struct T { union { s: S; } }",
       "a.meta:1:63: error: 'S' is not a struct of 4-byte numbers"},
      {"settings S \"open", "a.meta:1:12: error: a string must end on its line, and hold no backslash"}};
  for (const auto& [text, message] : cases) EXPECT_EQ(error_in(text), message);
}

TEST(MetaCompiler, NestingIsLimited) {
  EXPECT_THAT(error_in(R"(shader S "s" { workgroup()" + std::string(100000, '(')),
              HasSubstr("more than 32 deep"));
}

TEST(MetaCompiler, AShaderGivesMatchingCppAndGlsl) {
  const Files output = compile({{"kinds.meta", "enum Mode { slow, very_fast }\r\n"}, {"sum.meta", R"(
    shader BigSum "sum.comp" {
      bake lanes: int;
      bake mode: Mode;
      workgroup(lanes, 1, 1);
      shared partial: vec2[lanes * 2];
      buffer values: readonly vec2;
      image picture: writeonly image2D rgba8;
      buffer words: readwrite;
      uniform count: int;
    })"}});
  const std::string& cpp = output.at("sum.hpp");
  const std::string& glsl = output.at("big_sum.header.glsl");
  EXPECT_THAT(cpp, HasSubstr("#include \"generated/kinds.hpp\""));
  EXPECT_THAT(cpp, HasSubstr("words_binding = 1;"));
  EXPECT_THAT(glsl, HasSubstr("#define WORDS_BUFFER layout(std430, binding = 1) restrict buffer"));
  EXPECT_THAT(cpp, HasSubstr("picture_binding = 0;"));
  EXPECT_THAT(cpp, HasSubstr("std::size_t{8} * (int{lanes} * 2)"));
  EXPECT_THAT(glsl, HasSubstr("shared vec2 partial[LANES * 2];"));
  EXPECT_THAT(output.at("kinds.hpp"), HasSubstr(R"({"slow", "very-fast"})"));
  EXPECT_THAT(output.at("kinds.glsl"), HasSubstr("#define Mode_very_fast 1"));
}

TEST(MetaCompiler, ALibraryGivesCAndMatlab) {
  const Files output = compile({{"a_lib.meta", R"(library Scanner matlab M;
    enum Mode matlab Speed { Slow, "4X", Lazy = Slow }
    struct Sine { cycles: f32; count: u32; }
    struct PulseParameters matlab Pulse { mode: Mode; union { long_sine: Sine; } }
    function send(pulse: const PulseParameters*): u32 "Sends.";)"}});
  const std::string& c = output.at("a_lib.h");
  EXPECT_THAT(c, HasSubstr("ScannerMode_4X = 1,\n  ScannerMode_Count = 2,\n  ScannerMode_Lazy = 0\n}"));
  EXPECT_THAT(c, HasSubstr("// Sends.\nuint32_t scanner_send(const ScannerPulseParameters *pulse);"));
  EXPECT_THAT(output.at("a_lib_python_ffi.h"), testing::Not(HasSubstr("#i")));
  EXPECT_THAT(output.at("matlab/a_lib_matlab.h"), HasSubstr("ScannerMode mode;\n  uint8_t data[8];"));
  EXPECT_THAT(output.at("matlab/MSpeed.m"), HasSubstr("m4X (1)"));
  EXPECT_THAT(output.at("matlab/MPulse.m"), HasSubstr("data(1,8) uint8"));
  EXPECT_THAT(output.at("matlab/+MPulseParameters/LongSine.m"),
              HasSubstr("bytes(5:8) = typecast(obj.count, 'uint8');"));
}

TEST(MetaCompiler, SettingsAreStoredInSiUnits) {
  const Files output = compile({{"a.meta", R"(settings S "T" {
    offset: real unit("us") range(-5, 5) default(2) help("h");
    speed: real range(1, 2) help("h"); })"}});
  EXPECT_THAT(output.at("a.hpp"), HasSubstr("double offset = 2 * 1e-6;"));
  EXPECT_THAT(output.at("a.hpp"), HasSubstr("std::optional<double> speed;"));
  EXPECT_THAT(error_in(R"(settings S "T" { rate: real unit("kHz") range(1, 2) help("h"); })"),
              HasSubstr("is not a known unit"));
}

}  // namespace
}  // namespace glbeam::meta
