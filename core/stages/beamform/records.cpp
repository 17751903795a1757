#include "core/stages/beamform/records.hpp"

#include <cmath>

namespace glbeam {

void add_transmit_record(const Transmit& transmit, Paths paths, const TraceFormat& format, Records& records) {
  const double scale = format.units_per_metre;
  const Vec3 axis = transmit.wave == Wave::line ? transmit.axis : Vec3(0);
  const Vec3 direction = transmit.wave == Wave::none ? Vec3(0) : transmit.direction;
  const Vec3 to_origin = across(transmit.origin - transmit.source, axis);
  const double secant = transmit.converging ? 1 / transmit.cone_cosine : 0;
  const double origin_path = path_from_source(transmit, transmit.origin);
  const Vec3 leads(glm::length(to_origin), -glm::length(to_origin), glm::dot(to_origin, direction) * secant);
  const bool is_plane = transmit.wave == Wave::plane || transmit.wave == Wave::none;

  double offset = (transmit.time_zero - format.time_at_zero()) * format.units_per_second;
  if (is_plane) offset -= glm::dot(transmit.origin, direction) * scale;
  if (paths == Paths::sources) offset -= origin_path * scale;

  const auto sides = [&](const BeamSides& beam) {
    if (beam.across == Vec3(0)) return glm::vec4(0);
    return glm::vec4(beam.offsets[0] * scale, beam.offsets[1] * scale, beam.slopes[0], beam.slopes[1]);
  };
  const auto& focus = transmit.axial_focus;
  records.transmits.push_back({
      .direction = direction,
      .offset = static_cast<float>(offset),
      .source = transmit.source * scale,
      .wave = static_cast<int>(is_plane ? Wave::plane : transmit.wave),
      .axis = axis,
      .cone_secant = static_cast<float>(secant),
      .origin = transmit.origin * scale,
      .margin = static_cast<float>(transmit.beam_margin * scale),
      .beam_across_0 = glm::vec4(transmit.beam[0].across, 0),
      .beam_across_1 = glm::vec4(transmit.beam[1].across, 0),
      .beam_sides_0 = sides(transmit.beam[0]),
      .beam_sides_1 = sides(transmit.beam[1]),
      .axial_focus = focus && !transmit.converging
                         ? glm::vec4(focus->offset * scale, focus->depth * scale, 1, 0)
                         : glm::vec4(0),
      .source_to_origin = to_origin * scale,
      .first_firing = static_cast<int>(records.firings.size()),
      .leads = (leads - origin_path) * scale,
      .firing_count = static_cast<int>(transmit.firings.size()),
  });
  for (const Firing& firing : transmit.firings) {
    records.firings.emplace_back(firing.position * scale, firing.delay * format.units_per_second);
  }
}

void add_transmit_records(const Group& group, Paths paths, const PlanRequest& request, Records& records) {
  for (const Transmit& transmit : group.transmits)
    add_transmit_record(transmit, paths, request.format, records);
  if (request.recipe.refraction)
    records.waves.insert(records.waves.end(), group.transmits.begin(), group.transmits.end());
}

ReceiverRecord receiver_record(const Receiver& receiver, const TraceFormat& format) {
  return {.position = receiver.position * format.units_per_metre,
          .weight = static_cast<float>(std::abs(receiver.weight)),
          .normal = receiver.normal,
          .axis = receiver.axis};
}

int add_edge_records(const Group& group, const TraceFormat& format, Records& records) {
  const auto first = static_cast<int>(records.receivers.size());
  if (!group.edges) return first;
  for (const ProbeEdges::Side& side : group.edges->sides) {
    for (Receiver end : side.ends) {
      end.axis = side.across;
      records.receivers.push_back(receiver_record(end, format));
    }
  }
  return first;
}

BufferRange add_points(const Grid& grid, Graph& graph) {
  std::vector<glm::vec4> table;
  if (grid.points) {
    for (const Vec3& point : grid.positions()) table.emplace_back(point, 0);
    table.resize(round_up<std::size_t>(table.size(), aligned_voxels));
  }
  return {listed_points.buffer, graph.append(listed_points.buffer, table) * sizeof(glm::vec4)};
}

void add_tables(const Records& records, Graph& graph) {
  graph.append(transmit_records.buffer, records.transmits);
  graph.append(receiver_records.buffer, records.receivers);
  graph.append(firing_records.buffer, records.firings);
}

WantedTrace wanted_trace(const PlanRequest& request, const Transmit& transmit, const Receiver& receiver,
                         int frame) {
  const int event = transmit.event + receiver.event;
  const Complex weight = transmit.weight * receiver.weight *
                         request.recipe.trace_weight(event, receiver.channel) *
                         (transmit.phase == 0 ? 1 : phasor(transmit.phase));
  WantedTrace trace{frame, receiver.channel, event, std::complex<float>(weight)};
  if (request.recipe.mute) {
    const Sampling& sampling = request.format.sampling;
    const double end = mute_end(request.recipe, transmit, receiver);
    trace.mute_end = static_cast<float>((end - sampling.start_time) * sampling.rate);
  }
  return trace;
}

// Half floats leave each trace a noise of about 3e-10 of the largest sample. An image is clear if its peak is
// 70 dB above the sum of that noise, as integer samples always allow.
float faintest_voxel(const Recipe& recipe) {
  if (recipe.precision == Precision::full || recipe.raw.kind == SampleKind::int16) return 0;
  return static_cast<float>(1e-6 * std::sqrt(recipe.raw.channels * recipe.raw.events));
}

}  // namespace glbeam
