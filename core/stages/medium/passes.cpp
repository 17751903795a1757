#include "core/stages/medium/passes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/stages/medium/plan.hpp"

namespace glbeam {
namespace {

const std::string table_pass = "tables";

int node_count(const LatticeRecord& lattice) {
  return lattice.counts.x * lattice.counts.y * lattice.counts.z;
}

// Apart from all sources, so that the tables can stay when only the transmits change.
BufferRange add_table_sources(const TableWork& work, Times times) {
  BufferRange sources{fmt::format("sources of the way {}", name_of(times))};
  work.graph.append(sources.buffer, work.sources.tables(times));
  return sources;
}

// For a shader that does one node of one table in an invocation, which costs as much as `terms` of a sum.
template <class Shader>
void over_nodes(const TableWork& work, const Shader& shader, typename Shader::Uniforms uniforms,
                std::vector<Binding> buffers, int nodes, int tables, double terms) {
  if (tables == 0) return;
  buffers.insert(buffers.end(), {{Shader::lattices_binding, lattice_records},
                                 {Shader::surfaces_binding, surface_depths},

                                 {Shader::times_binding, travel_times}});
  const double groups =
      static_cast<double>(work.request.limits.submission_terms) / (terms * tables * table_lanes);
  const int most = table_lanes * static_cast<int>(std::clamp(groups, 1.0, double{most_groups}));
  for (; uniforms.first_node < nodes; uniforms.first_node += most) {
    const int count = std::min(most, nodes - uniforms.first_node);
    uniforms.end_node = uniforms.first_node + count;
    Pass pass = Pass::of(table_pass, shader, uniforms, {divide_up(count, table_lanes), tables, 1}, buffers,
                         terms * tables * count);
    pass.overlaps_previous = uniforms.first_node > 0;
    work.steps.emplace_back(std::move(pass));
  }
}

}  // namespace

void plan_flat_layers(const TableWork& work, Times times) {
  const Recipe& recipe = work.request.recipe;
  const Refraction& refraction = recipe.refraction.value();
  const BufferRange sources = add_table_sources(work, times);
  const double rise = refraction.common_normal().value().z * work.request.format.units_per_metre;
  for (int layer = 0; layer < refraction.layer_count(); ++layer) {
    const int lattice = static_cast<int>(times) * refraction.layer_count() + layer;
    if (work.lattices[lattice].stride == 0) continue;
    std::vector<LegRecord> legs;
    for (const Leg& leg : legs_of(refraction.medium, work.sources.way(times), layer)) {
      legs.push_back({static_cast<float>(recipe.sound_speed / leg.speed),
                      static_cast<float>(leg.end != nullptr ? leg.end->depth * rise : 0)});
    }
    over_nodes(work, FlatLayersShader{},
               {.lattice = lattice,

                .first_leg = work.graph.append("legs", legs),
                .leg_count = static_cast<int>(legs.size())},
               {{FlatLayersShader::legs_binding, {"legs"}}, {FlatLayersShader::sources_binding, sources}},
               node_count(work.lattices[lattice]), work.sources.table_count(times),
               20.0 * static_cast<double>(legs.size()));
  }
}

void plan_curved_layers(const TableWork& work, Times times, int samples, int scratch) {
  const Recipe& recipe = work.request.recipe;
  const Refraction& refraction = recipe.refraction.value();
  const int layers = refraction.layer_count();
  const int tables = work.sources.table_count(times);
  const std::vector<Leg> legs = legs_of(refraction.medium, work.sources.way(times), layers - 1);
  const std::vector<Binding> buffers{{CurvedLayersShader::sources_binding, add_table_sources(work, times)}};
  for (int leg = 0; leg < std::ssize(legs); ++leg) {
    CurvedLayersShader::Uniforms uniforms{
        .lattice = -1,

        .surface = leg,
        .crossings = scratch + leg % 2 * tables * samples,
        .next_crossings = scratch + (leg + 1) % 2 * tables * samples,
        .slowness = static_cast<float>(recipe.sound_speed / legs[leg].speed)};
    const double terms = leg == 0 ? 1 : samples / 8.0 + 16;
    if (legs[leg].end != nullptr)
      over_nodes(work, CurvedLayersShader{}, uniforms, buffers, samples, tables, terms);
    uniforms.lattice = static_cast<int>(times) * layers + std::min(leg, layers - 1);
    const LatticeRecord& nodes = work.lattices[uniforms.lattice];
    if (nodes.stride > 0 && nodes.surface == leg)
      over_nodes(work, CurvedLayersShader{}, uniforms, buffers, node_count(nodes), tables, terms);
  }
}

void plan_eikonal(const TableWork& work, const std::vector<float>& slownesses) {
  const DeviceLimits& limits = work.request.limits;
  const glm::ivec3 counts = work.lattices.front().counts;
  const EikonalShader shader{.volume = counts.y > 1};
  const int tables = work.sources.table_count(Times::back);
  const BufferRange sources = add_table_sources(work, Times::back);
  const BufferRange node_slowness{"slownesses"};
  work.graph.append(node_slowness.buffer, slownesses);
  const auto [least, most] = std::minmax_element(slownesses.begin(), slownesses.end());

  const auto sweep = [&](int axis, int sign, float slowest) {
    EikonalShader::Uniforms uniforms{.slowest = slowest};
    uniforms.forward[axis] = sign;
    uniforms.side[axis == 0 ? 2 : 0] = 1;
    uniforms.other_side[axis == 1 ? 2 : 1] = 1;
    const int row_nodes = counts.x * counts.y * counts.z / counts[axis];
    const double node_terms = shader.volume ? 60 : 30;
    const double rows = std::min(
        static_cast<double>(limits.loop_iterations) / (2 * node_terms * divide_up(row_nodes, sweep_lanes)),
        static_cast<double>(limits.submission_terms) / (node_terms * row_nodes * tables));
    const int most_rows = static_cast<int>(std::clamp(rows, 1.0, 1.0 * counts[axis]));
    for (; uniforms.first_row < counts[axis]; uniforms.first_row += most_rows) {
      uniforms.end_row = std::min(uniforms.first_row + most_rows, counts[axis]);
      work.steps.emplace_back(
          Pass::of(table_pass, shader, uniforms, {tables, 1, 1},
                   {{EikonalShader::lattices_binding, lattice_records},
                    {EikonalShader::sources_binding, sources},
                    {EikonalShader::slownesses_binding, node_slowness},
                    {EikonalShader::times_binding, travel_times}},
                   node_terms * row_nodes * tables * (uniforms.end_row - uniforms.first_row)));
    }
  };
  sweep(2, 1, *most);
  // A ray needs one more round each time that it turns back to a direction it had before.
  for (int round = 0; round < (*most < 1.2 * *least ? 2 : 4); ++round) {
    sweep(2, 1, 0);
    for (int axis = 0; axis < (shader.volume ? 2 : 1); ++axis) {
      sweep(axis, 1, 0);
      sweep(axis, -1, 0);
    }
    sweep(2, -1, 0);
  }
}

void plan_fronts(const TableWork& work) {
  const std::vector<FrontRecord>& fronts = work.sources.fronts();
  if (fronts.empty()) return;
  const FrontsShader shader = in_medium(FrontsShader{}, work.request.recipe);
  const BufferRange waves{"waves"};
  work.graph.append(waves.buffer, fronts);
  int firings = 0;
  for (const FrontRecord& front : fronts) firings = std::max(firings, front.columns * front.rows);
  for (int layer = 0; layer < shader.layers; ++layer) {
    const LatticeRecord& nodes = work.lattices[static_cast<int>(Times::fronts) * shader.layers + layer];
    if (nodes.stride == 0) continue;
    over_nodes(work, shader, {.layer = layer},
               {{FrontsShader::sources_binding, source_records},
                {FrontsShader::waves_binding, waves},
                {FrontsShader::fronts_binding, front_times}},
               node_count(nodes), static_cast<int>(fronts.size()), 4.0 * firings);
  }
}

}  // namespace glbeam
