#include <elevation/detail/base/digest.hpp>
#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/spread.hpp>

#include "support/files.hpp"
#include "tiers/terrain_trials.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

/// Fog as its definition reads: every viewer looks at every tile.
struct PlainFog {
    struct Unit {
        ViewerId id;
        std::int32_t team;
        Viewer viewer;
    };

    FogOptions options;
    std::vector<Unit> units{};
    std::vector<Layer<std::uint8_t>> known{};

    [[nodiscard]] bool in_sight(const Tiers& tiers, const Viewer& viewer, Tile tile) const {
        if (!sees(tiers, viewer, tile, options.sight)) {
            return false;
        }
        if (viewer.flying || options.mode == SightMode::biased) {
            return true;
        }
        return options.mode == SightMode::never_upward ? tiers.level_at(tile) <= tiers.level_at(viewer.tile)
                                                       : line_of_sight(tiers, viewer.tile, tile, options.heights);
    }

    void look(const Tiers& tiers) {
        while (known.size() < static_cast<std::size_t>(options.teams)) {
            known.push_back(bytes(tiers.size));
        }
        for (Layer<std::uint8_t>& layer : known) {
            std::replace(layer.cells().begin(), layer.cells().end(), 2, 1);
        }
        const std::vector<Tile> tiles = tiles_in(tiers.size);
        for (const Unit& unit : units) {
            for (const Tile tile : tiles) {
                if (in_sight(tiers, unit.viewer, tile)) {
                    known[static_cast<std::size_t>(unit.team)][tile] = 2;
                }
            }
        }
    }
};

Viewer random_viewer(Random& random, Size size) {
    return {random_tile(random, Rect::of(size).grown(1)), random.below(random.below(6) == 0 ? 40 * 256 : 9 * 256),
            random.below(5) == 0};
}

void play_one_event(Fog& fog, PlainFog& plain, Map& map, Random& random, Workspace& workspace) {
    const std::int32_t event = plain.units.size() < 4 ? 0 : random.between(plain.units.size() < 7 ? 0 : 1, 9);
    if (event == 0) {
        PlainFog::Unit unit{{}, random.below(plain.options.teams), random_viewer(random, map.size)};
        unit.id = must(fog.add(unit.team, unit.viewer, workspace));
        plain.units.push_back(unit);
        return;
    }
    const auto unit = plain.units.begin() + random.below(static_cast<std::int32_t>(plain.units.size()));
    if (event == 1) {
        must(fog.remove(unit->id, workspace));
        plain.units.erase(unit);
    } else if (event == 2) {
        unit->viewer = random_viewer(random, map.size);
        must(fog.change(unit->id, unit->viewer, workspace));
    } else if (event == 3) {
        const Rect dirty = random_edit(map, random);
        must(fog.update(map.tiers(), dirty, workspace));
    } else if (event == 4) {
        const Rect under = Rect::at(unit->viewer.tile).grown(1);
        const Rect dirty = must(set_level(map, under, random.below(random.below(6) == 0 ? 256 : 9)));
        must(fog.update(map.tiers(), dirty, workspace));
    } else {
        unit->viewer.tile = random_tile(random, Rect::at(unit->viewer.tile).grown(event == 5 ? 4 : 2));
        must(fog.move(unit->id, unit->viewer.tile, workspace));
    }
}

Layer<std::uint8_t> texture_of(const Fog& fog, std::int32_t team) {
    Layer<std::uint8_t> texture = bytes(fog.size());
    Workspace workspace;
    must(fog.write(team, texture, workspace, {0, 1, 2}));
    return texture;
}

/// The game that tests/fixtures holds.
struct SavedGame {
    Map map = draw({"00011111111", //
                    "000b1111#11", //
                    "000a0000000", //
                    "00000000000"});
    Fog fog = must(Fog::create(map.tiers(), {.teams = 2, .mode = SightMode::never_upward}));
    Spread spread = must(Spread::create(map.size));
    ViewerId gone{};
    ViewerId scout{};

