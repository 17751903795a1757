// What writing an output needs, and the standard library does not do alike on every system.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

namespace glbeam::os {

/// For writing bytes. Null, with the reason in errno, if it exists or cannot be made.
std::FILE* create_file(const std::filesystem::path& file);

bool seek(std::FILE* stream, std::uint64_t offset);

/// Renames `from`, in place of any file `to`. Gives the reason if it cannot.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Even while this process has it open. What is written to it afterwards is lost.
void remove_open_file(const std::filesystem::path& file);

}  // namespace glbeam::os
