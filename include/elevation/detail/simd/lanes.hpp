#pragma once

// A pass over a grid can be written once, over a `Lanes` type that says how many cells move together.
// The scalar back end runs it with `OneLane`, and the kernel with `VectorLanes`.

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

template <class T>
struct OneLane {
    using Element = T;
    using Value = T;
    using Flag = bool;
    static constexpr std::int32_t count = 1;

    static ELEVATION_INLINE T load(const T* from) { return *from; }
    static ELEVATION_INLINE void store(T* to, T value) { *to = value; }
    static ELEVATION_INLINE T load_first(const T* from, std::int32_t /*cells*/) { return *from; }
    static ELEVATION_INLINE void store_first(T* to, T value, std::int32_t /*cells*/) { *to = value; }
    static ELEVATION_INLINE T all(Number auto value) { return static_cast<T>(value); }
    static ELEVATION_INLINE T lower(T a, T b) { return smaller(a, b); }
    static ELEVATION_INLINE T higher(T a, T b) { return larger(a, b); }
    static ELEVATION_INLINE T select(bool flag, T yes, T no) { return flag ? yes : no; }
    static ELEVATION_INLINE std::uint64_t bits(bool flag) { return flag ? 1 : 0; }
    static ELEVATION_INLINE bool none(bool flag) { return !flag; }

    static ELEVATION_INLINE T sqrt(T value) { return std::sqrt(value); }
    static ELEVATION_INLINE bool missing(T value) { return is_missing(value); }

    static ELEVATION_INLINE T reversed(T value) { return value; }
    static ELEVATION_INLINE void transpose(T* /*rows*/) {}
};

/// Where the run of lanes after the one at `x` starts, in a row of at least one run. The last run overlaps the one
/// before, so a pass must give the same result if it meets a tile twice.
template <class Lanes>
[[nodiscard]] ELEVATION_INLINE std::int32_t next_run(std::int32_t x, std::int32_t width) {
    const std::int32_t next = x + Lanes::count;
    return Lanes::count == 1 || next >= width ? next : smaller(next, width - Lanes::count);
}

} // namespace elevation::detail::inline ELEVATION_ISA
