// The workloads that start from int16 RF.

#include "app/bench/accuracy.hpp"
#include "app/bench/bench.hpp"
#include "app/bench/resident_frames.hpp"
#include "app/bench/scenes.hpp"
#include "core/model/hadamard.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/beamform/reference.hpp"
#include "core/stages/front_end/plan.hpp"

namespace glbeam::bench {
namespace {

// The whole pipeline runs, and the passes up to `last` are timed within it.
Result time_passes_up_to(std::string_view last, std::size_t bytes, const Bench& bench,
                         ResidentFrames& frames) {
  Result result{median_after_warm_up([&] {
    double seconds = 0;
    for (const PassTime& time : frames.timed()) {
      seconds += time.seconds;
      if (time.name == last) break;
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
  ResidentFrames frames(bench, source, resolve(scene.acquisition, {}));
  Result result = time_passes_up_to("decode", raw.frame_samples * 6, bench, frames);

  // The last channel, which is in the last chunk however many there are.
  const std::size_t channel_bytes = sizeof(float) * raw.events * raw.samples;
  std::size_t place = 0;
  for (const Step& step : frames.plan().graph.steps) {
    if (const Pass* pass = std::get_if<Pass>(&step); pass != nullptr && pass->name == "decode")
      place = pass->groups.y - 1;
  }
  const std::vector<float> decoded =
      frames.executor().view(decoded_traces).part(place * channel_bytes, channel_bytes).read<float>();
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
  ResidentFrames frames(bench, source, recipe);
  const Graph& graph = frames.plan().graph;
  const std::size_t bytes = graph.bytes_of(raw_frames.buffer) + 2 * graph.bytes_of(decoded_traces.buffer) +
                            graph.bytes_of(packed_traces.buffer);
  Result result = time_passes_up_to("pack", bytes, bench, frames);
  result.error_db = image_error_db(recipe, source->frame(0), frames.image(0));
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
  const Graph& graph = pipeline.beamformer().latest_plan().graph;
  result.figures = {{"gb_s", static_cast<double>(graph.bytes_of(raw_frames.buffer)) / result.seconds / 1e9},
                    {"gpu_memory_gb", static_cast<double>(graph.bytes()) / 1e9}};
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
