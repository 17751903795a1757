// The passes that fill the tables, one way for each kind of medium.
#pragma once

#include "core/stages/medium/sources.hpp"

namespace glbeam {

/// What those passes are planned from and into.
struct TableWork {
  const PlanRequest& request;
  const TableSources& sources;
  const std::vector<LatticeRecord>& lattices;  ///< [Times][layer]
  Graph& graph;
  Steps& steps;
};

void plan_flat_layers(const TableWork& work, Times times);

/// Two tables of `samples` nodes for each source, from node `scratch` on, hold the times at the surfaces.
void plan_curved_layers(const TableWork& work, Times times, int samples, int scratch);

/// `slownesses` are those of the lattice's nodes.
void plan_eikonal(const TableWork& work, const std::vector<float>& slownesses);

void plan_fronts(const TableWork& work);

}  // namespace glbeam
