#pragma once

// What the distance transforms ask of their sources.

#include <elevation/core/result.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] inline Status require_sources(std::span<const Tile> sources, Size size) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (!size.contains(sources[i])) {
            return Error{ErrorCode::invalid_argument, "source ", i, " is at ", sources[i], ", off the map of ", size};
        }
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA
