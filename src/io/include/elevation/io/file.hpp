#pragma once

// Whole files. Paths are UTF-8 on every system, and each error starts with its path.

#include <elevation/core/buffer.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/io/config.hpp>

namespace elevation {

/// Reads a file or a pipe to its end. It refuses more than `limits.max_bytes`.
[[nodiscard]] ELEVATION_IO_API Result<Buffer<std::byte>> read_file(std::string_view path, const Limits& limits = {},
                                                                   Allocator allocator = {});

/// Writes a file whole or not at all: after a failure or a power cut, `path` holds all of the old bytes or all of the
/// new. A symbolic link still points where it did, and on POSIX a file keeps its permissions. A pipe or a device,
/// such as `/dev/stdout`, is written directly.
[[nodiscard]] ELEVATION_IO_API Status write_file(std::string_view path, std::span<const std::byte> bytes);

[[nodiscard]] inline Status write_file(std::string_view path, const Buffer<std::byte>& bytes) {
    return write_file(path, std::span<const std::byte>{bytes});
}

/// Writes what an encoder returned, or passes its error on: `write_file(path, encode_asc(map.level))`.
[[nodiscard]] ELEVATION_IO_API Status write_file(std::string_view path, const Result<Buffer<std::byte>>& encoded);

} // namespace elevation
