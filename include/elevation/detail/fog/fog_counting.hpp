#pragma once

// How a viewer gets onto a fog's counts, and off them. What it sees is a function of the fog's own levels, so nothing
// is stored for it: removing it works that out again. A stencil serves the usual viewer. One that sees too far for a
// stencil, or whose sight the terrain blocks, is drawn by `reveal` and counted from there.

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/fog/fog_job.hpp>
#include <elevation/detail/fog/fog_state.hpp>
#include <elevation/tiers/sight.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/fog/fog_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA {
namespace fog_counting {

/// The ends of a move share one pass if they are at most this many tiles apart.
inline constexpr std::int32_t short_move = 2;
inline constexpr std::int32_t stencil_reach = fog_stencil_margin - short_move;
inline constexpr std::int32_t stencil_levels = 126;
inline constexpr std::size_t stencil_bytes = std::size_t{2 * fog_stencil_margin + 1} * fog_stencil_stride;
inline constexpr std::ptrdiff_t stencil_middle = fog_stencil_margin * (fog_stencil_stride + 1);
inline constexpr std::int8_t never_seen = INT8_MIN;

inline void draw_stencil(std::int8_t* stencil, const Viewer& viewer, const SightOptions& sight) {
    std::array<std::int8_t, 2 * stencil_reach * stencil_reach + 1> by_square{};
    by_square.fill(never_seen);
    std::size_t square = 0;
    for (std::int32_t rise = stencil_levels; rise >= -stencil_levels; --rise) {
        const std::int64_t range = smaller<std::int64_t>(sight_range(viewer, -rise, sight), max_sight);
        const std::int64_t farthest = range < 0 ? -1 : range * range / (sight_unit * sight_unit);
        for (; square < by_square.size() && static_cast<std::int64_t>(square) <= farthest; ++square) {
            by_square[square] = static_cast<std::int8_t>(rise + 1);
        }
    }
    for (std::int32_t dy = -stencil_reach; dy <= stencil_reach; ++dy) {
        for (std::int32_t dx = -stencil_reach; dx <= stencil_reach; ++dx) {
            const std::int32_t offset_squared = dx * dx + dy * dy;
            stencil[stencil_middle + dy * fog_stencil_stride + dx] =
                by_square[static_cast<std::size_t>(offset_squared)];
        }
    }
}

/// The middle of the viewer's stencil. It lasts until the next call.
inline const std::int8_t* stencil_of(FogState& fog, FogViewer& owner) {
    const std::uint32_t key =
        static_cast<std::uint32_t>(owner.viewer.radius_256ths) * 2 + (owner.viewer.flying ? 2U : 1U);
    if (fog.stencil_keys[owner.stencil] != key) {
        auto index = static_cast<std::size_t>(std::find(fog.stencil_keys.begin(), fog.stencil_keys.end(), key) -
                                              fog.stencil_keys.begin());
        if (index == fog_stencil_count) {
            index = fog.newest_stencil = fog.newest_stencil % (fog_stencil_count - 1) + 1;
            fog.stencil_keys[index] = key;
            draw_stencil(&fog.stencils[index * stencil_bytes], owner.viewer, fog.sight);
        }
        owner.stencil = static_cast<std::uint8_t>(index);
    }
    return &fog.stencils[owner.stencil * stencil_bytes] + stencil_middle;
}

/// The most whole tiles along an axis that a viewer on the map can see.
inline std::int32_t reach_of(const FogState& fog, const Viewer& viewer) {
    const std::int64_t range = sight_range(viewer, fog.level_grid()[viewer.tile] - fog.lowest, fog.sight);
    return static_cast<std::int32_t>(range / sight_unit);
}

inline Rect box_of(const FogState& fog, Tile tile, std::int32_t reach) {
    return {larger(tile.x - reach, 0), larger(tile.y - reach, 0), smaller(tile.x + reach + 1, fog.size.width),
            smaller(tile.y + reach + 1, fog.size.height)};
}

inline bool is_occluded(const FogState& fog, const Viewer& viewer) {
    return fog.options.mode == SightMode::occluded && !viewer.flying;
}

inline bool stencil_serves(const FogState& fog, const Viewer& viewer, std::int32_t reach) {
    return reach <= stencil_reach && fog.highest - fog.lowest <= stencil_levels && !is_occluded(fog, viewer);
}

/// One pass over `box`. An end that is null sees nothing.
inline void apply_stencil(FogState& fog, FogViewer& owner, const Tile* before, const Tile* after, Rect box,
                          Backend backend) {
    const std::int8_t* const stencil = stencil_of(fog, owner);
    const auto side = [&](const Tile* tile) {
        return tile == nullptr ? FogSide{fog.stencils.data(), 0}
                               : FogSide{stencil + ((box.y0 - tile->y) * fog_stencil_stride + (box.x0 - tile->x)),
                                         fog.level_grid()[*tile]};
    };
    const Tile first{box.x0, box.y0};
    dispatch(backend, FogJob{&fog.level_grid()[first], &fog.cells_of(owner.team)[first], fog.stride,
                             Size{box.x1 - box.x0, box.y1 - box.y0}, side(before), side(after)});
}

inline void hide_occluded(FogState& fog, Tile eye, Rect box) {
    const Tiers tiers{fog.size, fog.level_grid()};
    std::uint8_t highest = 0;
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        highest = larger(highest, *std::max_element(tiers.level.row(y) + box.x0, tiers.level.row(y) + box.x1));
    }
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            const bool may_be_hidden =
                fog.seen[{x, y}] != 0 && smaller(tiers.level[eye], tiers.level[{x, y}]) < highest;
            if (may_be_hidden && !line_of_sight(tiers, eye, {x, y}, fog.options.heights)) {
                fog.seen[{x, y}] = 0;
            }
        }
    }
}

