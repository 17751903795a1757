// A driver's faults, made by standing in for the two calls that report them.
#include <glad/gl.h>
#include <gmock/gmock.h>

#include "core/gl/error.hpp"
#include "core/pipeline/capture.hpp"
#include "core/pipeline/source_spec.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam {
namespace {

struct DriverFault {
  GLenum error;
  GLenum reset;
  std::string message;
};

// From its `first`th question on, the driver answers with the fault.
class FailingDriver {
 public:
  FailingDriver(const DriverFault& fault, int first) {
    fault_ = &fault;
    questions_left_ = first;
    glad_glGetError = []() -> GLenum { return --questions_left_ < 0 ? fault_->error : GL_NO_ERROR; };
    glad_glGetGraphicsResetStatus = []() -> GLenum { return failed() ? fault_->reset : GL_NO_ERROR; };
  }
  FailingDriver(const FailingDriver&) = delete;
  FailingDriver& operator=(const FailingDriver&) = delete;
  ~FailingDriver() {
    glad_glGetError = get_error_;
    glad_glGetGraphicsResetStatus = get_reset_;
  }

  static bool failed() { return questions_left_ < 0; }

 private:
  static inline const DriverFault* fault_ = nullptr;
  static inline int questions_left_ = 0;
  PFNGLGETERRORPROC get_error_ = glad_glGetError;
  PFNGLGETGRAPHICSRESETSTATUSPROC get_reset_ = glad_glGetGraphicsResetStatus;
};

TEST(DriverFaults, AtAnyStepOfACaptureAreNamedAndLeaveNoFile) {
  test::Gpu& gpu = test::gpu();
  Settings settings;
  settings.source.frames = Span{0, 2};
  settings.beamform = {.x = Axis{-4e-3, 4e-3, 8}, .z = Axis{15e-3, 25e-3, 8}, .transmits = 1};
  const auto source = open_source({.demo = "plane-wave"}, settings);

  for (const DriverFault& fault : {DriverFault{GL_OUT_OF_MEMORY, GL_NO_ERROR, "ran out of memory while"},
                                   DriverFault{GL_NO_ERROR, GL_UNKNOWN_CONTEXT_RESET, "context lost"}}) {
    int step = 0;
    for (bool finished = false; !finished; ++step) {
      const test::TemporaryFolder folder;
      const FailingDriver driver(fault, step);
      try {
        Pipeline pipeline(gpu.programs, gpu.limits());
        capture(pipeline,
                {.source = source, .settings = settings, .outputs = {folder / "a.npy", folder / "a.png"}});
        ASSERT_FALSE(FailingDriver::failed()) << "the fault at step " << step << " went unnoticed";
        finished = true;
      } catch (const gl::Error& error) {
        ASSERT_THAT(error.what(), testing::HasSubstr(fault.message));
        ASSERT_TRUE(std::filesystem::is_empty(folder.path())) << "step " << step;
      }
    }
    EXPECT_GT(step, 10);
  }
}

}  // namespace
}  // namespace glbeam
