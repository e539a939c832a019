#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/world/page_record.hpp>
#include <elevation/world/storage.hpp>

namespace elevation {

static_assert(max_page_bytes == detail::page_record::size_with(3));

ELEVATION_API Status validate(const WorldScale& scale) {
    ELEVATION_TRY(detail::require_positive("tier_height", scale.tier_height));
    ELEVATION_TRY(detail::require_positive("smooth_scale", scale.smooth_scale));
    return detail::require_between("cell_size", scale.cell_size, 0, 1e30);
}

ELEVATION_API Status validate_page(const PageStorage& storage, PageKey key) {
    if (storage.read == nullptr) {
        return Error{ErrorCode::invalid_argument, "storage.read is null"};
    }
    const Result<std::span<const std::byte>> bytes = storage.read(storage.context, key);
    ELEVATION_TRY(bytes);
    ELEVATION_TRY(detail::inspect_page(key, *bytes));
    return {};
}

} // namespace elevation
