#pragma once

// All that the readers of maps know of a world file: enough to tell one from a map.

#include <elevation/detail/formats/byte_reader.hpp>

namespace elevation::detail::world_layout {

/// Everything starts on a block, so that no write shares a disk sector with committed data.
inline constexpr std::uint64_t block = 4096;
inline constexpr std::size_t data_start = 2 * block; ///< After the two copies of the header.
inline constexpr std::string_view signature = "ELEVWRLD";

[[nodiscard]] inline bool is_signed_at(std::span<const std::byte> start, std::size_t at) {
    return start.size() >= at && as_text(start.subspan(at)).starts_with(signature);
}

/// Whether either copy of the header has the file's signature. `start` is the first `data_start` bytes, or all.
[[nodiscard]] inline bool has_signature(std::span<const std::byte> start) {
    return is_signed_at(start, 0) || is_signed_at(start, block);
}

} // namespace elevation::detail::world_layout
