#pragma once

#include <elevation/detail/simd/lanes.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// `OneLane`, a whole vector at a time.
template <class T>
struct VectorLanes {
    using Element = T;
    using Value = Batch<T>;
    using Flag = Mask<T>;
    static constexpr std::int32_t count = lanes<T>;

    static ELEVATION_INLINE Value load(const T* from) { return Value::load_unaligned(from); }
    static ELEVATION_INLINE void store(T* to, Value values) { values.store_unaligned(to); }
    static ELEVATION_INLINE Value load_first(const T* from, std::int32_t cells) {
        return detail::load_first(from, cells);
    }
    static ELEVATION_INLINE void store_first(T* to, Value values, std::int32_t cells) {
        detail::store_first(to, values, cells);
    }
    static ELEVATION_INLINE Value all(Number auto value) { return Value{static_cast<T>(value)}; }
    static ELEVATION_INLINE Value lower(Value a, Value b) { return smaller(a, b); }
    static ELEVATION_INLINE Value higher(Value a, Value b) { return larger(a, b); }
    static ELEVATION_INLINE Value select(Flag flag, Value yes, Value no) { return xsimd::select(flag, yes, no); }
    static ELEVATION_INLINE std::uint64_t bits(Flag flag) { return bits_where(flag); }
    static ELEVATION_INLINE bool none(Flag flag) { return xsimd::none(flag); }

    static ELEVATION_INLINE Value sqrt(Value values) { return xsimd::sqrt(values); }
    static ELEVATION_INLINE Flag missing(Value values) { return missing_lanes(values); }

    /// Groups of four bytes change places, and then the halves of each, down to the size of a lane.
    static ELEVATION_INLINE Value reversed(Value values) {
        const Batch<std::uint32_t> fours = xsimd::swizzle(xsimd::bitwise_cast<std::uint32_t>(values),
                                                          xsimd::make_batch_constant<std::uint32_t, Backwards, Arch>());
        const Batch<std::uint16_t> pairs = xsimd::bitwise_cast<std::uint16_t>((fours << 16) | (fours >> 16));
        return xsimd::bitwise_cast<T>(sizeof(T) == 1 ? (pairs << 8) | (pairs >> 8) : pairs);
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
