#pragma once

// A page as storage holds it. docs/world-format.md describes the bytes.

#include <elevation/core/backend.hpp>
#include <elevation/detail/edit/layer_view.hpp>
#include <elevation/world/page_key.hpp>

namespace elevation::detail {

namespace page_record {

inline constexpr std::uint32_t magic = 0x45474150; // "PAGE"
inline constexpr std::size_t tiles = std::size_t{page_side} * page_side;

inline constexpr std::size_t version_at = 4;
inline constexpr std::size_t key_at = 8;
inline constexpr std::size_t layers_at = 12;
inline constexpr std::size_t holes_at = 64;
inline constexpr std::size_t centres_at = holes_at + tiles / 8;
inline constexpr std::size_t corners_at = centres_at + 4 * tiles;
inline constexpr std::size_t corners_end = corners_at + std::size_t{4} * (page_side + 1) * (page_side + 1);
inline constexpr std::size_t tiers_at = round_up<std::size_t>(corners_end, 256);
inline constexpr std::size_t checksum_bytes = 8;

/// The optional layers, in the order of their bits and of their bytes.
inline constexpr std::array<LayerKind, 6> optional_kinds{LayerKind::level,          LayerKind::ramp,
                                                         LayerKind::blocked,        LayerKind::paint,
                                                         LayerKind::sight_blockers, LayerKind::unbuildable};

/// Only a page that has one of the last three is of version 2.
[[nodiscard]] constexpr std::uint32_t version_with(std::uint32_t layer_bits) { return layer_bits < 8 ? 1 : 2; }

[[nodiscard]] constexpr std::size_t size_with(std::uint32_t layer_bits) {
    std::size_t bytes = tiers_at + checksum_bytes;
    for (std::size_t i = 0; i < optional_kinds.size(); ++i) {
        bytes += (layer_bits >> i & 1U) * tiles * cell_bytes(optional_kinds[i]);
    }
    return bytes;
}

} // namespace page_record

/// Of a record less its last 8 bytes, which hold this.
[[nodiscard]] ELEVATION_API std::uint64_t page_checksum(std::span<const std::byte> record, Backend backend);

/// Tests a record, and returns the `bit_of` each layer that it holds. Holes count only if there are some.
[[nodiscard]] ELEVATION_API Result<std::uint32_t> inspect_page(PageKey key, std::span<const std::byte> record);

/// Writes the layers that `inspect_page` found. Each of `out` covers the page, or is absent and passed over.
ELEVATION_API void decode_page(PageKey key, std::span<const std::byte> record, std::uint32_t kinds,
                               const LayerViews& out);

/// Writes the corner heights that `out` covers, all of which are the page's.
ELEVATION_API void decode_corners(PageKey key, std::span<const std::byte> record, const LayerView& out);

/// Returns the part of `out` that it used, which has room for the largest record. A blank layer is left out, and
/// only those in `kinds` can be anything else.
[[nodiscard]] ELEVATION_API std::span<const std::byte> encode_page(PageKey key, const LayerViews& layers,
                                                                   std::uint32_t kinds, std::span<std::byte> out);

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/page_record.ipp>
#endif
