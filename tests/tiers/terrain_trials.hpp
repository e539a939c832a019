#pragma once

// Maps and edits for the tests of what follows changing terrain.

#include <elevation/edit/tier_edits.hpp>

#include "support/maps.hpp"

namespace elevation::test {

/// Row by row from the south.
inline std::vector<Tile> tiles_in(Size size) {
    std::vector<Tile> tiles;
    tiles.reserve(size.area());
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            tiles.push_back({x, y});
        }
    }
    return tiles;
}

inline Layer<std::uint8_t> bytes(Size size) { return must(Layer<std::uint8_t>::create(size)); }

inline Tile random_tile(Random& random, Rect area) {
    return {random.between(area.x0, area.x1 - 1), random.between(area.y0, area.y1 - 1)};
}

/// It may hang over the edge of the map.
inline Rect random_area(Random& random, Size map, std::int32_t longest) {
    const Tile corner = random_tile(random, Rect::of(map).grown(1));
    return Rect::at(corner, {random.between(1, longest), random.between(1, longest)});
}

/// One edit of any kind. Returns what it dirtied.
inline Rect random_edit(Map& map, Random& random) {
    const Rect area = random_area(random, map.size, 12);
    switch (random.below(5)) {
    case 0: return must(set_level(map, area, random.below(5)));
    case 1: return must(destroy_ramp(map, area));
    case 2: return must(place_blocker(map, area));
    case 3: return must(remove_blocker(map, area, blocked_by::anything));
    default: {
        const Result<Rect> carved = carve_ramp(map, area);
        return carved ? *carved : Rect{};
    }
    }
}

/// Wide plateaus with few blockers, and both broad and broken ramps, so that big units have somewhere to go.
inline Map roomy_map(std::uint64_t seed, Size size) {
    Map map = random_map(seed, size, 9);
    Random random{seed, 1};
    for (const Tile tile : tiles_in(size)) {
        map.blocked[tile] = random.below(8) == 0 ? map.blocked[tile] : std::uint8_t{0};
        const std::int32_t kind = (tile.x / 7 + tile.y / 11) % 3;
        map.ramp[tile] = kind == 2 ? map.ramp[tile] : static_cast<std::uint8_t>(kind);
    }
    return map;
}

} // namespace elevation::test
