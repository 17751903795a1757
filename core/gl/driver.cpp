// Every workaround for a driver; see docs/gpus.md.
#include "core/gl/driver.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

namespace glbeam::gl {
namespace {

constexpr std::size_t gibibyte = std::size_t{1} << 30;

bool renderer_names(const DriverReport& driver, std::initializer_list<std::string_view> lower_case_names) {
  std::string renderer = driver.renderer;
  for (char& letter : renderer) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(lower_case_names,
                             [&](std::string_view name) { return renderer.find(name) != std::string::npos; });
}

// NVIDIA's own driver. Mesa's for the same cards have another compiler, and name another vendor.
bool is_nvidia(const DriverReport& driver) { return driver.vendor.starts_with("NVIDIA"); }

// Layers such as zink, virgl and D3D12 put the name of what they run on inside their own, and share its
// faults.
bool is_software(const DriverReport& driver) {
  return renderer_names(driver, {"llvmpipe", "softpipe", "swiftshader", "basic render driver"});
}

// OpenGL 4 demands doubles and does not tell whether they are real. Most of Intel's GPUs since 2019 have
// none.
bool has_native_doubles(const DriverReport& driver) {
  return is_nvidia(driver) || is_software(driver) || renderer_names(driver, {"amd", "radeon"});
}

std::size_t usable_memory(const DriverReport& driver) {
  if (is_nvidia(driver) || is_software(driver))
    return driver.total_bytes > 0 ? driver.total_bytes : 4 * gibibyte;
  // Mesa's total counts the host's memory too, which a card reads slowly over its bus. An integrated GPU has
  // little or none of its own, so it gets a floor: a low one, since devices are also ranked by their memory.
  const std::size_t floor = 2 * gibibyte;
  return std::max(driver.dedicated_bytes,
                  driver.total_bytes > 0 ? std::min(driver.total_bytes / 2, floor) : floor);
}

}  // namespace

DeviceLimits limits_of(const DriverReport& driver) {
  DeviceLimits limits;
  // Shaders index with int.
  limits.storage_block_bytes = std::min<std::size_t>(driver.storage_block_bytes, 0x7fffffff);
  limits.shared_bytes = driver.shared_bytes;
  limits.memory_bytes = usable_memory(driver) / 4 * 3;
  limits.texture_3d_side = driver.texture_3d_side;
  limits.half_arithmetic = driver.half_arithmetic;
  limits.subgroups = driver.subgroups;
  // NVIDIA's compiler aims at as many warps as may be, but a multiprocessor gives OpenGL only about 64 KiB of
  // shared memory to spill to: kernels that spilled ran up to eight times slower.
  limits.spills_to_shared_memory = is_nvidia(driver);
  // A context takes NVIDIA's driver about 40 ms to make.
  if (is_nvidia(driver)) limits.overlapped_series_bytes = 4 * gibibyte;
  limits.software = is_software(driver);
  // AMD's and Intel's compilers spill the tuned blocks, and for any other the small ones are the safe choice.
  limits.few_registers = !is_nvidia(driver) && !limits.software;
  limits.emulated_doubles = !has_native_doubles(driver);
  // llvmpipe silently ends an invocation's loops after 65,535 iterations in all, so it keeps the defaults.
  if (!limits.software) {
    limits.loop_iterations = std::numeric_limits<int>::max();
    // Desktop drivers reset a GPU that spends about two seconds on one submission. Memory is the only
    // hint of speed that OpenGL gives, and integrated GPUs are some fifty times slower than large cards.
    limits.submission_terms = limits.half_arithmetic ? limits.memory_bytes / 2 : 1'000'000'000;
    limits.running_invocations = std::clamp<std::size_t>(limits.memory_bytes >> 19, 1 << 10, 1 << 16);
  }
  return limits;
}

}  // namespace glbeam::gl
