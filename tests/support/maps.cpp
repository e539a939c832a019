#include "support/maps.hpp"

namespace elevation::test {
namespace {

Map blank_map(Size size) {
    Map map;
    map.size = size;
    map.level = must(Layer<std::uint8_t>::create(size));
    map.ramp = must(Layer<std::uint8_t>::create(size));
    map.blocked = must(Layer<std::uint8_t>::create(size));
    return map;
}

} // namespace

Map draw(std::initializer_list<std::string_view> rows) {
    Map map = blank_map({static_cast<std::int32_t>(rows.begin()->size()), static_cast<std::int32_t>(rows.size())});
    std::int32_t y = map.size.height;
    for (const std::string_view row : rows) {
        REQUIRE(row.size() == rows.begin()->size());
        Tile tile{0, --y};
        for (const char mark : row) {
            if (mark == '#') {
                map.blocked[tile] = blocked_by::obstacle;
            } else {
                map.ramp[tile] = mark >= 'a' ? 1 : 0;
                map.level[tile] = static_cast<std::uint8_t>(mark - (mark >= 'a' ? 'a' : '0'));
            }
            ++tile.x;
        }
    }
    return map;
}

Map random_map(std::uint64_t seed, Size size, std::int32_t patch) {
    Map map = blank_map(size);
    Random random{seed};
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            const std::uint64_t which_patch = Size{y / patch, max_side}.area() + static_cast<std::uint64_t>(x / patch);
            map.level[{x, y}] = static_cast<std::uint8_t>(Random{seed + 1, which_patch}.below(4));
            map.ramp[{x, y}] = static_cast<std::uint8_t>(random.below(2) == 0 ? random.between(1, 255) : 0);
            map.blocked[{x, y}] = static_cast<std::uint8_t>(random.below(12) == 0 ? 1 << random.below(8) : 0);
        }
    }
    return map;
}

std::span<const Size> awkward_sizes() {
    static constexpr Size sizes[]{{1, 1},  {1, 37}, {37, 1}, {2, 2},  {7, 9},   {15, 4},  {16, 5},  {17, 6},
                                  {31, 7}, {32, 3}, {33, 8}, {63, 5}, {64, 11}, {65, 13}, {131, 70}};
    return sizes;
}

} // namespace elevation::test
