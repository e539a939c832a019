#pragma once

// The smoothed slopes that meshes and hillshade are lit by. They depend on the tiles around a corner and never on the
// rectangle being drawn, so neighbouring rectangles agree.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/shape/tile_shape.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The shapes of three rows of tiles, for a sweep northwards over an area and the tiles next to it.
class ShapeRows {
public:
    [[nodiscard]] static constexpr std::size_t bytes_for(std::int32_t width) {
        return Scratch::bytes_for<TileShape>(Size{width + 2, 3}.area());
    }

    ShapeRows(const Surface& surface, Rect area, Scratch& scratch)
        : surface_(surface), area_(area), rows_(scratch.take_grid<TileShape>({area.size().width + 2, 3})) {}

    /// Makes rows `y` − 1 to `y` + 1 readable. Call it for each row of the area in turn.
    void move_to(std::int32_t y) {
        for (std::int32_t row = y == area_.y0 ? y - 1 : y + 1; row <= y + 1; ++row) {
            for (Tile tile{area_.x0 - 1, row}; tile.x <= area_.x1; ++tile.x) {
                rows_[slot(tile)] = surface_.size().contains(tile) ? shape_of(surface_, tile) : TileShape{};
            }
        }
    }

    /// Off the map, a hole.
    [[nodiscard]] const TileShape& operator[](Tile tile) const { return rows_[slot(tile)]; }

    /// The tile that has `at` as its corner number `corner`.
    [[nodiscard]] static Tile tile_with(Corner at, int corner) { return {at.x - (corner & 1), at.y - (corner >> 1)}; }

    /// The mean slope along the edges that meet at a corner of a solid tile. Ground beyond a wall has no say.
    [[nodiscard]] Gradient corner_slope(Tile tile, int own_corner) const {
        const std::int32_t level = (*this)[tile].tilt.twelfths[own_corner];
        Gradient sum;
        int count = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const TileShape& shape = (*this)[tile_with(corner_of(tile, own_corner), corner)];
            if (shape.solid && shape.tilt.twelfths[corner] == level) {
                sum.x += double{shape.corner[corner | 1]} - shape.corner[corner & 2];
                sum.y += double{shape.corner[corner | 2]} - shape.corner[corner & 1];
                ++count;
            }
        }
        return {sum.x / count, sum.y / count};
    }

    /// At any of a solid tile's `tile_points`.
    [[nodiscard]] Gradient slope(Tile tile, int point) const {
        if (point < first_middle) {
            return corner_slope(tile, point);
        }
        if (point < centre_point) {
            const Gradient start = corner_slope(tile, side_start[point - first_middle]);
            const Gradient end = corner_slope(tile, side_end[point - first_middle]);
            return {(start.x + end.x) / 2, (start.y + end.y) / 2};
        }
        const TileShape& shape = (*this)[tile];
        const double rising = double{shape.corner[3]} - shape.corner[0];
        const double falling = double{shape.corner[1]} - shape.corner[2];
        return {(rising + falling) / 2, (rising - falling) / 2};
    }

private:
    [[nodiscard]] Tile slot(Tile tile) const { return {tile.x - area_.x0 + 1, (tile.y + 1) % 3}; }

    const Surface& surface_;
    Rect area_;
    Grid<TileShape> rows_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
