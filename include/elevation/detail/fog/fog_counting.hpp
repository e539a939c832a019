#pragma once

// How a viewer gets onto a fog's counts, and off them. What it sees is a function of the fog's own terrain, so removing
// it works that out again. A stencil, less the viewer's shadows, serves the usual viewer. One that sees too far for a
// stencil is drawn by `reveal` and counted from there. Either covers the range that the viewer has over its floor, and
// the pits that it sees beyond are counted one by one.

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/fog/fog_job.hpp>
#include <elevation/detail/fog/fog_shadows.hpp>
#include <elevation/detail/fog/fog_state.hpp>
#include <elevation/detail/sight/sight_job.hpp>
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
inline constexpr std::int32_t ground_shift = 4;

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

/// A viewer on the map, and the ground that it looks over.
struct Lookout {
    const Viewer& viewer; ///< A copy of one that was just put together would stall the processor.
    std::uint8_t level;
    std::uint8_t floor;
    std::int32_t reach; ///< Over its floor, in whole tiles along an axis.
};

ELEVATION_INLINE Lookout lookout_of(const FogState& fog, const Viewer& viewer, std::uint8_t floor) {
    const std::uint8_t level = fog.level_grid()[viewer.tile];
    return {viewer, level, floor, sight_reach(viewer, level - floor, fog.sight)};
}

inline Rect box_of(const FogState& fog, Tile tile, std::int32_t reach) {
    return {larger(tile.x - reach, 0), larger(tile.y - reach, 0), smaller(tile.x + reach + 1, fog.size.width),
            smaller(tile.y + reach + 1, fog.size.height)};
}

/// A stencil knows only `stencil_levels` up and down, which will do if no level beyond them changes the range.
ELEVATION_INLINE bool stencil_serves(const FogState& fog, const Lookout& at) {
    const auto range = [&](std::int32_t drop) {
        return larger<std::int64_t>(sight_range(at.viewer, drop, fog.sight), -1);
    };
    return at.reach <= stencil_reach &&
           (at.level - at.floor <= stencil_levels || range(at.level - at.floor) == range(stencil_levels)) &&
           (fog.highest - at.level <= stencil_levels || range(at.level - fog.highest) == range(-stencil_levels));
}

/// `stencil` is the middle of the viewer's.
ELEVATION_INLINE FogSide side_over(Rect box, const Lookout* at, const std::int8_t* stencil, const FogState& fog) {
    if (at == nullptr) {
        return {fog.stencils.data(), 0, 0, 0};
    }
    const Tile tile = at->viewer.tile;
    return {stencil + ((box.y0 - tile.y) * fog_stencil_stride + (box.x0 - tile.x)), at->level,
            static_cast<std::uint8_t>(larger<std::int32_t>(at->floor, at->level - stencil_levels)),
            static_cast<std::uint8_t>(smaller(at->level + stencil_levels, 255))};
}

/// One pass over `box`. An end that is null sees nothing.
ELEVATION_INLINE FogJob stencil_job(FogState& fog, FogViewer& owner, const Lookout* before, const Lookout* after,
                                    Rect box) {
    const std::int8_t* const stencil = stencil_of(fog, owner);
    const std::uint8_t lowest = low_ground::lowest_of_all(fog.ground);
    const bool clamps = fog.highest - lowest > stencil_levels || (before != nullptr && before->floor > lowest) ||
                        (after != nullptr && after->floor > lowest);
    const Tile first{box.x0, box.y0};
    return {&fog.level_grid()[first],
            &fog.cells_of(owner.team)[first],
            fog.stride,
            Size{box.x1 - box.x0, box.y1 - box.y0},
            side_over(box, before, stencil, fog),
            side_over(box, after, stencil, fog),
            clamps};
}

ELEVATION_INLINE FogShade shade_over(Rect box, Tile eye, const Shadows& shadows) {
    return {shadows.rows + (Shadows::middle + box.y0 - eye.y), box.x0 - eye.x};
}

/// Counts the pits that the pass over the floor leaves out, and returns whether there are pits at all.
ELEVATION_INLINE bool count_pits(FogState& fog, std::uint8_t team, const Lookout& at, const GroundInReach& ground,
                                 std::int32_t change) {
    bool any = false;
    ground.for_each_pit([&](Tile pit) {
        any = true;
        const bool counted = stencil_serves(fog, at) ? in_sight(at.viewer, pit, at.level - at.floor, fog.sight)
                                                     : box_of(fog, at.viewer.tile, at.reach).contains(pit);
        if (!counted && fog_shadows::is_clear(fog, at.viewer, pit)) {
            std::int16_t& cell = fog.cells_of(team)[pit];
            cell = recounted(cell, change);
        }
    });
    return any;
}

