#pragma once

// `TileShape` for a tile a lane, where no tile has a notch. Kernels leave the others to the scalar code.

#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/detail/simd/masks.hpp>
#include <elevation/detail/simd/moves.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

using Reals = Batch<float>;
using Wholes = Batch<std::int32_t>;
using Bytes = Batch<std::int8_t>;

inline constexpr int width = lanes<float>;

/// What a tile a lane holds.
struct TileLanes {
    Reals smooth[4];
    Reals centre;
    Wholes level;
    Wholes code; ///< Of its tilt.
};

/// Adds `twelfths_of_code` for one corner to a level's. Rounding to even turns 4.5 into 4, and 7.5 into 8.
template <int corner>
[[nodiscard]] ELEVATION_INLINE Reals twelfths_at(Reals level, Wholes code) {
    const Reals sum = xsimd::fma(xsimd::to_float((code << (28 - 4 * corner)) >> 28), Reals{1.5F}, level);
    return ELEVATION_X86_BITS == 128 ? xsimd::to_float(xsimd::nearbyint_as_int(sum)) : xsimd::nearbyint(sum);
}

struct XyLanes {
    Reals x;
    Reals y;
};

struct NormalLanes {
    Reals x;
    Reals y;
    Reals z;
};

[[nodiscard]] ELEVATION_INLINE NormalLanes normal_of(const XyLanes& slope) {
    const Reals zero{0};
    const auto& [x, y] = slope;
    const Reals scale = 1.0F / xsimd::sqrt(xsimd::fma(x, x, xsimd::fma(y, y, Reals{1})));
    return {(zero - x) * scale, (zero - y) * scale, scale};
}

template <bool has_centres>
struct ShapeLanes : TileTriangles<Reals> {
    Reals bump; ///< Twice the centre's height above the diagonal.
    Mask<float> irregular;

    ShapeLanes() = default;

    ELEVATION_INLINE ShapeLanes(const Surface& surface, const TileLanes& tiles) {
        const Wholes code = tiles.code;
        const Reals level = xsimd::to_float(tiles.level) * float{twelfths_per_level};
        Reals twelfths[4]{level, level, level, level};
        if (xsimd::any(code != Wholes{0})) {
            twelfths[0] = twelfths_at<0>(level, code);
            twelfths[1] = twelfths_at<1>(level, code);
            twelfths[2] = twelfths_at<2>(level, code);
            twelfths[3] = twelfths_at<3>(level, code);
        }
        Reals corners[4];
        for (int i = 0; i < 4; ++i) {
            corners[i] = ground_height(surface, twelfths[i], tiles.smooth[i]);
        }
        set_corners(corners);
        bump = Reals{0};
        irregular = missing_lanes(twist) || xsimd::batch_bool_cast<float>(code == Wholes{irregular_tilt});
        if constexpr (has_centres) {
            const Reals mean = (twelfths[0] + twelfths[1] + twelfths[2] + twelfths[3]) * 0.25F;
            const Reals centre = ground_height(surface, mean, tiles.centre);
            bump = (centre - south_west) + (centre - corners[3]);
            irregular = irregular || missing_lanes(bump);
        }
    }

    /// The height above the south-west corner.
    [[nodiscard]] ELEVATION_INLINE Reals rise(Reals u, Reals v) const {
        const Reals plain = TileTriangles::rise(u, v);
        if constexpr (has_centres) {
            return xsimd::fma(smaller(smaller(u, v), 1.0F - larger(u, v)), bump, plain);
        }
        return plain;
    }

    [[nodiscard]] ELEVATION_INLINE Reals height(Reals u, Reals v) const { return south_west + rise(u, v); }

    [[nodiscard]] ELEVATION_INLINE XyLanes gradient(Reals u, Reals v) const {
        const Reals zero{0};
        Reals x = east + xsimd::select(u < v, twist, zero);
        Reals y = north + xsimd::select(u < v, zero, twist);
        if constexpr (has_centres) {
            const Mask<float> south_west_half = u + v < Reals{1};
            const Reals inward = xsimd::select(south_west_half, bump, -bump);
            x += xsimd::select((u < v) == south_west_half, inward, zero);
            y += xsimd::select((u < v) == south_west_half, zero, inward);
        }
        return {x, y};
    }

    [[nodiscard]] ELEVATION_INLINE NormalLanes normal(Reals u, Reals v) const { return normal_of(gradient(u, v)); }
};

inline constexpr std::int8_t top_bit = -128;
inline constexpr auto irregular_byte = static_cast<std::int8_t>(irregular_tilt & 0xFFU);

