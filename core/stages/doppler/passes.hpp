// The steps over one slab of an ensemble. Pure functions, as its plan is.
#pragma once

#include "core/graph/stage.hpp"
#include "core/stages/doppler/plan.hpp"
#include "generated/doppler.hpp"

namespace glbeam {

inline const BufferRange page_peaks{"page peaks"};
inline const BufferRange gram_matrix{"Gram matrix"};
/// Each has a value for every frame, and there are no more of them than frames.
inline const BufferRange clutter_vectors{"clutter basis"};
/// A row of `page_voxels` for each of those.
inline const BufferRange page_projections{"projections"};
inline const BufferRange ensemble_echo{"ensemble echo"};
inline const BufferRange power_image{"power"};
inline const BufferRange velocity_image{"velocity"};

std::vector<BufferSpec> ensemble_buffers(const EnsemblePlan& plan);

/// Adjacent voxels of all frames; see shaders/doppler/page.glsl.
struct Page {
  int index = 0;
  int voxels = 0;
  std::size_t first_voxel = 0;  ///< Of the whole grid.
  int first_row = 0;
  BufferRange samples;
};

std::vector<Page> pages_of(const EnsemblePlan& plan, std::size_t slab, int first_row);

/// Adds steps for one page after another.
class PageSteps {
 public:
  PageSteps(const EnsemblePlan& plan, const DeviceLimits& limits) : plan_(plan), limits_(limits) {}

  /// The batch's images are of the page's slab, and go to the rows from its first on.
  void store(const Page& page, const Batch& batch);
  void add_to_gram(const Page& page);
  /// An invocation takes `block` of them.
  void project(const Page& page, int vectors, int block = doppler_block);
  /// Removes the vectors, which must be orthonormal, and fills in power, velocity and the first frame's echo.
  void sum(const Page& page, int vectors, double velocity_per_radian);
  /// The same with a user's stage, whose output goes to `output`.
  void run_stage(const Page& page, int vectors, const UserStage& stage, const Job& job, const Field& output,
                 const BufferRange& marks);

  Steps steps;

 private:
  template <class Shader>
  void add(const std::string& name, const Shader& shader, const Page& page,
           typename Shader::Uniforms uniforms, glm::ivec3 groups, std::vector<Binding> buffers,
           int products_per_sample);

  const EnsemblePlan& plan_;
  const DeviceLimits& limits_;
};

void write_vectors(const Executor& executor, const std::vector<Complex>& vectors);

/// Its lower triangle, row by row in a square. Waits for the GPU.
std::vector<Complex> read_gram(const Executor& executor);

}  // namespace glbeam
