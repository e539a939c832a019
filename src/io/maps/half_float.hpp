#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/bytes.hpp>

#include <cmath>

namespace elevation::detail {

/// A float of 16 bits, in this machine's byte order.
inline double read_half(const std::byte* from) {
    const auto bits = read_number<std::uint16_t, std::endian::native>(from);
    const int exponent = bits / 1024 % 32;
    const int fraction = bits % 1024;
    const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    return exponent == 31 ? missing_height : bits >= 0x8000 ? -size : size;
}

} // namespace elevation::detail
