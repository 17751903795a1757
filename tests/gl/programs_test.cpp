#include <glad/gl.h>
#include <gmock/gmock.h>

#include "core/gl/buffer.hpp"
#include "core/gl/error.hpp"
#include "generated/average.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

// Stands in for average.comp, and writes what an included file says.
class ShaderFolder : public testing::Test {
 protected:
  ShaderFolder() {
    gpu();
    std::filesystem::create_directory(folder / "average");
    write_file(folder / "average/average.comp",
               "// One\n#include \"value.glsl\"\nvoid main() { mean[0] = VALUE; }\n");
    save_value("#define VALUE 1.0\n");
  }

  // By rename, as many editors do.
  void save_value(std::string_view text) const {
    write_file(folder / "value.new", text);
    std::filesystem::rename(folder / "value.new", folder / "value.glsl");
  }

  static float result_of(gl::Programs& programs) {
    const gl::Buffer result("result", std::vector{0.0F});
    result.view().bind(AverageShader::mean_binding);
    programs.dispatch(AverageShader{}, {}, {1, 1, 1});
    return result.view().read<float>()[0];
  }

  TemporaryFolder folder;
};

TEST_F(ShaderFolder, ABrokenIncludeNamesItsLineAndKeepsTheLastGoodProgram) {
  gl::Programs programs({folder.path()});
  EXPECT_EQ(result_of(programs), 1);
  EXPECT_FALSE(programs.reload());

  save_value("#define VALUE 2.0\n\nfloat broken() { return unknown; }\n");
  EXPECT_FALSE(programs.reload());
  EXPECT_THAT(programs.reload_error(), StartsWith("value.glsl:3"));
  EXPECT_EQ(result_of(programs), 1);

  save_value("#define VALUE 3.0\n");
  EXPECT_TRUE(programs.reload());
  EXPECT_EQ(programs.reload_error(), "");
  EXPECT_EQ(result_of(programs), 3);
  EXPECT_EQ(programs.builds(), 3U);
}

TEST_F(ShaderFolder, AShaderThatDoesNotCompileIsAnErrorAndNotABlackImage) {
  save_value("// No value\n");
  gl::Programs programs({folder.path()});
  EXPECT_THAT([&] { result_of(programs); },
              ThrowsMessage<gl::ShaderError>(StartsWith("average/average.comp:3")));
  save_value("#include \"missing.glsl\"\n");
  programs.reload();
  EXPECT_THAT([&] { result_of(programs); },
              ThrowsMessage<gl::ShaderError>(HasSubstr("value.glsl:1: cannot include 'missing.glsl'")));
}

TEST_F(ShaderFolder, TheDiskCacheIsUsedAndRebuiltWhenDamaged) {
  GLint formats = 0;
  glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
  if (formats == 0) GTEST_SKIP() << "this driver cannot save programs";
  const auto start = [&] {
    gl::Programs programs({folder.path(), folder / "cache"});
    return result_of(programs);
  };
  EXPECT_EQ(start(), 1);
  const std::filesystem::path file = *std::filesystem::directory_iterator(folder / "cache");
  const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
  std::filesystem::last_write_time(file, long_ago);
  EXPECT_EQ(start(), 1);
  EXPECT_EQ(std::filesystem::last_write_time(file), long_ago);

  std::string damaged = read_file(file);
  damaged[damaged.size() / 2] ^= 0x55;
  write_file(file, damaged);
  EXPECT_EQ(start(), 1);
  EXPECT_NE(read_file(file), damaged);
}

TEST(ShaderText, LocatesEachDriversErrors) {
  const gl::ShaderText text(
      {"a.comp", "a.glsl", {{"N", 2}}},
      {{"generated/a.glsl", "// header\n"}, {"a.comp", "one\n#include \"b\"\nthree\n"}, {"b", "b1\nb2\n"}});
  EXPECT_EQ(text.text(), "#version 450 core\n#define N 2\n// header\none\nb1\nb2\nthree\n");
  EXPECT_EQ(text.locate("0:4(1): warning: y\n0:6(12): error: x\n"), "b:2: error: x");
  EXPECT_EQ(text.locate("0(7) : error C1: x"), "a.comp:3: error C1: x");
  EXPECT_EQ(text.locate("(0) : error C0: end"), "a.comp:3: error C0: end");
  EXPECT_EQ(text.locate("ERROR: 0:4: x"), "a.comp:1: x");
}

}  // namespace
}  // namespace glbeam::test
