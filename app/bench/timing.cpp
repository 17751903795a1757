#include <algorithm>
#include <chrono>

#include "app/bench/bench.hpp"
#include "core/gl/buffer.hpp"
#include "core/gl/timer.hpp"
#include "generated/rates.hpp"

namespace glbeam::bench {
namespace {

using namespace std::chrono_literals;

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

std::vector<double> sample_for(std::chrono::milliseconds time, std::size_t least,
                               const std::function<double()>& sample) {
  std::vector<double> values;
  const auto end = std::chrono::steady_clock::now() + time;
  while (values.size() < least || std::chrono::steady_clock::now() < end) values.push_back(sample());
  return values;
}

}  // namespace

double seconds_taken_by(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median_after_warm_up(const std::function<double()>& sample) {
  sample();  // Compiles.
  sample_for(350ms, 1, sample);
  return median_of(sample_for(150ms, 5, sample));
}

double median_wall_seconds(const std::function<void()>& work) {
  return median_after_warm_up([&] { return seconds_taken_by(work); });
}

double median_gpu_seconds(const Bench& bench, const std::function<void()>& issue) {
  // Each time is read while the next run is queued, so the GPU never waits for this thread.
  gl::Timer earlier(bench.limits.software);
  gl::Timer later(bench.limits.software);
  const auto queue = [&] {
    std::swap(earlier, later);
    later.start();
    issue();
    later.stop();
  };
  queue();
  return median_after_warm_up([&] {
    queue();
    return earlier.seconds();
  });
}

Rates measure_rates(const Bench& bench) {
  const int lines = bench.limits.software
                        ? 1
                        : static_cast<int>(std::clamp<std::size_t>(bench.limits.memory_bytes >> 26, 1, 256));
  const int rounds = bench.limits.software ? 2 : 32;
  constexpr int line_invocations = 1024 * 256;
  const gl::Buffer from("rates", sizeof(glm::vec4) * line_invocations * lines);
  const gl::Buffer to("rates", from.size());
  from.view().clear();
  const auto invocations_a_second = [&](Rate rate, int used_lines) {
    return static_cast<double>(line_invocations) * used_lines / median_gpu_seconds(bench, [&] {
             from.view().bind(RatesShader::from_binding);
             to.view().bind(RatesShader::to_binding);
             bench.programs.dispatch(RatesShader{rate, rounds}, {0.5F}, {1024, used_lines, 1});
             gl::barrier();
           });
  };
  const int fewer = std::max(lines / 8, 1);
  return {invocations_a_second(Rate::copy, lines) * 32,
          invocations_a_second(Rate::arithmetic, fewer) * rounds * 128,
          invocations_a_second(Rate::cached_loads, fewer) * rounds * 128};
}

}  // namespace glbeam::bench
