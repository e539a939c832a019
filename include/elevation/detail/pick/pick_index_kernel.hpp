#pragma once

// A strip of blocks at a time. Tilts take a tile a lane of one byte, and only where a ramp is near. Bounds take the
// extremes down each column of the strip first, and across each block's columns afterwards.

#include <elevation/detail/pick/pick_index_job.hpp>
#include <elevation/detail/shape/shape_lanes.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class BlockStrip {
public:
    static constexpr int most_tiles = 256;

    explicit BlockStrip(const PickIndexJob& job) : job_(job) {}

    /// `tiles` is one row of blocks.
    ELEVATION_INLINE void index(Rect tiles) {
        const int count = tiles.x1 - tiles.x0;
        stage(job_.surface.tiers.level, tiles, levels_);
        stage(job_.surface.tiers.ramp, tiles, ramps_);
        for (int x = 0; x < count; x += lanes<std::int8_t>) {
            Batch<std::uint8_t> top{0};
            for (int row = 0; row < tiles.y1 - tiles.y0; ++row) {
                const Tile first{tiles.x0 + x, tiles.y0 + row};
                const Batch<std::uint8_t> levels = write_tilts(first, x, row, count - x);
                store_first(&job_.top_levels[first], levels, count - x);
                top = larger(top, levels);
            }
            store(top_levels_ + x, top);
            Batch<std::uint8_t> floor{255};
            for (const std::uint8_t* const row : levels_) {
                floor = smaller(smaller(floor, load(row + x)), smaller(load(row + x + 1), load(row + x + 2)));
            }
            store(inverse_floors_ + x, ~floor);
        }
        std::memset(top_levels_ + count, 0, side);
        std::memset(inverse_floors_ + count, 0, side);
        bound_columns(tiles);
        write_bounds(tiles);
    }

