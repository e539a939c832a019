#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/grid.hpp>

namespace elevation {

/// Where the values of a grid lie on the map. The numbers never change.
enum class Placement : std::uint8_t { corners = 0, tile_centres = 1 };

/// A grid of either kind, which remembers which. Brushes, contours and the like take one, so they work on any heights.
/// `Grid`, `CornerGrid` and their owning layers all convert to it.
template <class T>
class Samples {
public:
    constexpr Samples() = default;

    ELEVATION_INLINE constexpr Samples(Grid<T> cells, Placement placement) : cells_(cells), placement_(placement) {}

    template <detail::ConvertsTo<Grid<T>> Source>
    constexpr Samples(Source&& tiles) : cells_(tiles), placement_(Placement::tile_centres) {}

    template <detail::ConvertsTo<CornerGrid<T>> Source>
    constexpr Samples(Source&& corners) {
        const CornerGrid<T> grid = corners;
        cells_ = {grid.row(0), grid.size(), grid.stride()};
    }

    template <detail::MutableFormOf<T> Mutable>
    ELEVATION_INLINE constexpr Samples(Samples<Mutable> other) : Samples(other.cells(), other.placement()) {}

    /// The values by column and row, whatever their placement.
    [[nodiscard]] ELEVATION_INLINE constexpr Grid<T> cells() const { return cells_; }
    [[nodiscard]] ELEVATION_INLINE constexpr Placement placement() const { return placement_; }
    [[nodiscard]] ELEVATION_INLINE constexpr Size size() const { return cells_.size(); }
    [[nodiscard]] ELEVATION_INLINE constexpr bool empty() const { return cells_.empty(); }

    /// The position of a sample on the map, in tiles.
    [[nodiscard]] ELEVATION_INLINE constexpr Point2 position(std::int32_t column, std::int32_t row) const {
        const double inset = placement_ == Placement::corners ? 0.0 : 0.5;
        return {column + inset, row + inset};
    }

    /// The tiles that the samples cover.
    [[nodiscard]] ELEVATION_INLINE constexpr Size tiles() const {
        return placement_ == Placement::corners && !empty() ? Size{cells_.width() - 1, cells_.height() - 1} : size();
    }

    /// The tiles that change when the samples in a range of columns and rows do.
    [[nodiscard]] ELEVATION_INLINE constexpr Rect tiles_touching(Rect range) const {
        const Rect inside = range.clipped(Rect::of(size()));
        if (placement_ == Placement::tile_centres || inside.empty()) {
            return inside;
        }
        return Rect{inside.x0 - 1, inside.y0 - 1, inside.x1, inside.y1}.clipped(Rect::of(tiles()));
    }

private:
    Grid<T> cells_{};
    Placement placement_ = Placement::corners;
};

} // namespace elevation
