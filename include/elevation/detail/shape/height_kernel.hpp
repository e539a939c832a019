#pragma once

// A point a lane, in short passes over a run of points. The first finds each point's tile. The next copy from the
// grids of bytes, with no branch that depends on the terrain, so that many reads are under way at once. Another works
// out the tilts of only the tiles that touch a ramp, in lanes of one byte. The last interpolates. Holes, notches and
// points off the map go to the scalar code.

#include <elevation/detail/shape/height_job.hpp>
#include <elevation/detail/shape/shape_lanes.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class PointRun {
public:
    static constexpr int most = 256;

    explicit PointRun(const HeightsJob& job) : job_(job), surface_(job.surface) {}

    /// `count` is a whole number of batches.
    template <bool has_centres>
    void answer(std::size_t first, int count) {
        locate(job_.points + first, count);
        if (!surface_.holes.empty()) {
            set_offsets(surface_.holes.stride(), count);
            for_each_cell(surface_.holes, count,
                          [this](int i, const std::uint8_t* hole) { codes_[i] |= *hole != 0 ? irregular_tilt : 0; });
        }
        if (!surface_.tiers.level.empty()) {
            set_offsets(surface_.tiers.level.stride(), count);
            for_each_cell(surface_.tiers.level, count,
                          [this](int i, const std::uint8_t* level) { own_levels_[i] = *level; });
        }
        if (!surface_.tiers.level.empty() && !surface_.tiers.ramp.empty()) {
            std::int32_t tilted[most];
            const int tilted_count = list_near_ramps(count, tilted);
            for (int done = 0; done < tilted_count; done += lanes<std::int8_t>) {
                tilt(tilted + done, smaller(tilted_count - done, lanes<std::int8_t>));
            }
        }
        if constexpr (has_centres) {
            set_offsets(surface_.centres.stride(), count);
            for_each_cell(surface_.centres, count, [this](int i, const float* centre) { centres_[i] = *centre; });
        }
        set_offsets(surface_.smooth.stride(), count);
        const Surface surface = surface_; // Stores could change the original, as far as the compiler knows.
        for (int i = 0; i < count; i += width) {
            interpolate<has_centres>(surface, first + static_cast<std::size_t>(i), i);
        }
    }

