#pragma once

// `TileShape` for a tile a lane, where no tile has a notch. Kernels leave the others to the scalar code.

#include <elevation/core/detail/simd.hpp>
#include <elevation/surface/detail/tile_shape.hpp>
#include <elevation/surface/detail/tilt_code.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

using Reals = Batch<float>;
using Wholes = Batch<std::int32_t>;
using Bytes = Batch<std::int8_t>;

inline constexpr int width = lanes<float>;

/// What a run of tiles holds, copied one tile at a time. Plain loads beat gathers on many CPUs, take any stride, and
/// never read past a row of bytes.
template <std::size_t count>
struct alignas(64) FetchedTiles {
    float smooth[4][count];
    float centre[count];
    std::int32_t level[count];
    std::int32_t code[count]; ///< As in `PickTables::tilts`.

    ELEVATION_INLINE void fetch_corners(std::ptrdiff_t i, const float* south_west, std::ptrdiff_t stride) {
        smooth[0][i] = south_west[0];
        smooth[1][i] = south_west[1];
        smooth[2][i] = south_west[stride];
        smooth[3][i] = south_west[stride + 1];
    }
};

/// `twelfths_of_code` for one corner. Rounding to even turns 4.5 into 4, and 7.5 into 8.
template <int corner>
[[nodiscard]] ELEVATION_INLINE Wholes twelfths_above_level(Wholes code) {
    return xsimd::nearbyint_as_int(xsimd::to_float((code << (28 - 4 * corner)) >> 28) * 1.5F);
}

template <bool has_centres>
struct ShapeLanes {
    Reals south_west;
    Reals east;  ///< The rise along the south side.
    Reals north; ///< Along the west side.
    Reals twist; ///< How much more the north side rises than the south.
    Reals bump;  ///< Twice the centre's height above the diagonal.
    Mask<float> irregular;

    template <std::size_t count>
    ELEVATION_INLINE ShapeLanes(const Surface& surface, const FetchedTiles<count>& tiles, std::ptrdiff_t first) {
        const Wholes code = load(tiles.code + first);
        const Reals level = xsimd::to_float(load(tiles.level + first)) * float{twelfths_per_level};
        Reals twelfths[4]{level, level, level, level};
        if (xsimd::any(code != Wholes{0})) {
            twelfths[0] += xsimd::to_float(twelfths_above_level<0>(code));
            twelfths[1] += xsimd::to_float(twelfths_above_level<1>(code));
            twelfths[2] += xsimd::to_float(twelfths_above_level<2>(code));
            twelfths[3] += xsimd::to_float(twelfths_above_level<3>(code));
        }
        const Reals south_east = ground_height(surface, twelfths[1], load(tiles.smooth[1] + first));
        const Reals north_west = ground_height(surface, twelfths[2], load(tiles.smooth[2] + first));
        const Reals north_east = ground_height(surface, twelfths[3], load(tiles.smooth[3] + first));
        south_west = ground_height(surface, twelfths[0], load(tiles.smooth[0] + first));
        east = south_east - south_west;
        north = north_west - south_west;
        twist = north_east - north_west - east;
        bump = Reals{0};
        // A missing corner carries into the twist, which reads all four.
        irregular = missing_lanes(twist) || xsimd::batch_bool_cast<float>(code == Wholes{PickTables::irregular});
        if constexpr (has_centres) {
            const Reals mean = (twelfths[0] + twelfths[1] + twelfths[2] + twelfths[3]) * 0.25F;
            const Reals centre = ground_height(surface, mean, load(tiles.centre + first));
            bump = (centre - south_west) + (centre - north_east);
            irregular = irregular || missing_lanes(bump);
        }
    }

    /// The height above the south-west corner.
    [[nodiscard]] ELEVATION_INLINE Reals rise(Reals u, Reals v) const {
        const Reals plain = xsimd::fma(smaller(u, v), twist, xsimd::fma(u, east, v * north));
        if constexpr (has_centres) {
            return xsimd::fma(smaller(smaller(u, v), 1.0F - larger(u, v)), bump, plain);
        }
        return plain;
    }

    ELEVATION_INLINE void store_normals(Reals u, Reals v, float (&out)[3][width]) const {
        const Reals zero{0};
        Reals x = east + xsimd::select(u < v, twist, zero);
        Reals y = north + xsimd::select(u < v, zero, twist);
        if constexpr (has_centres) {
            const Mask<float> south_west_half = u + v < Reals{1};
            const Reals inward = xsimd::select(south_west_half, bump, -bump);
            x += xsimd::select((u < v) == south_west_half, inward, zero);
            y += xsimd::select((u < v) == south_west_half, zero, inward);
        }
        const Reals scale = 1.0F / xsimd::sqrt(xsimd::fma(x, x, xsimd::fma(y, y, Reals{1})));
        store(out[0], (zero - x) * scale);
        store(out[1], (zero - y) * scale);
        store(out[2], scale);
    }
};

/// `tilt_code_of` for a tile a lane, as its low and high bytes. Levels come with their top bit flipped, so that signed
/// lanes order them.
struct CodeLanes {
    Bytes low;
    Bytes high;
    Mask<std::int8_t> irregular;
    Mask<std::int8_t> rises;

    ELEVATION_INLINE explicit CodeLanes(const TilesAround<Bytes, Mask<std::int8_t>>& around) {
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

inline constexpr std::int8_t top_bit = -128;
inline constexpr auto irregular_byte = static_cast<std::int8_t>(PickTables::irregular & 0xFFU);

[[nodiscard]] ELEVATION_INLINE Bytes load_bytes(const std::uint8_t* from) {
    return xsimd::bitwise_cast<std::int8_t>(load(from));
}

/// Calls `visit(lane)` for each set bit.
template <class Visit>
ELEVATION_INLINE void for_each_lane(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(std::countr_zero(bits));
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::ground
