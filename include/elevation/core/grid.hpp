#pragma once

#include <elevation/core/coordinates.hpp>

namespace elevation {
namespace detail {

template <class Mutable, class T>
concept MutableFormOf = std::is_same_v<const Mutable, T>;

template <class From, class To>
concept ConvertsTo = std::is_convertible_v<From, To>;

} // namespace detail

/// A view of rows of `T`, one per tile or (as `CornerGrid`) one per corner. It owns nothing, and row 0 is the south.
/// A default grid is absent, which optional inputs read as all zeros.
template <class T, class At = Tile>
class Grid {
public:
    ELEVATION_INLINE constexpr Grid() = default;

    /// Rows that follow each other with no gap.
    ELEVATION_INLINE constexpr Grid(T* south_row, Size size) : Grid(south_row, size, size.width) {}

    /// `stride` counts elements from one row to the next one north: more than the width for padded rows, and
    /// negative for an array stored north first.
    ELEVATION_INLINE constexpr Grid(T* south_row, Size size, std::ptrdiff_t stride)
        : data_(size.empty() ? nullptr : south_row), size_(data_ == nullptr ? Size{} : size), stride_(stride) {}

    template <detail::MutableFormOf<T> Mutable>
    ELEVATION_INLINE constexpr Grid(Grid<Mutable, At> other) : Grid(other.row(0), other.size(), other.stride()) {}

    [[nodiscard]] ELEVATION_INLINE constexpr bool empty() const { return data_ == nullptr; }
    [[nodiscard]] ELEVATION_INLINE constexpr Size size() const { return size_; }
    [[nodiscard]] ELEVATION_INLINE constexpr std::int32_t width() const { return size_.width; }
    [[nodiscard]] ELEVATION_INLINE constexpr std::int32_t height() const { return size_.height; }
    [[nodiscard]] ELEVATION_INLINE constexpr std::ptrdiff_t stride() const { return stride_; }

    [[nodiscard]] ELEVATION_INLINE constexpr bool contains(At at) const {
        return static_cast<std::uint32_t>(at.x) < static_cast<std::uint32_t>(size_.width) &&
               static_cast<std::uint32_t>(at.y) < static_cast<std::uint32_t>(size_.height);
    }

    /// Unchecked access.
    [[nodiscard]] ELEVATION_INLINE constexpr T* row(std::int32_t y) const { return data_ + y * stride_; }
    [[nodiscard]] ELEVATION_INLINE constexpr T& operator[](At at) const { return row(at.y)[at.x]; }

    /// Checked access: `fallback` outside the grid, and everywhere in an absent one.
    [[nodiscard]] ELEVATION_INLINE constexpr std::remove_const_t<T> value_or(At at,
                                                                             std::remove_const_t<T> fallback) const {
        return contains(at) ? (*this)[at] : fallback;
    }

    /// The part that belongs to the tiles of `area`, clipped to this grid. Of corners, that is those around them.
    [[nodiscard]] ELEVATION_INLINE constexpr Grid window(Rect area) const {
        constexpr std::int32_t rim = std::is_same_v<At, Corner> ? 1 : 0;
        const Rect part = area.clipped({0, 0, size_.width - rim, size_.height - rim});
        return part.empty() ? Grid{}
                            : Grid{row(part.y0) + part.x0, {part.x1 - part.x0 + rim, part.y1 - part.y0 + rim}, stride_};
    }

    /// The same memory with north and south exchanged: how to wrap an image stored top row first.
    [[nodiscard]] ELEVATION_INLINE constexpr Grid flipped() const {
        return empty() ? Grid{} : Grid{row(size_.height - 1), size_, -stride_};
    }

    ELEVATION_INLINE constexpr void fill(T value) const {
        const Size size = size_; // A store of bytes could change size_, as far as the compiler knows.
        for (std::int32_t y = 0; y < size.height; ++y) {
            T* const cells = row(y);
            for (std::int32_t x = 0; x < size.width; ++x) {
                cells[x] = value;
            }
        }
    }

private:
    T* data_ = nullptr;
    Size size_{};
    std::ptrdiff_t stride_ = 0;
};

/// One value per corner: (width + 1) × (height + 1) of them for a map of width × height tiles.
template <class T>
using CornerGrid = Grid<T, Corner>;

} // namespace elevation
