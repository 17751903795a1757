#include "core/stages/factorized/jobs.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/packing.hpp>

namespace glbeam::factorized {
namespace {

int padded_columns(glm::ivec3 counts) { return round_up(counts[columns], column_block); }
int padded_transmits(glm::ivec3 counts) { return round_up(counts[transmits], column_block); }

// Voxels that read nearby samples, where there are no boxes.
glm::ivec3 tile_of(glm::ivec3 voxels) {
  glm::ivec3 size(1);
  for (int axis = 0; axis < 3; ++axis) size[axis] = voxels[axis] > 1 && size.x * size.y < 64 ? 8 : 1;
  return size;
}

}  // namespace

void append_row(std::span<const double> row, bool halves, std::vector<glm::uvec4>& table) {
  const auto at = [&](std::size_t i) { return i < row.size() ? static_cast<float>(row[i]) : 0.F; };
  for (std::size_t i = 0; i < row.size();) {
    glm::uvec4& load = table.emplace_back();
    for (int word = 0; word < 4; ++word, i += halves ? 2 : 1)
      load[word] = halves ? glm::packHalf2x16({at(i), at(i + 1)}) : std::bit_cast<unsigned>(at(i));
  }
}

JobBuilder::JobBuilder(const PlanRequest& request, const Design& design, const MergeShader& merge,
                       const FinishShader& finish, const Placing& placing, Records& records, Graph& graph)
    : request_(request), design_(design), merge_(merge), finish_(finish), placing_(placing) {
  real_ = add_elements(design.aperture, records);
  for (const Slab& slab : design.slabs) {
    std::array<std::vector<double>, 3> places;
    for (const Merge& each : slab.merges) {
      // From the real elements, as they were fitted.
      places[each.level.index] = each.weights.places;
      Aperture aperture = design.aperture;
      for (int index = 0; index < 3; ++index) {
        if (!places[index].empty()) aperture = aperture.resampled(index, places[index]);
      }
      std::vector<glm::uvec4> rows;
      int first = 0;
      for (const MergeWeights::Row& row : each.weights.rows) {
        std::array<double, 8> values{};
        std::ranges::copy(row.weights, values.begin());
        values.back() = row.first - std::exchange(first, row.first);  // Whether the oldest sum is complete.
        append_row(values, merge.half_arithmetic, rows);
      }
      Elements& elements = virtual_[&each] = add_elements(aperture, records);
      elements.first_weight = graph.append(merge_weights.buffer, rows) / merge.weight_loads;
    }
  }
}

// A lattice's records are the places of its columns and then of its lines.
JobBuilder::Elements JobBuilder::add_elements(const Aperture& aperture, Records& records) const {
  const TraceFormat& format = request_.format;
  const Elements elements{aperture.counts(), static_cast<int>(records.transmits.size()),
                          static_cast<int>(records.receivers.size())};
  for (const Transmit& wave : aperture.waves) add_transmit_record(wave, finish_.paths, format, records);
  const auto place_record = [&](double place) {
    return ReceiverRecord{{place * format.units_per_metre, 0, 0}};
  };
  for (int i = 0; i < padded_columns(elements.counts); ++i) {
    const int column = std::min(i, elements.counts[columns] - 1);
    records.receivers.push_back(aperture.lattice ? place_record(aperture.places[columns][column])
                                                 : receiver_record(aperture.receivers[column], format));
  }
  for (const double place : aperture.places[lines]) records.receivers.push_back(place_record(place));
  records.receivers.emplace_back();  // The last pass reads ahead.
  return elements;
}

glm::ivec3 JobBuilder::Windows::strides() const {
  return length * glm::ivec3(1, elements.counts[columns], elements.counts[columns] * elements.counts[lines]);
}

int JobBuilder::add_delays(const Part& part, const Windows& own, const Windows* input, BatchJobs& jobs) {
  const Elements& elements = input != nullptr ? input->elements : own.elements;
  const VoxelBox& slab = part.slab->voxels;
  const glm::ivec3 counts = elements.counts;
  DelayJob job{.boxes = own.boxes.counts,
               .first_box = own.boxes.first,
               .first_delay = static_cast<int>(jobs.delay_count),
               .first_transmit = elements.first_transmit,
               .first_receiver = elements.first_receiver,
               .box_delays = box_delays(counts),
               .slab_first = slab.first,
               .slab_counts = slab.counts,
               .counts = {padded_columns(counts), counts[lines], counts[transmits]}};
  if (own.merge != nullptr) {
    job.size = own.merge->level.size;
    job.centre = first_centre(job.size, slab);
  }
  if (input != nullptr) {
    job.marks_unheard = 1;
    job.lines_first = own.merge->level.index == lines ? 1 : 0;
  }
  if (input != nullptr && input->merge != nullptr) {
    job.parent_size = input->merge->level.size;
    job.parent_centre = first_centre(job.parent_size, slab);
  }
  const std::size_t entries = own.boxes.voxels() * job.box_delays;
  jobs.delays.add(job, own.boxes.voxels() * divide_up(job.box_delays, delay_share) * delay_lanes,
                  DelaysShader{}.variant().workgroup.x, static_cast<double>(entries) * 5e-12);
  jobs.delay_count += entries;
  return job.first_delay;
}

JobBuilder::Windows JobBuilder::add_merge(const Part& part, const Windows& input, std::size_t level,
                                          BatchJobs& jobs) const {
  const Merge& merge = part.slab->merges[level];
  const int index = merge.level.index;
  const VoxelBox boxes = part.boxes(merge.level.size);
  const std::size_t box = box_samples(merge.level);
  const bool is_last = level + 1 == part.slab->merges.size();
  std::size_t& samples = is_last ? jobs.last_samples : jobs.level_samples[level];
  const Windows output{virtual_.at(&merge),
                       &merge,
                       boxes,
                       merge.level.window,
                       (merge.level.window - 1) / 2.0,
                       {samples, box, box * boxes.voxels()}};
  samples += box * boxes.voxels() * part.frames;

  const glm::ivec3 counts = input.elements.counts;
  MergeJob job{
      .boxes = boxes.counts,
      .parents = input.boxes.counts,
      .frames = part.frames,
      .siblings = boxes.counts,
      .runs = output.length / merge_run,
      .inputs = counts[index],
      .others = counts,
      .first_weight = output.elements.first_weight,
      .input_strides = {input.strides(), input.strides()[index]},
      .output_strides = {output.strides(), output.strides()[index]},
      .input_boxes = input.places,
      .last_start = input.length - (input.merge == nullptr ? trace_margin : 0),
      .output_boxes = output.places,
      .offset = static_cast<float>(input.middle - output.middle - (merge_.taps - 1) / 2.0),
      .delays = {add_delays(part, output, &input, jobs), box_delays(counts), padded_transmits(counts)},
      .merges_receivers = index != transmits ? 1 : 0,
      .receiver_strides =
          index == lines ? glm::ivec2(counts[lines], 1) : glm::ivec2(1, padded_columns(counts)),
      .is_last = is_last ? 1 : 0,
      .outputs = merge.level.counts[index]};
  job.others[index] = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (job.parents[axis] == 1) continue;
    job.siblings[axis] = input.merge->level.size[axis] / merge.level.size[axis];
    job.skipped[axis] = boxes.first[axis] - input.boxes.first[axis] * job.siblings[axis];
  }
  const std::size_t invocations = VoxelBox{{}, job.parents * job.siblings}.voxels() *
                                  VoxelBox{{}, job.others}.voxels() * job.runs * part.frames;
  jobs.merges[level].add(job, invocations, merge_.lanes,
                         merge_cost(merge.level, counts, static_cast<double>(boxes.voxels() * part.frames),
                                    request_.factorization->shape()));
  return output;
}

