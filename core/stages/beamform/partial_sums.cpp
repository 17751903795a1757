// Each kernel's order of rows is described at the top of its file in shaders/beamform/.
#include "core/stages/beamform/partial_sums.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/error.hpp"
#include "core/schemes/receiver_list.hpp"
#include "core/stages/beamform/kernel_choice.hpp"
#include "core/stages/beamform/records.hpp"
#include "core/stages/beamform/shapes.hpp"
#include "core/stages/beamform/tiles.hpp"
#include "core/stages/front_end/pack.hpp"

namespace glbeam {
namespace {

// Workgroups drift apart, so together they read all over the traces of a partial sum, and a GPU keeps the
// addresses of only so many pages at hand. Beyond this it slows down steeply; see docs/performance.md.
constexpr std::size_t most_span_bytes = 256 << 20;

template <class Items>
int count_of(const Items& items) {
  return static_cast<int>(items.size());
}

// Builds the partial sums and rows of the first batch; the other batches repeat its rows with later frames.
class SumBuilder {
 public:
  SumBuilder(const PlanRequest& request, const BeamformShader& shader, std::size_t image_stride,
             std::vector<PartialSum>& sums, Records& records)
      : request_(request),
        sums_(sums),
        records_(records),
        model_{shader},
        rows_{shader.interleave, shader.kernel == Kernel::lattice} {
    const double cycles = request.format.sampling.mixing_frequency / request.format.units_per_second;
    model_.batches = divide_up(request.frames, batch_frames());
    model_.uniforms = {.frames = request.frames,
                       .image_stride = static_cast<int>(image_stride),
                       .cycles_per_unit = static_cast<float>(cycles),
                       .radians_per_unit = static_cast<float>(2 * pi * cycles),
                       .aperture = static_cast<float>(4 * request.recipe.f_number * request.recipe.f_number),
                       .gain_exponent = gain_exponent(request.recipe),
                       .faintest = faintest_voxel(request.recipe)};
    set_grid(model_.uniforms, squeezed(request.recipe.grid), request.format);
  }

  void add(const Group& group) {
    group_ = &group;
    model_.shader.paths = classify_paths(group.transmits, request_.recipe);
    model_.shader.receiver_shape = classify_receivers(group.receivers);
    model_.uniforms.first_edge = add_edge_records(group, request_.format, records_);
    first_transmit_ = count_of(records_.transmits);
    firings_ = 0;
    add_transmit_records(group, model_.shader.paths, request_, records_);
    for (const Transmit& transmit : group.transmits)
      firings_ = std::max(firings_, count_of(transmit.firings));
    switch (model_.shader.kernel) {
      case Kernel::transmits:
        return add_for_transmits();
      case Kernel::pairs:
        return add_for_pairs(find_reciprocity(group, request_.recipe).value());
      case Kernel::lattice:
        return add_for_lattice(find_lattice(group.receivers).value());
      case Kernel::ensemble:
        return add_for_ensemble();
    }
  }

  WantedRows finish() {
    records_.receivers.emplace_back();  // Kernels load one receiver ahead.
    const std::size_t batch_traces = rows_.traces.size();
    for (PartialSum& sum : sums_) sum.uniforms.batch_rows = count_of(rows_.traces) / rows_.interleave;
    rows_.traces.reserve(batch_traces * model_.batches);
    for (std::size_t i = 0; i < batch_traces * (model_.batches - 1); ++i) {
      WantedTrace trace = rows_.traces[i];
      trace.frame += batch_frames();
      rows_.traces.push_back(trace);
    }
    for (WantedTrace& trace : rows_.traces) {
      if (trace.frame >= request_.frames) trace = {};
    }
    return std::move(rows_);
  }

 private:
  [[nodiscard]] int block() const { return model_.shader.block; }
  [[nodiscard]] int batch_frames() const { return model_.shader.kernel == Kernel::ensemble ? block() : 1; }

