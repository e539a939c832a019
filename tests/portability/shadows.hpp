#pragma once

// The hash of sight that trees and cliffs cut short: an army's, and a fog's in each mode as it moves and fells them.

#include "lockstep.hpp"

namespace elevation::test {

inline Status add_fog(Map& map, const FogOptions& options, std::span<const Viewer> army, Workspace& workspace,
                      Fingerprint& print) {
    Result<Fog> fog = Fog::create(map.tiers(), options);
    Result<Layer<std::uint8_t>> texture = Layer<std::uint8_t>::create(map.size);
    ELEVATION_TRY(fog);
    ELEVATION_TRY(texture);
    for (const Viewer& viewer : army) {
        const Result<ViewerId> id = fog->add(0, viewer, workspace);
        ELEVATION_TRY(id);
        ELEVATION_TRY(fog->move(*id, {viewer.tile.x + 1, viewer.tile.y - 2}, workspace));
        const Rect felled = Rect::at(viewer.tile, {3, 1});
        map.sight_blockers.grid().window(felled).fill(0);
        ELEVATION_TRY(fog->update(map.tiers(), felled, workspace));
    }
    ELEVATION_TRY(fog->write(0, *texture, workspace));
    print.add(*texture);
    return {};
}

inline Result<std::uint64_t> hash_shadows(Workspace& workspace) {
    Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    ELEVATION_TRY(assign(map->sight_blockers, Layer<std::uint8_t>::copy_of(map->blocked)));
    const std::array<Tile, 40> tiles = scattered_tiles(map->size);
    std::array<Viewer, 40> army{};
    for (std::size_t i = 0; i < army.size(); ++i) {
        army[i] = {tiles[i], static_cast<std::int32_t>(i % 13 == 0 ? 230 * i : 1500 + 61 * i), i % 9 == 8};
    }
    Result<Layer<std::uint64_t>> bits = Layer<std::uint64_t>::create(bit_words(map->size));
    ELEVATION_TRY(bits);
    ELEVATION_TRY(reveal(map->tiers(), army, BitGrid{*bits}, workspace));
    Fingerprint print;
    print.add(*bits);
    for (const FogOptions& options :
         {FogOptions{}, FogOptions{.mode = SightMode::never_upward}, FogOptions{.mode = SightMode::occluded},
          FogOptions{.mode = SightMode::occluded, .heights = {300, 40}}}) {
        ELEVATION_TRY(add_fog(*map, options, army, workspace, print));
    }
    return print.value;
}

/// It never changes, as those of `pins` do not.
inline constexpr Pin shadows_pin{"shadows", hash_shadows, 0x7EF7F3BFA3A4C4A7U};

} // namespace elevation::test