    explicit SavedGame(Workspace& workspace) {
        gone = must(fog.add(0, {{9, 3}, 300}, workspace));
        scout = must(fog.add(1, {{1, 1}, 600, true}, workspace));
        must(fog.remove(gone, workspace));
        must(fog.share_sight(0, 1));
        const SpreadId first = must(spread.add({.footprint = Rect::at({10, 0})}));
        const SpreadId dying = must(spread.add({.footprint = Rect::at({8, 2}), .radius = 2, .kinds = 4}));
        must(spread.add({.footprint = {0, 0, 2, 2}, .radius = 5, .pace = 6}));
        must(spread.remove(first));
        must(spread.step(map.tiers(), workspace));
        must(spread.step(map.tiers(), workspace));
        must(spread.remove(dying));
    }
};

std::vector<std::byte> resealed(std::vector<std::byte> saved) {
    detail::write_number(&saved[saved.size() - 8], detail::Digest::of(std::span{saved}.first(saved.size() - 8)));
    return saved;
}

} // namespace

TEST_CASE("after any moves and edits, fog equals every viewer looking afresh, in each mode and on every back end") {
    const FogOptions modes[]{
        {.teams = 2},
        {.teams = 1,
         .sight = {.bias_down_256ths = 70, .bias_up_256ths = 700, .max_gain_256ths = 200, .max_loss_256ths = 900}},
        {.teams = 2, .mode = SightMode::never_upward},
        {.teams = 1, .mode = SightMode::occluded, .heights = {300, 40}}};
    Random random{4};
    for (Workspace& workspace : every_backend()) {
        for (const FogOptions& options : modes) {
            for (const Size size : {Size{64, 21}, Size{5, 70}}) {
                Map map = random_map(random.next(), size, 5);
                Fog fog = must(Fog::create(map.tiers(), options));
                PlainFog plain{options};
                for (int event = 0; event < 90; ++event) {
                    CAPTURE(name_of(workspace.backend()), options.mode, size, event);
                    play_one_event(fog, plain, map, random, workspace);
                    if (event % 30 == 29) {
                        fog = must(Fog::restore(must(fog.save()), map.tiers(), workspace));
                    }
                    plain.look(map.tiers());
                    for (std::int32_t team = 0; team < options.teams; ++team) {
                        REQUIRE(difference(texture_of(fog, team).grid(),
                                           plain.known[static_cast<std::size_t>(team)].grid()) == same);
                    }
                }
            }
        }
    }
}

TEST_CASE("fog on a highland with pits and peaks equals every viewer looking afresh") {
    const FogOptions modes[]{{},
                             {.sight = {.bias_down_256ths = 60, .bias_up_256ths = 0}},
                             {.sight = {.bias_down_256ths = 5, .bias_up_256ths = 4}},
                             {.sight = {.max_gain_256ths = 2000, .max_loss_256ths = 300}},
                             {.mode = SightMode::occluded, .heights = {9000, 9000}}};
    Random random{8};
    for (Workspace& workspace : every_backend()) {
        for (const FogOptions& options : modes) {
            Map map = random_map(random.next(), {90, 20}, 5);
            const std::int32_t lift = random.below(2) == 0 ? 127 : 60 + 130 * random.below(2);
            for (std::uint8_t& level : map.level.cells()) {
                level = static_cast<std::uint8_t>(level + lift);
            }
            Fog fog = must(Fog::create(map.tiers(), options));
            PlainFog plain{options};
            for (int event = 0; event < 50; ++event) {
                CAPTURE(name_of(workspace.backend()), options.sight.bias_down_256ths, options.mode, event);
                if (event % 3 == 0) {
                    const Tile tile = random_tile(random, Rect::of(map.size));
                    map.level[tile] = static_cast<std::uint8_t>(event % 2 == 0 ? random.below(20) : 255);
                    must(fog.update(map.tiers(), Rect::at(tile), workspace));
                } else {
                    play_one_event(fog, plain, map, random, workspace);
                }
                plain.look(map.tiers());
                REQUIRE(difference(texture_of(fog, 0).grid(), plain.known[0].grid()) == same);
            }
        }
    }
}