  // How many steps of `iterations` each an invocation may take, up to `wanted`. Whether a driver unrolls the
  // loops within a term is unknown, so callers count them all.
  [[nodiscard]] int steps_within_limit(std::size_t iterations, int wanted) const {
    return static_cast<int>(std::clamp<std::size_t>(request_.limits.loop_iterations / iterations, 1, wanted));
  }
  // An even share of `all` steps, of `traces` each, that keeps within most_span_bytes.
  [[nodiscard]] int steps_within_span(int traces, int all) const {
    // On a small grid, several batches run at once.
    const std::size_t running_batches = std::min<std::size_t>(
        model_.batches,
        divide_up<std::size_t>(request_.limits.running_invocations, request_.recipe.grid.voxels()));
    const std::size_t step_bytes = running_batches * traces * request_.format.trace_bytes();
    const auto most = static_cast<int>(std::clamp<std::size_t>(most_span_bytes / step_bytes, 1, all));
    return even_share(all, most);
  }
  [[nodiscard]] std::size_t term_iterations() const { return 2 + model_.shader.interleave; }

  void want(int transmit, int receiver, int frame = 0) {
    if (transmit >= count_of(group_->transmits) || receiver == no_receiver ||
        receiver >= count_of(group_->receivers)) {
      rows_.traces.emplace_back();
      return;
    }
    rows_.traces.push_back(
        wanted_trace(request_, group_->transmits[transmit], group_->receivers[receiver], frame));
  }

  // Padded to whole blocks with receivers that weigh nothing.
  int add_receivers(const std::vector<Receiver>& receivers) {
    const int first = count_of(records_.receivers);
    for (const Receiver& receiver : receivers) {
      ReceiverRecord& record = records_.receivers.emplace_back(receiver_record(receiver, request_.format));
      if (!request_.channels) continue;
      record.delayed_channel = request_.channels->receivers->index_of(receiver);
      record.begins = records_.begun_channels.insert(record.delayed_channel).second ? 1 : 0;
    }
    ReceiverRecord padding = records_.receivers.back();
    padding.weight = 0;
    padding.delayed_channel = -1;
    records_.receivers.resize(first + round_up(count_of(receivers), block()), padding);
    return first;
  }

  BeamformShader::Uniforms& begin_sum(int transmit, int transmits, int first_receiver, int receivers,
                                      double terms) {
    PartialSum& sum = sums_.emplace_back(model_);
    sum.terms_per_voxel = terms * request_.frames;
    sum.uniforms.first_row = count_of(rows_.traces) / rows_.interleave;
    sum.uniforms.first_transmit = first_transmit_ + transmit;
    sum.uniforms.transmit_count = transmits;
    sum.uniforms.first_receiver = first_receiver;
    sum.uniforms.receiver_count = receivers;
    return sum.uniforms;
  }

  // Calls `part(first, count)` for runs of at most `most` that cover `total`.
  template <class Part>
  static void in_parts(int total, int most, Part part) {
    for (int first = 0; first < total; first += most) part(first, std::min(most, total - first));
  }

  void add_for_transmits() {
    const int base = add_receivers(group_->receivers);
    const int all_transmits = count_of(group_->transmits);
    const int blocks = divide_up(count_of(group_->receivers), block());
    const std::size_t step = block() * term_iterations() + firings_;
    const int most_transmits = steps_within_limit(2 * step, all_transmits);
    if (most_transmits < all_transmits && model_.shader.beamformer != Beamformer::das) {
      throw InputError("the {} beamformer can take {} of these transmits on this device, not {}",
                       name_of(model_.shader.beamformer), most_transmits, all_transmits);
    }
    in_parts(all_transmits, most_transmits, [&](int transmit, int transmits) {
      const int most_receivers =
          steps_within_limit(step * (transmits + 2), steps_within_span(transmits * block(), blocks)) *
          block();
      in_parts(blocks * block(), most_receivers, [&](int first, int count) {
        begin_sum(transmit, transmits, base + first, count,
                  (count + firings_ * count / 8.0) * (transmits + 3))
            .is_first = request_.channels && transmit == 0 ? 1 : 0;
        for (int r = first; r < first + count; r += block()) {
          for (int i = 0; i < transmits * block(); ++i) want(transmit + i / block(), r + i % block());
        }
      });
    });
  }

