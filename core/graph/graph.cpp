#include "core/graph/graph.hpp"

#include <algorithm>

namespace glbeam {
namespace {

BufferSpec& declared(std::vector<BufferSpec>& buffers, const std::string& name) {
  const auto found = std::ranges::find(buffers, name, &BufferSpec::name);
  return found != buffers.end() ? *found : buffers.emplace_back(BufferSpec{name});
}

}  // namespace

BufferRange Graph::reserve(const std::string& name, std::size_t bytes) {
  BufferSpec& buffer = declared(buffers, name);
  buffer.bytes = std::max(buffer.bytes, bytes);
  return {name};
}

std::size_t Graph::append_bytes(const std::string& name, std::span<const std::byte> bytes) {
  BufferSpec& table = declared(buffers, name);
  table.contents.insert(table.contents.end(), bytes.begin(), bytes.end());
  // Even an empty one is bound, and its block must have room for an element.
  table.bytes = std::max(table.contents.size(), sizeof(glm::vec4));
  return table.contents.size() - bytes.size();
}

std::size_t Graph::bytes_of(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &BufferSpec::name);
  return found != buffers.end() ? found->bytes : 0;
}

std::size_t Graph::bytes() const {
  std::size_t total = 0;
  for (const BufferSpec& buffer : buffers) total += buffer.bytes;
  return total;
}

std::vector<Pass> Graph::distinct_passes() const {
  std::vector<Pass> passes;
  for (const Step& step : steps) {
    const Pass* pass = std::get_if<Pass>(&step);
    if (pass != nullptr && std::ranges::find(passes, pass->name, &Pass::name) == passes.end())
      passes.push_back(*pass);
  }
  return passes;
}

}  // namespace glbeam