TEST_CASE("a crowd with a hundred different radii leaves nothing visible behind it") {
    const Map map = random_map(2, {70, 70}, 6);
    for (Workspace& workspace : every_backend()) {
        Fog fog = must(Fog::create(map.tiers()));
        PlainFog plain{};
        for (std::int32_t i = 0; i < 400; ++i) {
            const ViewerId id = must(fog.add(0, {{33, 33}, i % 100 * 71}, workspace));
            plain.units.push_back({id, 0, *fog.viewer(id)});
        }
        for (const PlainFog::Unit& unit : plain.units) {
            must(fog.move(unit.id, {35, 31}, workspace));
        }
        for (const PlainFog::Unit& unit : plain.units) {
            REQUIRE(fog.visibility(0, {35, 31}) == Visibility::visible);
            must(fog.remove(unit.id, workspace));
        }
        plain.units = {{{}, 0, {{33, 33}, 99 * 71}}, {{}, 0, {{35, 31}, 99 * 71}}};
        plain.look(map.tiers());
        plain.units.clear();
        plain.look(map.tiers());
        CHECK(difference(texture_of(fog, 0).grid(), plain.known[0].grid()) == same);
    }
}

TEST_CASE("an ally's sight is shared one way, and only while the alliance lasts") {
    Workspace workspace;
    Fog fog = must(Fog::create(Tiers{{9, 1}}, {.teams = max_teams}));
    const ViewerId lookout = must(fog.add(31, {{0, 0}, sight_unit}, workspace));
    must(fog.add(1, {{8, 0}, 0}, workspace));
    must(fog.move(lookout, {2, 0}, workspace));
    must(fog.share_sight(31, 1));
    must(fog.share_sight(1, 2));
    must(fog.explore(1, {6, -5, 99, 5}));
    std::array<std::uint8_t, 9> texture{};
    must(fog.write(1, {texture.data(), {9, 1}}, workspace));
    CHECK(texture == std::array<std::uint8_t, 9>{128, 255, 255, 255, 0, 0, 128, 128, 255});
    must(fog.write(2, {texture.data(), {9, 1}}, workspace, {}, {1, 0, 3, 1}));
    CHECK(texture == std::array<std::uint8_t, 9>{128, 0, 0, 255, 0, 0, 128, 128, 255});
    CHECK(fog.visibility(1, {0, 0}) == Visibility::explored);
    CHECK(fog.visibility(31, {8, 0}) == Visibility::hidden);
    must(fog.share_sight(31, 1, false));
    CHECK(fog.visibility(1, {2, 0}) == Visibility::hidden);
}

TEST_CASE("fog refuses stale viewers, other maps and too many viewers, and answers off the map") {
    CountingAllocator memory;
    Workspace workspace;
    const Tiers tiers{{4, 4}};
    Fog fog = must(Fog::create(tiers, {}, memory.hook()));
    const ViewerId old = must(fog.add(0, {{1, 1}, 0}, workspace));
    must(fog.remove(old, workspace));
    const ViewerId young = must(fog.add(0, {{2, 2}, 0}, workspace));
    for (const ViewerId stale : {old, ViewerId{}, ViewerId{~0ULL}}) {
        CHECK(fails(fog.move(stale, {0, 0}, workspace), ErrorCode::not_found, "was removed"));
        CHECK(fails(fog.remove(stale, workspace), ErrorCode::not_found, "was removed"));
        CHECK_FALSE(fog.viewer(stale));
    }
    CHECK(fails(fog.add(1, {}, workspace), ErrorCode::invalid_argument, "team is 1"));
    CHECK(fails(fog.change(young, {{0, 0}, -1}, workspace), ErrorCode::invalid_argument, "radius_256ths is -1"));
    CHECK(fails(fog.update(Tiers{{5, 4}}, everywhere, workspace), ErrorCode::size_mismatch, "5 x 4"));
    CHECK(fails(fog.write(0, bytes({4, 3}).grid(), workspace), ErrorCode::size_mismatch, "out is 4 x 3"));
    CHECK(fails(Fog::create(tiers, {.teams = 33}), ErrorCode::invalid_argument, "teams is 33"));
    CHECK(fog.visibility(0, {INT32_MIN, 2}) == Visibility::hidden);
    CHECK(fog.visibility(-1, {2, 2}) == Visibility::hidden);

    must(fog.reserve(max_viewers));
    memory.refuse_after = memory.allocations;
    CHECK(fails(Fog::create(tiers, {}, memory.hook()), ErrorCode::out_of_memory, "no memory"));
    CHECK(fails(fog.save(memory.hook()), ErrorCode::out_of_memory, "no memory"));
    Workspace starved{memory.hook()};
    CHECK(fails(fog.remove(young, starved), ErrorCode::out_of_memory, "no memory"));
    for (std::size_t count = 1; count < max_viewers; ++count) {
        must(fog.add(0, {{2, 2}, 0}, workspace));
    }
    CHECK(fails(fog.add(0, {}, workspace), ErrorCode::too_large, "32766 viewers"));
    CHECK(fog.visibility(0, {2, 2}) == Visibility::visible);
    must(fog.move(young, {INT32_MAX, INT32_MIN}, workspace));
    must(fog.change(young, {{0, 0}, max_sight}, workspace));

    const Fog moved = std::move(fog);
    CHECK(moved.visibility(0, {3, 3}) == Visibility::visible);
    CHECK(fog.visibility(0, {2, 2}) == Visibility::hidden); // NOLINT(bugprone-use-after-move)
    CHECK(fails(fog.add(0, {}, workspace), ErrorCode::invalid_argument, "moved from"));
    CHECK(fails(fog.move(young, {}, workspace), ErrorCode::invalid_argument, "moved from"));
}