  void add_for_pairs(const Reciprocity& reciprocity) {
    const int base = add_receivers(reciprocity.elements);
    const int elements = count_of(reciprocity.elements);
    const int blocks = divide_up(elements, block());
    const auto receiver_at = [&](int element) {
      return element < elements ? reciprocity.receivers[element] : no_receiver;
    };
    const int most = steps_within_limit(block() * term_iterations() * (elements + 2),
                                        steps_within_span(2 * elements * block(), blocks)) *
                     block();
    in_parts(blocks * block(), most, [&](int first, int count) {
      const int partners = elements - first;
      begin_sum(0, 1, base + first, count, count * (2.0 * partners - count + block()) * 0.75).partner_count =
          partners;
      for (int own = first; own < first + count; own += block()) {
        for (int i = 0; i < (elements - own) * block(); ++i) {
          const int partner = own + i / block();
          want(partner, receiver_at(own + i % block()));
          want(own + i % block(), partner < own + block() ? no_receiver : receiver_at(partner));
        }
      }
    });
  }

  void add_for_lattice(const Lattice& lattice) {
    const int columns = count_of(lattice.columns);
    const int padded = round_up(columns, block());
    const int lines = count_of(lattice.lines);
    const auto add_place = [&](double place) {
      records_.receivers.push_back({{place * request_.format.units_per_metre, 0, 0}});
    };
    const std::size_t line_iterations = padded * (term_iterations() + 1);
    const int most_lines = steps_within_limit(line_iterations + firings_, steps_within_span(padded, lines));
    in_parts(lines, most_lines, [&](int first_line, int count) {
      const int base = count_of(records_.receivers);
      for (int i = 0; i < padded; ++i) add_place(lattice.columns[std::min(i, columns - 1)]);
      for (int i = 0; i < count; ++i) add_place(lattice.lines[first_line + i]);
      const int all_transmits = count_of(group_->transmits);
      const int most_transmits = steps_within_limit(line_iterations * count + firings_,
                                                    steps_within_span(padded * count, all_transmits));
      in_parts(all_transmits, most_transmits, [&](int transmit, int transmits) {
        auto& uniforms = begin_sum(transmit, transmits, base, padded, 2.0 * transmits * padded * count);
        uniforms.partner_count = count;
        uniforms.lattice_u = lattice.u;
        uniforms.lattice_v = lattice.v;
        uniforms.lattice_normal = glm::vec4(lattice.normal, lattice.height * request_.format.units_per_metre);
        for (int i = 0; i < transmits * padded * count; ++i) {
          const int column = i / (count * block()) * block() % padded + i % block();
          const int line = first_line + i / block() % count;
          want(transmit + i / (padded * count),
               column < columns ? lattice.receivers[line * columns + column] : no_receiver);
        }
      });
    });
  }

  void add_for_ensemble() {
    const int base = add_receivers(group_->receivers);
    const int all_transmits = count_of(group_->transmits);
    const int all_receivers = count_of(group_->receivers);
    const std::size_t step = (block() + 1) * term_iterations();
    const int most_receivers = steps_within_limit(step + firings_, steps_within_span(block(), all_receivers));
    in_parts(all_receivers, most_receivers, [&](int first, int count) {
      const int most_transmits = steps_within_limit(step * (count + 1) + firings_,
                                                    steps_within_span(count * block(), all_transmits));
      in_parts(all_transmits, most_transmits, [&](int transmit, int transmits) {
        begin_sum(transmit, transmits, base + first, count, (0.5 + 4.0 / block()) * transmits * count);
        for (int i = 0; i < transmits * count; ++i) {
          for (int frame = 0; frame < block(); ++frame) want(transmit + i / count, first + i % count, frame);
        }
      });
    });
  }

  const PlanRequest& request_;
  std::vector<PartialSum>& sums_;
  Records& records_;
  PartialSum model_;
  WantedRows rows_;
  const Group* group_ = nullptr;
  int first_transmit_ = 0;
  int firings_ = 0;
};

}  // namespace

WantedRows plan_partial_sums(const PlanRequest& request, const std::vector<Group>& groups,
                             std::size_t image_stride, std::vector<PartialSum>& sums, Records& records) {
  SumBuilder builder(request, choose_kernel(request, groups), image_stride, sums, records);
  for (const Group& group : groups) builder.add(group);
  return builder.finish();
}

}  // namespace glbeam
