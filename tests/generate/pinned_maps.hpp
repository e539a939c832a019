#pragma once

#include <elevation/detail/base/digest.hpp>
#include <elevation/generate/generate.hpp>

namespace elevation::test {

/// Games store seeds, not maps. If this fails, the change belongs in a new generator version: never edit the number.
inline constexpr std::uint64_t hash_of_version_1 = 0x0CDA24278DA7A5F9U;

/// Every bit of maps of each symmetry, under settings from tiny and crowded to tall and wide. 0 if one is refused.
inline std::uint64_t hash_generated_maps(Workspace& workspace) {
    constexpr GenerateOptions requests[]{
        {.seed = 7},
        {.seed = 1,
         .width = 33,
         .height = 33,
         .players = 4,
         .levels = 2,
         .ramp_share = 0,
         .smooth_amplitude_256ths = 65535},
        {.seed = 2, .width = 129, .height = 129, .players = 8, .ramp_share = 90, .smooth_amplitude_256ths = 77},
        {.seed = UINT64_MAX, .width = 300, .height = 300, .expansions = 7, .levels = 32, .ramp_width = 7}};
    detail::Digest digest;
    for (GenerateOptions options : requests) {
        for (const Symmetry symmetry : all_symmetries) {
            options.symmetry = symmetry;
            const Result<Map> map = generate(options, workspace);
            if (!map) {
                return 0;
            }
            digest.add(std::as_bytes(map->level.cells()));
            digest.add(std::as_bytes(map->ramp.cells()));
            for (const float height : map->smooth.cells()) {
                digest.add_number(height);
            }
            for (const Buffer<Site>* sites : {&map->starts, &map->expansions}) {
                for (const Site site : *sites) {
                    digest.add_number(site.tile.x);
                    digest.add_number(site.tile.y);
                    digest.add_number(site.player);
                }
            }
        }
    }
    return digest.value();
}

inline constexpr std::uint64_t hash_for_big_units = 0xDD853E81A2836D62U;

/// The ramps that `unit_side` adds, under each symmetry. 0 if a map is refused.
inline std::uint64_t hash_maps_for_big_units(Workspace& workspace) {
    detail::Digest digest;
    std::int32_t side = 2;
    for (const Symmetry symmetry : all_symmetries) {
        const Result<Map> map = generate(
            {.seed = 8, .width = 81, .height = 81, .symmetry = symmetry, .ramp_share = 10, .unit_side = ++side},
            workspace);
        if (!map) {
            return 0;
        }
        digest.add(std::as_bytes(map->ramp.cells()));
    }
    return digest.value();
}

} // namespace elevation::test
