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

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<std::uint64_t> state_hash(const Tiers& tiers) {
    ELEVATION_TRY(validate(tiers));
    detail::Digest digest;
    digest.add_number(tiers.size.width);
    digest.add_number(tiers.size.height);
    detail::digest_layer(digest, tiers.level, tiers.size, 255);
    detail::digest_layer(digest, tiers.ramp, tiers.size, 1);
    detail::digest_layer(digest, tiers.blocked, tiers.size, 255);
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
            if (a.level_at(tile) != b.level_at(tile) || a.is_ramp(tile) != b.is_ramp(tile) ||
                a.blocked.value_or(tile, 0) != b.blocked.value_or(tile, 0)) {
                return std::optional<Tile>{tile};
            }
        }
    }
    return std::optional<Tile>{};
}

} // namespace elevation
