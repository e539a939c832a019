#pragma once

#include "full_ground.hpp"

namespace elevation::detail::simplify {

/// Fewer triangles that cover the same ground once, have the same outline, and lie within `max_error` of it.
[[nodiscard]] Result<Buffer<Triangle>> thin(const FullGround& ground, double max_error, Allocator allocator);

} // namespace elevation::detail::simplify
