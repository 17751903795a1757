#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/model/source.hpp"

namespace glbeam::python {

/// Readers and writers take turns, since they share libraries that need not be thread-safe.
std::unique_lock<std::mutex> take_file_turn();

/// Files or a demo that any thread may use.
class SharedSource : public Source {
 public:
  explicit SharedSource(const std::function<std::shared_ptr<Source>()>& open);
  ~SharedSource() override;

  [[nodiscard]] const Acquisition& acquisition() const override { return source_->acquisition(); }
  [[nodiscard]] std::size_t frame_count() const override { return source_->frame_count(); }
  [[nodiscard]] bool is_packed() const override { return source_->is_packed(); }
  void read(std::size_t first, std::span<std::byte> destination) override;
  bool verify(std::chrono::milliseconds patience) override;

 private:
  std::shared_ptr<Source> source_;
};

}  // namespace glbeam::python
