#pragma once

#include <functional>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/plan/ensemble_plan.hpp"

namespace glbeam {

/// Beamformed frames of one tile on the GPU, and the passes over them.
class Ensemble {
 public:
  /// Where some frames lie.
  struct Place {
    std::size_t tile = 0;
    int first_row = 0;
  };
  /// Adjacent voxels of the whole grid. `values` has a row of `plan().page_voxels` for each vector.
  using ProjectionSink =
      std::function<void(std::size_t first_voxel, std::size_t voxels, gl::BufferView values)>;

  Ensemble(gl::Programs& programs, const DeviceLimits& limits, EnsemblePlan plan);
  [[nodiscard]] const EnsemblePlan& plan() const { return plan_; }

  /// Forgets the range of the frames so far, which sets the scale of the sums.
  void clear_peaks();
  /// Takes the engine's first `count` images.
  void store(const Engine& engine, int count, const Place& place);

  // Those with a Progress return false if it cancels them.

  void clear_gram();
  bool add_to_gram(const Place& place, const Progress& progress = {});
  /// Its lower triangle, row by row in a square. Waits for the GPU.
  [[nodiscard]] std::vector<Complex> gram() const;

  /// Each has a value for every frame, and there are no more of them than frames.
  void set_vectors(const std::vector<Complex>& vectors);
  /// Removes the vectors, which must be orthonormal, and fills in the tile's part of the three images.
  bool sum(const Place& place, double velocity_per_radian, const Progress& progress = {});
  bool project(const Place& place, const ProjectionSink& sink, const Progress& progress = {});

  /// `sum` leaves the first frame here, unfiltered.
  [[nodiscard]] gl::BufferView echo() const { return echo_.view(); }
  [[nodiscard]] gl::BufferView power() const { return power_.view(); }
  [[nodiscard]] gl::BufferView velocity() const { return velocity_.view(); }

  /// The largest real or imaginary part of the frames. Waits for the GPU.
  [[nodiscard]] float peak() const;

  void start_timing();
  /// An entry for each dispatch since `start_timing`. Waits for the GPU.
  std::vector<PassTime> take_pass_times();

 private:
  struct Page {
    glm::ivec3 page;  ///< These two are the uniforms of shaders/doppler/page.glsl.
    glm::ivec3 ring;
    int voxels = 0;
    std::size_t first_voxel = 0;  ///< Within the tile.
    gl::BufferView samples;
  };

  bool for_each_page(const Place& place, int products_per_sample, const Progress& progress,
                     const std::function<void(const Page&)>& work);
  template <class Shader>
  void launch(std::string_view pass, const Shader& shader, const Page& page,
              typename Shader::Uniforms uniforms, glm::ivec3 groups);
  void project_page(const Page& page, int block);

  gl::Programs& programs_;
  DeviceLimits limits_;
  EnsemblePlan plan_;
  std::vector<gl::Buffer> pages_;
  gl::Buffer peaks_, scratch_, gram_, vectors_, echo_, power_, velocity_;
  int vector_count_ = 0;
  bool timing_ = false;
  std::vector<std::pair<PassInfo, gl::Timer>> timed_;
};

}  // namespace glbeam
