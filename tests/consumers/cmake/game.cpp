#include <elevation/generate/generate.hpp>
#include <elevation/tiers/distance.hpp>
#if GAME_USES_FILES
#include <elevation/io.hpp>
#endif

#include <cstdio>

namespace {

elevation::Status play() {
    using namespace elevation;
    Result<Map> map = generate({.seed = 7, .width = 64, .height = 64, .symmetry = Symmetry::rotate2});
    ELEVATION_TRY(map);
#if GAME_USES_FILES
    ELEVATION_TRY(save_map("game.elev", *map));
    map = load_map("game.elev");
    ELEVATION_TRY(map);
#endif
    Workspace workspace;
#if GAME_USES_FILES
    const Result<SimplifiedMesh> simple = simplify_mesh(map->surface(), 0.1, workspace); // So it must link.
    if (!simple && simple.error().code() != ErrorCode::unsupported) {
        return simple.error();
    }
#endif
    Result<Layer<std::uint32_t>> cost = Layer<std::uint32_t>::create(map->size);
    ELEVATION_TRY(cost);
    ELEVATION_TRY(walk_distance(map->tiers(), {&map->starts[0].tile, 1}, *cost, workspace));
    const std::uint32_t to_rival = (*cost)[map->starts[1].tile];
    if (to_rival == unreachable<std::uint32_t> || workspace.backend() == Backend::scalar) {
        return Error{ErrorCode::impossible, "a walk of ", to_rival, " on ", name_of(workspace.backend())};
    }
    return {};
}

} // namespace

int main() {
    const elevation::Status played = play();
    if (!played) {
        std::puts(played.error().message());
    }
    return played ? 0 : 1;
}