// Whether a driver unrolls the loops within a term is unknown, so all are counted.
glm::ivec3 JobBuilder::terms_within_loop_limit(glm::ivec3 counts) const {
  std::size_t firings = 0;
  for (const Transmit& wave : design_.aperture.waves) firings = std::max(firings, wave.firings.size());
  const std::size_t block = column_block * (finish_.frames + 1) * (finish_.taps + 3) + firings;
  auto blocks = static_cast<int>(std::max<std::size_t>(request_.limits.loop_iterations / block, 1));
  glm::ivec3 share(divide_up(counts[columns], column_block), counts[lines], counts[transmits]);
  for (const int index : {transmits, lines, columns}) {
    share[index] = even_share(share[index], std::min(blocks, share[index]));
    blocks /= share[index];
  }
  share[columns] *= column_block;
  return share;
}

void JobBuilder::add_finish(const Part& part, const Windows& input, BatchJobs& jobs) const {
  const Slab& slab = *part.slab;
  const KernelShape& shape = request_.factorization->shape();
  const Elements& elements = input.elements;
  const glm::ivec3 counts = elements.counts;
  const int first_delay = add_delays(part, input, nullptr, jobs);
  const glm::ivec3 size = input.merge != nullptr ? input.merge->level.size : tile_of(slab.voxels.counts);
  const VoxelBox boxes = part.boxes(size);
  const double offset = input.middle - (finish_.taps - 1) / 2.0;
  FinishJob job{.boxes = boxes.counts,
                .size = size,
                .first_frame = part.first_frame,
                .corner = slab.voxels.first + boxes.first * size,
                .frames = part.frames,
                .first = slab.voxels.first + part.voxels.first,
                .end = slab.voxels.first + part.voxels.first + part.voxels.counts,
                .gain = 1,
                .offset = static_cast<float>(offset),
                .input_strides = input.strides(),
                .lowest = -trace_margin / 2.F,
                .highest = static_cast<float>(request_.format.samples)};
  for (const Merge& merge : slab.merges) job.gain *= static_cast<float>(merge.weights.gain);
  if (input.merge != nullptr) {
    // In steps that the shader's fixed point holds, and never empty.
    const double reach = std::max(std::floor(8 * (input.merge->reach - shape.finish_margin())), 1.0) / 8;
    job.lowest = static_cast<float>(offset - reach);
    job.highest = static_cast<float>(offset + reach);
  }

  const glm::ivec3 share = terms_within_loop_limit(counts);
  const VoxelBox sums{{}, box_counts(counts, share)};
  std::vector<Jobs<FinishJob>>& finishes = input.merge != nullptr ? jobs.finishes : jobs.unmerged_finishes;
  finishes.resize(std::max(finishes.size(), sums.voxels()));
  for (std::size_t sum = 0; sum < sums.voxels(); ++sum) {
    const glm::ivec3 first = sums.index(sum) * share;
    const glm::ivec3 skipped = first * input.strides();
    job.is_first = placing_.is_first && sum == 0 ? 1 : 0;
    job.is_last = placing_.is_last && sum + 1 == sums.voxels() ? 1 : 0;
    job.counts = glm::min(share, counts - first);
    job.records =
        first + glm::ivec3(elements.first_receiver, elements.first_receiver + padded_columns(counts),
                           elements.first_transmit);
    job.input_boxes = input.places + glm::ivec3(skipped.x + skipped.y + skipped.z, 0, 0);
    job.delays = {
        first_delay + first[transmits], input.merge != nullptr ? box_delays(counts) : 0,
        first_delay + padded_transmits(counts) + first[lines] * padded_columns(counts) + first[columns],
        padded_columns(counts)};
    const std::size_t voxels = VoxelBox{{}, boxes.counts * size}.voxels();
    finishes[sum].add(
        job, voxels * divide_up(part.frames, finish_.frames), finish_.lanes,
        finish_cost(job.counts, static_cast<double>(voxels * part.frames), finish_.lattice, shape));
  }
}

BatchJobs JobBuilder::jobs_of(const std::vector<Part>& batch) const {
  BatchJobs jobs;
  for (const Part& part : batch) {
    const std::size_t merges = part.slab->merges.size();
    jobs.merges.resize(std::max(jobs.merges.size(), merges));
    jobs.level_samples.resize(jobs.merges.size(), trace_margin);
    // A path of 0 ends half a sample before the first; see TraceFormat.
    Windows windows{.elements = real_,
                    .length = request_.format.row_entries,
                    .middle = -0.5,
                    .places = {placing_.first_sample + part.first_frame * placing_.frame_samples, 0,
                               placing_.frame_samples}};
    for (std::size_t level = 0; level < merges; ++level) windows = add_merge(part, windows, level, jobs);
    add_finish(part, windows, jobs);
  }
  for (Jobs<MergeJob>& level : jobs.merges) level.put_longest_first(&MergeJob::inputs);
  return jobs;
}

}  // namespace glbeam::factorized