private:
    static constexpr int side = PickTables::block_side;
    static constexpr int room = most_tiles + 2 * lanes<std::uint8_t>;
    using Rows = std::uint8_t[side + 2][room];

    /// Copies the strip and the ring of tiles around it, which repeats the last tile past the map's edge.
    static void stage(Grid<const std::uint8_t> grid, Rect tiles, Rows& rows) {
        const int count = tiles.x1 - tiles.x0;
        for (int row = 0; row < side + 2 && !grid.empty(); ++row) {
            const std::uint8_t* const from = grid.row(clamped(tiles.y0 + row - 1, 0, grid.height() - 1));
            rows[row][0] = from[larger(tiles.x0 - 1, 0)];
            for (int x = 0; x < count; x += lanes<std::uint8_t>) {
                store(rows[row] + 1 + x, load_first(from + tiles.x0 + x, count - x));
            }
            rows[row][count + 1] = from[smaller(tiles.x1, grid.width() - 1)];
        }
    }

    /// Returns each tile's `top_level`.
    ELEVATION_INLINE Batch<std::uint8_t> write_tilts(Tile first, int x, int row, int count) {
        const Bytes zero{0};
        const auto ramp = [&](int i) { return load_bytes(ramps_[row + i / 3] + x + i % 3); };
        Bytes low = zero;
        Bytes high = zero;
        Bytes extra_levels = zero;
        Mask<std::int8_t> irregular{false};
        if (xsimd::any((ramp(1) | ramp(3) | ramp(4) | ramp(5) | ramp(7)) != zero)) {
            const std::uint8_t* levels[9];
            const std::uint8_t* ramps[9];
            for (int i = 0; i < 9; ++i) {
                levels[i] = levels_[row + i / 3] + x + i % 3;
                ramps[i] = ramps_[row + i / 3] + x + i % 3;
            }
            const CodeLanes codes{levels, ramps};
            low = codes.low;
            high = codes.high;
            extra_levels = xsimd::select(codes.rises, Bytes{1}, zero);
            irregular = codes.irregular;
        }
        low = xsimd::select(irregular, Bytes{irregular_byte}, low);
        high = xsimd::select(irregular, Bytes{irregular_byte}, high);
        extra_levels = xsimd::select(irregular, Bytes{2}, extra_levels);

        constexpr int half = lanes<std::uint16_t>;
        store_first(&job_.tilts[first], xsimd::bitwise_cast<std::uint16_t>(xsimd::zip_lo(low, high)), count);
        if (count > half) {
            store_first(&job_.tilts[first] + half, xsimd::bitwise_cast<std::uint16_t>(xsimd::zip_hi(low, high)),
                        count - half);
        }
        return xsimd::sadd(load(levels_[row + 1] + x + 1), xsimd::bitwise_cast<std::uint8_t>(extra_levels));
    }

    /// The range of `smooth` and of the centres down each column.
    ELEVATION_INLINE void bound_columns(Rect tiles) {
        const CornerGrid<const float> smooth = job_.surface.smooth.window(tiles);
        const Grid<const float> centres = job_.surface.centres.window(tiles);
        const int count = tiles.x1 - tiles.x0;
        if (!smooth.empty()) {
            bound_columns({smooth.row(0), smooth.size(), smooth.stride()}, corner_range_);
        }
        bound_columns(centres, centre_range_);
        for (int x = count; x < count + side; ++x) {
            corner_range_.set(x + 1, smooth.empty() ? SampleRange{0, 0} : SampleRange{});
            centre_range_.set(x, {});
        }
    }

    struct ColumnRanges {
        float low[room];
        float high[room];

        void set(int x, SampleRange range) {
            low[x] = range.low;
            high[x] = range.high;
        }
    };

    static void bound_columns(Grid<const float> samples, ColumnRanges& ranges) {
        if (samples.width() < width) {
            for (int x = 0; x < samples.width(); ++x) {
                SampleRange range;
                range.include(samples.window({x, 0, x + 1, samples.height()}));
                ranges.set(x, range);
            }
            return;
        }
        // The last row repeats in a short strip, and the last batch overlaps the one before.
        const float* rows[side + 1];
        for (int y = 0; y <= side; ++y) {
            rows[y] = samples.row(smaller(y, samples.height() - 1));
        }
        const int last = samples.width() - width;
        for (int next = 0; next < last + width; next += width) {
            const int x = smaller(next, last);
            const Reals a[side + 1]{load(rows[0] + x), load(rows[1] + x), load(rows[2] + x), load(rows[3] + x),
                                    load(rows[4] + x)};
            Reals low = smaller(smaller(smaller(a[0], a[1]), smaller(a[2], a[3])), a[4]);
            Reals high = larger(larger(larger(a[0], a[1]), larger(a[2], a[3])), a[4]);
            if (xsimd::any(missing_lanes((a[0] + a[1]) + (a[2] + a[3]) + a[4]))) {
                low = Reals{farthest_bound};
                high = Reals{-farthest_bound};
                for (const Reals& values : a) {
                    low = smaller(low, xsimd::select(missing_lanes(values), Reals{farthest_bound}, values));
                    high = larger(high, xsimd::select(missing_lanes(values), Reals{-farthest_bound}, values));
                }
            }
            store(ranges.low + x, smaller(low, Reals{farthest_bound}));
            store(ranges.high + x, larger(high, Reals{-farthest_bound}));
        }
    }

    /// A block's four columns are the bytes of one lane.
    [[nodiscard]] static ELEVATION_INLINE Reals highest_of_fours(const std::uint8_t* columns) {
        const auto fold = [](Batch<std::uint8_t> bytes, int bits) {
            return larger(bytes, xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast<std::uint32_t>(bytes) >> bits));
        };
        return xsimd::to_float(xsimd::bitwise_cast<std::int32_t>(fold(fold(load(columns), 16), 8)) & Wholes{255});
    }

    ELEVATION_INLINE void write_bounds(Rect tiles) {
        const int blocks = divide_up(tiles.x1 - tiles.x0, side);
        for (int block = 0; block < blocks; ++block) {
            const float* const low = corner_range_.low + block * side;
            const float* const high = corner_range_.high + block * side;
            block_range_.low[block] = smaller(smaller(smaller(low[0], low[1]), smaller(low[2], low[3])), low[4]);
            block_range_.high[block] = larger(larger(larger(high[0], high[1]), larger(high[2], high[3])), high[4]);
        }
        for (int x = 0; x < blocks * side && !job_.surface.centres.empty(); ++x) {
            block_range_.low[x / side] = smaller(block_range_.low[x / side], centre_range_.low[x]);
            block_range_.high[x / side] = larger(block_range_.high[x / side], centre_range_.high[x]);
        }
        const Tile first{tiles.x0 / side, tiles.y0 / side};
        for (int block = 0; block < blocks; block += width) {
            const Reals level = highest_of_fours(top_levels_ + block * side);
            const Reals floor = 255.0F - highest_of_fours(inverse_floors_ + block * side);
            store_first(&job_.tops[first] + block, block_bound(job_.surface, level, load(block_range_.high + block), 1),
                        blocks - block);
            store_first(&job_.bottoms[first] + block,
                        block_bound(job_.surface, floor, load(block_range_.low + block), -1), blocks - block);
        }
    }

    const PickIndexJob job_; ///< A copy, which no store of a byte can be taken to change.
    Rows levels_{};
    Rows ramps_{};
    std::uint8_t top_levels_[room]{};
    std::uint8_t inverse_floors_[room]{}; ///< 255 less the lowest level around each column.
    ColumnRanges corner_range_{};
    ColumnRanges centre_range_{};
    ColumnRanges block_range_{};
};

