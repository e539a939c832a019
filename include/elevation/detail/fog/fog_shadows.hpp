#pragma once

// What sight blockers, or the ground of an occluded fog, hide from each viewer. A viewer's shadows are kept from when
// it is counted until it is taken off, so that a move casts them once and not twice. Those that are lost, to a rollback
// or for want of memory, are cast again.

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/fog/fog_state.hpp>
#include <elevation/detail/sight/ground_in_reach.hpp>
#include <elevation/detail/sight/shadow_job.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/sight/shadow_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::fog_shadows {

ELEVATION_INLINE bool fall_on(const FogState& fog, const Viewer& viewer) {
    return fog.casts_shadows() && !viewer.flying;
}

/// For one tile of the map, however far off.
inline bool is_clear(const FogState& fog, const Viewer& viewer, Tile tile) {
    if (!fall_on(fog, viewer)) {
        return true;
    }
    return fog.options.mode == SightMode::occluded ? line_of_sight(fog.tiers(), viewer.tile, tile, fog.options.heights)
                                                   : passes_blockers(fog.tiers(), viewer.tile, tile);
}

/// For all the viewers that are held or reserved.
inline Status make_room(FogState& fog) {
    if (fog.tables.capacity() == 0) {
        ELEVATION_TRY(fog.tables.reserve(1));
        fog.tables.data()->clear();
    }
    const std::size_t wanted = fog_spare_shadows + larger(fog.reserved, fog.viewers.all().size());
    if (wanted > fog.shadows.capacity()) {
        ELEVATION_TRY(fog.shadows.reserve(larger(wanted, 2 * fog.shadows.capacity())));
    }
    return fog.shadows.resize(larger(wanted, fog.shadows.size()));
}

/// Gives the fog a grid of sight blockers, with none on it, unless it has one.
inline Status allow_blockers(FogState& fog) {
    if (!fog.blockers.empty()) {
        return {};
    }
    ELEVATION_TRY(make_room(fog));
    return fog.blockers.resize(fog.levels.size());
}

/// How far shadows are needed by a viewer that has this reach over its floor. Where that is too far for the narrow
/// table, it pays to see whether the ground about the viewer is higher than the floor.
inline std::int32_t needed_reach(const FogState& fog, const Viewer& viewer, std::int32_t reach) {
    if (reach >= quadrant_side<std::uint16_t> && reach <= Shadows::longest_reach) {
        const Rect box = Rect::at(viewer.tile).grown(reach).clipped(Rect::of(fog.size));
        const Grid<const std::uint8_t> squares =
            fog.ground.lowest[0].window(low_ground::squares_under(fog.ground, box, fog.ground.shift));
        std::uint8_t lowest = 255;
        for (std::int32_t y = 0; y < squares.height(); ++y) {
            lowest = smaller(lowest, low_ground::lowest_of(squares.row(y), squares.width()));
        }
        return smaller(reach, sight_reach(viewer, fog.level_grid()[viewer.tile] - lowest, fog.sight));
    }
    return smaller(reach, Shadows::longest_reach);
}

inline const Shadows& cast(FogState& fog, Tile eye, std::int32_t reach, Backend backend, Shadows& out) {
    const Tiers tiers = fog.tiers();
    dispatch(backend,
             ShadowJob{&tiers, eye, reach, fog.options.mode == SightMode::occluded, fog.options.heights.eye_256ths,
                       fog.options.heights.target_256ths, fog.tables.data(), &out, run_scalar});
    return out;
}

/// Those that a viewer was counted with.
inline const Shadows& old_shadows(FogState& fog, const FogViewer& owner, std::int32_t reach, Backend backend) {
    reach = needed_reach(fog, owner.viewer, reach);
    if (owner.keeps_shadows && fog.shadows[fog_spare_shadows + owner.slot].reach >= reach) {
        return fog.shadows[fog_spare_shadows + owner.slot];
    }
    return cast(fog, owner.viewer.tile, reach, backend, fog.shadows[0]);
}

/// They last until the next call, unless they are kept.
inline const Shadows& new_shadows(FogState& fog, const Viewer& viewer, std::int32_t reach, Backend backend) {
    return cast(fog, viewer.tile, needed_reach(fog, viewer, reach), backend, fog.shadows[1]);
}

inline void keep(FogState& fog, FogViewer& owner, const Shadows& shadows) {
    owner.keeps_shadows = fog_spare_shadows + owner.slot < fog.shadows.size();
    if (owner.keeps_shadows) {
        Shadows& kept = fog.shadows[fog_spare_shadows + owner.slot];
        const std::int32_t first = Shadows::middle - shadows.reach;
        kept.reach = shadows.reach;
        std::copy_n(shadows.rows + first, 2 * shadows.reach + 1, kept.rows + first);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::fog_shadows
