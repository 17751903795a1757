// The tables of travel times through a medium, which the direct sum and its adjoint read. A pure function: it
// needs no context.
#pragma once

#include "core/stages/beamform/records.hpp"
#include "core/stages/medium/lattices.hpp"

namespace glbeam {

inline const BufferRange lattice_records{"lattices"};
inline const BufferRange surface_depths{"surfaces"};
inline const BufferRange source_records{"sources"};
inline const BufferRange travel_times{"travel times"};
inline const BufferRange front_times{"fronts"};

struct TablePlan {
  Steps steps;
  std::vector<std::string> notes;
};

/// Once the records are complete, and before they join the graph. Nothing without a medium. Throws an
/// InputError if even coarse tables do not fit.
TablePlan plan_travel_times(const PlanRequest& request, Records& records, Graph& graph);

/// For a shader that includes beamform/paths.glsl.
template <class Shader>
Shader in_medium(Shader shader, const Recipe& recipe) {
  const TableLayout layout = table_layout(recipe);
  shader.layers = layout.layers;
  shader.radial = layout.radial;
  shader.volume = layout.volume;
  return shader;
}

/// Without a medium, `unused` is bound in their place.
template <class Shader>
void bind_travel_times(Pass& pass, const Shader& shader, const BufferRange& unused) {
  for (const Binding& binding : {Binding{Shader::lattices_binding, lattice_records},
                                 {Shader::surfaces_binding, surface_depths},
                                 {Shader::sources_binding, source_records},
                                 {Shader::times_binding, travel_times},
                                 {Shader::fronts_binding, front_times}})
    pass.buffers.push_back({binding.point, shader.layers > 0 ? binding.range : unused});
}

}  // namespace glbeam
