#include "core/io/container/container.hpp"

#include "core/io/container/limits.hpp"
#include "core/io/container/unverified.hpp"
#include "core/model/error.hpp"

namespace glbeam::io {
namespace {

// Arrays of one format along a new first axis. They are opened as they are read, since there may be
// thousands.
class StackedArray : public Array {
 public:
  StackedArray(NodePtr root, std::vector<std::string> paths)
      : Array(stacked(find_array(root, paths.front())->format(), paths.size())),
        root_(std::move(root)),
        paths_(std::move(paths)) {}

  void read(const Box& box, Number as, std::span<std::byte> out) override {
    const std::size_t part_bytes = out.size() / box.count[0];
    for (std::size_t step = 0; step < box.count[0]; ++step) {
      const std::string& path = paths_[box.first[0] + step];
      const ArrayPtr part = find_array(root_, path);
      if (stacked(part->format(), paths_.size()) != format()) {
        throw InputError("{} is {}; expected {}, like {}", path, part->format().text(),
                         find_array(root_, paths_.front())->format().text(), paths_.front());
      }
      part->read(inner(box), as, out.subspan(step * part_bytes, part_bytes));
      for (const BytesPtr& bytes : part->unverified()) unverified_.add(bytes);
    }
  }

  [[nodiscard]] std::size_t grain(std::size_t axis) const override {
    return axis == 0 ? 1 : find_array(root_, paths_.front())->grain(axis - 1);
  }
  [[nodiscard]] bool is_packed() const override { return find_array(root_, paths_.front())->is_packed(); }

  std::string gap(const Box& box) override {
    if (!root_->may_have_gaps()) return {};
    for (std::size_t step = 0; step < box.count[0]; ++step) {
      ArrayPtr part;
      try {
        part = find_array(root_, paths_[box.first[0] + step]);
      } catch (const InputError&) {
        continue;  // Reading it is refused, and the other parts stay usable.
      }
      if (stacked(part->format(), paths_.size()) != format()) continue;
      if (std::string cause = part->gap(inner(box)); !cause.empty()) return cause;
    }
    return {};
  }

  [[nodiscard]] std::vector<BytesPtr> unverified() const override {
    return {unverified_.items().begin(), unverified_.items().end()};
  }

 private:
  static Box inner(const Box& box) {
    return {{box.first.begin() + 1, box.first.end()}, {box.count.begin() + 1, box.count.end()}};
  }

  static ArrayFormat stacked(ArrayFormat format, std::size_t count) {
    format.shape.insert(format.shape.begin(), count);
    return format;
  }

  NodePtr root_;
  std::vector<std::string> paths_;
  Unverified<Bytes> unverified_;
};

}  // namespace

NodePtr open_container(const std::filesystem::path& path) {
  const BytesPtr bytes = file_bytes(path);
  if (NodePtr root = open_npy(bytes)) return root;
  if (NodePtr root = open_npz(bytes)) return root;
  if (NodePtr root = open_mat(bytes)) return root;
  return open_hdf5(path);
}

ArrayPtr find_array(const NodePtr& root, std::string_view path) {
  const std::size_t star = path.find('*');
  if (star == std::string_view::npos) return root->require_array(path);
  if (static_cast<std::size_t>(std::ranges::count(path, '*')) > limits::rank) {
    throw InputError("{} has more than {} stars", path, limits::rank);
  }
  const std::size_t start = path.rfind('/', star) + 1;  // 0 if there is no slash
  const std::size_t end = std::min(path.find('/', star), path.size());
  std::vector<std::string> paths =
      numbered_names(root->require(path.substr(0, start))->names(), path.substr(start, end - start));
  if (paths.empty()) throw InputError("nothing matches {}, where * stands for a number", path.substr(0, end));
  for (std::string& name : paths) name = fmt::format("{}{}{}", path.substr(0, start), name, path.substr(end));
  return std::make_shared<StackedArray>(root, std::move(paths));
}

}  // namespace glbeam::io
