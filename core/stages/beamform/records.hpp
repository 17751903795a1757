// Transmits, receivers and their traces as the kernels read them.
#pragma once

#include <set>

#include "core/stages/front_end/request.hpp"
#include "generated/beamform.hpp"

namespace glbeam {

inline const BufferRange transmit_records{"transmits"};
inline const BufferRange receiver_records{"receivers"};
inline const BufferRange firing_records{"element delays"};
inline const BufferRange listed_points{"points"};

struct Records {
  std::vector<TransmitRecord> transmits;
  std::vector<ReceiverRecord> receivers;
  std::vector<glm::vec4> firings;
  std::vector<Transmit> waves;   ///< In a medium, which makes other records of them.
  std::set<int> begun_channels;  ///< The delayed channels that a receiver has been given.
};

void add_tables(const Records& records, Graph& graph);

void add_transmit_record(const Transmit& transmit, Paths paths, const TraceFormat& format, Records& records);

void add_transmit_records(const Group& group, Paths paths, const PlanRequest& request, Records& records);

ReceiverRecord receiver_record(const Receiver& receiver, const TraceFormat& format);

/// For a window that is fitted: the four ends, each with its direction as its axis. Gives the first's index.
int add_edge_records(const Group& group, const TraceFormat& format, Records& records);

/// The positions of a list's voxels, in metres; nothing for another kind of grid.
BufferRange add_points(const Grid& grid, Graph& graph);

/// For shaders/beamform/points.glsl.
template <class Uniforms>
void set_grid(Uniforms& uniforms, const Grid& grid, const TraceFormat& format) {
  const double scale = format.units_per_metre;
  const Vec3 scales = grid.apex ? Vec3(1, 1, scale) : Vec3(scale);
  uniforms.grid_origin = grid.origin * scales;
  uniforms.grid_step_x = grid.step(0) * scales;
  uniforms.grid_step_y = grid.step(1) * scales;
  uniforms.grid_step_z = grid.step(2) * scales;
  uniforms.grid_counts = grid.box().counts;
  uniforms.grid_apex = grid.apex.value_or(Vec3(0)) * scale;
  uniforms.units_per_metre = static_cast<float>(scale);
}

WantedTrace wanted_trace(const PlanRequest& request, const Transmit& transmit, const Receiver& receiver,
                         int frame);

/// Times the largest sample, what a voxel must pass to be clear of rounding.
float faintest_voxel(const Recipe& recipe);

}  // namespace glbeam
