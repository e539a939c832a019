#pragma once

#include <elevation/core/result.hpp>

namespace elevation {

inline constexpr std::int32_t page_side = 128; ///< Tiles.
inline constexpr std::int32_t chunk_side = 8;  ///< Tiles. A page is 16 × 16 chunks, each with a 64-bit mask of holes.

/// The tiles that a world can have: 2,048 pages a side, with (0, 0) in the middle.
inline constexpr Rect world_bounds{-1024 * page_side, -1024 * page_side, 1024 * page_side, 1024 * page_side};

/// Names a page in 32 bits: the top 10 for the map, then 11 each for x and y, biased by 1024.
/// Every 32 bits are some page's key. The default is page (0, 0) of map 0.
class PageKey {
public:
    constexpr PageKey() = default;

    /// `map` is 0..1023, and `x` and `y` are −1024..1023, in pages. Anything else is an error, never another page.
    [[nodiscard]] ELEVATION_API static Result<PageKey> create(std::int64_t map, std::int64_t x, std::int64_t y);

    /// The page that a tile within `world_bounds` is on.
    [[nodiscard]] static Result<PageKey> containing(std::int64_t map, Tile tile) {
        return create(map, tile.x >> 7, tile.y >> 7);
    }

    [[nodiscard]] static constexpr PageKey from_bits(std::uint32_t bits) {
        PageKey key;
        key.bits_ = bits;
        return key;
    }

    [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }
    [[nodiscard]] constexpr std::int32_t map() const { return static_cast<std::int32_t>(bits_ >> 22U); }
    [[nodiscard]] constexpr std::int32_t x() const { return static_cast<std::int32_t>(bits_ >> 11U & 2047U) - 1024; }
    [[nodiscard]] constexpr std::int32_t y() const { return static_cast<std::int32_t>(bits_ & 2047U) - 1024; }

    [[nodiscard]] constexpr Rect tiles() const {
        return Rect::at({x() * page_side, y() * page_side}, {page_side, page_side});
    }

    friend constexpr bool operator==(PageKey, PageKey) = default;

private:
    std::uint32_t bits_ = 1024U << 11U | 1024U;
};

namespace detail {

/// The key of a page whose numbers are known to be in range.
[[nodiscard]] constexpr PageKey page_key(std::int32_t map, std::int32_t x, std::int32_t y) {
    return PageKey::from_bits(static_cast<std::uint32_t>(map) << 22U | static_cast<std::uint32_t>(x + 1024) << 11U |
                              static_cast<std::uint32_t>(y + 1024));
}

/// The columns and rows of the pages that hold some of `tiles`.
[[nodiscard]] constexpr Rect pages_under(Rect tiles) {
    const Rect part = tiles.clipped(world_bounds);
    return part.empty() ? Rect{} : Rect{part.x0 >> 7, part.y0 >> 7, ((part.x1 - 1) >> 7) + 1, ((part.y1 - 1) >> 7) + 1};
}

/// An error about one page, which it names.
template <class... Parts>
[[nodiscard]] Error page_error(ErrorCode code, PageKey key, const Parts&... parts) {
    return Error{code, "page ", Tile{key.x(), key.y()}, " of map ", key.map(), parts...};
}

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/page_key.ipp>
#endif