private:
    /// One coordinate of a batch of points. Those off the map, or on its far edge, are moved to tile 0.
    struct Split {
        Wholes tile;
        Reals fraction;
        Mask<std::int32_t> inside;

        ELEVATION_INLINE Split(Batch<double> low, Batch<double> high, Reals side) {
            const Batch<double> whole[2]{xsimd::floor(low), xsimd::floor(high)};
            // Comparing bits also keeps out NaN.
            const Wholes bits = xsimd::bitwise_cast<std::int32_t>(narrowed(whole[0], whole[1]));
            inside = bits > Wholes{-1} && bits < xsimd::bitwise_cast<std::int32_t>(side);
            tile = xsimd::to_int(xsimd::bitwise_cast<float>(xsimd::select(inside, bits, Wholes{0})));
            fraction = narrowed(low - whole[0], high - whole[1]);
        }
    };

    ELEVATION_INLINE void locate(const Point2* points, int count) {
        const Reals sides[2]{Reals{static_cast<float>(surface_.size().width)},
                             Reals{static_cast<float>(surface_.size().height)}};
        for (int i = 0; i < count; i += width) {
            const TwoBatches<double> low = load_pairs(reinterpret_cast<const std::byte*>(points + i), sizeof(Point2));
            const TwoBatches<double> high =
                load_pairs(reinterpret_cast<const std::byte*>(points + i + width / 2), sizeof(Point2));
            const Split x{low.first, high.first, sides[0]};
            const Split y{low.second, high.second, sides[1]};
            store(columns_ + i, x.tile);
            store(rows_ + i, y.tile);
            store(fractions_[0] + i, x.fraction);
            store(fractions_[1] + i, y.fraction);
            store(codes_ + i, xsimd::select(x.inside && y.inside, Wholes{0}, Wholes{irregular_tilt}));
        }
    }

    /// Sets `offsets_` to where the tiles lie in a grid. With `inset`, those on the border first move inwards by one.
    /// In a pass of their own, the offsets are read back by plain loads, which are faster than extracting lanes.
    template <bool inset = false>
    ELEVATION_INLINE void set_offsets(std::ptrdiff_t stride, int count) {
        const Size size = surface_.size();
        for (int i = 0; i < count; i += width) {
            Wholes x = load(columns_ + i);
            Wholes y = load(rows_ + i);
            if constexpr (inset) {
                x = clamped(x, Wholes{1}, Wholes{size.width - 2});
                y = clamped(y, Wholes{1}, Wholes{size.height - 2});
            }
            store(offsets_ + i, y * static_cast<std::int32_t>(stride) + x);
        }
    }

    /// Calls `use` with each point's number and the cell of `grid` that `set_offsets` chose for it.
    template <class T, class Use>
    ELEVATION_INLINE void for_each_cell(Grid<T> grid, int count, const Use& use) const {
        for (int i = 0; i < count; i += width) {
            for (int lane = 0; lane < width; ++lane) {
                use(i + lane, grid.row(0) + offsets_[i + lane]);
            }
        }
    }

    /// Lists the points whose tiles may tilt, and returns how many there are. A tilt takes two ramps at one corner.
    /// The cross around a tile, even inset, misses at most one of the tiles at each corner, so it finds a ramp.
    ELEVATION_INLINE int list_near_ramps(int count, std::int32_t* listed) {
        const std::ptrdiff_t stride = surface_.tiers.ramp.stride();
        set_offsets<true>(stride, count);
        for_each_cell(surface_.tiers.ramp, count, [this, stride](int i, const std::uint8_t* ramp) {
            near_ramp_[i] = ramp[-1] | ramp[0] | ramp[1] | ramp[stride] | ramp[-stride];
        });
        int listed_count = 0;
        for (int first = 0; first < count; first += 64) {
            std::uint64_t found = 0;
            for (int i = 0; i < 64; i += lanes<std::uint8_t>) {
                found |= bits_where(load(near_ramp_ + first + i) != Batch<std::uint8_t>{0}) << i;
            }
            found &= UINT64_MAX >> larger(first + 64 - count, 0);
            for_each_bit(found, [&](int bit) { listed[listed_count++] = first + bit; });
        }
        return listed_count;
    }

    void tilt(const std::int32_t* listed, int count) {
        const Tiers tiers = surface_.tiers;
        for (int lane = 0; lane < count; ++lane) {
            const Tile tile{columns_[listed[lane]], rows_[listed[lane]]};
            const std::int32_t xs[3]{larger(tile.x - 1, 0), tile.x, smaller(tile.x + 1, tiers.size.width - 1)};
            const std::int32_t ys[3]{larger(tile.y - 1, 0), tile.y, smaller(tile.y + 1, tiers.size.height - 1)};
            for (int i = 0; i < 9; ++i) {
                levels_[i][lane] = tiers.level[{xs[i % 3], ys[i / 3]}];
                ramps_[i][lane] = tiers.ramp[{xs[i % 3], ys[i / 3]}];
            }
        }
        const std::uint8_t* levels[9];
        const std::uint8_t* ramps[9];
        for (int i = 0; i < 9; ++i) {
            levels[i] = levels_[i];
            ramps[i] = ramps_[i];
        }
        const CodeLanes codes{levels, ramps};
        std::int8_t low[lanes<std::int8_t>];
        std::int8_t high[lanes<std::int8_t>];
        store(low, xsimd::select(codes.irregular, Bytes{irregular_byte}, codes.low));
        store(high, xsimd::select(codes.irregular, Bytes{irregular_byte}, codes.high));
        for (int lane = 0; lane < count; ++lane) {
            std::int32_t& code = codes_[listed[lane]];
            code = code != 0 ? code : static_cast<std::uint8_t>(low[lane]) | static_cast<std::uint8_t>(high[lane]) << 8;
        }
    }

    /// `set_offsets` has chosen the corners of `smooth`.
    template <bool has_centres>
    ELEVATION_INLINE void interpolate(const Surface& surface, std::size_t point, int first) {
        TileLanes tiles{.smooth = {Reals{0}, Reals{0}, Reals{0}, Reals{0}},
                        .centre = has_centres ? load(centres_ + first) : Reals{0},
                        .level = surface.tiers.level.empty() ? Wholes{0} : load(own_levels_ + first),
                        .code = load(codes_ + first)};
        for (int row = 0; row < 2 && !surface.smooth.empty(); ++row) {
            const TwoBatches<float> corners = gather_pairs(surface.smooth.row(row), offsets_ + first);
            tiles.smooth[2 * row] = corners.first;
            tiles.smooth[2 * row + 1] = corners.second;
        }
        const ShapeLanes<has_centres> shape{surface, tiles};
        const Reals u = load(fractions_[0] + first);
        const Reals v = load(fractions_[1] + first);
        if (Height* const heights = job_.heights; heights != nullptr) {
            static_assert(sizeof(Height) == 2 * sizeof(float) && Footing::ground == Footing{});
            const Reals z = shape.height(u, v);
            const Reals pairs[2]{xsimd::zip_lo(z, Reals{0}), xsimd::zip_hi(z, Reals{0})};
            std::memcpy(static_cast<void*>(heights + point), pairs, sizeof(Reals));
            std::memcpy(static_cast<void*>(heights + point + width / 2), pairs + 1, sizeof(Reals));
        } else {
            const NormalLanes normal = shape.normal(u, v);
            float normals[width][4];
            store_by_lane(normals, normal.x, normal.y, normal.z, normal.z);
            Float3* const out = job_.normals + point;
            for (int lane = 0; lane < width; ++lane) {
                out[lane] = {normals[lane][0], normals[lane][1], normals[lane][2]};
            }
        }
        for_each_bit(shape.irregular.mask(),
                     [&](int lane) { answer_point(job_, point + static_cast<std::size_t>(lane)); });
    }

    const HeightsJob& job_;
    const Surface& surface_;

    alignas(64) std::int32_t columns_[most];
    std::int32_t rows_[most];
    float fractions_[2][most];
    std::int32_t offsets_[most];
    std::int32_t own_levels_[most];
    std::int32_t codes_[most];
    float centres_[most];
    std::uint8_t near_ramp_[most]{};

    std::uint8_t levels_[9][lanes<std::uint8_t>]{};
    std::uint8_t ramps_[9][lanes<std::uint8_t>]{};
};

