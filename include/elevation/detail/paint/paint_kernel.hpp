#pragma once

#include <elevation/detail/paint/paint_job.hpp>
#include <elevation/detail/simd/vector_lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace painting {

struct ManyTiles : VectorLanes<std::int32_t> {
    using Reals = VectorLanes<float>;

    static ELEVATION_INLINE Value truncated(Batch<float> values) { return xsimd::batch_cast<std::int32_t>(values); }

    /// The half keeps the quotient so far from a whole number that even a rough division rounds down truly.
    static ELEVATION_INLINE Value quotient(Value a, Value b) {
        return truncated((xsimd::batch_cast<float>(a) + 0.5F) / xsimd::batch_cast<float>(b));
    }

    static ELEVATION_INLINE Words<Value> read(const Paint* from, std::int32_t tiles) {
        const Batch<float> low = xsimd::bitwise_cast<float>(load_tiles(from, tiles));
        const Batch<float> high =
            tiles > half ? xsimd::bitwise_cast<float>(load_tiles(from + half, tiles - half)) : low;
        return {every_other<0>(low, high), every_other<1>(low, high)};
    }

    static ELEVATION_INLINE void write(std::uint32_t* to, Value words, std::int32_t tiles) {
        detail::store_first(to, xsimd::bitwise_cast<std::uint32_t>(words), tiles);
    }

    static ELEVATION_INLINE void write(Paint* to, const Words<Value>& words, std::int32_t tiles) {
        store_tiles(to, xsimd::zip_lo(words.materials, words.weights), tiles);
        if (tiles > half) {
            store_tiles(to + half, xsimd::zip_hi(words.materials, words.weights), tiles - half);
        }
    }

private:
    static constexpr std::int32_t half = count / 2; ///< The tiles that one vector holds.
    static constexpr std::int32_t tile_bytes = sizeof(Paint);

    template <std::uint32_t First>
    struct Alternate {
        static constexpr std::uint32_t get(std::size_t lane, std::size_t /*size*/) {
            return 2 * static_cast<std::uint32_t>(lane) + First;
        }
    };

    /// As floats, for which x86 has the better shuffles. Only bits move.
    template <std::uint32_t First>
    static ELEVATION_INLINE Value every_other(Batch<float> low, Batch<float> high) {
        return xsimd::bitwise_cast<std::int32_t>(
            xsimd::shuffle(low, high, xsimd::make_batch_constant<std::uint32_t, Alternate<First>, Arch>()));
    }

    static ELEVATION_INLINE Batch<std::uint8_t> load_tiles(const Paint* from, std::int32_t tiles) {
        return detail::load_first(reinterpret_cast<const std::uint8_t*>(from), tiles * tile_bytes);
    }

    static ELEVATION_INLINE void store_tiles(Paint* to, Value words, std::int32_t tiles) {
        detail::store_first(reinterpret_cast<std::uint8_t*>(to), xsimd::bitwise_cast<std::uint8_t>(words),
                            tiles * tile_bytes);
    }
};

} // namespace painting

inline void run_vector(const PaintDabJob& job) { painting::Pass<painting::ManyTiles>::run(job); }
inline void run_vector(const SplatJob& job) { painting::Pass<painting::ManyTiles>::run(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PaintDabJob);
ELEVATION_KERNEL(SplatJob);