inline void hide_shaded(FogState& fog, const Viewer& viewer, const Shadows& shadows, Rect box) {
    for (std::int32_t y = box.y0; y < box.y1; ++y) {
        for (std::int32_t x = box.x0; x < box.x1; ++x) {
            const std::int32_t dx = x - viewer.tile.x;
            const std::int32_t dy = y - viewer.tile.y;
            if (fog.seen[{x, y}] != 0 &&
                (shadows.covers(dx, dy) ? shadows.hides(dx, dy) : !fog_shadows::is_clear(fog, viewer, {x, y}))) {
                fog.seen[{x, y}] = 0;
            }
        }
    }
}

/// What `reveal` takes for levels alone.
inline constexpr std::size_t scratch_bytes = Scratch::bytes_for<std::uint8_t>(sight_open_bytes);

/// After this has succeeded, `count` cannot fail.
inline Status prepare(Workspace& workspace) { return workspace.reserve(scratch_bytes); }

/// Counts what a viewer sees over its floor.
inline Status count_floor(FogState& fog, FogViewer& owner, const Lookout& at, std::int32_t change,
                          Workspace& workspace) {
    const Viewer& viewer = at.viewer;
    const Rect box = box_of(fog, viewer.tile, at.reach);
    const Backend backend = workspace.backend();
    const Shadows* shadows = nullptr;
    if (fog_shadows::fall_on(fog, viewer)) {
        shadows = change > 0 ? &fog_shadows::new_shadows(fog, viewer, at.reach, backend)
                             : &fog_shadows::old_shadows(fog, owner, at.reach, backend);
        if (change > 0) {
            fog_shadows::keep(fog, owner, *shadows);
        }
    }
    if (stencil_serves(fog, at)) {
        const FogJob job = stencil_job(fog, owner, change < 0 ? &at : nullptr, change > 0 ? &at : nullptr, box);
        if (shadows != nullptr) {
            const FogShade shade = shade_over(box, viewer.tile, *shadows);
            dispatch(backend, ShadedFogJob{job, shade, shade});
        } else {
            dispatch(backend, job);
        }
        return {};
    }
    ELEVATION_TRY(reveal(Tiers{fog.size, fog.level_grid()}, viewer, fog.seen.grid(), workspace, fog.sight, box));
    if (shadows != nullptr) {
        hide_shaded(fog, viewer, *shadows, box);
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

/// Adds a viewer to the counts (`change` is 1) or takes it off them (−1).
inline Status count(FogState& fog, FogViewer& owner, std::int32_t change, Workspace& workspace) {
    if (!fog.size.contains(owner.viewer.tile)) {
        return {};
    }
    if (change > 0 || owner.has_pits) {
        const GroundInReach ground{fog.ground, fog.sight, owner.viewer};
        owner.floor = ground.floor();
        owner.has_pits = count_pits(fog, owner.team, lookout_of(fog, owner.viewer, owner.floor), ground, change);
    }
    return count_floor(fog, owner, lookout_of(fog, owner.viewer, owner.floor), change, workspace);
}

/// `step`, once the move is known to be short.
ELEVATION_NOINLINE inline bool step_anywhere(FogState& fog, FogViewer& owner, Tile to, Backend backend) {
    const Tile from = owner.viewer.tile;
    const Viewer moved{to, owner.viewer.radius_256ths, owner.viewer.flying};
    const GroundInReach ground{fog.ground, fog.sight, moved};
    const Lookout after = lookout_of(fog, moved, ground.floor());
    if (!stencil_serves(fog, after)) {
        return false;
    }
    if (owner.has_pits) {
        const GroundInReach old_ground{fog.ground, fog.sight, owner.viewer};
        const Lookout over_pits = lookout_of(fog, owner.viewer, old_ground.floor());
        if (!stencil_serves(fog, over_pits)) {
            return false;
        }
        owner.floor = over_pits.floor;
        count_pits(fog, owner.team, over_pits, old_ground, -1);
    }
    const Lookout before = lookout_of(fog, owner.viewer, owner.floor);
    if (!stencil_serves(fog, before)) {
        return false;
    }
    const Rect box = box_of(fog, from, before.reach).joined(box_of(fog, to, after.reach));
    if (fog_shadows::fall_on(fog, moved)) {
        const Shadows& left = fog_shadows::old_shadows(fog, owner, before.reach, backend);
        const Shadows& entered = fog_shadows::new_shadows(fog, moved, after.reach, backend);
        dispatch(backend, ShadedFogJob{stencil_job(fog, owner, &before, &after, box), shade_over(box, from, left),
                                       shade_over(box, to, entered)});
        fog_shadows::keep(fog, owner, entered);
    } else {
        dispatch(backend, stencil_job(fog, owner, &before, &after, box));
    }
    owner.viewer.tile = to;
    owner.floor = after.floor;
    owner.has_pits = count_pits(fog, owner.team, after, ground, 1);
    return true;
}

/// The usual move: in the open, by a viewer whose floor is the map's lowest ground. Returns whether it could.
ELEVATION_INLINE bool step_over_lowest(FogState& fog, FogViewer& owner, Tile to, Backend backend) {
    const Viewer viewer = owner.viewer;
    const Tile from = viewer.tile;
    const std::uint8_t* const levels = fog.levels.data();
    const std::uint8_t left = levels[from.y * fog.stride + from.x];
    const std::uint8_t entered = levels[to.y * fog.stride + to.x];
    const std::uint8_t lowest = low_ground::lowest_of_all(fog.ground);
    const std::int64_t range = sight_range(viewer, larger(left, entered) - lowest, fog.sight);
    const auto reach = static_cast<std::int32_t>(range / sight_unit);
    if (range - viewer.radius_256ths > low_ground::shallow_gain || reach > stencil_reach ||
        fog.highest - lowest > stencil_levels || owner.has_pits || (owner.floor != lowest && !viewer.flying)) {
        return false;
    }
    const Tile first{larger(smaller(from.x, to.x) - reach, 0), larger(smaller(from.y, to.y) - reach, 0)};
    const Size size{smaller(larger(from.x, to.x) + reach + 1, fog.size.width) - first.x,
                    smaller(larger(from.y, to.y) + reach + 1, fog.size.height) - first.y};
    const std::int8_t* const stencil = stencil_of(fog, owner);
    const auto side = [&](Tile eye, std::uint8_t level) {
        return FogSide{stencil + ((first.y - eye.y) * fog_stencil_stride + (first.x - eye.x)), level, 0, 255};
    };
    const std::ptrdiff_t offset = first.y * fog.stride + first.x;
    dispatch(backend, FogJob{levels + offset, fog.cells.data() + owner.team * fog.stride * fog.size.height + offset,
                             fog.stride, size, side(from, left), side(to, entered), false});
    owner.viewer.tile = to;
    owner.floor = viewer.flying ? entered : lowest;
    return true;
}

/// Moves a viewer in one pass if it can, and returns whether it did.
ELEVATION_INLINE bool step(FogState& fog, FogViewer& owner, Tile to, Backend backend) {
    const Tile from = owner.viewer.tile;
    if (!fog.size.contains(from) || !fog.size.contains(to) || magnitude(to.x - from.x) > short_move ||
        magnitude(to.y - from.y) > short_move) {
        return false;
    }
    return (!fog_shadows::fall_on(fog, owner.viewer) && step_over_lowest(fog, owner, to, backend)) ||
           step_anywhere(fog, owner, to, backend);
}

ELEVATION_INLINE std::uint8_t blocker_at(const Tiers& tiers, Tile tile) {
    return tiers.sight_blockers.value_or(tile, 0) != 0 ? 1 : 0;
}

/// Copies the levels and the sight blockers of `area`, which is not empty.
inline void copy_terrain(FogState& fog, const Tiers& tiers, Rect area) {
    std::uint8_t highest = fog.highest;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        std::uint8_t* const row = fog.levels.data() + y * fog.stride;
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            row[x] = tiers.level_at({x, y});
            highest = larger(highest, row[x]);
        }
        for (std::int32_t x = area.x0; x < area.x1 && !fog.blockers.empty(); ++x) {
            fog.blockers[static_cast<std::size_t>(y * fog.stride + x)] = blocker_at(tiers, {x, y});
        }
    }
    fog.highest = highest;
    low_ground::measure(fog.ground, area);
}

