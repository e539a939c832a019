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
        std::int32_t pairs[2 * Value::size]{};
        copy_tiles(pairs, from, tiles);
        Value low = load(pairs);
        Value high = load(pairs + count);
        // Interleaving two vectors as often as a lane's number has bits undoes doing it once.
        for (std::int32_t done = 1; done < count; done *= 2) {
            const Value next = xsimd::zip_lo(low, high);
            high = xsimd::zip_hi(low, high);
            low = next;
        }
        return {low, high};
    }

    static ELEVATION_INLINE void write(std::uint32_t* to, Value words, std::int32_t tiles) {
        detail::store_first(to, xsimd::bitwise_cast<std::uint32_t>(words), tiles);
    }

    static ELEVATION_INLINE void write(Paint* to, const Words<Value>& words, std::int32_t tiles) {
        std::int32_t pairs[2 * Value::size];
        store(pairs, xsimd::zip_lo(words.materials, words.weights));
        store(pairs + count, xsimd::zip_hi(words.materials, words.weights));
        copy_tiles(to, pairs, tiles);
    }

private:
    /// A whole vector's copy has a constant size, and so needs no call.
    static ELEVATION_INLINE void copy_tiles(void* to, const void* from, std::int32_t tiles) {
        if (tiles == count) {
            std::memcpy(to, from, Value::size * sizeof(Paint));
        } else {
            std::memcpy(to, from, static_cast<std::size_t>(tiles) * sizeof(Paint));
        }
    }
};

} // namespace painting

inline void run_vector(const PaintDabJob& job) { painting::Pass<painting::ManyTiles>::run(job); }
inline void run_vector(const SplatJob& job) { painting::Pass<painting::ManyTiles>::run(job); }

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(PaintDabJob);
ELEVATION_KERNEL(SplatJob);
