#include "core/io/container/array.hpp"

#include "core/model/parallel.hpp"

namespace glbeam::io {
namespace {

// Short runs of numbers are cut from windows of this size, and long ones converted in pieces of it.
constexpr std::size_t flat_window_bytes = std::size_t{1} << 18;
constexpr std::size_t flat_short_run_bytes = 4096;

class FlatArray : public Array {
 public:
  FlatArray(ArrayFormat format, FlatStorage storage)
      : Array(std::move(format)),
        storage_(std::move(storage)),
        stored_size_(bytes_of(storage_.number)),
        parts_(this->format().complex ? 2 : 1),
        total_bytes_(count_of(shape()) * parts_ * stored_size_) {
    storage_.bytes->require(storage_.offset, total_bytes_);
  }

  void read(const Box& box, Number as, std::span<std::byte> out) override {
    // A run takes in the axes that the box covers whole, and one more.
    std::size_t outer_axes = shape().size();
    std::size_t run = parts_;
    while (outer_axes > 0) {
      run *= box.count[--outer_axes];
      if (box.count[outer_axes] != shape()[outer_axes]) break;
    }
    const std::size_t run_bytes = run * bytes_of(as);
    const std::size_t runs = out.empty() ? 0 : out.size() / run_bytes;
    in_parts(runs, run_bytes, [&](std::size_t first, std::size_t count) {
      Shape index = box.first;
      for (std::size_t axis = outer_axes, rest = first; axis-- > 0; rest /= box.count[axis])
        index[axis] += rest % box.count[axis];
      Window window;
      for (std::size_t done = first; done < first + count; ++done, box.advance(index, outer_axes)) {
        std::size_t start = 0;
        for (std::size_t axis = 0; axis < index.size(); ++axis) start = start * shape()[axis] + index[axis];
        read_run(start * parts_ * stored_size_, run, as, &out[done * run_bytes], window);
      }
    });
  }

  [[nodiscard]] std::size_t grain(std::size_t axis) const override {
    return slowest_axis(axis) ? 1 : shape()[axis];
  }

  [[nodiscard]] bool is_packed() const override { return !storage_.bytes->is_concurrent(); }

  [[nodiscard]] std::vector<BytesPtr> unverified() const override {
    if (storage_.bytes->verified()) return {};
    return {storage_.bytes};
  }

 private:
  struct Window {
    std::vector<std::byte> bytes;
    std::size_t start = 0;
  };

  void in_parts(std::size_t items, std::size_t item_bytes,
                const std::function<void(std::size_t, std::size_t)>& work) const {
    if (items == 0) return;
    if (storage_.bytes->is_concurrent()) return parallel_runs(items, item_bytes, work);
    work(0, items);
  }

  void read_run(std::size_t start, std::size_t numbers, Number as, std::byte* out, Window& window) const {
    const std::size_t bytes = numbers * stored_size_;
    if (bytes < flat_short_run_bytes) return convert(start, start + bytes, total_bytes_, as, out, window);
    if (as == storage_.number && !storage_.big_endian)
      return storage_.bytes->read(storage_.offset + start, {out, bytes});
    in_parts(numbers, stored_size_, [&](std::size_t first, std::size_t count) {
      Window own;
      const std::size_t end = start + (first + count) * stored_size_;
      convert(start + first * stored_size_, end, end, as, out + first * bytes_of(as), own);
    });
  }

  // The window may reach on to `limit`.
  void convert(std::size_t start, std::size_t end, std::size_t limit, Number as, std::byte* out,
               Window& window) const {
    while (start < end) {
      if (start >= window.start + window.bytes.size()) fill(window, start, limit);
      const auto piece =
          std::span(window.bytes)
              .subspan(start - window.start, std::min(end, window.start + window.bytes.size()) - start);
      convert_numbers(storage_.number, piece, as, out);
      start += piece.size();
      out += piece.size() / stored_size_ * bytes_of(as);
    }
  }

  void fill(Window& window, std::size_t start, std::size_t end) const {
    window.start = start;
    window.bytes.resize(std::min(flat_window_bytes, end - start));
    storage_.bytes->read(storage_.offset + start, window.bytes);
    if (!storage_.big_endian) return;
    for (std::size_t at = 0; at < window.bytes.size(); at += stored_size_)
      std::ranges::reverse(std::span(window.bytes).subspan(at, stored_size_));
  }

  FlatStorage storage_;
  std::size_t stored_size_;
  std::size_t parts_;
  std::size_t total_bytes_;
};

}  // namespace

ArrayPtr flat_array(ArrayFormat format, FlatStorage storage) {
  return std::make_shared<FlatArray>(std::move(format), std::move(storage));
}

}  // namespace glbeam::io
