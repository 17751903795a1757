#include "core/engine/engine.hpp"

#include "core/gl/address.hpp"
#include "core/gl/error.hpp"
#include "core/plan/tiles.hpp"

namespace glbeam {
namespace {

// True if the buffer is new. The old one goes first, so that both never count against the memory.
bool resize(gl::Buffer& buffer, std::string_view label, std::size_t bytes) {
  if (buffer.size() == bytes && buffer.view().name != 0) return false;
  buffer = {};
  buffer = gl::Buffer(label, bytes);
  return true;
}

template <class Element>
void load_table(gl::Buffer& buffer, std::string_view label, const std::vector<Element>& table,
                const std::vector<Element>& loaded) {
  const bool is_new = resize(buffer, label, std::max<std::size_t>(table.size(), 1) * sizeof(Element));
  if (!table.empty() && (is_new || table != loaded)) buffer.view().write(std::as_bytes(std::span(table)));
}

}  // namespace

void Engine::configure(const Recipe& recipe, int frames, std::optional<Kernel> kernel) {
  Plan plan = make_plan(recipe, limits_, frames, kernel);
  const Tables loaded = std::exchange(plan_, {}).tables;
  resize(raw_, "raw frames", plan.sizes.raw);
  resize(gathered_, "gathered channels", plan.sizes.gathered);
  resize(decoded_, "decoded traces", plan.sizes.decoded);
  resize(traces_, "packed traces", plan.sizes.traces);
  resize(image_, "the image", plan.sizes.image);
  resize(carried_, "carried sums", std::max(plan.sizes.carried, sizeof(glm::vec4)));
  checker_.configure(plan.frames, recipe.raw.kind != SampleKind::int16);

  const Tables& tables = plan.tables;
  load_table(starts_, "channel starts", tables.starts, loaded.starts);
  load_table(matrix_, "the decoding matrix", tables.decode_matrix, loaded.decode_matrix);
  load_table(rows_, "trace rows", tables.rows, loaded.rows);
  load_table(coefficients_, "filter taps", tables.coefficients, loaded.coefficients);
  load_table(rotations_, "mixer phases", tables.rotations, loaded.rotations);
  load_table(transmits_, "transmits", tables.transmits, loaded.transmits);
  load_table(receivers_, "receivers", tables.receivers, loaded.receivers);
  load_table(firings_, "element delays", tables.firings, loaded.firings);

  total_terms_ = 0;
  for (const Chunk& chunk : plan.chunks) {
    for (const auto& decode : chunk.decode_matrix) total_terms_ += decode.terms;
    for (const auto& pack : chunk.pack) total_terms_ += pack.terms;
    for (const Slice& slice : chunk.slices) {
      for (const TileRange& range : tile_ranges(plan, slice, limits_)) total_terms_ += range.terms;
    }
  }
  plan_ = std::move(plan);
  timed_count_ = 0;
}

void Engine::upload(Source& source, std::size_t first, int count) {
  uploader_.upload(source, first, count, raw_.view(), plan_.raw_frame_stride);
  first_uploaded_ = first;
  uploaded_ = count;
}

template <class Shader>
void Engine::launch(std::string_view pass, const Launch<Shader>& work) {
  programs_.use(work.shader, work.uniforms);
  if (!timing_) return gl::dispatch_groups(work.groups);
  if (timed_count_ == timed_.size()) timed_.push_back({pass, gl::Timer(limits_.software)});
  Timed& timed = timed_[timed_count_++];
  timed.pass = pass;
  timed.timer.start();
  gl::dispatch_groups(work.groups);
  timed.timer.stop();
}

gl::BufferView Engine::gather(const Chunk& chunk) const {
  for (const ByteCopy& copy : chunk.gather) {
    raw_.view().part(copy.from, copy.bytes).copy_to(gathered_.view().part(copy.to, copy.bytes));
  }
  return chunk.gather.empty() ? raw_.view() : gathered_.view();
}

// Over all chunks first, since their sums must share one scale.
void Engine::find_peak() {
  if (!plan_.chunks.front().peak) return;
  for (const Chunk& chunk : plan_.chunks) {
    gather(chunk).bind(PeakShader::raw_binding);
    starts_.view().bind(PeakShader::starts_binding);
    checker_.peaks().bind(PeakShader::peaks_binding);
    checker_.histograms().bind(PeakShader::histograms_binding);
    launch("peak", chunk.peak.value());
    gl::barrier();
  }
}

bool Engine::run_front_end(const Chunk& chunk, Submissions& submissions) {
  gl::BufferView input = gather(chunk);
  if (chunk.decode) {
    input.bind(DecodeShader::raw_binding);
    starts_.view().bind(DecodeShader::starts_binding);
    decoded_.view().bind(DecodeShader::decoded_binding);
    launch("decode", *chunk.decode);
  }
  for (const auto& decode : chunk.decode_matrix) {
    if (!submissions.admit(decode.terms)) return false;
    input.bind(DecodeMatrixShader::raw_binding);
    starts_.view().bind(DecodeMatrixShader::starts_binding);
    matrix_.view().bind(DecodeMatrixShader::matrix_binding);
    decoded_.view().bind(DecodeMatrixShader::decoded_binding);
    launch("decode", decode);
  }
  if (plan_.sizes.decoded > 0) {
    gl::barrier();
    input = decoded_.view();
  }
  for (const auto& pack : chunk.pack) {
    if (!submissions.admit(pack.terms)) return false;
    input.bind(PackShader::raw_binding);
    input.bind(PackShader::raw_pairs_binding);
    rows_.view().bind(PackShader::rows_binding);
    coefficients_.view().bind(PackShader::coefficients_binding);
    rotations_.view().bind(PackShader::rotations_binding);
    checker_.peaks().bind(PackShader::peaks_binding);
    traces_.view().bind(PackShader::traces_binding);
    launch("pack", pack);
  }
  gl::barrier();
  return true;
}

bool Engine::run_slice(const Slice& slice, Submissions& submissions) {
  const glm::uvec2 address = slice.shader.half_arithmetic ? gl::resident_address(traces_) : glm::uvec2(0);
  for (const TileRange& range : tile_ranges(plan_, slice, limits_)) {
    if (!submissions.admit(range.terms)) return false;
    const auto voxels_of = [&](const gl::Buffer& buffer, std::size_t bytes) {
      return buffer.view().part(range.first_voxel * bytes, range.voxels * bytes);
    };
    traces_.view().bind(BeamformShader::traces_binding);
    transmits_.view().bind(BeamformShader::transmits_binding);
    receivers_.view().bind(BeamformShader::receivers_binding);
    firings_.view().bind(BeamformShader::firings_binding);
    checker_.peaks().bind(BeamformShader::peaks_binding);
    checker_.marks().bind(BeamformShader::marks_binding);
    voxels_of(image_, sizeof(glm::vec2)).bind(BeamformShader::voxels_binding);
    (plan_.sizes.carried > 0 ? voxels_of(carried_, sizeof(glm::vec4)) : carried_.view())
        .bind(BeamformShader::carried_binding);
    Launch<BeamformShader> work{slice.shader, slice.uniforms, {range.count, slice.batches, 1}};
    work.uniforms.traces_address = address;
    work.uniforms.first_tile = range.first;
    work.uniforms.first_voxel = static_cast<int>(range.first_voxel);
    launch("beamform", work);
  }
  gl::barrier();
  return true;
}

bool Engine::run(const Progress& progress) {
  if (plan_.chunks.empty())
    throw gl::Error("nothing can be computed, since the GPU could not be set up for it");
  timed_count_ = 0;
  Submissions submissions(total_terms_, static_cast<double>(limits_.submission_terms), progress);
  checker_.begin_run();
  find_peak();
  for (const Chunk& chunk : plan_.chunks) {
    if (!run_front_end(chunk, submissions)) return false;
    for (const Slice& slice : chunk.slices) {
      if (!run_slice(slice, submissions)) return false;
    }
  }
  checker_.end_run(first_uploaded_, uploaded_);
  gl::check("beamforming");
  return true;
}

DeviceImage Engine::image(int frame) const {
  const ImageShape shape{plan_.grid};
  return {shape, image_.view().part(frame * plan_.image_stride * sizeof(glm::vec2), shape.bytes())};
}

std::vector<PassTime> Engine::pass_times() {
  std::vector<PassTime> times;
  if (plan_.chunks.empty()) return times;
  for (PassInfo& pass : plan_.passes()) {
    PassTime& time = times.emplace_back(PassTime{std::move(pass)});
    for (const Timed& timed : std::span(timed_).first(timed_count_)) {
      if (timed.pass == time.pass.name) time.seconds += timed.timer.seconds();
    }
  }
  return times;
}

}  // namespace glbeam