/// The headroom of four rows of a tile a lane. Returns false, and writes nothing, if a height may be missing.
[[nodiscard]] ELEVATION_INLINE bool write_whole_patch(HeadroomRule rule, CornerGrid<const float> smooth,
                                                      Grid<const float> centres, Grid<std::uint8_t> headroom,
                                                      Tile first) {
    constexpr int side = PickTables::block_side;
    Reals highest[side + 1]; // Along each side between two rows, and then over each row.
    Reals sum{0};
    for (int y = 0; y <= side; ++y) {
        highest[y] = Reals{0};
        if (!smooth.empty()) {
            const float* const west = smooth.row(first.y + y) + first.x;
            highest[y] = larger(load(west), load(west + 1));
            sum += load(west) + load(west + 1);
        }
    }
    for (int y = 0; y < side; ++y) {
        highest[y] = larger(highest[y], highest[y + 1]);
        if (!centres.empty()) {
            const Reals middles = load(centres.row(first.y + y) + first.x);
            highest[y] = larger(highest[y], middles);
            sum += middles;
        }
    }
    if (xsimd::any(missing_lanes(sum))) {
        return false;
    }
    for (int y = 0; y < side; ++y) {
        std::uint8_t* const out = headroom.row(first.y + y) + first.x;
        const Reals steps = rule.steps(xsimd::to_float(load_widened(out)), highest[y]);
        const Batch<std::uint32_t> bits =
            smaller(xsimd::bitwise_cast<std::uint32_t>(steps), Batch<std::uint32_t>{HeadroomRule::too_many});
        store_low_bytes(out, xsimd::to_int(xsimd::bitwise_cast<float>(bits)));
    }
    return true;
}

} // namespace ground

inline void run_vector(const PickIndexJob& job) {
    constexpr Size step{ground::BlockStrip::most_tiles, PickTables::block_side};
    ground::BlockStrip strip{job};
    for (std::int32_t y = job.area.y0; y < job.area.y1; y += step.height) {
        for (std::int32_t x = job.area.x0; x < job.area.x1; x += step.width) {
            strip.index(Rect::at({x, y}, step).clipped(job.area));
        }
    }
}

inline void run_vector(const HeadroomJob& job) {
    constexpr Size step{ground::width, PickTables::block_side};
    const HeadroomRule rule{job};
    const Grid<std::uint8_t> headroom = job.headroom;
    const CornerGrid<const float> smooth = job.surface.smooth;
    const Grid<const float> centres = job.surface.centres;
    const Rect area = job.area;
    for (std::int32_t y = area.y0; y < area.y1; y += step.height) {
        std::int32_t x = area.x0;
        for (; x + step.width <= area.x1 && y + step.height <= area.y1; x += step.width) {
            if (!ground::write_whole_patch(rule, smooth, centres, headroom, {x, y})) {
                write_headroom(job, rule, Rect::at({x, y}, step));
            }
        }
        write_headroom(job, rule, {x, y, area.x1, smaller(y + step.height, area.y1)});
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PickIndexJob);
ELEVATION_KERNEL(HeadroomJob);
