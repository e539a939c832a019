#pragma once

#include <elevation/core/allocator.hpp>
#include <elevation/core/result.hpp>
#include <elevation/core/samples.hpp>

namespace elevation {

/// Gives every missing sample a height, as if a membrane were stretched over each gap, and returns how many there were.
/// Other samples keep their bits, and no new height lies outside their range. It fails if every sample is missing.
/// It takes time in proportion to the samples, whatever the gaps' size, and less memory than the heights do.
[[nodiscard]] ELEVATION_API Result<std::size_t> fill_gaps(Samples<float> heights, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/gaps.ipp>
#endif
