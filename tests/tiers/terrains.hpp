#pragma once

// Maps and units that the tests of exits, distance and sight share.

#include "support/maps.hpp"

namespace elevation::test {

/// A map's tiers as an engine might hold them.
class StridedTiers {
public:
    explicit StridedTiers(const Tiers& tiers)
        : size_(tiers.size), level_(tiers.level), ramp_(tiers.ramp), blocked_(tiers.blocked) {}

    [[nodiscard]] Tiers tiers() { return {size_, level_.grid(), ramp_.grid(), blocked_.grid()}; }

private:
    Size size_;
    Strided<std::uint8_t> level_;
    Strided<std::uint8_t> ramp_;
    Strided<std::uint8_t> blocked_;
};

inline Tile random_tile(Random& random, Size size) { return {random.below(size.width), random.below(size.height)}; }

inline std::vector<Tile> random_tiles(std::uint64_t seed, Size size, std::size_t count) {
    Random random{seed};
    std::vector<Tile> tiles(count);
    for (Tile& tile : tiles) {
        tile = random_tile(random, size);
    }
    return tiles;
}

/// Winding corridors `width` tiles wide on level 0, between walls on level 1. Tile (0, 0) is in them.
inline Map maze(std::uint64_t seed, Size size, std::int32_t width = 1) {
    Map map;
    map.size = size;
    map.level = must(Layer<std::uint8_t>::create(size, 1));
    const std::int32_t pitch = width + 1;
    Random random{seed};
    std::vector<Tile> trail{{0, 0}};
    while (!trail.empty()) {
        const Tile at = trail.back();
        std::vector<Tile> fresh;
        for (const Tile next :
             {Tile{at.x + pitch, at.y}, Tile{at.x - pitch, at.y}, Tile{at.x, at.y + pitch}, Tile{at.x, at.y - pitch}}) {
            if (map.level.grid().value_or(next, 0) == 1) {
                fresh.push_back(next);
            }
        }
        if (fresh.empty()) {
            trail.pop_back();
            continue;
        }
        trail.push_back(fresh[random.next() % fresh.size()]);
        map.level.grid().window(Rect::at(at, {width, width}).joined(Rect::at(trail.back(), {width, width}))).fill(0);
    }
    return map;
}

/// Calls `visit(tile)` for each tile, the south row first.
template <class Visit>
void for_each_tile_of(Size size, const Visit& visit) {
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            visit(Tile{x, y});
        }
    }
}

} // namespace elevation::test
