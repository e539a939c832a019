#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/edit/editable_ground.hpp>

namespace elevation {

ELEVATION_API Status validate(const EditableGround& ground) {
    if (ground.heights.empty()) {
        return Error{ErrorCode::size_mismatch, "heights is absent, so there is nothing to shape: give the ground some, "
                                               "as add_layers does for `smooth`"};
    }
    return detail::require_grids(ground);
}

ELEVATION_API Status detail::require_grids(const EditableGround& ground) {
    if (ground.heights.empty() && ground.tiles().empty()) {
        return Error{ErrorCode::size_mismatch,
                     "heights and holes are both absent, as is every other layer, so there is nothing to edit"};
    }
    const Size tiles = ground.tiles();
    ELEVATION_TRY(detail::require_map_size(tiles));
    ELEVATION_TRY(detail::allow_grid("heights", ground.heights.cells(), ground.heights.size()));
    if (!ground.centres.empty() && ground.heights.placement() != Placement::corners) {
        return Error{ErrorCode::invalid_argument, "centres needs heights at corners, and these are at tile centres"};
    }
    ELEVATION_TRY(detail::allow_grid("centres", ground.centres, tiles));
    ELEVATION_TRY(detail::require_own_grid("centres", ground.centres, "heights", ground.heights.cells()));
    ELEVATION_TRY(detail::allow_grid("holes", ground.holes, tiles));
    ELEVATION_TRY(detail::allow_grid("blocked", ground.blocked, tiles));
    ELEVATION_TRY(detail::allow_grid("locked", ground.locked, tiles));
    ELEVATION_TRY(detail::require_own_or_same_grid("holes", ground.holes, "blocked", ground.blocked));
    ELEVATION_TRY(detail::require_own_or_same_grid("holes", ground.holes, "locked", ground.locked));
    return detail::require_own_or_same_grid("blocked", ground.blocked, "locked", ground.locked);
}

} // namespace elevation
