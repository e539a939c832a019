#pragma once

// A column and a row in the two halves of each lane, so that one instruction works on both.

#include <elevation/detail/shape/ground_lanes.hpp>
#include <elevation/detail/simd/products.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

using Cells = Batch<std::int16_t>;

/// What a step of one row adds to a lane.
inline constexpr std::int32_t next_row = 1 << 16;

[[nodiscard]] ELEVATION_INLINE Cells cells_of(Wholes words) { return xsimd::bitwise_cast<std::int16_t>(words); }
[[nodiscard]] ELEVATION_INLINE Wholes words_of(Cells cells) { return xsimd::bitwise_cast<std::int32_t>(cells); }

/// These four are for columns and rows that are not negative.
[[nodiscard]] ELEVATION_INLINE Cells cells_at(Tile tile) { return cells_of(Wholes{tile.y * next_row + tile.x}); }
[[nodiscard]] ELEVATION_INLINE Cells cells_at(Wholes x, Wholes y) { return cells_of(y << 16 | x); }
[[nodiscard]] ELEVATION_INLINE Wholes columns_of(Cells cells) { return words_of(cells) & Wholes{next_row - 1}; }
[[nodiscard]] ELEVATION_INLINE Wholes rows_of(Cells cells) { return words_of(cells) >> 16; }

[[nodiscard]] ELEVATION_INLINE Cells either(Mask<float> first, Cells a, Cells b) {
    return xsimd::bitwise_cast<std::int16_t>(
        xsimd::select(first, xsimd::bitwise_cast<float>(a), xsimd::bitwise_cast<float>(b)));
}

/// One column on, or else one row.
[[nodiscard]] ELEVATION_INLINE Cells stepped(Cells cells, Mask<float> by_x) {
    const Reals turn = only(by_x, xsimd::bitwise_cast<float>(Wholes{1 - next_row}));
    return cells + cells_at({0, 1}) + xsimd::bitwise_cast<std::int16_t>(turn);
}

/// Where cells lie in one of the index's own grids.
[[nodiscard]] ELEVATION_INLINE Wholes offsets_of(Cells cells, std::int32_t stride) {
    return paired_products(cells, cells_at({1, stride}));
}

} // namespace elevation::detail::inline ELEVATION_ISA::ground
