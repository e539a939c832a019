#pragma once

// A viewer on level 128 sees a tile on level 0 from very far away, but seldom is there one. So sight is worked out
// only as far as the lowest ground that lies about the viewer, its floor, and the few tiles below that are listed one
// by one. A search of `LowGround` finds both, and skips each square that is too high or too far off to matter.

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/sight/low_ground.hpp>
#include <elevation/tiers/viewer.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The most whole tiles along an axis that a viewer can see, if no tile is more than `drop` levels below it.
ELEVATION_INLINE std::int32_t sight_reach(const Viewer& viewer, std::int32_t drop, const SightOptions& options) {
    return static_cast<std::int32_t>(sight_range(viewer, drop, options) / sight_unit);
}

/// Whether a viewer would see a tile if it lay `drop` levels down, which is not negative.
ELEVATION_INLINE bool in_sight(const Viewer& viewer, Tile tile, std::int32_t drop, const SightOptions& options) {
    const std::int64_t range = sight_range(viewer, drop, options);
    const std::int64_t dx = tile.x - viewer.tile.x;
    const std::int64_t dy = tile.y - viewer.tile.y;
    return (dx * dx + dy * dy) * (sight_unit * sight_unit) <= range * range;
}

namespace low_ground {

/// Ground that adds no more than this to a viewer's range is its floor wherever it lies: that is cheaper than a search.
inline constexpr std::int32_t shallow_gain = 6 * sight_unit;

/// The same for ground that is known to lie in reach.
inline constexpr std::int32_t nearby_gain = 16 * sight_unit;

/// The most levels down that add no more than `gain` to a range.
ELEVATION_INLINE std::int32_t drop_within(std::int32_t gain, const SightOptions& options) {
    return options.bias_down_256ths == 0 || options.max_gain_256ths <= gain ? 255 : gain / options.bias_down_256ths;
}

ELEVATION_INLINE Size squares_over(Size size, std::int32_t shift) {
    return {((size.width - 1) >> shift) + 1, ((size.height - 1) >> shift) + 1};
}

ELEVATION_INLINE std::size_t bytes_for(Size area, std::int32_t shift) {
    std::size_t bytes = 1;
    for (; squares_over(area, shift).area() > 1; shift += 2) {
        bytes += squares_over(area, shift).area();
    }
    return bytes;
}

/// `memory` holds `bytes_for`, and `shift` is from 4 to 10. Nothing is measured yet.
ELEVATION_INLINE void lay_out(LowGround& ground, Rect area, std::int32_t shift, std::uint8_t* memory) {
    ground.area = area;
    ground.shift = shift;
    ground.depths = 0;
    for (Size squares{}; squares.area() != 1; memory += squares.area()) {
        squares = squares_over(area.size(), shift + 2 * ground.depths);
        ground.lowest[ground.depths++] = {memory, squares};
    }
}

ELEVATION_INLINE std::uint8_t lowest_of_all(const LowGround& ground) {
    return ground.lowest[ground.depths - 1][{0, 0}];
}

template <std::int32_t Count>
ELEVATION_INLINE std::uint8_t lowest_of_run(const std::uint8_t* levels) {
    std::uint8_t lowest = 255;
    for (std::int32_t x = 0; x < Count; ++x) {
        lowest = smaller(lowest, levels[x]);
    }
    return lowest;
}

ELEVATION_INLINE std::uint8_t lowest_of(const std::uint8_t* levels, std::int32_t count) {
    // Rows are short, and compilers give a short loop to the vector unit only if they know its length.
    constexpr std::int32_t run = 16;
    std::uint8_t lowest = 255;
    std::int32_t x = 0;
    for (; x + run <= count; x += run) {
        lowest = smaller(lowest, lowest_of_run<run>(levels + x));
    }
    for (; x < count; ++x) {
        lowest = smaller(lowest, levels[x]);
    }
    return lowest;
}

/// The squares of `shift` that `tiles` touch, which are within the area.
ELEVATION_INLINE Rect squares_under(const LowGround& ground, Rect tiles, std::int32_t shift) {
    return {(tiles.x0 - ground.area.x0) >> shift, (tiles.y0 - ground.area.y0) >> shift,
            ((tiles.x1 - 1 - ground.area.x0) >> shift) + 1, ((tiles.y1 - 1 - ground.area.y0) >> shift) + 1};
}

ELEVATION_INLINE Rect tiles_under(const LowGround& ground, Rect squares, std::int32_t shift) {
    const Rect area = ground.area;
    return {area.x0 + (squares.x0 << shift), area.y0 + (squares.y0 << shift),
            smaller(area.x0 + (squares.x1 << shift), area.x1), smaller(area.y0 + (squares.y1 << shift), area.y1)};
}

/// Lowers each of `lowest` to the levels in its column.
using LowerColumns = void (*)(Grid<const std::uint8_t> level, std::uint8_t* lowest);

inline void lower_columns(Grid<const std::uint8_t> level, std::uint8_t* lowest) {
    for (std::int32_t y = 0; y < level.height(); ++y) {
        const std::uint8_t* const row = level.row(y);
        for (std::int32_t x = 0; x < level.width(); ++x) {
            lowest[x] = smaller(lowest[x], row[x]);
        }
    }
}

/// Measures the squares that `tiles` touch, which are within the area and not empty.
inline void measure(const LowGround& ground, Rect tiles, LowerColumns lower = lower_columns) {
    constexpr std::int32_t strip = 1024;
    const std::int32_t side = 1 << ground.shift;
    const Rect smallest = squares_under(ground, tiles, ground.shift);
    for (std::int32_t y = smallest.y0; y < smallest.y1; ++y) {
        const Rect band = tiles_under(ground, {smallest.x0, y, smallest.x1, y + 1}, ground.shift);
        std::uint8_t* square = ground.lowest[0].row(y) + smallest.x0;
        for (std::int32_t first = band.x0; first < band.x1; first += strip) {
            const std::int32_t width = smaller(strip, band.x1 - first);
            std::uint8_t columns[strip];
            std::memset(columns, 255, static_cast<std::size_t>(width));
            lower(ground.level.window({first, band.y0, first + width, band.y1}), columns);
            for (std::int32_t x = 0; x < width; x += side) {
                *square++ = lowest_of(columns + x, smaller(side, width - x));
            }
        }
    }
    for (std::int32_t depth = 1; depth < ground.depths; ++depth) {
        const Rect squares = squares_under(ground, tiles, ground.shift + 2 * depth);
        for (std::int32_t y = squares.y0; y < squares.y1; ++y) {
            for (std::int32_t x = squares.x0; x < squares.x1; ++x) {
                const Grid<const std::uint8_t> parts =
                    ground.lowest[depth - 1].window(Rect::at({4 * x, 4 * y}, {4, 4}));
                std::uint8_t lowest = 255;
                for (std::int32_t row = 0; row < parts.height(); ++row) {
                    lowest = smaller(lowest, lowest_of(parts.row(row), parts.width()));
                }
                ground.lowest[depth][{x, y}] = lowest;
            }
        }
    }
}

} // namespace low_ground

