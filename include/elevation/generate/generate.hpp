#pragma once

#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation {

/// Everything but `limits` names the map: the same options give the same map for ever, on every machine.
struct GenerateOptions {
    std::uint64_t seed = 0;
    std::int32_t width = 128; ///< In tiles.
    std::int32_t height = 128;
    Symmetry symmetry = Symmetry::none;

    /// Up to 64, in whole orbits: any number for `none`, a multiple of 4 for `mirror_xy` and `rotate4`, 4 or a multiple
    /// of 8 for `dihedral`, and an even number for the others. `mirror_xy` also seats 2 if a side is odd.
    /// 0 means 4 for those three symmetries, and 2 for the rest.
    std::int32_t players = 0;

    std::int32_t expansions = 4;  ///< The most for each player, 0..16. All get as many as there is room for.
    std::int32_t levels = 8;      ///< The most that the map may use, 2..32. A small map uses fewer.
    std::int32_t ramp_share = 36; ///< The percentage of edge tiles to make ramps, 0..100. Reachability outranks it.
    std::int32_t ramp_width = 4;  ///< Of the narrowest ramp, in tiles, 1..32.

    /// The bound on `smooth`, in 1/256 tile, up to 65,536. 0 leaves it absent.
    std::int32_t smooth_amplitude_256ths = 256;
    std::int32_t smooth_feature_size = 24; ///< The width of its hills, in tiles, 2..32,768.
    std::uint32_t version = 1;             ///< Of the generator. The default never changes.
    Limits limits{};

    /// The side of the largest unit, in tiles: 1..32, and no more than the map's. It fits wherever it covers a start or
    /// an expansion and is on the map, and can walk between all those places. This only adds ramps to the map that 1
    /// gives, and outranks `ramp_share`.
    std::int32_t unit_side = 1;
};

/// Makes a map for a strategy game, by integers alone: terraces, ramps, starts, expansions and `smooth`.
/// All but `smooth` are exactly symmetric, and every tile can be reached from every start.
/// The map takes its memory from the workspace's allocator.
[[nodiscard]] ELEVATION_API Result<Map> generate(const GenerateOptions& options, Workspace& workspace);

/// The same, with a workspace of its own.
[[nodiscard]] ELEVATION_API Result<Map> generate(const GenerateOptions& options);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/mapgen/generate.ipp>
#endif