/// The bounds of the tiles in `area` whose levels or sight blockers the fog has wrong.
inline Rect changed_terrain(const FogState& fog, const Tiers& tiers, Rect area) {
    const Tiers known = fog.tiers();
    Rect changed{};
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            if (known.level[{x, y}] != tiers.level_at({x, y}) ||
                (!fog.blockers.empty() && known.sight_blockers[{x, y}] != blocker_at(tiers, {x, y}))) {
                changed = changed.joined(Rect::at({x, y}));
            }
        }
    }
    return changed;
}

/// The lowest tile whose being seen an edit of `area` can change, before the edit or after it.
inline std::uint8_t lowest_at_stake(const FogState& fog, const Tiers& tiers, Rect area) {
    std::uint8_t lowest = fog.casts_shadows() ? low_ground::lowest_of_all(fog.ground) : 255;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            lowest = smaller(lowest, smaller(fog.level_grid()[{x, y}], tiers.level_at({x, y})));
        }
    }
    return lowest;
}

/// Counts every viewer that would see into `area` if it lay on level `lowest`. Unless a viewer stands in `area`, new
/// levels there do not change that, so a call before an edit and one after it meet the same viewers.
inline Status count_near(FogState& fog, Rect area, std::uint8_t lowest, std::int32_t change, Workspace& workspace) {
    for (Slots<FogViewer, ViewerId>::Slot& slot : fog.viewers.all()) {
        const Viewer& viewer = slot.value.viewer;
        if (!slot.in_use() || !fog.size.contains(viewer.tile)) {
            continue;
        }
        const std::int32_t reach = sight_reach(viewer, larger(fog.level_grid()[viewer.tile] - lowest, 0), fog.sight);
        if (!box_of(fog, viewer.tile, reach).clipped(area).empty()) {
            ELEVATION_TRY(count(fog, slot.value, change, workspace));
        }
    }
    return {};
}

} // namespace fog_counting
} // namespace elevation::detail::inline ELEVATION_ISA
