#pragma once

#include <elevation/detail/grid/neighbours.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

/// Which parts of a grid are out of date. A river that changes crosses few blocks, however large its bounds are.
/// Only the rows that have a mark, and in each the stretch between its marks, are ever cleared or read.
class DirtyBlocks {
public:
    [[nodiscard]] static std::size_t scratch_bytes(Size size) {
        return Scratch::bytes_for<std::uint8_t>(blocks_for(size).area()) +
               Scratch::bytes_for<Stretch>(static_cast<std::size_t>(blocks_for(size).height));
    }

    DirtyBlocks(Scratch& scratch, Size size)
        : size_(size), blocks_(scratch.take_grid<std::uint8_t>(blocks_for(size))),
          columns_(scratch.take<Stretch>(static_cast<std::size_t>(blocks_for(size).height))) {}

    void mark(Tile at) { mark(Rect{at.x, at.y, at.x + 1, at.y + 1}); }

    /// `area` lies within the grid.
    void mark(Rect area) {
        if (area.empty()) {
            return;
        }
        const Stretch rows{area.y0 / side, divide_up(area.y1, side)};
        const Stretch columns{area.x0 / side, divide_up(area.x1, side)};
        widen(rows_, rows, columns_);
        for (std::int32_t y = rows.first; y < rows.end; ++y) {
            widen(columns_[y], columns, blocks_.row(y));
            std::fill(blocks_.row(y) + columns.first, blocks_.row(y) + columns.end, std::uint8_t{1});
        }
    }

    /// Calls `visit` with the samples of each run of dirty blocks.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::int32_t y = rows_.first; y < rows_.end; ++y) {
            for (std::int32_t x = columns_[y].first; x < columns_[y].end; ++x) {
                const std::int32_t first = x;
                while (x < columns_[y].end && blocks_[{x, y}] != 0) {
                    ++x;
                }
                if (x > first) {
                    visit(Rect{first * side, y * side, x * side, (y + 1) * side}.clipped(Rect::of(size_)));
                }
            }
        }
    }

private:
    static constexpr std::int32_t side = 4;

    struct Stretch {
        std::int32_t first;
        std::int32_t end;
    };

    [[nodiscard]] static Size blocks_for(Size size) {
        return {divide_up(size.width, side), divide_up(size.height, side)};
    }

    /// Makes `known` hold `wanted`, and clears the values that it gains.
    template <class T>
    static void widen(Stretch& known, Stretch wanted, T* values) {
        known = known.first == known.end ? Stretch{wanted.first, wanted.first} : known;
        for (; known.first > wanted.first; --known.first) {
            values[known.first - 1] = {};
        }
        for (; known.end < wanted.end; ++known.end) {
            values[known.end] = {};
        }
    }

    Size size_;
    Grid<std::uint8_t> blocks_;
    Stretch* columns_; ///< For each of `rows_`.
    Stretch rows_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
