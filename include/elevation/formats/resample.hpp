#pragma once

#include <elevation/core/layer.hpp>

namespace elevation {

/// The same ground with `size` samples. Both sizes are at least 2 × 2, and the outermost samples stay at the edges.
/// It is bilinear where it enlarges and averages where it shrinks, so it neither overshoots nor aliases, and a plane
/// stays that plane. A sample is missing if most of what it stands for is.
[[nodiscard]] ELEVATION_API Result<CornerLayer<float>> resample(CornerGrid<const float> heights, Size size,
                                                                Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/resample.ipp>
#endif
