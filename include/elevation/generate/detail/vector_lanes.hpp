#pragma once

#include <elevation/core/detail/simd.hpp>
#include <elevation/generate/detail/lanes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `OneLane`, a whole vector at a time.
template <class T>
struct VectorLanes {
    using Value = Batch<T>;
    using Flag = Mask<T>;
    static constexpr std::int32_t count = lanes<T>;

    static ELEVATION_INLINE Value load(const T* from) { return Value::load_unaligned(from); }
    static ELEVATION_INLINE void store(T* to, Value values) { values.store_unaligned(to); }
    static ELEVATION_INLINE Value all(std::int32_t value) { return Value{static_cast<T>(value)}; }
    static ELEVATION_INLINE Value lower(Value a, Value b) { return smaller(a, b); }
    static ELEVATION_INLINE Value higher(Value a, Value b) { return larger(a, b); }
    static ELEVATION_INLINE Value select(Flag flag, Value yes, Value no) { return xsimd::select(flag, yes, no); }
    static ELEVATION_INLINE std::uint64_t bits(Flag flag) { return flag.mask() & (UINT64_MAX >> (64 - count)); }

    static ELEVATION_INLINE Value scaled(Value a, Value b) {
#if XSIMD_WITH_AVX2 && !XSIMD_WITH_AVX512BW
        return _mm256_mulhi_epi16(a, b);
#elif XSIMD_WITH_SSE2 && !XSIMD_WITH_AVX2
        return _mm_mulhi_epi16(a, b);
#else
        // Even and odd lanes, each widened in place.
        const Batch<std::int32_t> wide_a = xsimd::bitwise_cast<std::int32_t>(a);
        const Batch<std::int32_t> wide_b = xsimd::bitwise_cast<std::int32_t>(b);
        const Batch<std::int32_t> even = ((wide_a << 16) >> 16) * ((wide_b << 16) >> 16);
        const Batch<std::int32_t> odd = (wide_a >> 16) * (wide_b >> 16);
        return xsimd::bitwise_cast<T>(((even >> 16) & 0xFFFF) | (odd & ~0xFFFF));
#endif
    }

    /// For 16-bit lanes: the pairs change places, and then the two lanes of each.
    static ELEVATION_INLINE Value reversed(Value values) {
        const Batch<std::uint32_t> pairs = xsimd::swizzle(xsimd::bitwise_cast<std::uint32_t>(values),
                                                          xsimd::make_batch_constant<std::uint32_t, Backwards, Arch>());
        return xsimd::bitwise_cast<T>((pairs << 16) | (pairs >> 16));
    }

    /// Of `count` rows: a perfect shuffle for each bit of a lane's number.
    static ELEVATION_INLINE void transpose(Value* rows) {
        for (std::int32_t done = 1; done < count; done *= 2) {
            Value shuffled[Value::size];
            for (std::int32_t i = 0; i < count / 2; ++i) {
                shuffled[2 * i] = xsimd::zip_lo(rows[i], rows[i + count / 2]);
                shuffled[2 * i + 1] = xsimd::zip_hi(rows[i], rows[i + count / 2]);
            }
            for (std::int32_t i = 0; i < count; ++i) {
                rows[i] = shuffled[i];
            }
        }
    }

private:
    struct Backwards {
        static constexpr std::uint32_t get(std::size_t lane, std::size_t size) {
            return static_cast<std::uint32_t>(size - 1 - lane);
        }
    };
};

} // namespace elevation::detail::inline ELEVATION_ISA
