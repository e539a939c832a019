#pragma once

#include <elevation/detail/base/std_basic.hpp>

namespace elevation::detail {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014): every input bit reaches every output bit.
[[nodiscard]] ELEVATION_INLINE constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/// SplitMix64. Seeds are stored data, so these sequences never change. Draw in separate statements: the order in
/// which a call's arguments are evaluated differs between compilers.
class Random {
public:
    /// Each `stream` of a seed is a sequence of its own.
    constexpr explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(seed) ^ mix(~stream)) {}

    constexpr std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15U); }

    /// From 0 to `count` − 1.
    constexpr std::int32_t below(std::int32_t count) {
        return static_cast<std::int32_t>(((next() >> 32U) * static_cast<std::uint32_t>(count)) >> 32U);
    }

    /// From `low` to `high`, both included.
    constexpr std::int32_t between(std::int32_t low, std::int32_t high) { return low + below(high - low + 1); }

private:
    std::uint64_t state_;
};

} // namespace elevation::detail