TEST_CASE("a fog that is rolled back plays on as if nothing had happened since, and allocates nothing") {
    Workspace workspace;
    Random random{21};
    for (const SightMode mode : {SightMode::biased, SightMode::occluded}) {
        const FogOptions options{.teams = 2, .mode = mode};
        CountingAllocator memory;
        Map map = random_map(random.next(), {40, 21}, 5);
        Fog fog = must(Fog::create(map.tiers(), options, memory.hook()));
        Fog twin = must(Fog::create(Tiers{map.size}, options));
        must(fog.reserve(8));
        memory.refuse_after = memory.allocations;
        PlainFog plain{options};
        for (int round = 0; round < 6; ++round) {
            std::vector<std::byte> snapshot(fog.snapshot_bytes() + 3);
            must(fog.snapshot(std::span{snapshot}.subspan(1)));
            const std::uint64_t before = detail::Digest::of(must(fog.save()));

            Map mispredicted = must(map.clone());
            PlainFog forgotten{options, plain.units};
            must(fog.share_sight(0, 1));
            for (int event = 0; event < 12; ++event) {
                play_one_event(fog, forgotten, mispredicted, random, workspace);
            }
            for (Fog* const rolled_back : {&fog, &twin}) {
                must(rolled_back->restore(std::span{snapshot}.subspan(1)));
                REQUIRE(detail::Digest::of(must(rolled_back->save())) == before);
            }
            for (int event = 0; event < 8; ++event) {
                play_one_event(fog, plain, map, random, workspace);
                plain.look(map.tiers());
                REQUIRE(difference(texture_of(fog, 1).grid(), plain.known[1].grid()) == same);
            }
        }
    }
}

TEST_CASE("a snapshot that is cut short, or of another shape of fog, is refused") {
    Workspace workspace;
    Fog fog = must(Fog::create(Tiers{{6, 4}}));
    std::vector<std::byte> snapshot(fog.snapshot_bytes());
    CHECK(fails(fog.restore(snapshot), ErrorCode::corrupt, "not a snapshot"));
    must(fog.snapshot(snapshot));
    CHECK(fails(must(Fog::create(Tiers{{4, 6}})).restore(snapshot), ErrorCode::size_mismatch, "6 x 4"));
    CHECK(fails(must(Fog::create(Tiers{{6, 4}}, {.teams = 2})).restore(snapshot), ErrorCode::invalid_argument,
                "other options"));
    CHECK(fails(Fog{}.restore(snapshot), ErrorCode::invalid_argument, "moved from"));
    const ViewerId first = must(fog.add(0, {{1, 1}, 0}, workspace));
    CHECK(fails(fog.snapshot(snapshot), ErrorCode::size_mismatch, "out has"));
    CHECK(fails(fog.restore({}), ErrorCode::corrupt, "not a snapshot"));
    CHECK(fails(fog.restore(std::span{snapshot}.first(snapshot.size() - 1)), ErrorCode::corrupt, "cut short"));
    CHECK(fog.visibility(0, {1, 1}) == Visibility::visible);
    must(fog.restore(snapshot));
    CHECK(fog.visibility(0, {1, 1}) == Visibility::hidden);
    CHECK_FALSE(fog.viewer(first));
    CHECK(must(fog.add(0, {}, workspace)) == first);
}

