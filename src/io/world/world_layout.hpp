#pragma once

// The header and the directory of a world file, to and from plain bytes. docs/world-format.md describes them.

#include <elevation/io/world_file.hpp>

#include "maps/world_signature.hpp"

namespace elevation::detail::world_layout {

inline constexpr std::size_t header_bytes = 64;
inline constexpr std::size_t entry_bytes = 16;
inline constexpr std::uint32_t most_pages = 1U << 24U;

/// An entry of this level is a map's place, under the key of its page (0, 0).
inline constexpr std::int32_t place_level = 8;
static_assert(place_level == coarse_levels + 1);

struct Header {
    std::uint32_t pages = 0; ///< Coarse ones and places included.
    std::uint64_t commits = 0;
    std::uint64_t directory_at = data_start;
    std::uint64_t directory_checksum = 0;
    WorldScale scale{};
    std::uint32_t version = 1; ///< 2 while it holds anything that version 1 has no place for.

    /// Of both copies.
    [[nodiscard]] std::size_t directory_bytes() const { return 2 * entry_bytes * pages; }
};

struct Entry {
    PageKey key{};
    std::uint32_t bytes = 0; ///< 0 for a page that was lost when the file was cut short.
    std::uint64_t at = 0;
    std::uint32_t room = 0; ///< The bytes that replacing it frees at once: none if it is committed.
    std::int32_t level = 0; ///< Above 0 for a coarse page, whose key is that of its south-west page.

    /// The directory is in order of this.
    [[nodiscard]] std::uint64_t rank() const { return static_cast<std::uint64_t>(level) << 32U | key.bits(); }
};

/// The south-west page of the coarse page of some level that is over `key`.
[[nodiscard]] constexpr PageKey first_page_over(PageKey key, std::int32_t level) {
    return page_key(key.map(), key.x() & -(1 << level), key.y() & -(1 << level));
}

struct Extent {
    std::uint64_t at = 0;
    std::uint64_t bytes = 0;
};

/// The later of the sound copies. Its directory lies within the file.
[[nodiscard]] Result<Header> parse_header(std::span<const std::byte> start, std::uint64_t file_bytes);
[[nodiscard]] std::array<std::byte, header_bytes> encode_header(const Header& header);

/// Reads the first sound copy in `directory`. Every entry then lies within the file, in order of its rank.
[[nodiscard]] Status parse_directory(const Header& header, std::span<const std::byte> directory,
                                     std::uint64_t file_bytes, Buffer<Entry>& entries);

/// Writes both copies, and returns the checksum of one.
[[nodiscard]] std::uint64_t encode_directory(std::span<const Entry> entries, std::span<std::byte> out);

[[nodiscard]] Result<WorldPlace> parse_place(PageKey key, std::span<const std::byte> record, Allocator allocator);
[[nodiscard]] Result<Buffer<std::byte>> encode_place(PageKey key, const WorldPlace& place, Allocator allocator);

/// The blocks that a commit does not use, in order; the last extent has no end. It fails if two uses overlap.
[[nodiscard]] Status find_free_space(const Header& header, std::span<const Entry> entries, Buffer<Extent>& gaps);

} // namespace elevation::detail::world_layout
