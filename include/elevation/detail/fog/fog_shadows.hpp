#pragma once

// What sight blockers, or the ground of an occluded fog, hide from each viewer. A viewer's shadows are kept from when
// it is counted until it is taken off, so that a move casts them once and not twice. Those that are lost, to a rollback
// or for want of memory, are cast again.

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/fog/fog_state.hpp>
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

inline const Shadows& cast(FogState& fog, Tile eye, std::int32_t reach, Backend backend, Shadows& out) {
    const Tiers tiers = fog.tiers();
    dispatch(backend,
             ShadowJob{&tiers, eye, smaller(reach, Shadows::longest_reach), fog.options.mode == SightMode::occluded,
                       fog.options.heights.eye_256ths, fog.options.heights.target_256ths, fog.tables.data(), &out});
    return out;
}

/// Those that a viewer was counted with.
inline const Shadows& old_shadows(FogState& fog, const FogViewer& owner, std::int32_t reach, Backend backend) {
    if (owner.keeps_shadows) {
        if (const Shadows& kept = fog.shadows[fog_spare_shadows + owner.slot];
            kept.reach >= smaller(reach, Shadows::longest_reach)) {
            return kept;
        }
    }
    return cast(fog, owner.viewer.tile, reach, backend, fog.shadows[0]);
}

/// They last until the next call, unless they are kept.
inline const Shadows& new_shadows(FogState& fog, Tile eye, std::int32_t reach, Backend backend) {
    return cast(fog, eye, reach, backend, fog.shadows[1]);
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
