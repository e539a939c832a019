#pragma once

// The header and the directory of a world file, to and from plain bytes. docs/world-format.md describes them.

#include <elevation/core/buffer.hpp>
#include <elevation/world/storage.hpp>

#include "maps/world_signature.hpp"

namespace elevation::detail::world_layout {

inline constexpr std::size_t header_bytes = 64;
inline constexpr std::size_t entry_bytes = 16;
inline constexpr std::uint32_t most_pages = 1U << 24U;

struct Header {
    std::uint32_t pages = 0;
    std::uint64_t commits = 0;
    std::uint64_t directory_at = data_start;
    std::uint64_t directory_checksum = 0;
    WorldScale scale{};

    /// Of both copies.
    [[nodiscard]] std::size_t directory_bytes() const { return 2 * entry_bytes * pages; }
};

struct Entry {
    PageKey key{};
    std::uint32_t bytes = 0; ///< 0 for a page that was lost when the file was cut short.
    std::uint64_t at = 0;
    std::uint32_t room = 0; ///< The bytes that replacing it frees at once: none if it is committed.
};

struct Extent {
    std::uint64_t at = 0;
    std::uint64_t bytes = 0;
};

/// The later of the sound copies. Its directory lies within the file.
[[nodiscard]] Result<Header> parse_header(std::span<const std::byte> start, std::uint64_t file_bytes);
[[nodiscard]] std::array<std::byte, header_bytes> encode_header(const Header& header);

/// Reads the first sound copy in `directory`. Every entry then lies within the file, in order of its key.
[[nodiscard]] Status parse_directory(const Header& header, std::span<const std::byte> directory,
                                     std::uint64_t file_bytes, Buffer<Entry>& entries);

/// Writes both copies, and returns the checksum of one.
[[nodiscard]] std::uint64_t encode_directory(std::span<const Entry> entries, std::span<std::byte> out);

/// The blocks that a commit does not use, in order; the last extent has no end. It fails if two uses overlap.
[[nodiscard]] Status find_free_space(const Header& header, std::span<const Entry> entries, Buffer<Extent>& gaps);

} // namespace elevation::detail::world_layout
