// From a recipe and a device's limits to the graph that turns raw frames into images. The front end is part
// of it, since the kernel decides how the traces are packed. A pure function: it needs no context.
#pragma once

#include "core/stages/front_end/request.hpp"

namespace glbeam {

inline const BufferRange beamformed_images{"images"};

/// Some of the transmits and receivers, summed into every voxel. Its workgroups are `batches` by tiles.
struct PartialSum {
  BeamformShader shader;
  BeamformShader::Uniforms uniforms;
  int batches = 1;
  double terms_per_voxel = 0;  ///< Over all frames.
};

/// Channels that go through all passes together.
struct Chunk {
  std::vector<int> channels;  ///< Ascending.
  bool is_first = true;
  bool is_last = true;
};

struct Plan {
  int frames = 1;
  std::size_t raw_frame_stride = 0;  ///< In bytes.
  std::size_t image_stride = 0;      ///< In voxels, from one frame to the next.
  Grid grid;
  int chunks = 0;  ///< Of channels, each of which goes through all passes. One, unless a limit forces more.
  std::vector<PartialSum> sums;  ///< Of all chunks; none for the factorized sum.
  Graph graph;
  Steps preparation;  ///< Fills tables that the graph's steps read for every frame.
  std::vector<std::string> notes;
};

/// How many of the first steps of a preparation would only do again what those of `before` did.
std::size_t repeated_preparation(const Plan& plan, const Plan& before);

/// Plans for as many of the frames at once as fit. Throws an InputError that names the limit if not even one
/// does.
Plan make_plan(PlanRequest request);

}  // namespace glbeam
