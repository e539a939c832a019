#pragma once

#include <elevation/core/frame.hpp>
#include <elevation/core/validate.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline Status require_sound_frame(const Frame& frame) {
    for (const double coordinate : {frame.origin.x, frame.origin.y, frame.origin.z}) {
        ELEVATION_TRY(require_finite("frame.origin", coordinate));
    }
    return require_positive("frame.tile_size", frame.tile_size);
}

} // namespace elevation::detail::inline ELEVATION_ISA
