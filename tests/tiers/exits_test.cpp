#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/exits.hpp>

#include "support/maps.hpp"

namespace elevation::test {

TEST_CASE("baked exits equal single steps on every back end") {
    for (const Size size : awkward_sizes()) {
        const Map map = random_map(size.area(), size);
        Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::create(size));
        for (std::int32_t y = 0; y < size.height; ++y) {
            for (std::int32_t x = 0; x < size.width; ++x) {
                expected[{x, y}] = exits_at(map.tiers(), {x, y});
            }
        }
        for (Workspace& workspace : every_backend()) {
            CAPTURE(size, name_of(workspace.backend()));
            Strided<std::uint8_t> exits{map.level};
            must(bake_exits(map.tiers(), exits.grid(), workspace));
            CHECK(difference(exits.grid(), expected.grid()) == same);
            CHECK(exits.padding_is_intact());
        }
    }
}

} // namespace elevation::test