/// A viewer's floor, and its pits: every tile of the area that it sees and that lies below the floor.
class GroundInReach {
public:
    ELEVATION_INLINE GroundInReach(const LowGround& ground, const SightOptions& options, const Viewer& viewer)
        : GroundInReach(ground, options, viewer, ground.level[viewer.tile]) {}

    /// For a viewer that is put on `level`, whatever its tile's is.
    ELEVATION_INLINE GroundInReach(const LowGround& ground, const SightOptions& options, const Viewer& viewer,
                                   std::uint8_t level)
        : ground_(ground), options_(options), viewer_(viewer), level_(level), floor_(level) {
        if (const std::uint8_t lowest = low_ground::lowest_of_all(ground); lowest < floor_ && !viewer.flying) {
            if (is_shallow(lowest)) {
                floor_ = lowest;
            } else {
                search(ground.depths - 1, {0, 0}, lowest);
            }
        }
    }

    /// No higher than the viewer.
    [[nodiscard]] ELEVATION_INLINE std::uint8_t floor() const { return floor_; }

    template <class Visit>
    ELEVATION_INLINE void for_each_pit(const Visit& visit) const {
        for (std::int32_t i = 0; i < pit_count_; ++i) {
            if (const Tile pit{pits_[i] & 0xFFFF, pits_[i] >> 16}; ground_.level[pit] < floor_) {
                visit(pit);
            }
        }
    }

private:
    /// Ground that is low in more places than this becomes the floor.
    static constexpr std::int32_t most_pits = 64;

