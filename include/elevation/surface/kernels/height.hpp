#pragma once

// A point a lane, in three passes over a run of points. The first copies each point's tile and lists those that touch
// a ramp, with no branch that depends on the terrain. The second works out the tilts of the listed tiles alone, in
// lanes of one byte. The third interpolates. Holes, notches and the map's border go to the scalar code.

#include <elevation/surface/detail/ground_lanes.hpp>
#include <elevation/surface/detail/height_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class PointRun {
public:
    static constexpr int most = 256;

    explicit PointRun(const HeightsJob& job) : job_(job), surface_(job.surface) {}

    /// `count` is a whole number of batches.
    template <bool has_centres>
    void answer(std::size_t first, int count) {
        std::memset(touching_, 0, sizeof touching_);
        for (int i = 0; i < count; i += width) {
            fetch<has_centres>(job_.points + first + i, i);
        }
        std::int32_t tilted[most];
        int tilted_count = 0;
        for (int word = 0; word < most / 64; ++word) {
            for_each_bit(touching_[word], [&](int bit) { tilted[tilted_count++] = 64 * word + bit; });
        }
        for (int done = 0; done < tilted_count; done += lanes<std::int8_t>) {
            tilt(tilted + done, smaller(tilted_count - done, lanes<std::int8_t>));
        }
        for (int i = 0; i < count; i += width) {
            interpolate<has_centres>(first + static_cast<std::size_t>(i), i);
        }
    }

private:
    /// One coordinate of a batch of points. Those in the outer tiles, or beyond them, are moved to tile 1.
    struct Split {
        Wholes tile;
        Reals fraction;
        Mask<std::int32_t> inner;

        ELEVATION_INLINE Split(Batch<double> low, Batch<double> high, std::int32_t side) {
            const Batch<double> whole[2]{xsimd::floor(low), xsimd::floor(high)};
            const Reals rounded = narrowed(whole[0], whole[1]);
            // Comparing bits also keeps out NaN.
            const Wholes bits = xsimd::bitwise_cast<std::int32_t>(rounded);
            inner = bits > Wholes{0} && bits < xsimd::bitwise_cast<std::int32_t>(Reals{static_cast<float>(side - 1)});
            tile = xsimd::to_int(xsimd::select(xsimd::batch_bool_cast<float>(inner), rounded, Reals{1}));
            fraction = narrowed(low - whole[0], high - whole[1]);
        }
    };

    template <bool has_centres>
    ELEVATION_INLINE void fetch(const Point2* points, int first) {
        const Pair<Batch<double>> low = load_pairs(reinterpret_cast<const std::byte*>(points), sizeof(Point2));
        const Pair<Batch<double>> high =
            load_pairs(reinterpret_cast<const std::byte*>(points + width / 2), sizeof(Point2));
        const Split x{low.first, high.first, surface_.size().width};
        const Split y{low.second, high.second, surface_.size().height};
        fractions_[first / width] = {x.fraction, y.fraction};
        fetch_tiles<has_centres>(surface_, x.tile, y.tile, tiles_[first / width]);
        Mask<std::int32_t> plain = x.inner && y.inner;
        if (!surface_.holes.empty()) {
            plain = plain && Offsets{surface_.holes, x.tile, y.tile}.wholes(surface_.holes.row(0)) == Wholes{0};
        }
        store(codes_ + first, xsimd::select(plain, Wholes{0}, Wholes{PickTables::irregular}));

        const Grid<const std::uint8_t> ramp = surface_.tiers.ramp;
        if (ramp.empty() || surface_.tiers.level.empty()) {
            return;
        }
        store(columns_ + first, x.tile);
        store(rows_ + first, y.tile);
        const Offsets offsets{ramp, x.tile, y.tile};
        std::uint64_t touching = 0;
        for (int lane = 0; lane < width; ++lane) {
            const std::uint8_t* const at = ramp.row(0) + offsets.of[lane];
            const bool touches = (at[-1] | at[0] | at[1] | at[ramp.stride()] | at[-ramp.stride()]) != 0;
            touching |= static_cast<std::uint64_t>(touches) << lane;
        }
        touching_[first / 64] |= touching << (first % 64);
    }

    void tilt(const std::int32_t* listed, int count) {
        const Grid<const std::uint8_t> level = surface_.tiers.level;
        const Grid<const std::uint8_t> ramp = surface_.tiers.ramp;
        for (int lane = 0; lane < count; ++lane) {
            const Tile first{columns_[listed[lane]] - 1, rows_[listed[lane]] - 1};
            const std::uint8_t* const levels = &level[first];
            const std::uint8_t* const ramps = &ramp[first];
            for (int i = 0; i < 9; ++i) {
                levels_[i][lane] = levels[i / 3 * level.stride() + i % 3];
                ramps_[i][lane] = ramps[i / 3 * ramp.stride() + i % 3];
            }
        }
        TilesAround<Bytes, Mask<std::int8_t>> around;
        for (int i = 0; i < 9; ++i) {
            around.level[i] = load_bytes(levels_[i]) ^ Bytes { top_bit };
            around.ramp[i] = load_bytes(ramps_[i]) != Bytes{0};
        }
        const CodeLanes codes{around};
        std::int8_t low[lanes<std::int8_t>];
        std::int8_t high[lanes<std::int8_t>];
        store(low, xsimd::select(codes.irregular, Bytes{irregular_byte}, codes.low));
        store(high, xsimd::select(codes.irregular, Bytes{irregular_byte}, codes.high));
        for (int lane = 0; lane < count; ++lane) {
            std::int32_t& code = codes_[listed[lane]];
            code = code != 0 ? code : static_cast<std::uint8_t>(low[lane]) | static_cast<std::uint8_t>(high[lane]) << 8;
        }
    }

    template <bool has_centres>
    ELEVATION_INLINE void interpolate(std::size_t point, int first) {
        TileLanes& tiles = tiles_[first / width];
        tiles.code = load(codes_ + first);
        const ShapeLanes<has_centres> shape{surface_, tiles};
        const Pair<Reals> at = fractions_[first / width];
        if (job_.heights != nullptr) {
            static_assert(sizeof(Height) == 2 * sizeof(float) && Footing::ground == Footing{});
            const Reals z = shape.south_west + shape.rise(at.first, at.second);
            const Reals pairs[2]{xsimd::zip_lo(z, Reals{0}), xsimd::zip_hi(z, Reals{0})};
            std::memcpy(static_cast<void*>(job_.heights + point), pairs, sizeof(Reals));
            std::memcpy(static_cast<void*>(job_.heights + point + width / 2), pairs + 1, sizeof(Reals));
        } else {
            const NormalLanes normal = shape.normal(at.first, at.second);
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
    std::uint64_t touching_[most / 64]{}; ///< A bit for each point whose tile touches a ramp.
    TileLanes tiles_[most / width];
    Pair<Reals> fractions_[most / width];
    std::int32_t codes_[most];
    std::int32_t columns_[most];
    std::int32_t rows_[most];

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
        Point2 points[width];
        Height heights[width];
        Float3 normals[width];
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
