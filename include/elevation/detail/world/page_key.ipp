#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/world/page_key.hpp>

namespace elevation {

ELEVATION_API Result<PageKey> PageKey::create(std::int64_t map, std::int64_t x, std::int64_t y) {
    ELEVATION_TRY(detail::require_in_range("map", map, 0, 1023));
    ELEVATION_TRY(detail::require_in_range("the page's x", x, -1024, 1023));
    ELEVATION_TRY(detail::require_in_range("the page's y", y, -1024, 1023));
    return detail::page_key(static_cast<std::int32_t>(map), static_cast<std::int32_t>(x), static_cast<std::int32_t>(y));
}

} // namespace elevation
