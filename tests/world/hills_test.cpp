#include <elevation/world/hills.hpp>

#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test {

TEST_CASE("hills made in pieces are those made at once, on every back end") {
    const Hills hills{.seed = 1, .amplitude = 10, .feature_size = 40};
    std::vector<Workspace> workspaces = every_backend();
    CornerLayer<float> whole = must(CornerLayer<float>::create({201, 201}));
    must(generate_hills(hills, {-100, -100}, whole, workspaces.front()));
    const auto [lowest, highest] = std::minmax_element(whole.cells().begin(), whole.cells().end());
    CHECK((*lowest >= -10 && *lowest < -3 && *highest > 3 && *highest <= 10));
    for (Workspace& workspace : workspaces) {
        CornerLayer<float> piece = must(CornerLayer<float>::create({38, 21}));
        must(generate_hills(hills, {-7, 30}, piece, workspace));
        CHECK(difference(piece.grid(), whole.grid().window({93, 130, 130, 150})) == same);
        must(generate_hills(hills, {-96, -48}, 4, piece, workspace));
        for (std::int32_t i = 0; i < 38 * 21; ++i) {
            REQUIRE(piece[{i % 38, i / 38}] == whole[{4 + i % 38 * 4, 52 + i / 38 * 4}]);
        }
    }
    CHECK(fails(generate_hills(hills, {0, 6}, 4, whole, workspaces.front()), ErrorCode::invalid_argument, "multiple"));
    CHECK(fails(generate_hills({.amplitude = -1}, {}, whole, workspaces.front()), ErrorCode::invalid_argument,
                "amplitude"));
}

} // namespace elevation::test
