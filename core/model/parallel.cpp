#include "core/model/parallel.hpp"

#include <algorithm>
#include <atomic>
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
  std::mutex mutex;
  std::condition_variable left;
  int helpers = 0;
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

// A caller waits only for helpers that have joined its loop. So loops may nest, and a forked process, which
// has no helpers, still gets its work done.
class Helpers {
 public:
  Helpers() {
    try {
      for (std::size_t core = 1; core < core_count(); ++core) std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer will do.
    }
  }

  void run(ParallelLoop& loop) {
    {
      const std::scoped_lock lock(mutex_);
      loops_.push_back(&loop);
    }
    ++offers_;
    offers_.notify_all();
    loop.drain();
    {
      const std::scoped_lock lock(mutex_);
      std::erase(loops_, &loop);
    }
    std::unique_lock lock(loop.mutex);
    loop.left.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  ParallelLoop* join() {
    const std::scoped_lock lock(mutex_);
    for (ParallelLoop* loop : loops_) {
      if (loop->next >= loop->count) continue;
      const std::scoped_lock joining(loop->mutex);
      ++loop->helpers;
      return loop;
    }
    return nullptr;
  }

  [[noreturn]] void help() {
    while (true) {
      const int seen = offers_;
      while (ParallelLoop* loop = join()) {
        loop->drain();
        const std::scoped_lock lock(loop->mutex);
        if (--loop->helpers == 0) loop->left.notify_one();
      }
      offers_.wait(seen);
    }
  }

  std::mutex mutex_;
  std::vector<ParallelLoop*> loops_;
  std::atomic<int> offers_ = 0;
};

}  // namespace

std::size_t core_count() {
  static const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
  return cores;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  if (count == 1) return work(0);
  static Helpers& helpers = *new Helpers;  // Its threads last as long as the process.
  ParallelLoop loop{.count = count, .work = &work};
  helpers.run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void parallel_runs(std::size_t items, std::size_t item_bytes,
                   const std::function<void(std::size_t first, std::size_t count)>& work) {
  constexpr std::size_t run_bytes = 256 << 10;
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
