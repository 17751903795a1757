// From a recipe and a device's limits to everything that the engine does. A pure function: it needs no
// context.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/model/recipe.hpp"
#include "generated/device.hpp"
#include "generated/pipeline.hpp"

namespace glbeam {

template <class Shader>
struct Launch {
  Shader shader;
  typename Shader::Uniforms uniforms;
  glm::ivec3 groups{1};
  double terms = 0;  ///< Its work, as so many delay-and-sum terms.
};

struct ByteCopy {
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t bytes = 0;
};

/// Some of the transmits and receivers, summed into every voxel. Its workgroups are `batches` by tiles.
struct Slice {
  BeamformShader shader;
  BeamformShader::Uniforms uniforms;
  int batches = 1;
  double terms_per_voxel = 0;  ///< Over all frames.
};

/// Some of the channels, through the whole pipeline. There is one chunk unless a limit forces more.
struct Chunk {
  std::vector<ByteCopy>
      gather;  ///< Brings its samples together, if a frame is too large for a storage block.
  std::optional<Launch<PeakShader>> peak;
  std::optional<Launch<DecodeShader>> decode;
  std::vector<Launch<DecodeMatrixShader>> decode_matrix;  ///< In place of `decode`.
  std::vector<Launch<PackShader>> pack;
  std::vector<Slice> slices;
};

/// What the shaders look things up in.
struct Tables {
  std::vector<int> starts;
  std::vector<float> decode_matrix;
  std::vector<TraceRow> rows;
  std::vector<glm::vec2> coefficients;
  std::vector<glm::vec2> rotations;
  std::vector<TransmitRecord> transmits;
  std::vector<ReceiverRecord> receivers;
  std::vector<glm::vec4> firings;
};

/// In bytes.
struct BufferSizes {
  std::size_t raw = 0;
  std::size_t gathered = 0;
  std::size_t decoded = 0;
  std::size_t traces = 0;
  std::size_t image = 0;
  std::size_t carried = 0;

  [[nodiscard]] std::size_t total() const { return raw + gathered + decoded + traces + image + carried; }
};

struct PassInfo {
  std::string_view name;  ///< peak, decode, pack or beamform
  ShaderVariant variant;
};

struct Plan {
  int frames = 1;
  std::size_t raw_frame_stride = 0;  ///< In bytes.
  std::size_t image_stride = 0;      ///< In voxels, from one frame to the next.
  Grid grid;
  std::vector<Chunk> chunks;
  Tables tables;
  BufferSizes sizes;

  /// Each pass once, in order.
  [[nodiscard]] std::vector<PassInfo> passes() const;
};

/// Plans for as many of `frames` at once as fit. Throws an InputError that names the limit if not even one
/// does. `kernel` overrides the choice, and is a std::logic_error if it cannot do the work.
Plan make_plan(const Recipe& recipe, const DeviceLimits& limits, int frames = 1,
               std::optional<Kernel> kernel = {});

}  // namespace glbeam
