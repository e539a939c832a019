#pragma once

// Numbers to and from bytes in a stated order, whatever the CPU's own.

#include <elevation/detail/base/arithmetic.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation::detail {

template <Number T, std::endian Order = std::endian::little>
[[nodiscard]] ELEVATION_INLINE T read_number(const std::byte* from) {
    std::byte bytes[sizeof(T)];
    std::memcpy(bytes, from, sizeof(T));
    if constexpr (Order != std::endian::native) {
        for (std::size_t i = 0; i < sizeof(T); ++i) {
            bytes[i] = from[sizeof(T) - 1 - i];
        }
    }
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
}

template <Number T, std::endian Order = std::endian::little>
ELEVATION_INLINE void write_number(std::byte* to, T value) {
    std::byte bytes[sizeof(T)];
    std::memcpy(bytes, &value, sizeof(T));
    const T ordered = read_number<T, Order>(bytes);
    std::memcpy(to, &ordered, sizeof(T));
}

} // namespace elevation::detail
