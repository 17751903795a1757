// The limits that follow from each vendor's report.
#include "core/gl/driver.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace glbeam::gl {
namespace {

constexpr std::size_t mebibytes(std::size_t count) { return count << 20; }
constexpr std::size_t unbounded = std::numeric_limits<int>::max();

DriverReport mesa(std::string vendor, std::string renderer, std::size_t dedicated = 0,
                  std::size_t total = 0) {
  return {std::move(vendor),    std::move(renderer), mebibytes(128), 32768, 2048,
          mebibytes(dedicated), mebibytes(total)};
}

TEST(Driver, NvidiaGetsTheTunedLimits) {
  const DriverReport h100{"NVIDIA Corporation",
                          "NVIDIA H100 80GB HBM3/PCIe/SSE2",
                          0x7fffffff,
                          49152,
                          16384,
                          mebibytes(81000),
                          mebibytes(80000),
                          true,
                          true};
  const DeviceLimits expected{.storage_block_bytes = 0x7fffffff,
                              .shared_bytes = 49152,
                              .memory_bytes = mebibytes(60000),
                              .texture_3d_side = 16384,
                              .loop_iterations = unbounded,
                              .submission_terms = mebibytes(30000),
                              .running_invocations = 65536,
                              .overlapped_series_bytes = mebibytes(4096),
                              .half_arithmetic = true,
                              .subgroups = true,
                              .spills_to_shared_memory = true};
  EXPECT_EQ(limits_of(h100), expected);
}

TEST(Driver, ASoftwareRendererIsKnownUnderAnyLayer) {
  const DeviceLimits expected{.storage_block_bytes = mebibytes(128),
                              .memory_bytes = mebibytes(3072),
                              .loop_iterations = 65535,
                              .software = true};
  for (const char* renderer :
       {"llvmpipe (LLVM 15.0.6, 256 bits)", "softpipe", "zink (llvmpipe (LLVM 15.0.6, 256 bits))",
        "zink Vulkan 1.4(llvmpipe (LLVM 15.0.6, 256 bits) (MESA_LLVMPIPE))",
        "virgl (LLVMPIPE (LLVM 15.0.6, 256 bits))",
        "zink Vulkan 1.3(SwiftShader Device (Subzero) (GOOGLE_SWIFTSHADER))",
        "D3D12 (Microsoft Basic Render Driver)"}) {
    EXPECT_EQ(limits_of(mesa("Mesa", renderer)), expected) << renderer;
  }
}

TEST(Driver, AnAmdCardIsBudgetedFromItsOwnMemory) {
  DriverReport card =
      mesa("AMD", "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6, DRM 3.49)", 16384, 32000);
  card.storage_block_bytes = 0xffffffff;
  const DeviceLimits expected{.storage_block_bytes = 0x7fffffff,
                              .memory_bytes = mebibytes(12288),
                              .loop_iterations = unbounded,
                              .submission_terms = 1'000'000'000,
                              .running_invocations = 24576,
                              .few_registers = true};
  EXPECT_EQ(limits_of(card), expected);
}

TEST(Driver, AnIntegratedGpuGetsAFloorWithinTheHostsMemory) {
  const auto budget = [](std::size_t dedicated, std::size_t total) {
    return limits_of(mesa("AMD", "AMD Radeon Graphics (radeonsi, renoir)", dedicated, total)).memory_bytes;
  };
  EXPECT_EQ(budget(512, 16000), mebibytes(1536));
  EXPECT_EQ(budget(0, 64000), mebibytes(1536));
  EXPECT_EQ(budget(0, 0), mebibytes(1536));
  EXPECT_EQ(budget(256, 2000), mebibytes(750));
  // So a small card in the same machine is still the first device.
  EXPECT_GT(budget(3000, 11000), budget(0, 64000));
}

TEST(Driver, IntelAndUnknownGpusGetSmallBlocksAndNoDoubles) {
  for (const DriverReport& driver : {mesa("Intel", "Mesa Intel(R) Xe Graphics (TGL GT2)"),
                                     mesa("Mesa", "zink Vulkan 1.3(Intel(R) Arc(tm) A770 Graphics (DG2))"),
                                     mesa("Mesa", "Apple M1 (G13G B1)"),
                                     mesa("Microsoft Corporation", "D3D12 (NVIDIA GeForce RTX 3060)")}) {
    const DeviceLimits limits = limits_of(driver);
    EXPECT_TRUE(limits.few_registers && limits.emulated_doubles) << driver.renderer;
    EXPECT_FALSE(limits.software || limits.spills_to_shared_memory) << driver.renderer;
  }
}

}  // namespace
}  // namespace glbeam::gl
