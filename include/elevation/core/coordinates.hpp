#pragma once

#include <elevation/detail/base/arithmetic.hpp>

namespace elevation {

/// A tile. It covers [x, x+1) × [y, y+1), with x east and y north.
struct Tile {
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Tile, Tile) = default;
};

/// A corner between tiles. Corner (x, y) is the south-west corner of tile (x, y).
struct Corner {
    std::int32_t x = 0;
    std::int32_t y = 0;

    friend ELEVATION_INLINE constexpr bool operator==(Corner, Corner) = default;
};

/// The longest side that any map may have, in tiles. It keeps the number of tiles within 32 bits.
inline constexpr std::int32_t max_side = 32768;

/// A number of columns and rows.
struct Size {
    std::int32_t width = 0;
    std::int32_t height = 0;

    [[nodiscard]] ELEVATION_INLINE constexpr bool empty() const { return width <= 0 || height <= 0; }

    [[nodiscard]] ELEVATION_INLINE constexpr std::size_t area() const {
        return empty() ? 0 : static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }

    [[nodiscard]] ELEVATION_INLINE constexpr bool contains(Tile tile) const {
        return tile.x >= 0 && tile.x < width && tile.y >= 0 && tile.y < height;
    }

    /// The size of the grid of corners around this many tiles.
    [[nodiscard]] ELEVATION_INLINE constexpr Size corners() const {
        return {detail::saturate_int32(std::int64_t{width} + 1), detail::saturate_int32(std::int64_t{height} + 1)};
    }

    friend ELEVATION_INLINE constexpr bool operator==(Size, Size) = default;
};

/// The tiles with x in [x0, x1) and y in [y0, y1). Edits return one, and bulk calls take one and clip it to the map.
struct Rect {
    std::int32_t x0 = 0;
    std::int32_t y0 = 0;
    std::int32_t x1 = 0;
    std::int32_t y1 = 0;

    /// A whole map.
    [[nodiscard]] static ELEVATION_INLINE constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }

    /// A footprint with `south_west` as its first tile.
    [[nodiscard]] static ELEVATION_INLINE constexpr Rect at(Tile south_west, Size size = {1, 1}) {
        return {south_west.x, south_west.y, detail::saturate_int32(std::int64_t{south_west.x} + size.width),
                detail::saturate_int32(std::int64_t{south_west.y} + size.height)};
    }

    [[nodiscard]] ELEVATION_INLINE constexpr bool empty() const { return x1 <= x0 || y1 <= y0; }

    [[nodiscard]] ELEVATION_INLINE constexpr Size size() const {
        return empty()
                   ? Size{}
                   : Size{detail::saturate_int32(std::int64_t{x1} - x0), detail::saturate_int32(std::int64_t{y1} - y0)};
    }

    [[nodiscard]] ELEVATION_INLINE constexpr bool contains(Tile tile) const {
        return tile.x >= x0 && tile.x < x1 && tile.y >= y0 && tile.y < y1;
    }

    /// With `margin` more tiles on every side. An empty rectangle stays empty.
    [[nodiscard]] ELEVATION_INLINE constexpr Rect grown(std::int32_t margin) const {
        const std::int64_t by = margin;
        return empty() ? Rect{}
                       : Rect{detail::saturate_int32(x0 - by), detail::saturate_int32(y0 - by),
                              detail::saturate_int32(x1 + by), detail::saturate_int32(y1 + by)};
    }

    /// The tiles in both, or `Rect{}` if there are none.
    [[nodiscard]] ELEVATION_INLINE constexpr Rect clipped(Rect bounds) const {
        const Rect both{detail::larger(x0, bounds.x0), detail::larger(y0, bounds.y0), detail::smaller(x1, bounds.x1),
                        detail::smaller(y1, bounds.y1)};
        return both.empty() ? Rect{} : both;
    }

    /// The smallest rectangle that holds both.
    [[nodiscard]] ELEVATION_INLINE constexpr Rect joined(Rect other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {detail::smaller(x0, other.x0), detail::smaller(y0, other.y0), detail::larger(x1, other.x1),
                detail::larger(y1, other.y1)};
    }

    friend ELEVATION_INLINE constexpr bool operator==(Rect, Rect) = default;
};

/// Every tile of any map: the default area of a bulk call.
inline constexpr Rect everywhere{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};

} // namespace elevation
