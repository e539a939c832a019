#pragma once

#include <elevation/formats/warcraft.hpp>

namespace elevation::detail {

/// Reads a terrain with the files that go with it, wherever those lie. `fetch(extension, bytes)` returns a `Status`,
/// and leaves `bytes` empty if there is no such file.
template <class Fetch>
[[nodiscard]] Result<Map> decode_with_parts(std::span<const std::byte> w3e, Fetch fetch, const ReadOptions& options,
                                            Allocator allocator) {
    Buffer<std::byte> wpm{allocator};
    Buffer<std::byte> w3i{allocator};
    Buffer<std::byte> doo{allocator};
    Buffer<std::byte> w3b{allocator};
    const auto part = [&](const char* extension, Buffer<std::byte>& bytes,
                          bool wanted = true) -> Result<std::span<const std::byte>> {
        ELEVATION_TRY(wanted ? fetch(extension, bytes) : Status{});
        return std::span<const std::byte>{bytes};
    };
    const WarcraftParts parts{part(".wpm", wpm), part(".w3i", w3i), part(".doo", doo, options.trees),
                              part(".w3b", w3b, options.trees)};
    return decode_warcraft_parts(w3e, parts, options, allocator);
}

} // namespace elevation::detail
