#include "core/stages/average/stage.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"
#include "generated/average.hpp"

namespace glbeam {
namespace {

const BufferRange mean_image{"mean of frames"};

}  // namespace

bool AverageStage::configure(const Job& job) {
  const auto length = static_cast<std::size_t>(job.settings.beamform.average);
  return std::exchange(length_, length) != length;
}

std::size_t AverageStage::least_bytes() const {
  return input_->least_bytes() + (length_ + 1) * shape().bytes();
}

Request AverageStage::input_request(const Request& request) const {
  const std::size_t kept = (length_ + 1) * request.region.voxels() * shape().voxel_bytes();
  if (kept >= request.memory_bytes) {
    throw InputError("averaging {} frames needs {} MiB, and the limit is {} MiB of GPU memory", length_,
                     kept >> 20, request.memory_bytes >> 20);
  }
  Request frames = request;
  frames.memory_bytes -= kept;
  if (!request.stream) frames.count += length_ - 1;
  return frames;
}

void AverageStage::plan(const Request& request) { input_->plan(input_request(request)); }

AverageStage::Latest& AverageStage::latest_for(const Request& request) {
  Latest& latest = latest_.try_emplace(request.stream.value_or(0), executor_).first->second;
  ImageShape wanted = shape();
  wanted.grid = wanted.grid.part(request.region);
  buffers_.assign({{mean_image.buffer, wanted.bytes()}});
  if (latest.shape == wanted && latest.images.size() == length_) return latest;

  // A stream's frames cannot be had again, so the newest stay through a change of length.
  next_frame_.reset();
  const std::size_t kept =
      latest.shape == wanted ? std::min({latest.added, latest.images.size(), length_}) : 0;
  Graph graph;
  std::vector<BufferRange> images;
  for (std::size_t place = 0; place < length_; ++place) {
    const std::string name = place < kept
                                 ? latest.images[(latest.added - kept + place) % latest.images.size()].buffer
                                 : fmt::format("averaged frame {}", names_used_++);
    images.push_back(graph.reserve(name, wanted.bytes()));
  }
  latest.images.clear();  // In case memory runs out.
  latest.buffers.assign(graph.buffers);
  latest.shape = wanted;
  latest.images = std::move(images);
  latest.added = kept;
  return latest;
}

Steps AverageStage::mean_steps(const Latest& latest) {
  constexpr std::size_t part_bytes = 8 << 20;  // Within every device's storage block.
  const std::size_t terms = std::min(latest.added, latest.images.size());
  Steps steps;
  for (std::size_t term = 0; term < terms; ++term) {
    const BufferRange& image = latest.images[(latest.added - terms + term) % latest.images.size()];
    for (std::size_t offset = 0; offset < latest.shape.bytes(); offset += part_bytes) {
      const std::size_t bytes = std::min(part_bytes, latest.shape.bytes() - offset);
      const int count = static_cast<int>(bytes / sizeof(float));
      Pass pass = Pass::of("average", AverageShader{}, {.count = count, .place = static_cast<int>(term) + 1},
                           {divide_up(count, 256), 1, 1},
                           {{AverageShader::term_binding, image.part(offset, bytes)},
                            {AverageShader::mean_binding, mean_image.part(offset, bytes)}});
      pass.overlaps_previous = offset > 0;
      steps.emplace_back(std::move(pass));
    }
  }
  return steps;
}

bool AverageStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  plan(request);
  Request frames = input_request(request);
  Latest& latest = latest_for(request);
  const std::size_t before = request.stream ? 0 : length_ - 1;
  if (std::exchange(next_frame_, std::nullopt) == request.first + before) {
    frames.first += before;
    frames.count -= before;
  }
  const auto add = [&](const Batch& batch) {
    for (int index = 0; index < batch.count; ++index) {
      executor_.run({Copy{batch.image(index), latest.images[latest.added++ % length_]}});
      const std::size_t frame = batch.first + index;
      if (frame < request.first + before) continue;
      if (!executor_.run(mean_steps(latest)) || !sink({frame - before, {{latest.shape, mean_image}}}))
        return false;
    }
    return true;
  };
  if (!input_->run(frames, add, progress)) return false;
  next_frame_ = frames.first + frames.count;
  return true;
}

}  // namespace glbeam