    [[nodiscard]] ELEVATION_INLINE bool is_shallow(std::uint8_t lowest) const {
        return sight_range(viewer_, level_ - lowest, options_) - viewer_.radius_256ths <= low_ground::shallow_gain;
    }

    /// `lowest` is the square's. It is below the floor, and not shallow.
    void search(std::int32_t depth, Tile square, std::uint8_t lowest) {
        const std::int32_t drop = level_ - lowest;
        const std::int64_t range = sight_range(viewer_, drop, options_);
        const std::int64_t gain = range - viewer_.radius_256ths;
        const std::int32_t shift = ground_.shift + 2 * depth;
        const Rect tiles = low_ground::tiles_under(ground_, Rect::at(square), shift);
        const Tile eye = viewer_.tile;
        const Tile nearest{clamped(eye.x, tiles.x0, tiles.x1 - 1), clamped(eye.y, tiles.y0, tiles.y1 - 1)};
        if (!in_sight(viewer_, nearest, drop, options_)) {
            return;
        }
        const auto reach = static_cast<std::int32_t>(range / sight_unit);
        const Rect box{larger(tiles.x0, eye.x - reach), larger(tiles.y0, eye.y - reach),
                       smaller(tiles.x1, eye.x + reach + 1), smaller(tiles.y1, eye.y + reach + 1)};
        if (depth == 0) {
            if (gain <= low_ground::nearby_gain || !list_pits(box)) {
                floor_ = lowest;
            }
            return;
        }
        const Rect parts = low_ground::squares_under(ground_, box, shift - 2);
        for (std::int32_t y = parts.y0; y < parts.y1; ++y) {
            const std::uint8_t* const row = ground_.lowest[depth - 1].row(y);
            for (std::int32_t x = parts.x0; x < parts.x1; ++x) {
                if (row[x] < floor_ && is_shallow(row[x])) {
                    floor_ = row[x];
                } else if (row[x] < floor_) {
                    search(depth - 1, {x, y}, row[x]);
                }
            }
        }
    }

    /// False if the ground in `box` is deep in too many places. Ground in sight that is not deep lowers the floor.
    bool list_pits(Rect box) {
        const std::int32_t nearest_x = clamped(viewer_.tile.x, box.x0, box.x1 - 1);
        const std::int32_t deep = level_ - low_ground::drop_within(low_ground::nearby_gain, options_);
        std::int32_t count = pit_count_;
        std::int32_t room = most_pits - count;
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            const std::uint8_t* const row = ground_.level.row(y);
            const std::uint8_t lowest = low_ground::lowest_of(row + box.x0, box.x1 - box.x0);
            if (lowest >= floor_ || !in_sight(viewer_, {nearest_x, y}, level_ - lowest, options_)) {
                continue;
            }
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                if (row[x] >= floor_) {
                    continue;
                }
                if (row[x] < deep && --room < 0) {
                    return false;
                }
                if (const bool seen = in_sight(viewer_, {x, y}, level_ - row[x], options_); seen && row[x] < deep) {
                    pits_[count++] = y << 16 | x;
                } else if (seen) {
                    floor_ = row[x];
                }
            }
        }
        pit_count_ = count;
        return true;
    }

    const LowGround& ground_;
    const SightOptions& options_;
    const Viewer& viewer_;
    std::uint8_t level_;
    std::uint8_t floor_;
    std::int32_t pit_count_ = 0;
    std::int32_t pits_[most_pits];
};

} // namespace elevation::detail::inline ELEVATION_ISA
