#pragma once

// Hashes of everything that lockstep peers must agree on, bit for bit.

#include <elevation/elevation.hpp>

#include "examples/bridge_skirmish.hpp"
#include "examples/skirmish.hpp"
#include "flood.hpp"

namespace elevation::test {

/// FNV-1a over values, so that it does not depend on their bytes' order.
struct Fingerprint {
    std::uint64_t value = 0xCBF29CE484222325U;

    void add(std::uint64_t number) { value = (value ^ number) * 0x100000001B3U; }

    template <class T>
    void add(const Layer<T>& layer) {
        for (const T cell : layer.cells()) {
            add(std::uint64_t{cell});
        }
    }
};

struct Dice {
    std::uint64_t state;

    std::int32_t below(std::int32_t count) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::int32_t>(state >> 33U) % count;
    }

    std::int32_t between(std::int32_t low, std::int32_t high) { return low + below(high - low + 1); }
};

/// An odd-sized generated map, strewn with obstacles.
inline Result<Map> battlefield(Workspace& workspace) {
    Result<Map> map = generate({.seed = 2026, .width = 203, .height = 131, .players = 3}, workspace);
    ELEVATION_TRY(map);
    ELEVATION_TRY(assign(map->blocked, Layer<std::uint8_t>::create(map->size)));
    Dice random{1};
    for (std::uint8_t& reasons : map->blocked.cells()) {
        reasons = random.below(14) == 0 ? blocked_by::obstacle : 0;
    }
    return map;
}

inline std::array<Tile, 40> scattered_tiles(Size size) {
    std::array<Tile, 40> tiles{};
    Dice random{2};
    for (Tile& tile : tiles) {
        tile.x = random.below(size.width);
        tile.y = random.below(size.height);
    }
    return tiles;
}

inline Result<std::uint64_t> hash_generation(Workspace& workspace) {
    Fingerprint print;
    for (const Symmetry symmetry : all_symmetries) {
        const std::int32_t side = 126 + static_cast<std::int32_t>(symmetry);
        const Result<Map> map = generate({.seed = 7, .width = side, .height = side, .symmetry = symmetry}, workspace);
        ELEVATION_TRY(map);
        print.add(map->level);
        print.add(map->ramp);
        for (const float height : map->smooth.cells()) {
            print.add(detail::same_bits<std::uint32_t>(height));
        }
        for (const Buffer<Site>* sites : {&map->starts, &map->expansions}) {
            for (const Site& site : *sites) {
                print.add(Size{site.tile.y, side}.area() + static_cast<std::uint64_t>(site.tile.x));
            }
        }
    }
    return print.value;
}

inline Result<std::uint64_t> hash_exits(Workspace& workspace) {
    const Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    Result<Layer<std::uint8_t>> bytes = Layer<std::uint8_t>::create(map->size);
    ELEVATION_TRY(bytes);
    Fingerprint print;
    ELEVATION_TRY(bake_exits(map->tiers(), *bytes, workspace));
    print.add(*bytes);
    ELEVATION_TRY(bake_clearance(map->tiers(), 9, *bytes, workspace));
    print.add(*bytes);
    ELEVATION_TRY(bake_footprint_exits(map->tiers(), 2, *bytes, workspace));
    print.add(*bytes);
    return print.value;
}

inline Result<std::uint64_t> hash_distances(Workspace& workspace) {
    const Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    Result<Layer<std::uint32_t>> wide = Layer<std::uint32_t>::create(map->size);
    Result<Layer<std::uint16_t>> narrow = Layer<std::uint16_t>::create(map->size);
    Result<Layer<std::uint8_t>> weights = Layer<std::uint8_t>::create(map->size);
    ELEVATION_TRY(wide);
    ELEVATION_TRY(narrow);
    ELEVATION_TRY(weights);
    const std::array<Tile, 40> sources = scattered_tiles(map->size);
    Fingerprint print;
    ELEVATION_TRY(walk_distance(map->tiers(), {sources.data(), 1}, *wide, workspace));
    print.add(*wide);
    ELEVATION_TRY(walk_distance(map->tiers(), sources, *narrow, workspace, {.limit = 90}));
    print.add(*narrow);
    ELEVATION_TRY(level_distance(map->tiers(), sources, *wide, workspace));
    print.add(*wide);
    ELEVATION_TRY(coverage(map->tiers(), sources, *weights, workspace));
    print.add(*weights);
    return print.value;
}

inline Result<std::uint64_t> hash_sight(Workspace& workspace) {
    const Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    Result<Layer<std::uint8_t>> bytes = Layer<std::uint8_t>::create(map->size);
    Result<Layer<std::uint64_t>> bits = Layer<std::uint64_t>::create(bit_words(map->size));
    ELEVATION_TRY(bytes);
    ELEVATION_TRY(bits);
    std::int32_t radius = 0;
    for (const Tile tile : scattered_tiles(map->size)) {
        radius += 97;
        const Viewer viewer{tile, radius, radius % 5 == 0};
        ELEVATION_TRY(reveal(map->tiers(), viewer, bytes->grid(), workspace));
        ELEVATION_TRY(
            reveal(map->tiers(), viewer, BitGrid{*bits}, workspace, {.bias_down_256ths = 300, .bias_up_256ths = 500}));
    }
    Fingerprint print;
    print.add(*bytes);
    print.add(*bits);
    return print.value;
}

struct Pin {
    const char* name;
    Result<std::uint64_t> (*compute)(Workspace&);
    std::uint64_t hash;
};

/// These never change: games in progress and stored seeds depend on them.
inline constexpr Pin pins[]{
    {"generation", hash_generation, 0xA91F3EBE424F2D6BU},
    {"exits", hash_exits, 0x66EE62B6A9AAC0D9U},
    {"distances", hash_distances, 0xD6CBFFABF2105751U},
    {"sight", hash_sight, 0x44A10FFA3FCC5411U},
    {"skirmish", example::play_skirmish, example::skirmish_hash},
    {"bridge skirmish", example::play_bridge_skirmish, example::bridge_skirmish_hash},
    {"flood", hash_flood, 0x39D3D8C3BA91DE6EU},
};

} // namespace elevation::test
