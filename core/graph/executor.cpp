#include "core/graph/executor.hpp"

#include <algorithm>

#include "core/gl/address.hpp"
#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"

namespace glbeam {
namespace {

/// Ends a submission whenever enough work has gathered, so that no driver takes the GPU for hung. If someone
/// watches the progress, it also stays only one submission ahead, so that cancelling is prompt.
class Submissions {
 public:
  Submissions(const Steps& steps, const DeviceLimits& limits, const Progress& progress)
      : most_(static_cast<double>(limits.submission_terms)), progress_(progress) {
    for (const Step& step : steps) {
      if (const Pass* pass = std::get_if<Pass>(&step)) total_ += pass->cost;
    }
  }

  /// Announces work that is about to be issued. False if cancelled. GL's bindings may change in this call.
  bool admit(double cost) {
    bool go_on = true;
    if (gathered_ > 0 && cost > 0 && gathered_ + cost > most_) {
      const gl::Fence earlier = std::exchange(latest_, gl::Fence::insert());
      gathered_ = 0;
      if (progress_) {
        earlier.wait();
        go_on = progress_(issued_ / total_);
      }
    }
    gathered_ += cost;
    issued_ += cost;
    return go_on;
  }

 private:
  double most_;
  const Progress& progress_;
  gl::Fence latest_;
  double total_ = 0;
  double gathered_ = 0;
  double issued_ = 0;
};

}  // namespace

const gl::Buffer& Executor::buffer(const std::string& name) const {
  const auto found = buffers_.find(name);
  if (found == buffers_.end())
    throw gl::Error("nothing can be computed, since the GPU has no room for " + name);
  return found->second.buffer;
}

gl::BufferView Executor::view(const BufferRange& range) const {
  const gl::BufferView whole = buffer(range.buffer).view();
  return whole.part(range.offset, range.bytes.value_or(whole.size - range.offset));
}

std::size_t Executor::allocated_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [name, entry] : buffers_) bytes += entry.buffer.size();
  return bytes;
}

void Executor::dispatch(const Pass& pass) {
  gl::Program& program = programs_.get(pass.shader);
  program.use();
  for (const auto& uniform : pass.uniforms) {
    const auto set = [&]<class Value>(const Value& value) {
      if constexpr (std::is_same_v<Value, AddressOf>) {
        program.set(uniform.first.c_str(), gl::resident_address(buffer(value.buffer)));
      } else {
        program.set(uniform.first.c_str(), value);
      }
    };
    std::visit(set, uniform.second);
  }
  for (const Binding& binding : pass.buffers) view(binding.range).bind(binding.point);
  if (!timing_ || pass.name.empty()) return gl::dispatch_groups(pass.groups);
  gl::Timer& timer = timers_.add(pass.name, pass.shader, limits_.software);
  timer.start();
  gl::dispatch_groups(pass.groups);
  timer.stop();
}

bool Executor::run(const Steps& steps, const Progress& progress) {
  Submissions submissions(steps, limits_, progress);
  bool wrote = false;
  bool go_on = true;
  for (const Step& step : steps) {
    const Pass* pass = std::get_if<Pass>(&step);
    if (std::exchange(wrote, pass != nullptr) && (pass == nullptr || !pass->overlaps_previous)) gl::barrier();
    if (pass != nullptr) {
      go_on = submissions.admit(pass->cost);
      if (!go_on) break;
      dispatch(*pass);
    } else if (const Copy* copy = std::get_if<Copy>(&step)) {
      view(copy->from).copy_to(view(copy->to));
    } else {
      view(std::get<Clear>(step).range).clear();
    }
  }
  if (wrote) gl::barrier();
  gl::check("beamforming");
  return go_on;
}

void BufferSet::release_all_but(const std::vector<BufferSpec>& wanted) {
  std::erase_if(executor_.buffers_, [&](const auto& held) {
    const auto spec = std::ranges::find(wanted, held.first, &BufferSpec::name);
    return held.second.owner == this && (spec == wanted.end() || spec->bytes != held.second.buffer.size());
  });
}

void BufferSet::assign(const std::vector<BufferSpec>& wanted) {
  release_all_but(wanted);  // First, so that old and new never both count against the memory.
  for (const BufferSpec& spec : wanted) {
    if (!executor_.buffers_.contains(spec.name)) {
      const auto memory = spec.read_by_host ? gl::Buffer::Memory::download : gl::Buffer::Memory::device;
      executor_.buffers_.emplace(spec.name, Executor::Entry{this, gl::Buffer(spec.name, spec.bytes, memory)});
    }
    Executor::Entry& entry = executor_.buffers_.at(spec.name);
    if (entry.owner != this) throw std::logic_error("two stages have a buffer named " + spec.name);
    if (entry.contents == spec.contents) continue;
    entry.contents = spec.contents;
    entry.buffer.view().write(entry.contents);
  }
}

}  // namespace glbeam
