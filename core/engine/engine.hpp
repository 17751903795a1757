#pragma once

#include <vector>

#include "core/engine/device_image.hpp"
#include "core/engine/frame_checker.hpp"
#include "core/engine/submissions.hpp"
#include "core/engine/uploader.hpp"
#include "core/gl/programs.hpp"
#include "core/gl/timer.hpp"
#include "core/plan/plan.hpp"

namespace glbeam {

struct PassTime {
  PassInfo pass;  ///< `name` and `variant`: the file, the baked values and the workgroup.
  double seconds = 0;
};

/// Runs a plan on the GPU of the current context.
class Engine {
 public:
  Engine(gl::Programs& programs, const DeviceLimits& limits)
      : programs_(programs), limits_(limits), checker_(programs) {}

  /// Plans for batches of up to `frames`; `plan().frames` says how many fit. Uploaded frames stay if the raw
  /// layout and that number do. After an InputError it is as it was.
  void configure(const Recipe& recipe, int frames = 1, std::optional<Kernel> kernel = {});
  /// For the plans that follow.
  void limit_memory(std::size_t bytes) { limits_.memory_bytes = bytes; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const DeviceLimits& limits() const { return limits_; }

  /// Reads `count` frames and starts copying them to the GPU, beside any work that is still running.
  void upload(Source& source, std::size_t first, int count);

  /// Issues the work for the uploaded frames. False if cancelled.
  bool run(const Progress& progress = {});

  [[nodiscard]] DeviceImage image(int frame = 0) const;
  /// All frames' images, `plan().image_stride` voxels apart. Several always fit one storage block.
  [[nodiscard]] gl::BufferView images() const { return image_.view(); }
  /// The decode pass's output for the last chunk, as shaders/decode.comp lays it out.
  [[nodiscard]] gl::BufferView decoded() const { return decoded_.view(); }

  /// Off by default. The times are those of the latest run; asking waits for it.
  void time_passes(bool on) { timing_ = on; }
  [[nodiscard]] std::vector<PassTime> pass_times();

  /// Every run checks its frames.
  [[nodiscard]] FrameChecker& checker() { return checker_; }

 private:
  struct Timed {
    std::string_view pass;
    gl::Timer timer;
  };

  template <class Shader>
  void launch(std::string_view pass, const Launch<Shader>& work);
  [[nodiscard]] gl::BufferView gather(const Chunk& chunk) const;
  void find_peak();
  bool run_front_end(const Chunk& chunk, Submissions& submissions);
  bool run_slice(const Slice& slice, Submissions& submissions);

  gl::Programs& programs_;
  DeviceLimits limits_;
  Plan plan_;
  double total_terms_ = 0;
  Uploader uploader_;
  std::size_t first_uploaded_ = 0;
  int uploaded_ = 0;
  FrameChecker checker_;
  gl::Buffer raw_, gathered_, decoded_, traces_, image_, carried_;
  gl::Buffer starts_, matrix_, rows_, coefficients_, rotations_, transmits_, receivers_, firings_;
  bool timing_ = false;
  std::vector<Timed> timed_;
  std::size_t timed_count_ = 0;
};

}  // namespace glbeam
