#pragma once

#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

namespace glbeam::link {

/// Bytes that grow. Unlike a std::string it fails without an exception, which must not reach a caller in C.
class Texts {
 public:
  Texts() = default;
  Texts(Texts&& other) noexcept { *this = std::move(other); }
  Texts& operator=(Texts&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(is_whole_, other.is_whole_);
    return *this;
  }
  ~Texts() { std::free(data_); }

  Texts& append(std::string_view text) {
    char* grown = static_cast<char*>(std::realloc(data_, size_ + text.size() + 1));
    is_whole_ = is_whole_ && grown != nullptr;
    if (grown == nullptr) return *this;
    data_ = grown;
    size_ += text.copy(data_ + size_, text.size());
    data_[size_] = '\0';
    return *this;
  }
  /// With its zero.
  Texts& add(const char* text) { return append({text, std::strlen(text) + 1}); }

  /// False if memory ran out.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] const char* c_str() const { return data_ != nullptr ? data_ : ""; }
  [[nodiscard]] std::string_view view() const { return {c_str(), size_}; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
  bool is_whole_ = true;
};

}  // namespace glbeam::link
