#include "core/stages/doppler/block_frames.hpp"

#include "core/model/arithmetic.hpp"
#include "generated/doppler.hpp"

namespace glbeam {
namespace {

const BufferRange cut_frames{"frames of a block"};

BufferRange kept_part(std::size_t part) { return {fmt::format("kept frames {}", part)}; }

}  // namespace

bool BlockFrames::configure(const Job& job) {
  if (job.recipe.grid != grid_ || job.selection.frames_per_image != frames_) forget();
  grid_ = job.recipe.grid;
  frames_ = job.selection.frames_per_image;
  return false;
}

ImageShape BlockFrames::shape() const {
  ImageShape own = input_->shape();
  own.grid = grid_.part(block_);
  return own;
}

Request BlockFrames::within_grid(Request request) const {
  request.region.first += block_.first;
  return request;
}

void BlockFrames::plan(const Request& request) {
  if (!keeps_) input_->plan(within_grid(request));
}

std::optional<std::size_t> BlockFrames::load(std::size_t first_frame, std::size_t memory_bytes,
                                             const Progress& progress) {
  const std::size_t image_bytes = ImageShape{grid_}.bytes();
  const std::size_t part_bytes = std::min<std::size_t>(32 << 20, memory_bytes / 16);
  part_frames_ = std::clamp<std::size_t>(part_bytes / image_bytes, 1, frames_);
  Graph graph;
  for (std::size_t part = 0; part * part_frames_ < frames_; ++part)
    graph.reserve(kept_part(part).buffer, part_frames_ * image_bytes);
  graph.reserve(cut_frames.buffer,
                part_frames_ * round_up(block_.voxels() * sizeof(glm::vec2), gl::binding_alignment));
  // The rest is shared between beamforming and the blocks' own ensembles.
  const std::size_t rest = memory_bytes - std::min(graph.bytes(), memory_bytes);
  keeps_ = rest > memory_bytes / 3 && rest / 2 >= input_->least_bytes();
  if (!keeps_) {
    forget();
    buffers_.assign({});
    return memory_bytes;
  }
  const Request whole{.region = grid_.box(),
                      .first = first_frame,
                      .count = frames_,
                      .memory_bytes = rest / 2,
                      .rounded_alike = true};
  input_->plan(whole);
  buffers_.assign(graph.buffers);
  if (std::exchange(kept_first_, std::nullopt) != first_frame) {
    const auto keep = [&](const Batch& batch) {
      Steps copies;
      for (int index = 0; index < batch.count; ++index) {
        const std::size_t frame = batch.first + index - first_frame;
        copies.emplace_back(
            Copy{batch.image(index),
                 kept_part(frame / part_frames_).part(frame % part_frames_ * image_bytes, image_bytes)});
      }
      return executor_.run(copies);
    };
    if (!input_->run(whole, keep, progress)) return std::nullopt;
  }
  kept_first_ = first_frame;
  return rest / 2;
}

bool BlockFrames::run(const Request& request, const Sink& sink, const Progress& progress) {
  const Request wanted = within_grid(request);
  if (!keeps_) return input_->run(wanted, sink, progress);
  if (request.first != kept_first_ || request.count != frames_)
    throw std::logic_error("those frames are not kept");
  const ImageShape cut{grid_.part(wanted.region)};
  const std::size_t stride = round_up(cut.bytes(), gl::binding_alignment);
  for (std::size_t first = 0; first < frames_; first += part_frames_) {
    const auto count = static_cast<int>(std::min(part_frames_, frames_ - first));
    executor_.run({Pass::of("cut", CutBlockShader{},
                            {.counts = grid_.box().counts,
                             .block_first = wanted.region.first,
                             .block_counts = wanted.region.counts,
                             .strides = {grid_.voxels(), stride / sizeof(glm::vec2)}},
                            {divide_up<std::size_t>(cut.grid.voxels(), 256), count, 1},
                            {{CutBlockShader::images_binding, kept_part(first / part_frames_)},
                             {CutBlockShader::blocks_binding, cut_frames}})});
    if (!sink({request.first + first, {{cut, cut_frames}}, count, stride})) return false;
  }
  return true;
}

}  // namespace glbeam
