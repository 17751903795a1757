// Work on all cores. The threads are kept, since starting them takes as long as filling an upload buffer.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace glbeam {

std::size_t core_count();

/// For a thread whose loops are so short, and follow each other so closely, that waking helpers would take as
/// long. Its loops get helpers that stay awake between them, which is slower where other threads want the
/// cores.
void keep_helpers_awake();

/// Calls `work` with each index under `count`, on this thread and those that are free. Calls may nest. If
/// some throw, this throws as the lowest index did.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same with runs of adjacent items, which are long enough to be worth a thread.
void parallel_runs(std::size_t items, std::size_t item_bytes,
                   const std::function<void(std::size_t first, std::size_t count)>& work);

/// One thread fills mapped memory at a fraction of the bus's rate.
void parallel_copy(std::span<const std::byte> from, std::span<std::byte> to,
                   std::size_t most_threads = 1 << 20);

}  // namespace glbeam
