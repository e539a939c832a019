#pragma once

#include <elevation/core/map.hpp>

namespace elevation::cli {

/// A map as a survey sees it. A map with no real scale has cells one unit wide.
struct SurveyGround {
    CornerLayer<float> heights{}; ///< `smooth`, on top of the mean level of the tiles around each corner.
    double cell_size = 1;

    /// A corner with nothing but holes around it is missing.
    [[nodiscard]] static SurveyGround of(const Map& map);
};

} // namespace elevation::cli
