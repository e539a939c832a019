#pragma once

// Laplace's equation over the gaps, by cascade: halve the grid until no gap is left, then on the way back start each
// gap from the coarser answer and relax it. Relaxing only has to settle detail a few samples wide.

#include <elevation/core/layer.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/formats/gaps.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace gap_filling {

inline constexpr std::int32_t finest_sweeps = 24;
inline constexpr std::int32_t most_sweeps = 192;

struct Average {
    double sum = 0;
    double count = 0;

    void add(float height) {
        if (!is_missing(height)) {
            sum += height;
            ++count;
        }
    }

    [[nodiscard]] float value() const { return count > 0 ? static_cast<float>(sum / count) : missing_height; }
};

inline std::size_t mark_gaps(Grid<const float> heights, Grid<std::uint8_t> gaps) {
    std::size_t count = 0;
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        for (std::int32_t x = 0; x < heights.width(); ++x) {
            gaps[{x, y}] = is_missing(heights[{x, y}]) ? 1 : 0;
            count += gaps[{x, y}];
        }
    }
    return count;
}

inline void halve(Grid<const float> fine, Grid<float> coarse) {
    for (std::int32_t y = 0; y < coarse.height(); ++y) {
        for (std::int32_t x = 0; x < coarse.width(); ++x) {
            Average block;
            for (const Tile part : {Tile{0, 0}, Tile{1, 0}, Tile{0, 1}, Tile{1, 1}}) {
                block.add(fine.value_or({2 * x + part.x, 2 * y + part.y}, missing_height));
            }
            coarse[{x, y}] = block.value();
        }
    }
}

/// Sets every gap to `height_of(x, y)`: the black squares of a chessboard, then the white, so no direction is favoured.
template <class HeightOf>
void sweep(Grid<float> heights, Grid<const std::uint8_t> gaps, HeightOf height_of) {
    for (std::int32_t colour = 0; colour < 2; ++colour) {
        for (std::int32_t y = 0; y < heights.height(); ++y) {
            const std::uint8_t* const gap = gaps.row(y);
            for (std::int32_t x = (y + colour) % 2; x < heights.width(); x += 2) {
                if (gap[x] != 0) {
                    heights[{x, y}] = height_of(x, y);
                }
            }
        }
    }
}

/// Takes all of its memory before it writes a height, so a failure changes nothing.
inline Result<std::size_t> fill(Grid<float> heights, std::int32_t sweeps, Allocator allocator) {
    Layer<std::uint8_t> gaps;
    ELEVATION_TRY(assign(gaps, Layer<std::uint8_t>::create(heights.size(), 0, allocator)));
    const std::size_t count = mark_gaps(heights, gaps);
    if (count == heights.size().area()) {
        return Error{ErrorCode::impossible, "all ", count, " samples are missing, so nothing can fill them"};
    }
    if (count == 0) {
        return count;
    }
    Layer<float> coarse;
    const Size half{divide_up(heights.width(), 2), divide_up(heights.height(), 2)};
    ELEVATION_TRY(assign(coarse, Layer<float>::create(half, 0, allocator)));
    halve(heights, coarse);
    ELEVATION_TRY(fill(coarse, smaller(2 * sweeps, most_sweeps), allocator));

    sweep(heights, gaps, [&](std::int32_t x, std::int32_t y) { return coarse[{x / 2, y / 2}]; });
    for (std::int32_t i = 0; i < sweeps; ++i) {
        sweep(heights, gaps, [&](std::int32_t x, std::int32_t y) {
            Average around;
            for (const Tile beside : {Tile{x - 1, y}, Tile{x + 1, y}, Tile{x, y - 1}, Tile{x, y + 1}}) {
                around.add(heights.value_or(beside, missing_height));
            }
            return around.value();
        });
    }
    return count;
}

} // namespace gap_filling
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<std::size_t> fill_gaps(Samples<float> heights, Allocator allocator) {
    if (heights.empty()) {
        return std::size_t{0};
    }
    ELEVATION_TRY(detail::require_grid("heights", heights.cells(), heights.size()));
    return detail::gap_filling::fill(heights.cells(), detail::gap_filling::finest_sweeps, allocator);
}

} // namespace elevation
