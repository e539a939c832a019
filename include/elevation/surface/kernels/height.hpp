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

    template <bool has_centres>
    void answer(std::size_t first, int count) {
        fetch<has_centres>(job_.points + first, count);
        for (int done = 0; done < tilted_count_; done += lanes<std::int8_t>) {
            tilt(job_.points + first, tilted_ + done, smaller(tilted_count_ - done, lanes<std::int8_t>));
        }
        for (int i = 0; i < count; i += width) {
            interpolate<has_centres>(first + static_cast<std::size_t>(i), i, smaller(count - i, width));
        }
    }

private:
    /// A coordinate from 1 up to the last tile's. Comparing bits also keeps out NaN and negative numbers.
    class Interior {
    public:
        explicit Interior(std::int32_t side) : span_(bits_of(larger(side - 1, 1)) - bits_of(1)) {}
        [[nodiscard]] bool holds(double value) const { return bits_of(value) - bits_of(1) < span_; }

    private:
        static std::uint64_t bits_of(double value) { return __builtin_bit_cast(std::uint64_t, value); }
        std::uint64_t span_;
    };

    static constexpr int fraction_bits = 31;
    static constexpr float fixed_one = 0x1p31F;

    template <bool has_centres>
    void fetch(const Point2* points, int count) {
        const Surface surface =
            surface_; // A store to the arrays could change the original, for all the compiler knows.
        const Interior columns{surface.size().width};
        const Interior rows{surface.size().height};
        const bool may_tilt = !surface.tiers.ramp.empty() && !surface.tiers.level.empty();
        std::ptrdiff_t tilted = 0;
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            if (!columns.holds(points[i].x) || !rows.holds(points[i].y)) {
                tiles_.code[i] = PickTables::irregular;
                continue;
            }
            const auto x = static_cast<std::int64_t>(points[i].x * fixed_one);
            const auto y = static_cast<std::int64_t>(points[i].y * fixed_one);
            const Tile tile{static_cast<std::int32_t>(x >> fraction_bits),
                            static_cast<std::int32_t>(y >> fraction_bits)};
            u_[i] = static_cast<std::int32_t>(x);
            v_[i] = static_cast<std::int32_t>(y);
            tiles_.code[i] = !surface.holes.empty() && surface.holes[tile] != 0 ? PickTables::irregular : 0;
            if (!surface.smooth.empty()) {
                tiles_.fetch_corners(i, &surface.smooth[{tile.x, tile.y}], surface.smooth.stride());
            }
            if constexpr (has_centres) {
                tiles_.centre[i] = surface.centres[tile];
            }
            if (!surface.tiers.level.empty()) {
                tiles_.level[i] = surface.tiers.level[tile];
            }
            if (may_tilt) {
                const std::uint8_t* const ramp = &surface.tiers.ramp[tile];
                const std::ptrdiff_t north = surface.tiers.ramp.stride();
                tilted_[tilted] = static_cast<std::int32_t>(i);
                tilted += (ramp[-1] | ramp[0] | ramp[1] | ramp[north] | ramp[-north]) != 0 ? 1 : 0;
            }
        }
        tilted_count_ = static_cast<int>(tilted);
    }

    void tilt(const Point2* points, const std::int32_t* listed, int count) {
        const Grid<const std::uint8_t> level = surface_.tiers.level;
        const Grid<const std::uint8_t> ramp = surface_.tiers.ramp;
        for (int lane = 0; lane < count; ++lane) {
            const Point2 point = points[listed[lane]];
            const Tile first{static_cast<std::int32_t>(point.x) - 1, static_cast<std::int32_t>(point.y) - 1};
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
            std::int32_t& code = tiles_.code[listed[lane]];
            code = code != 0 ? code : static_cast<std::uint8_t>(low[lane]) | static_cast<std::uint8_t>(high[lane]) << 8;
        }
    }

    template <bool has_centres>
    ELEVATION_INLINE void interpolate(std::size_t point, int first, int count) {
        const ShapeLanes<has_centres> shape{surface_, tiles_, first};
        const Reals u = xsimd::to_float(load(u_ + first) & Wholes{INT32_MAX}) * (1 / fixed_one);
        const Reals v = xsimd::to_float(load(v_ + first) & Wholes{INT32_MAX}) * (1 / fixed_one);
        if (job_.heights != nullptr) {
            store_heights(job_.heights + point, shape.south_west + shape.rise(u, v), count);
        } else {
            float normals[3][width];
            shape.store_normals(u, v, normals);
            Float3* const out = job_.normals + point;
            for (int lane = 0; lane < count; ++lane) {
                out[lane] = {normals[0][lane], normals[1][lane], normals[2][lane]};
            }
        }
        for_each_lane(shape.irregular.mask() & ((1U << count) - 1),
                      [&](int lane) { answer_point(job_, point + static_cast<std::size_t>(lane)); });
    }

    static ELEVATION_INLINE void store_heights(Height* out, Reals z, int count) {
        static_assert(sizeof(Height) == 2 * sizeof(float) && Footing::ground == Footing{});
        const Reals pairs[2]{xsimd::zip_lo(z, Reals{0}), xsimd::zip_hi(z, Reals{0})};
        if (count == width) {
            std::memcpy(static_cast<void*>(out), pairs, sizeof(Reals));
            std::memcpy(static_cast<void*>(out + width / 2), pairs + 1, sizeof(Reals));
        } else {
            std::memcpy(static_cast<void*>(out), pairs, static_cast<std::size_t>(count) * sizeof(Height));
        }
    }

    const HeightsJob& job_;
    const Surface& surface_;
    int tilted_count_ = 0;
    FetchedTiles<most> tiles_{};
    std::int32_t u_[most]{}; ///< The low bits of a fixed-point x.
    std::int32_t v_[most]{};
    std::int32_t tilted_[most]{};
    std::uint8_t levels_[9][lanes<std::uint8_t>]{};
    std::uint8_t ramps_[9][lanes<std::uint8_t>]{};
};

} // namespace ground

inline void run_vector(const HeightsJob& job) {
    // Fewer points than this are done before a run's arrays are cleared.
    if (job.count < 16) {
        return run_scalar(job);
    }
    ground::PointRun run{job};
    for (std::size_t first = 0; first < job.count; first += ground::PointRun::most) {
        const auto count = static_cast<int>(smaller<std::size_t>(job.count - first, ground::PointRun::most));
        job.surface.centres.empty() ? run.answer<false>(first, count) : run.answer<true>(first, count);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(HeightsJob);
