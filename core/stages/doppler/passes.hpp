// The steps over one slab of an ensemble. Pure functions, as its plan is.
#pragma once

#include "core/graph/stage.hpp"
#include "core/stages/doppler/clutter.hpp"
#include "core/stages/doppler/plan.hpp"
#include "generated/doppler.hpp"

namespace glbeam {

inline const BufferRange page_peaks{"page peaks"};
inline const BufferRange gram_matrix{"Gram matrix"};
/// A row of `page_voxels` for each vector of a filter.
inline const BufferRange page_projections{"projections"};
inline const BufferRange ensemble_echo{"ensemble echo"};
inline const BufferRange power_image{"power"};
inline const BufferRange velocity_image{"velocity"};

BufferRange gram_of(int filter);

std::vector<BufferSpec> ensemble_buffers(const EnsemblePlan& plan);

/// Adjacent voxels of all frames; see shaders/doppler/page.glsl.
struct Page {
  int index = 0;
  int voxels = 0;
  std::size_t first_voxel = 0;  ///< Of the whole grid.
  int first_row = 0;

  [[nodiscard]] BufferRange samples(int layer = 0) const;
};

/// One layer of a page, less its clutter.
struct Operand {
  int layer = 0;
  int filter = 0;   ///< As `write_clutter` counts them.
  int vectors = 0;  ///< How many that has.
  int slot = 0;     ///< Which of two buffers holds its projections.
};

std::vector<Page> pages_of(const EnsemblePlan& plan, std::size_t slab, int first_row);

/// Adds steps for one page after another.
class PageSteps {
 public:
  PageSteps(const EnsemblePlan& plan, const DeviceLimits& limits) : plan_(plan), limits_(limits) {}

  /// The batch's images are of the page's slab, and go to the rows from its first on.
  void store(const Page& page, const Batch& batch, int layer = 0);
  void add_to_gram(const Page& page) { add_layer_to_gram(page, 0); }
  /// That of the filter with the layer's number.
  void add_layer_to_gram(const Page& page, int layer);
  /// On the filter's duals.
  void project(const Page& page, const Operand& operand);
  /// Fills the page's part of the batch's images, one for each of the first filter's duals. There is one
  /// slab.
  void filter(const Page& page, const Batch& batch);
  /// Of two that have been projected: a Correlation for each voxel or, if `magnitude_only`, the size of its
  /// `same`.
  void correlate(const Page& page, const Operand& a, const Operand& b, const BufferRange& results,
                 bool magnitude_only = false);
  /// Removes the first filter's vectors, and fills in power, velocity and the first frame's echo.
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
  /// An invocation takes `block` vectors.
  void add_projections(const Page& page, const Operand& operand, const BufferRange& output,
                       std::size_t stride, int block);

  const EnsemblePlan& plan_;
  const DeviceLimits& limits_;
};

void write_clutter(const Executor& executor, const Clutter& clutter, int filter = 0);
/// For `project` or `filter` alone.
void write_duals(const Executor& executor, const std::vector<Complex>& duals);

/// Its lower triangle, row by row in a square. Waits for the GPU.
std::vector<Complex> read_gram(const Executor& executor, int filter = 0);

/// If the power of the stored frames is no float. Waits for the GPU.
void warn_of_power_range(const Executor& executor, Report& report);

}  // namespace glbeam
