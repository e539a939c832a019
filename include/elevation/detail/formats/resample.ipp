#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/resample_filter.hpp>
#include <elevation/formats/resample.hpp>

namespace elevation {

ELEVATION_API Result<CornerLayer<float>> resample(CornerGrid<const float> heights, Size size, Allocator allocator) {
    if (detail::smaller(heights.width(), heights.height()) < 2 || detail::smaller(size.width, size.height) < 2) {
        return Error{ErrorCode::invalid_argument,    "cannot resample ", heights.size(), " samples to ", size,
                     ": both must be at least 2 x 2"};
    }
    ELEVATION_TRY(detail::require_grid("heights", heights, heights.size()));
    if (detail::larger(size.width, size.height) > max_side + 1) {
        return Error{ErrorCode::too_large, "a layer of ", size, " is over ", max_side, " tiles a side"};
    }
    detail::resampling::Axis across{allocator};
    detail::resampling::Axis along{allocator};
    ELEVATION_TRY(across.build(heights.width(), size.width));
    ELEVATION_TRY(along.build(heights.height(), size.height));
    return detail::resampling::filtered(heights, across, along, allocator);
}

} // namespace elevation
