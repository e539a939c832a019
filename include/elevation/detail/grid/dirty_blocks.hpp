#pragma once

#include <elevation/detail/grid/neighbours.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Which parts of a grid are out of date. A river that changes crosses few blocks, however large its bounds are.
class DirtyBlocks {
public:
    [[nodiscard]] static Size blocks_for(Size size) {
        return {divide_up(size.width, side), divide_up(size.height, side)};
    }

    DirtyBlocks(Scratch& scratch, Size size) : size_(size), blocks_(scratch.take_grid<std::uint8_t>(blocks_for(size))) {
        blocks_.fill(0);
    }

    void mark(Tile at) { blocks_[{at.x / side, at.y / side}] = 1; }

    /// `area` lies within the grid.
    void mark(Rect area) {
        if (!area.empty()) {
            blocks_.window({area.x0 / side, area.y0 / side, divide_up(area.x1, side), divide_up(area.y1, side)})
                .fill(1);
        }
    }

    /// Calls `visit` with the samples of each run of dirty blocks.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::int32_t y = 0; y < blocks_.height(); ++y) {
            for (std::int32_t x = 0; x < blocks_.width(); ++x) {
                const std::int32_t first = x;
                while (blocks_.value_or({x, y}, 0) != 0) {
                    ++x;
                }
                if (x > first) {
                    visit(Rect{first * side, y * side, x * side, (y + 1) * side}.clipped(Rect::of(size_)));
                }
            }
        }
    }

private:
    static constexpr std::int32_t side = 8;

    Size size_;
    Grid<std::uint8_t> blocks_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
