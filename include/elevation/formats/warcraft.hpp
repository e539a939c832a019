#pragma once

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

/// The files of a Warcraft III map, each named `war3map` with this extension. All but `w3e` may be empty.
struct WarcraftFiles {
    std::span<const std::byte> w3e{}; ///< The terrain and its water: version 11 or 12.
    std::span<const std::byte> wpm{}; ///< The baked pathing: where units walk, ships sail and buildings stand.
    std::span<const std::byte> w3i{}; ///< The players and their starts: version 15, 18, or 23 to 33.
    std::span<const std::byte> doo{}; ///< Trees and other doodads: version 7 or 8.
    std::span<const std::byte> w3b{}; ///< The map's own kinds of tree: version 1 to 3.
};

/// Reads a Warcraft III map. A tile takes the lowest of its corners' levels, and `smooth` is in tiles. A tile whose
/// corners differ is blocked as a `cliff_face`, if at all. A flat one is `water` where that is too deep to wade, and an
/// `obstacle` where the pathing forbids it for another reason. `unbuildable`, `water_depth_256ths` and
/// `sight_blockers` are absent if they would be all 0. `starts` are those of people and computers, numbered from 0.
///
/// With the option `trees`, each tree makes the tile under its trunk an `obstacle` and a sight blocker. None stands on
/// another obstacle, so `fell` takes it and nothing else.
///
/// Any file but the `w3e` that cannot be read is left out, with an entry in the option `warnings`. To have an error
/// rather than a map without its `wpm`, set `ramp_rule` to `pathing`.
/// It also takes the options `dense_levels` and `limits`.
[[nodiscard]] ELEVATION_API Result<Map> decode_warcraft(const WarcraftFiles& files, const ReadOptions& options = {},
                                                        Allocator allocator = {});

/// The same, for only the terrain and its pathing, which may be empty. With no `warnings`, a `wpm` that cannot be read
/// is an error: call again without it.
[[nodiscard]] ELEVATION_API Result<Map> decode_w3e(std::span<const std::byte> w3e, std::span<const std::byte> wpm = {},
                                                   const ReadOptions& options = {}, Allocator allocator = {});

namespace detail {

/// Each file beside the terrain, or why it could not be fetched from its archive or folder.
struct WarcraftParts {
    Result<std::span<const std::byte>> wpm;
    Result<std::span<const std::byte>> w3i;
    Result<std::span<const std::byte>> doo;
    Result<std::span<const std::byte>> w3b;
    bool needs_wpm = false; ///< Whether failing to read it is an error under any `ramp_rule`.
};

[[nodiscard]] ELEVATION_API Result<Map> decode_warcraft_parts(std::span<const std::byte> w3e,
                                                              const WarcraftParts& parts, const ReadOptions& options,
                                                              Allocator allocator);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/formats/warcraft.ipp>
#endif
