#pragma once

#include <elevation/core/map.hpp>

namespace elevation {

struct FootprintOptions {
    std::int32_t margin = 3; ///< The tiles around the footprint over which `smooth` eases back to what it was; 0..64.
};

/// Makes a base's footprint dead level, and returns the tiles that changed. Allocates nothing.
///
/// It takes the level that most of it has, the lower in a tie, and the mean of its `smooth`. Ramps on it and next to it
/// go, since they would tilt it: if one was the only way up, run `generate_ramps` again. Its `cliff_face` bits go too,
/// and those next to it whose cliff is gone. The footprint must lie wholly on the map, and hold no hole.
[[nodiscard]] ELEVATION_API Result<Rect> level_footprint(Map& map, Rect footprint,
                                                         const FootprintOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/altitude/footprint.ipp>
#endif
