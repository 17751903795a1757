#include "core/model/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

#include "core/model/arithmetic.hpp"

namespace glbeam {
namespace {

struct ParallelLoop {
  std::size_t count = 0;
  const std::function<void(std::size_t)>* work = nullptr;
  std::atomic<std::size_t> next = 0;
  std::atomic<int> helpers = 0;
  std::mutex mutex;
  std::size_t failed = SIZE_MAX;
  std::exception_ptr failure;

  void drain() {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        (*work)(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed) failure = std::current_exception();
        failed = std::min(failed, index);
      }
    }
  }
};

class Helpers;
thread_local Helpers* own_helpers = nullptr;  // Null for the usual ones.

// A caller waits only for helpers that have joined its loop. So loops may nest, and a forked process, which
// has no helpers, still gets its work done.
class Helpers {
 public:
  /// With a caller, `threads` work. Each stays `awake` for so long when it has to wait.
  Helpers(std::size_t threads, std::chrono::microseconds awake) : awake_(awake) {
    try {
      for (std::size_t thread = 1; thread < threads; ++thread) std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer will do.
    }
  }

  void run(ParallelLoop& loop) {
    {
      const auto lock = lock_loops();
      loops_.push_back(&loop);
    }
    ++offers_;
    offers_.notify_all();
    loop.drain();
    {
      const auto lock = lock_loops();
      std::erase(loops_, &loop);
    }
    const auto all_left = [&] { return loop.helpers == 0; };
    if (holds_soon(all_left)) return;
    std::unique_lock lock(leaving_);
    left_.wait(lock, all_left);
  }

 private:
  template <class Condition>
  [[nodiscard]] bool holds_soon(Condition holds) const {
    const auto until = std::chrono::steady_clock::now() + awake_;
    while (!holds()) {
      if (std::chrono::steady_clock::now() >= until) return false;
      std::this_thread::yield();
    }
    return true;
  }

  std::unique_lock<std::mutex> lock_loops() {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!holds_soon([&] { return lock.try_lock(); })) lock.lock();
    return lock;
  }

  ParallelLoop* join() {
    const auto lock = lock_loops();
    for (ParallelLoop* loop : loops_) {
      if (loop->next >= loop->count) continue;
      ++loop->helpers;
      return loop;
    }
    return nullptr;
  }

  [[noreturn]] void help() {
    own_helpers = this;
    while (true) {
      const int seen = offers_;
      while (ParallelLoop* loop = join()) {
        loop->drain();
        if (--loop->helpers > 0) continue;
        const std::scoped_lock lock(leaving_);
        left_.notify_all();
      }
      // On Windows, GCC 12's atomics may miss a notification. Here that only leaves one loop to its caller.
      if (!holds_soon([&] { return offers_ != seen; })) offers_.wait(seen);
    }
  }

  std::chrono::microseconds awake_;
  std::mutex mutex_;
  std::vector<ParallelLoop*> loops_;
  std::atomic<int> offers_ = 0;
  std::mutex leaving_;
  std::condition_variable left_;  ///< Not the loop's own, which may be gone once its last helper has left.
};

// The threads of both last as long as the process.
Helpers& usual_helpers() {
  static Helpers& helpers = *new Helpers(core_count(), {});
  return helpers;
}

Helpers& wakeful_helpers() {
  // Cores are left to the threads that feed the GPU, or a helper that one displaces holds up the rest.
  static Helpers& helpers =
      *new Helpers(std::max<std::size_t>(core_count() * 5 / 6, 2), std::chrono::microseconds(300));
  return helpers;
}

}  // namespace

std::size_t core_count() {
  static const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
  return cores;
}

void keep_helpers_awake() { own_helpers = &wakeful_helpers(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  if (count == 1) return work(0);
  ParallelLoop loop{.count = count, .work = &work};
  (own_helpers != nullptr ? *own_helpers : usual_helpers()).run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void parallel_runs(std::size_t items, std::size_t item_bytes,
                   const std::function<void(std::size_t first, std::size_t count)>& work) {
  constexpr std::size_t run_bytes = 128 << 10;
  const std::size_t run = divide_up(run_bytes, item_bytes);
  parallel_for(divide_up(items, run),
               [&](std::size_t index) { work(index * run, std::min(run, items - index * run)); });
}

void parallel_copy(std::span<const std::byte> from, std::span<std::byte> to, std::size_t most_threads) {
  const std::size_t part = std::max<std::size_t>(divide_up(from.size(), most_threads), 1);
  parallel_runs(divide_up(from.size(), part), part, [&](std::size_t first, std::size_t count) {
    const std::size_t start = first * part;
    std::memcpy(to.data() + start, from.data() + start, std::min(count * part, from.size() - start));
  });
}

}  // namespace glbeam