/// The whole batches of a job.
inline void answer_batches(const HeightsJob& job) {
    PointRun run{job};
    const std::size_t whole = job.count - job.count % width;
    for (std::size_t first = 0; first < whole; first += PointRun::most) {
        const auto count = static_cast<int>(smaller<std::size_t>(whole - first, PointRun::most));
        job.surface.centres.empty() ? run.answer<false>(first, count) : run.answer<true>(first, count);
    }
}

} // namespace ground

inline void run_vector(const HeightsJob& job) {
    if (smaller(job.surface.size().width, job.surface.size().height) < 3 || !ground::has_short_offsets(job.surface)) {
        return run_scalar(job);
    }
    ground::answer_batches(job);

    // The last few points take lanes too, so that no answer depends on where a batch is split.
    constexpr std::size_t width = ground::width;
    if (const std::size_t rest = job.count % width; rest > 0) {
        Point2 points[width]{};
        Height heights[width]{};
        Float3 normals[width]{};
        for (std::size_t i = 0; i < width; ++i) {
            points[i] = job.points[job.count - rest + i % rest];
        }
        ground::answer_batches({job.surface, points, width, job.heights != nullptr ? heights : nullptr, normals});
        for (std::size_t i = 0; i < rest; ++i) {
            if (job.heights != nullptr) {
                job.heights[job.count - rest + i] = heights[i];
            } else {
                job.normals[job.count - rest + i] = normals[i];
            }
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(HeightsJob);
