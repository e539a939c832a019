#pragma once

#include <elevation/core/result.hpp>

namespace elevation {

/// What a file or a request may ask for. Readers and generators test these before they allocate.
struct Limits {
    std::int32_t max_side = 16384;                     ///< Tiles. Never more than `elevation::max_side`.
    std::uint64_t max_bytes = std::uint64_t{4} << 30U; ///< Memory that one call may allocate.
};

namespace detail {

[[nodiscard]] inline Status admit_bytes(const Limits& limits, std::uint64_t bytes) {
    if (bytes > limits.max_bytes) {
        return Error{ErrorCode::too_large, "it needs ", bytes, " bytes of memory, over the limit of ",
                     limits.max_bytes};
    }
    return {};
}

/// Whether a map of this many tiles may be made. The sides are 64 bits wide, so a file's claim needs no narrowing.
[[nodiscard]] inline Status admit(const Limits& limits, std::int64_t width, std::int64_t height,
                                  std::uint32_t bytes_per_tile) {
    if (width < 1 || height < 1) {
        return Error{ErrorCode::invalid_argument, "a map of ", width, " x ", height, " has no tiles"};
    }
    const std::int32_t side = smaller(limits.max_side, max_side);
    if (width > side || height > side) {
        return Error{ErrorCode::too_large,           "a map of ", width,    " x ", height,
                     " tiles is over the limit of ", side,        " a side"};
    }
    return admit_bytes(limits, static_cast<std::uint64_t>((width + 1) * (height + 1)) * bytes_per_tile);
}

} // namespace detail
} // namespace elevation
