#pragma once

#include <memory>

namespace glbeam::gl {

/// A point in the GPU's work. An empty fence counts as passed.
class Fence {
 public:
  /// After everything issued so far, which it submits.
  static Fence insert();

  /// Blocks the calling thread.
  void wait() const;
  [[nodiscard]] bool has_passed() const;

 private:
  struct Deleter {
    void operator()(void* sync) const;
  };
  std::unique_ptr<void, Deleter> sync_;
};

}  // namespace glbeam::gl
