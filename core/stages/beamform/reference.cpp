#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/stages/adaptive/reference.hpp"
#include "core/stages/beamform/reference.hpp"
#include "core/stages/medium/reference.hpp"

namespace glbeam::reference {
namespace {

// What one receiver heard from a point, with the transmits summed.
struct ReceiverSum {
  Complex sum;
  double magnitudes = 0;  ///< Of the terms of that sum.
  double weight = 0;
  const Receiver* receiver = nullptr;
};

Trace muted_trace(Trace trace, const Recipe& recipe, const Transmit& transmit, const Receiver& receiver) {
  const Sampling sampling = recipe.filter.output_sampling(recipe.sampling);
  const Mute& mute = recipe.mute.value();
  const double end = mute_end(recipe, transmit, receiver);
  for (std::size_t n = 0; n < trace.size(); ++n) {
    const double time = sampling.start_time + static_cast<double>(n) / sampling.rate;
    const double risen = std::clamp((time - end) / mute.rise, 0.0, 1.0);
    trace[n] *= risen * risen * (3 - 2 * risen);
  }
  return trace;
}

std::vector<ReceiverSum> listen(const Recipe& recipe, const Traces& traces, const Vec3& point,
                                const Interpolator& value_at) {
  const Sampling sampling = recipe.filter.output_sampling(recipe.sampling);
  std::vector<ReceiverSum> aperture;
  for (const Group& group : recipe.groups) {
    std::vector<double> arrivals;
    std::vector<double> weights;
    for (const Transmit& transmit : group.transmits) {
      const std::optional<TimedPath> there = way_there(recipe, transmit, point);
      arrivals.push_back(there ? there->time : 0);
      weights.push_back(there ? transmit.weight * (recipe.transmit_apodization ? there->weight : 1) : 0);
    }
    if (std::ranges::count(weights, 0.0) == std::ssize(weights)) continue;
    for (const Receiver& receiver : group.receivers) {
      const TimedPath back = way_back(recipe, group, receiver, point);
      const double weight = receiver.weight * back.weight;
      if (weight == 0) continue;
      ReceiverSum heard{.weight = std::abs(weight), .receiver = &receiver};
      for (std::size_t t = 0; t < group.transmits.size(); ++t) {
        const double time = arrivals[t] + back.time;
        const Transmit& transmit = group.transmits[t];
        const Trace& whole = traces[receiver.channel][transmit.event + receiver.event];
        const Trace muted = recipe.mute ? muted_trace(whole, recipe, transmit, receiver) : Trace();
        const Complex term =
            weights[t] * phasor(sampling.mixing_frequency * time + transmit.phase) *
            value_at(recipe.mute ? muted : whole, (time - sampling.start_time) * sampling.rate);
        heard.sum += weight < 0 ? -term : term;
        if (recipe.beamformer == Beamformer::coherency) heard.magnitudes += std::abs(term);
      }
      aperture.push_back(heard);
    }
  }
  return aperture;
}

template <class Term>
auto weighted_sum(const std::vector<ReceiverSum>& aperture, Term term) {
  decltype(term(ReceiverSum())) sum{};
  for (const ReceiverSum& heard : aperture) sum += heard.weight * term(heard);
  return sum;
}

// Zero where nothing arrives.
template <class Number>
Number ratio(Number above, double below) {
  return below > 0 ? above / below : Number();
}

Complex unit(Complex value) { return ratio(value, std::abs(value)); }

// The sum over pairs of receivers of the products of their signed roots, with the phase of the roots' sum.
Complex delay_multiply_and_sum(const std::vector<ReceiverSum>& aperture) {
  Complex roots;
  Complex squares;
  for (const ReceiverSum& heard : aperture) {
    const Complex root = std::sqrt(heard.weight * std::abs(heard.sum)) * unit(heard.sum);
    roots += root;
    squares += root * root;
  }
  return std::abs(roots * roots - squares) / 2 * unit(roots);
}

}  // namespace

Complex interpolate(const Trace& trace, double index, Interpolation interpolation) {
  const auto last = static_cast<double>(trace.size()) - 1;
  const double t = index - std::floor(index);
  const auto y = [&](double offset) { return trace[static_cast<std::size_t>(std::floor(index) + offset)]; };
  switch (interpolation) {
    case Interpolation::nearest:
      return index >= 0 && index < last + 0.5 ? y(t < 0.5 ? 0 : 1) : 0;
    case Interpolation::linear:
      return index >= 0 && index < last ? (1 - t) * y(0) + t * y(1) : 0;
    case Interpolation::cubic:
      if (index < 1 || index >= last - 1) return 0;
      return 0.5 * (((2 - t) * t - 1) * t * y(-1) + ((3 * t - 5) * t * t + 2) * y(0) +
                    ((4 - 3 * t) * t + 1) * t * y(1) + (t - 1) * t * t * y(2));
  }
  return 0;
}

Complex beamform(const Recipe& recipe, const Traces& traces, const Vec3& point) {
  return beamform(recipe, traces, point, [&](const Trace& trace, double index) {
    return interpolate(trace, index, recipe.interpolation);
  });
}

Complex beamform(const Recipe& recipe, const Traces& traces, const Vec3& point,
                 const Interpolator& value_at) {
  const std::vector<ReceiverSum> aperture = listen(recipe, traces, point, value_at);
  const Complex sum = weighted_sum(aperture, [](const ReceiverSum& heard) { return heard.sum; });
  const double weights = weighted_sum(aperture, [](const ReceiverSum&) { return 1.0; });
  switch (recipe.beamformer) {
    case Beamformer::das:
      break;
    case Beamformer::coherency:
      return sum * ratio(std::abs(sum),
                         weighted_sum(aperture, [](const ReceiverSum& heard) { return heard.magnitudes; }));
    case Beamformer::cf:
      return sum * ratio(std::norm(sum), weights * weighted_sum(aperture, [](const ReceiverSum& heard) {
                                           return std::norm(heard.sum);
                                         }));
    case Beamformer::pcf: {
      const Complex mean =
          ratio(weighted_sum(aperture, [](const ReceiverSum& heard) { return unit(heard.sum); }), weights);
      return sum * (1 - std::sqrt(std::max(1 - std::norm(mean), 0.0)));
    }
    case Beamformer::dmas:
      return delay_multiply_and_sum(aperture);
    default:
      throw std::logic_error("an adaptive beamformer needs the whole grid");
  }
  return sum;
}

std::vector<DelayedChannel> delayed_channels(const Recipe& recipe, const Traces& traces, const Vec3& point,
                                             const ReceiverList& receivers) {
  const auto value_at = [&](const Trace& trace, double index) {
    return interpolate(trace, index, recipe.interpolation);
  };
  std::vector<DelayedChannel> channels(receivers.size());
  for (const ReceiverSum& heard : listen(recipe, traces, point, value_at)) {
    DelayedChannel& channel = channels[receivers.index_of(*heard.receiver)];
    channel.value += std::abs(heard.receiver->weight) * heard.sum;
    channel.weight = heard.weight / std::abs(heard.receiver->weight);
  }
  return channels;
}

std::vector<Complex> beamform(const Recipe& recipe, std::span<const std::byte> frame) {
  const Traces traces = front_end(recipe, frame);
  if (is_adaptive(recipe.beamformer)) return adaptive_image(recipe, traces);
  std::vector<Complex> image(recipe.grid.voxels());
  for (std::size_t voxel = 0; voxel < image.size(); ++voxel) {
    image[voxel] = beamform(recipe, traces, recipe.grid.position(voxel));
  }
  return image;
}

}  // namespace glbeam::reference