/// After this has succeeded, `count` cannot fail.
inline Status prepare(Workspace& workspace) { return workspace.reserve(reveal_scratch_bytes()); }

/// Adds a viewer to the counts (`change` is 1) or takes it off them (−1).
inline Status count(FogState& fog, FogViewer& owner, std::int32_t change, Workspace& workspace) {
    const Viewer& viewer = owner.viewer;
    if (!fog.size.contains(viewer.tile)) {
        return {};
    }
    const std::int32_t reach = reach_of(fog, viewer);
    const Rect box = box_of(fog, viewer.tile, reach);
    if (stencil_serves(fog, viewer, reach)) {
        apply_stencil(fog, owner, change < 0 ? &viewer.tile : nullptr, change > 0 ? &viewer.tile : nullptr, box,
                      workspace.backend());
        return {};
    }
    ELEVATION_TRY(reveal(Tiers{fog.size, fog.level_grid()}, viewer, fog.seen.grid(), workspace, fog.sight, box));
    if (is_occluded(fog, viewer)) {
        hide_occluded(fog, viewer.tile, box);
    }
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        std::int16_t* const cells = fog.cells_of(owner.team).row(y);
        std::uint8_t* const seen = fog.seen.grid().row(y);
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            cells[x] = recounted(cells[x], seen[x] != 0 ? change : 0);
            seen[x] = 0;
        }
    }
    return {};
}

/// Moves a viewer in one pass if it can, and returns whether it did.
inline bool step(FogState& fog, FogViewer& owner, Tile to, Backend backend) {
    const Viewer before = owner.viewer;
    if (!fog.size.contains(before.tile) || !fog.size.contains(to) || magnitude(to.x - before.tile.x) > short_move ||
        magnitude(to.y - before.tile.y) > short_move) {
        return false;
    }
    const std::int32_t reach_before = reach_of(fog, before);
    const std::int32_t reach_after = reach_of(fog, {to, before.radius_256ths, before.flying});
    if (!stencil_serves(fog, before, larger(reach_before, reach_after))) {
        return false;
    }
    const Rect box = box_of(fog, before.tile, reach_before).joined(box_of(fog, to, reach_after));
    apply_stencil(fog, owner, &before.tile, &to, box, backend);
    owner.viewer.tile = to;
    return true;
}

inline void widen_level_bounds(FogState& fog, const Tiers& tiers, Rect area) {
    std::uint8_t lowest = fog.lowest;
    std::uint8_t highest = fog.highest;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            lowest = smaller(lowest, tiers.level_at({x, y}));
            highest = larger(highest, tiers.level_at({x, y}));
        }
    }
    fog.lowest = lowest;
    fog.highest = highest;
}

inline void copy_levels(FogState& fog, const Tiers& tiers, Rect area) {
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        std::uint8_t* const row = fog.levels.data() + y * fog.stride;
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            row[x] = tiers.level_at({x, y});
        }
    }
}

/// The bounds of the tiles in `area` whose levels the fog has wrong.
inline Rect changed_levels(const FogState& fog, const Tiers& tiers, Rect area) {
    Rect changed{};
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            if (fog.level_grid()[{x, y}] != tiers.level_at({x, y})) {
                changed = changed.joined(Rect::at({x, y}));
            }
        }
    }
    return changed;
}

/// Counts every viewer that might see into `area`. Unless a viewer stands in `area`, new levels there do not change
/// its box, so a call before an edit and one after it meet the same viewers.
inline Status count_near(FogState& fog, Rect area, std::int32_t change, Workspace& workspace) {
    for (Slots<FogViewer, ViewerId>::Slot& slot : fog.viewers.all()) {
        const Viewer& viewer = slot.value.viewer;
        if (slot.in_use() && fog.size.contains(viewer.tile) &&
            !box_of(fog, viewer.tile, reach_of(fog, viewer)).clipped(area).empty()) {
            ELEVATION_TRY(count(fog, slot.value, change, workspace));
        }
    }
    return {};
}

} // namespace fog_counting
} // namespace elevation::detail::inline ELEVATION_ISA
