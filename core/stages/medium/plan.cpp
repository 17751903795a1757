#include "core/stages/medium/plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/stages/medium/passes.hpp"

namespace glbeam {
namespace {

// Both buffers start with one cell of zeros, for the layers that need no table.
constexpr int zero_nodes = 8;
constexpr double most_coarsening = 4;
constexpr float endless_depth = 1e9;

/// The lattices of all tables at some multiple of the usual step, and where they lie in the buffers.
class TableSizes {
 public:
  TableSizes(const PlanRequest& request, const TableSources& sources, double coarsening)
      : recipe_(request.recipe),
        refraction_(recipe_.refraction.value()),
        sources_(sources),
        scale_(request.format.units_per_metre),
        coarsening_(coarsening) {
    const int layers = refraction_.layer_count();
    for (const Times times : {Times::back, Times::there, Times::fronts}) {
      for (int layer = 0; layer < layers; ++layer) {
        const bool is_shared = times == Times::there && sources.ways() == 1;
        records.push_back(is_shared ? LatticeRecord(records[layer]) : record(times, layer));
      }
    }
  }

  std::vector<LatticeRecord> records;
  NodeLattice of_map;
  double time_nodes = zero_nodes;
  double front_nodes = zero_nodes;

 private:
  // Near a focus a front is sharply bent.
  [[nodiscard]] double front_step_factor() const {
    const auto converges = [](const FrontRecord& front) { return front.converging != 0; };
    return std::ranges::any_of(sources_.fronts(), converges) ? 0.5 : 1;
  }

  NodeLattice lattice_of(Times times, int layer) {
    const Way& way = sources_.way(times);
    const double step =
        coarsening_ * node_step(recipe_, way, layer) * (times == Times::fronts ? front_step_factor() : 1);
    if (refraction_.medium.map) {
      if (times != Times::fronts) return of_map = map_lattice(recipe_, sources_.extent(), step);
      return grid_lattice(recipe_, step);
    }
    NodeLattice lattice = layer_lattice(recipe_, way, layer, step);
    if (const std::optional<Vec3> normal = refraction_.common_normal(); normal && times != Times::fronts) {
      lattice.origin.x = lattice.origin.y = 0;
      lattice.counts.x = std::ceil(sources_.farthest_aside(*normal) / step) + 4;
      lattice.counts.y = 1;
    }
    return lattice;
  }

  LatticeRecord record(Times times, int layer) {
    const bool is_map = refraction_.medium.map != nullptr;
    const Way& way = sources_.way(times);
    const std::vector<Leg> legs =
        is_map ? std::vector<Leg>{{recipe_.sound_speed}} : legs_of(refraction_.medium, way, layer);
    LatticeRecord nodes{.step = 1,
                        .counts = glm::ivec3(2),
                        .normal = refraction_.common_normal().value_or(Vec3(0, 0, 1)),
                        .deepest = -endless_depth};
    if (legs.empty()) return nodes;
    // By way of the wall, no straight line from the source is anything like the path.
    const bool by_wall = way.shear_after_wall.has_value();
    nodes.slowness = by_wall ? 0 : static_cast<float>(recipe_.sound_speed / legs.back().speed);
    nodes.straight = by_wall ? 0 : 1;
    nodes.deepest = by_wall ? 0 : endless_depth;
    const auto tables =
        times == Times::fronts ? static_cast<int>(sources_.fronts().size()) : sources_.table_count(times);
    if (times != Times::fronts && legs.size() == 1 && !is_map) return nodes;

    const NodeLattice lattice = lattice_of(times, layer);
    nodes.surface = lattice.surface;
    if (tables == 0) return nodes;
    double& used = times == Times::fronts ? front_nodes : time_nodes;
    const double first = std::exchange(used, used + lattice.nodes() * tables);
    if (used > std::numeric_limits<int>::max()) return nodes;  // It will not be used.
    nodes.origin = lattice.origin * scale_;
    nodes.step = static_cast<float>(lattice.step * scale_);
    nodes.counts = lattice.counts;
    nodes.first_node = static_cast<int>(first);
    nodes.stride = static_cast<int>(lattice.nodes());
    return nodes;
  }

  const Recipe& recipe_;
  const Refraction& refraction_;
  const TableSources& sources_;
  double scale_;
  double coarsening_;
};

}  // namespace

TablePlan plan_travel_times(const PlanRequest& request, Records& records, Graph& graph) {
  const Recipe& recipe = request.recipe;
  if (!recipe.refraction) return {};
  const Refraction& refraction = *recipe.refraction;
  const TableSources sources(request, records);
  const std::vector<float> surfaces =
      sampled_surfaces(recipe, sources.extent(), request.format.units_per_metre);
  const auto samples = static_cast<int>(surfaces[2]);
  const bool is_curved = !refraction.medium.map && !refraction.common_normal();
  const double scratch_nodes =
      is_curved
          ? 2.0 * samples * std::max(sources.table_count(Times::back), sources.table_count(Times::there))
          : 0;

  const auto room =
      static_cast<double>(std::min(request.limits.storage_block_bytes, request.limits.memory_bytes / 4));
  const auto bytes_at = [&](double coarsening) {
    const TableSizes sizes(request, sources, coarsening);
    return std::max((sizes.time_nodes + scratch_nodes) * sizeof(glm::vec4),
                    sizes.front_nodes * sizeof(glm::vec2));
  };
  double coarsening = 1;
  while (bytes_at(coarsening) > room) {
    coarsening += 0.25;
    if (coarsening <= most_coarsening) continue;
    throw InputError(
        "the travel times through this medium need {:.1f} MiB, and there is room for {:.1f}; image a smaller "
        "region",
        bytes_at(1) / (1 << 20), room / (1 << 20));
  }
  const TableSizes sizes(request, sources, coarsening);
  TablePlan plan;
  if (coarsening > 1) {
    plan.notes.push_back(
        fmt::format("to fit the GPU's memory, the travel times are tabulated {:g} times as coarsely as "
                    "usual, which makes their errors about {:.2g} times as large; a smaller region helps",
                    coarsening, coarsening * coarsening));
  }

  graph.append(lattice_records.buffer, sizes.records);
  graph.append(surface_depths.buffer, surfaces);
  graph.append(source_records.buffer, sources.records());
  graph.reserve(travel_times.buffer,
                static_cast<std::size_t>(sizes.time_nodes + scratch_nodes) * sizeof(glm::vec4));
  graph.reserve(front_times.buffer, static_cast<std::size_t>(sizes.front_nodes) * sizeof(glm::vec2));
  plan.steps = {Clear{travel_times.part(0, zero_nodes * sizeof(glm::vec4))}};
  const TableWork work{request, sources, sizes.records, graph, plan.steps};
  if (refraction.medium.map) plan_eikonal(work, node_slownesses(recipe, sizes.of_map));
  for (int way = 0; way < sources.ways() && !refraction.medium.map; ++way) {
    const auto times = static_cast<Times>(way);
    is_curved ? plan_curved_layers(work, times, samples, static_cast<int>(sizes.time_nodes))
              : plan_flat_layers(work, times);
  }
  plan.steps.emplace_back(Clear{front_times.part(0, zero_nodes * sizeof(glm::vec2))});
  plan_fronts(work);
  return plan;
}

}  // namespace glbeam