[[nodiscard]] ELEVATION_INLINE Bytes load_bytes(const std::uint8_t* from) {
    return xsimd::bitwise_cast<std::int8_t>(load(from));
}

/// `tilt_code_of` for a tile a lane, as its low and high bytes. Levels get their top bit flipped, so that signed
/// lanes order them.
struct CodeLanes {
    Bytes low;
    Bytes high;
    Mask<std::int8_t> irregular;
    Mask<std::int8_t> rises;

    /// The tiles around each lane's lie at `levels[i]` and `ramps[i]`, numbered as in `TilesAround`.
    ELEVATION_NOINLINE CodeLanes(const std::uint8_t* const (&levels)[9], const std::uint8_t* const (&ramps)[9]) {
        const TilesAround<Bytes, Mask<std::int8_t>> around{
            [&](int i) { return load_bytes(levels[i]) ^ Bytes { top_bit }; },
            [&](int i) { return load_bytes(ramps[i]) != Bytes{0}; }};
        const CornerGroups<Bytes, Mask<std::int8_t>> groups{around};
        const Bytes eighths[4]{groups.eighths(0), groups.eighths(1), groups.eighths(2), groups.eighths(3)};
        const auto pack = [](Bytes first, Bytes second) {
            const Batch<std::uint16_t> pairs = xsimd::bitwise_cast<std::uint16_t>(second & Bytes{15});
            return (first & Bytes{15}) | xsimd::bitwise_cast<std::int8_t>(pairs << 4);
        };
        low = pack(eighths[0], eighths[1]);
        high = pack(eighths[2], eighths[3]);
        irregular = groups.irregular;
        rises = larger(larger(eighths[0], eighths[1]), larger(eighths[2], eighths[3])) > Bytes{0};
    }
};

/// Whether every offset into each of a surface's grids fits a lane.
[[nodiscard]] ELEVATION_INLINE bool has_short_offsets(const Surface& surface) {
    const auto bits = [](auto grid) { return magnitude(grid.stride()); };
    const std::ptrdiff_t strides = bits(surface.tiers.level) | bits(surface.tiers.ramp) | bits(surface.smooth) |
                                   bits(surface.centres) | bits(surface.holes);
    return strides < (std::int64_t{1} << 31U) / max_side;
}

/// Where the tiles of a batch lie in a grid. Plain loads at these offsets beat a gather instruction on many CPUs, and
/// never read past a row of bytes.
struct Offsets {
    std::int32_t of[width];

    Offsets() = default;
    ELEVATION_INLINE explicit Offsets(Wholes offsets) { store(of, offsets); }

    template <class T, class At>
    ELEVATION_INLINE Offsets(Grid<T, At> grid, Wholes x, Wholes y) {
        store(of, y * static_cast<std::int32_t>(grid.stride()) + x);
    }

    template <class T>
    [[nodiscard]] ELEVATION_INLINE Wholes wholes(const T* base) const {
#if ELEVATION_X86_BITS >= 256
        if constexpr (sizeof(T) < 4) {
            return gather_widened(base, of);
        }
#endif
        return of_each<std::int32_t>(base, std::make_index_sequence<width>{});
    }

    [[nodiscard]] ELEVATION_INLINE Reals reals(const float* base) const {
        return of_each<float>(base, std::make_index_sequence<width>{});
    }

private:
    template <class Lane, class T, std::size_t... lane>
    [[nodiscard]] ELEVATION_INLINE Batch<Lane> of_each(const T* base, std::index_sequence<lane...> /*lanes*/) const {
        return {static_cast<Lane>(base[of[lane]])...};
    }
};

/// Everything but the code, for tiles on the map.
template <bool has_centres>
ELEVATION_INLINE void fetch_tiles(const Surface& surface, Wholes x, Wholes y, TileLanes& tiles) {
    const Grid<const std::uint8_t> level = surface.tiers.level;
    tiles.level = level.empty() ? Wholes{0} : Offsets{level, x, y}.wholes(level.row(0));
    const Offsets corners{surface.smooth, x, y};
    for (std::ptrdiff_t row = 0; row < 2; ++row) {
        const TwoBatches<float> pair = surface.smooth.empty()
                                           ? TwoBatches<float>{Reals{0}, Reals{0}}
                                           : gather_pairs(surface.smooth.row(row == 0 ? 0 : 1), corners.of);
        tiles.smooth[2 * row] = pair.first;
        tiles.smooth[2 * row + 1] = pair.second;
    }
    if constexpr (has_centres) {
        tiles.centre = Offsets{surface.centres, x, y}.reals(surface.centres.row(0));
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::ground