TEST_CASE("fog and spread saved by the first release restore, and save again as the same bytes") {
    Workspace workspace;
    SavedGame game{workspace};
    const std::vector<std::byte> saved_fog = file_bytes(fixture("game.fog"));
    const std::vector<std::byte> saved_spread = file_bytes(fixture("game.spread"));
    Fog fog = must(Fog::restore(saved_fog, game.map.tiers(), workspace));
    const Spread spread = must(Spread::restore(saved_spread, game.map.tiers(), workspace));
    CHECK(difference(texture_of(fog, 1).grid(), texture_of(game.fog, 1).grid()) == same);
    CHECK(difference(spread.grid(), game.spread.grid()) == same);
    CHECK(detail::Digest::of(must(game.fog.save())) == detail::Digest::of(saved_fog));
    CHECK(detail::Digest::of(must(game.spread.save())) == detail::Digest::of(saved_spread));
    CHECK(fog.options() == game.fog.options());
    CHECK(fog.viewer(game.scout) == Viewer{{1, 1}, 600, true});
    CHECK_FALSE(fog.viewer(game.gone));
    CHECK(must(fog.add(0, {}, workspace)) == must(game.fog.add(0, {}, workspace)));
}

TEST_CASE("a saved fog or spread that is cut, damaged, newer or of another map is refused") {
    Workspace workspace;
    const SavedGame game{workspace};
    const auto try_damage = [&](const Buffer<std::byte>& original, auto restore) {
        const std::vector<std::byte> saved{original.begin(), original.end()};
        const Tiers tiers = game.map.tiers();
        int invalid = 0;
        for (std::size_t i = 0; i < saved.size(); ++i) {
            CAPTURE(i);
            CHECK(fails(restore(std::span{saved}.first(i), tiers), ErrorCode::corrupt, "saved"));
            std::vector<std::byte> damaged = saved;
            damaged[i] ^= std::byte{0xC4};
            CHECK(fails(restore(damaged, tiers), ErrorCode::corrupt, "saved"));
            // With a checksum to match, the values themselves must be checked, or be harmless.
            const auto outcome = restore(resealed(damaged), tiers);
            invalid += !outcome && std::string_view{outcome.error().message()}.find("is invalid") != std::string::npos;
            if (i >= 28) {
                damaged = {saved.begin(), saved.begin() + static_cast<std::ptrdiff_t>(i)};
                CHECK(fails(restore(resealed(damaged), tiers), ErrorCode::corrupt, "is invalid"));
            }
        }
        CHECK(invalid > 20);
        std::vector<std::byte> newer = saved;
        newer[8] = std::byte{2};
        CHECK(fails(restore(resealed(newer), tiers), ErrorCode::unsupported, "version 2"));
        CHECK(fails(restore(saved, Tiers{{4, 11}}), ErrorCode::size_mismatch, "11 x 4, not 4 x 11"));
    };
    try_damage(must(game.fog.save()), [&](std::span<const std::byte> saved, const Tiers& tiers) {
        return Fog::restore(saved, tiers, workspace);
    });
    try_damage(must(game.spread.save()), [&](std::span<const std::byte> saved, const Tiers& tiers) {
        return Spread::restore(saved, tiers, workspace);
    });
    CHECK(fails(Fog::restore(must(game.spread.save()), game.map.tiers(), workspace), ErrorCode::corrupt,
                "not a saved fog"));
}

} // namespace elevation::test
