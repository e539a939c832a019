#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/digest.hpp>
#include <elevation/tiers/state_hash.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Adds a byte a tile, cut down to `ceiling`.
inline void digest_layer(Digest& digest, Grid<const std::uint8_t> layer, Size size, std::uint8_t ceiling) {
    constexpr std::int32_t piece = 1024;
    std::array<std::uint8_t, piece> staged{};
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; x += piece) {
            const auto count = static_cast<std::size_t>(smaller(piece, size.width - x));
            if (!layer.empty()) {
                const std::uint8_t* const from = layer.row(y) + x;
                for (std::size_t i = 0; i < count; ++i) {
                    staged[i] = smaller(from[i], ceiling);
                }
            }
            digest.add(std::as_bytes(std::span{staged.data(), count}));
        }
    }
}

/// Adds `name` and the marks, unless there are none: a map without them hashes as it did before they existed.
inline void digest_marks(Digest& digest, std::uint8_t name, Grid<const std::uint8_t> marks) {
    std::uint8_t any = 0;
    for (std::int32_t y = 0; y < marks.height() && any == 0; ++y) {
        for (const std::uint8_t mark : std::span{marks.row(y), static_cast<std::size_t>(marks.width())}) {
            any |= mark;
        }
    }
    if (any != 0) {
        digest.add_number(name);
        digest_layer(digest, marks, marks.size(), 1);
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<std::uint64_t> state_hash(const Tiers& tiers) {
    ELEVATION_TRY(validate(tiers));
    detail::Digest digest;
    digest.add_number(tiers.size.width);
    digest.add_number(tiers.size.height);
    detail::digest_layer(digest, tiers.level, tiers.size, 255);
    detail::digest_layer(digest, tiers.ramp, tiers.size, 1);
    detail::digest_layer(digest, tiers.blocked, tiers.size, 255);
    detail::digest_marks(digest, 'S', tiers.sight_blockers);
    detail::digest_marks(digest, 'U', tiers.unbuildable);
    return digest.value();
}

ELEVATION_API Result<std::optional<Tile>> first_difference(const Tiers& a, const Tiers& b) {
    ELEVATION_TRY(validate(a));
    ELEVATION_TRY(validate(b));
    if (a.size != b.size) {
        return Error{ErrorCode::size_mismatch, "one map is ", a.size, " and the other ", b.size};
    }
    for (std::int32_t y = 0; y < a.size.height; ++y) {
        for (std::int32_t x = 0; x < a.size.width; ++x) {
            const Tile tile{x, y};
            const auto marks_differ = [&](Grid<const std::uint8_t> Tiers::*marks) {
                return ((a.*marks).value_or(tile, 0) != 0) != ((b.*marks).value_or(tile, 0) != 0);
            };
            if (a.level_at(tile) != b.level_at(tile) || a.blocked.value_or(tile, 0) != b.blocked.value_or(tile, 0) ||
                marks_differ(&Tiers::ramp) || marks_differ(&Tiers::sight_blockers) ||
                marks_differ(&Tiers::unbuildable)) {
                return std::optional<Tile>{tile};
            }
        }
    }
    return std::optional<Tile>{};
}

} // namespace elevation
