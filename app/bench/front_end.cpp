// The workloads that start from int16 RF.

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/scenes.hpp"
#include "core/model/hadamard.hpp"
#include "core/reference/reference.hpp"
#include "core/runner/pipeline.hpp"

namespace glbeam::bench {
namespace {

// The whole pipeline runs, and the passes up to `last` are timed within it.
Result time_passes_up_to(std::string_view last, std::size_t bytes, const Bench& bench, Engine& engine) {
  engine.time_passes(true);
  Result result{median_after_warm_up([&] {
    engine.run();
    double seconds = 0;
    for (const PassTime& time : engine.pass_times()) {
      seconds += time.seconds;
      if (time.pass.name == last) break;
    }
    return seconds;
  })};
  const double rate = static_cast<double>(bytes) / result.seconds;
  result.bound_by = "copy";
  result.share = rate / bench.rates.copied_bytes;
  result.figures = {{"gb_s", rate / 1e9}};
  return result;
}

Result time_decode(Bench& bench, int order) {
  const Scene scene = decode_scene(order, bench.limits.software);
  const RawLayout& raw = scene.acquisition.raw;
  const auto source = noise_source(scene);
  Engine engine(bench.programs, bench.limits);
  engine.configure(resolve(scene.acquisition, {}), 1);
  engine.upload(*source, 0, 1);
  Result result = time_passes_up_to("decode", raw.frame_samples * 6, bench, engine);

  // The last channel, which is in the last chunk however many there are.
  const std::size_t channel_bytes = sizeof(float) * raw.events * raw.samples;
  const std::size_t place = engine.plan().chunks.back().decode.value().groups.y - 1;
  const std::vector<float> decoded =
      engine.decoded().part(place * channel_bytes, channel_bytes).read<float>();
  const float* next = decoded.data();
  double error = 0;
  double energy = 0;
  for (const auto& trace :
       reference::decode_channel(raw, Decode::hadamard, source->frame(0), raw.channels - 1)) {
    for (const Complex& expected : trace) {
      error += std::norm(expected - double{*next++});
      energy += std::norm(expected);
    }
  }
  result.error_db = 10 * std::log10(std::max(error / energy, 1e-30));  // Powers of two decode exactly.
  return result;
}

Result time_front(Bench& bench) {
  const Scene scene = forces_rf_scene(bench.limits.software);
  const Recipe recipe = resolve(scene.acquisition, {.precision = bench.precision});
  const auto source = noise_source(scene);
  Engine engine(bench.programs, bench.limits);
  engine.configure(recipe, 1);
  engine.upload(*source, 0, 1);
  const BufferSizes& sizes = engine.plan().sizes;
  Result result = time_passes_up_to("pack", sizes.raw + 2 * sizes.decoded + sizes.traces, bench, engine);
  result.error_db = image_error_db(recipe, source->frame(0), download(engine.image()));
  return result;
}

Result time_stream(Bench& bench) {
  Scene scene = forces_rf_scene(bench.limits.software);
  scene.frames = 4;
  const auto source = noise_source(scene);
  Pipeline pipeline(bench.programs, bench.limits);
  pipeline.configure(source, {.beamform = {.precision = bench.precision}});
  // The host cannot run more than two frames ahead, so in the steady state its pace is the whole chain's.
  Result result{median_after_warm_up([&] {
    return seconds_taken_by([&] {
             for (int frame = 0; frame < scene.frames; ++frame) pipeline.compute(frame);
           }) /
           scene.frames;
  })};
  result.error_db =
      image_error_db(pipeline.recipe(), source->frame(1), download(pipeline.compute(1).value()));
  const BufferSizes& sizes = pipeline.engine().plan().sizes;
  result.figures = {{"gb_s", static_cast<double>(sizes.raw) / result.seconds / 1e9},
                    {"gpu_memory_gb", static_cast<double>(sizes.total()) / 1e9}};
  return result;
}

}  // namespace

std::vector<Workload> front_end_workloads() {
  std::vector<Workload> workloads;
  for (int order = 2; order <= max_hadamard_order; ++order) {
    if (!is_hadamard_order(order)) continue;
    workloads.push_back(
        {"decode-" + std::to_string(order), [=](Bench& bench) { return time_decode(bench, order); }});
  }
  workloads.push_back({"front", time_front});
  workloads.push_back({"stream", time_stream});
  return workloads;
}

}  // namespace glbeam::bench
