#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/skylake.hpp>
#include <elevation/detail/mapgen/big_units.hpp>
#include <elevation/detail/mapgen/levels.hpp>
#include <elevation/detail/mapgen/sites.hpp>
#include <elevation/generate/generate.hpp>
#include <elevation/generate/ramps.hpp>
#include <elevation/generate/smooth.hpp>
#include <elevation/generate/terraces.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::mapgen {

[[nodiscard]] inline SmoothRecipe recipe_of(const GenerateOptions& options) {
    return {options.seed, options.smooth_amplitude_256ths, options.smooth_feature_size, options.version};
}

inline Status require_sound(const GenerateOptions& options) {
    // Six for the map, and the rest scratch.
    const std::uint32_t bytes_per_tile = options.unit_side > 1 ? 28 : 15;
    constexpr std::uint64_t bytes_besides = 64 << 10;
    ELEVATION_TRY(admit(options.limits, options.width, options.height, 0));
    const Size size{options.width, options.height};
    ELEVATION_TRY(admit_bytes(options.limits, std::uint64_t{size.corners().area()} * bytes_per_tile + bytes_besides));
    ELEVATION_TRY(require_fit(options.symmetry, size));
    ELEVATION_TRY(require_in_range("players", options.players, 0, 64));
    ELEVATION_TRY(require_in_range("expansions", options.expansions, 0, 16));
    ELEVATION_TRY(require_in_range("levels", options.levels, 2, 32));
    ELEVATION_TRY(require_in_range("ramp_share", options.ramp_share, 0, 100));
    ELEVATION_TRY(require_in_range("ramp_width", options.ramp_width, 1, max_ramp_width));
    ELEVATION_TRY(require_in_range("unit_side", options.unit_side, 1, max_ramp_width));
    if (options.unit_side > smaller(size.width, size.height)) {
        return Error{ErrorCode::impossible, "unit_side is ", options.unit_side, ", and no such unit fits on a map of ",
                     size};
    }
    return validate(recipe_of(options));
}

/// The first cliff edge that steps down to `foot` on the way from `from` along an axis, which is towards `goal` or as
/// near as can be.
inline std::optional<CliffEdge> edge_towards(Grid<const std::uint8_t> level, Tile from, Tile goal, std::int32_t foot) {
    const Tile way{goal.x - from.x, goal.y - from.y};
    const Tile step = magnitude(way.x) >= magnitude(way.y) ? Tile{way.x < 0 ? -1 : 1, 0} : Tile{0, way.y < 0 ? -1 : 1};
    for (Tile high = from; level[high] > foot;) {
        const Tile low{high.x + step.x, high.y + step.y};
        if (!level.contains(low)) {
            break;
        }
        if (level[low] == foot) {
            return CliffEdge{low, high};
        }
        high = low;
    }
    return std::nullopt;
}

/// A start's hill opens towards the middle of the map. High ground is climbed from its expansion, and then from
/// along its length.
inline Status add_ramps(Map& map, const Layout& layout, const GenerateOptions& options, Workspace& workspace) {
    Buffer<CliffEdge> open_hills{workspace.allocator()};
    Buffer<WayUp> ways_up{workspace.allocator()};
    Tile expansion{};
    for (const Landmark& landmark : layout.landmarks) {
        const auto climb = [&](Tile goal, std::int32_t foot, std::int32_t radius) {
            const std::optional<CliffEdge> edge = edge_towards(map.level, landmark.summit(), goal, foot);
            return edge ? ways_up.push_back({*edge, larger(3 * radius, 8)}) : Status{};
        };
        if (landmark.kind() == Landmark::Kind::expansion) {
            expansion = landmark.centre;
        } else if (landmark.kind() == Landmark::Kind::high_ground) {
            ELEVATION_TRY(climb(expansion, landmark.base, landmark.radius() + Landmark::terrace_width));
            ELEVATION_TRY(climb(towards(landmark.centre, landmark.bearing, 256), landmark.base + 1, landmark.radius()));
        } else if (const std::optional<CliffEdge> edge = edge_towards(
                       map.level, landmark.centre, {map.size.width / 2, map.size.height / 2}, landmark.base)) {
            ELEVATION_TRY(open_hills.push_back(*edge));
        }
    }
    const RampOptions ramp_options{options.seed, options.symmetry, options.ramp_share, options.ramp_width};
    ELEVATION_TRY(lay_ramps(map.tiers(), map.ramp, workspace, ramp_options,
                            {open_hills, ways_up, options.ramp_share >= full_hill_share}));
    return {};
}

/// Players are numbered orbit by orbit. An expansion's image belongs to the same image of its start.
inline Status list_sites(Map& map, const Layout& layout) {
    for (const Landmark& landmark : layout.landmarks) {
        if (landmark.kind() == Landmark::Kind::start_hill) {
            for (const Tile tile : orbit_of(landmark.centre, layout.symmetry, layout.size)) {
                ELEVATION_TRY(map.starts.push_back({tile, static_cast<std::int32_t>(map.starts.size())}));
            }
        }
    }
    for (const Site start : map.starts) {
        for (const Landmark& landmark : layout.landmarks) {
            const Tile home = layout.landmarks[static_cast<std::size_t>(landmark.start)].centre;
            for (const Motion motion : layout.motions()) {
                if (landmark.kind() == Landmark::Kind::expansion && motion(home, layout.size) == start.tile) {
                    ELEVATION_TRY(map.expansions.push_back({motion(landmark.centre, layout.size), start.player}));
                }
            }
        }
    }
    return {};
}

inline Result<Map> build_map(const GenerateOptions& options, Workspace& workspace) {
    const Allocator allocator = workspace.allocator();
    const Result<std::int32_t> players = count_players(options);
    ELEVATION_TRY(players);
    Layout layout{{options.width, options.height}, options.symmetry, *players, Buffer<Landmark>{allocator}};
    ELEVATION_TRY(place_landmarks(layout, options));

    Map map;
    map.size = layout.size;
    map.starts = Buffer<Site>{allocator};
    map.expansions = Buffer<Site>{allocator};
    ELEVATION_TRY(list_sites(map, layout));
    ELEVATION_TRY(assign(map.level, Layer<std::uint8_t>::create(map.size, 0, allocator)));
    ELEVATION_TRY(assign(map.ramp, Layer<std::uint8_t>::create(map.size, 0, allocator)));

    const Scratch whole_call{workspace}; // So that the workspace grows once, at the end.
    ELEVATION_TRY(draw_levels(layout, options.seed, options.levels, map.level, workspace));
    ELEVATION_TRY(erode_terraces(map.level, workspace));
    ELEVATION_TRY(add_ramps(map, layout, options, workspace));
    if (options.unit_side > 1) {
        ELEVATION_TRY(BigUnitRoutes(map, layout, options).open(workspace));
    }
    if (options.smooth_amplitude_256ths > 0) {
        ELEVATION_TRY(add_smooth(map, recipe_of(options), workspace));
    }
    return map;
}

} // namespace detail::inline ELEVATION_ISA::mapgen

ELEVATION_API Result<Map> generate(const GenerateOptions& options, Workspace& workspace) {
    ELEVATION_TRY(detail::mapgen::require_sound(options));
    const detail::Avx2OnSkylake narrowed{workspace};
    return detail::mapgen::build_map(options, workspace);
}

ELEVATION_API Result<Map> generate(const GenerateOptions& options) {
    Workspace workspace;
    return generate(options, workspace);
}

} // namespace elevation
