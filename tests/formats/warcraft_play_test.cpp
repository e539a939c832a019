#include <elevation/edit/tier_edits.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/tiers/foundation.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"

using namespace elevation;
using namespace elevation::test;

namespace {

/// The files of one map of 8 × 2 tiles, whose south-west corner is at (−512, −128) in the game's world.
namespace lake {

void add_text(FileBytes& file, std::string_view text, bool with_zero = true) {
    for (const char letter : text) {
        add(file, letter);
    }
    file.resize(file.size() + (with_zero ? 1 : 0));
}

/// Four columns of land, and then water that is 50, 150 and 200 256ths deep. The last column is margin.
FileBytes w3e(std::uint32_t version = 11) {
    FileBytes file = bytes_of("W3E!");
    add(file, version, 'L', 0U, 0U, 0U, 9U, 3U, -512.F, -128.F);
    for (std::int32_t i = 0; i < 27; ++i) {
        const std::int32_t x = i % 9;
        const std::int32_t depth = x == 5 ? 200 : x > 5 ? 400 : 0;
        add(file, static_cast<std::uint16_t>(8192 - depth),
            static_cast<std::uint16_t>(8192 + 358 + 512 + (x >= 7 ? 0x4000 : 0)));
        const std::uint32_t water = x >= 5 ? 4 : 0;
        version == 11 ? add(file, static_cast<std::uint8_t>(water << 4U))
                      : add(file, static_cast<std::uint16_t>(water << 6U));
        add(file, std::uint8_t{0}, std::uint8_t{3});
    }
    return file;
}

/// The north row has a rock on land, one cell of paving, and a rock in the deep.
FileBytes wpm() {
    constexpr std::uint8_t tiles[2][8]{{0x40, 0x40, 0x40, 0x40, 0x08, 0x0A, 0x0A, 0xCE},
                                       {0xCA, 0x40, 0x40, 0x40, 0x08, 0x08, 0xCA, 0xCE}};
    FileBytes file = bytes_of("MP3W");
    add(file, 0U, 32U, 8U);
    for (std::size_t cell = 0; cell < 256; ++cell) {
        add(file, cell == 6 * 32 + 9 ? std::uint8_t{0x48} : tiles[cell / 128][cell % 32 / 4]);
    }
    return file;
}

/// A person at (1, 0), a neutral player, and a computer at (3, 1) unless it is moved.
FileBytes w3i(std::uint32_t version = 31, float last_x = -128) {
    FileBytes file;
    const auto numbers = [&](std::size_t count) { file.insert(file.end(), 4 * count, std::byte{0x7F}); };
    const auto texts = [&](std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            add_text(file, i == 1 ? "" : "TRIGSTR_001");
        }
    };
    add(file, version);
    numbers(version == 15 ? 0 : version < 27 ? 2 : 6);
    texts(4);
    numbers(8 + 4 + 2 + 1);
    add(file, 'L');
    for (std::int32_t screen = 0; screen < 2; ++screen) {
        numbers(version == 15 ? 0 : 1);
        texts(version == 18 ? 3 : 4);
    }
    if (version >= 23) {
        numbers(version < 25 ? 5 : 6);
        texts(1);
        add(file, 'L', 0xFFFFFFFFU);
        numbers(version == 33 ? 6 : version == 32 ? 5 : version == 31 ? 3 : version == 28 ? 1 : 0);
    }
    add(file, 3U);
    const auto player = [&](std::uint32_t slot, std::uint32_t controller, float x, float y) {
        add(file, slot, controller, 1U, 0U);
        texts(1);
        add(file, x, y);
        numbers(version >= 31 ? 4 : 2);
    };
    player(0, 1, -300.5F, -1);
    player(3, 3, 0, 0);
    player(7, 2, last_x, 0);
    return file;
}

FileBytes doo(std::uint32_t version = 8, bool has_skins = true) {
    struct Doodad {
        const char* kind;
        float x, y;
        std::uint8_t flags = 2, life = 100;
    };
    const Doodad doodads[]{
        {"LTlt", -448, -64},         {"ZTtc", -256, 64, 3}, // At (0, 0), and on the west side of (2, 1).
        {"B000", -64, -64},          {"B001", -192, -64},   // The map's own, at (3, 0) and (2, 0).
        {"LTlt", -448, 64},          {"LRrk", -320, 64},    // On a rock, and no tree.
        {"LTlt", -320, 64, 2, 0},    {"LTlt", -320, 64, 1}, // A stump, and one that is not solid.
        {"LTlt", missing_height, 0}, {"LTlt", 512, 0}};
    FileBytes file = bytes_of("W3do");
    add(file, version, 11U, static_cast<std::uint32_t>(std::size(doodads)));
    for (const Doodad& doodad : doodads) {
        add_text(file, doodad.kind, false);
        add(file, 0U, doodad.x, doodad.y, 0.F, 4.7F, 1.F, 1.F, 1.F);
        add_text(file, has_skins ? doodad.kind : "", false);
        add(file, doodad.flags, doodad.life);
        if (version == 8) {
            add(file, -1, 2U, 0U, 1U, 0x6B636F72U, 100U); // Two sets of items: none, and one.
        }
        add(file, 7U);
    }
    return file;
}

/// B000 is a tree, and B001 one that blocks nothing.
FileBytes w3b(std::uint32_t version = 2) {
    FileBytes file;
    const auto kind = [&](const char* names, const char* pathing) {
        add_text(file, names, false);
        version == 3 ? add(file, 1U, 0U, 2U) : add(file, 2U);
        add_text(file, "bhps", false);
        add(file, 2U, 50.F, 0U);
        add_text(file, "bptx", false);
        add(file, 3U);
        add_text(file, pathing);
        add(file, 0U);
    };
    add(file, version, 1U);
    kind("LTltLRrk", "a.tga");
    add(file, 3U);
    kind("ATtrB001", "none");
    kind("LTltB000", "PathTextures\\4x4Default.tga");
    kind("LTbrLRrk", "a.tga");
    return file;
}

struct Files {
    FileBytes terrain = w3e(), pathing = wpm(), info = w3i(), doodads = doo(), kinds = w3b();

    [[nodiscard]] Result<Map> read(const ReadOptions& options = {}, Allocator allocator = {}) const {
        return decode_warcraft({terrain, pathing, info, doodads, kinds}, options, allocator);
    }
};

/// The south row, and then the north.
template <class T>
std::vector<int> cells(const Layer<T>& layer) {
    return {layer.cells().begin(), layer.cells().end()};
}

const std::vector<int> all_trees{1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0};

} // namespace lake
} // namespace

TEST_CASE("the lake among the fixtures is the one made here") {
    const auto stored = [](const std::string& extension) {
        return file_bytes(fixture("warcraft/lake/war3map." + extension));
    };
    CHECK((std::array{stored("w3e"), stored("wpm"), stored("w3i"), stored("doo"), stored("w3b")} ==
           std::array{lake::w3e(), lake::wpm(), lake::w3i(), lake::doo(), lake::w3b()}));
}

TEST_CASE("deep water blocks as water, and shallow water is waded but not built on") {
    for (const std::uint32_t version : {11U, 12U}) {
        const Map baked = must(decode_w3e(lake::w3e(version), lake::wpm()));
        CHECK(lake::cells(baked.water_depth_256ths) ==
              std::vector{0, 0, 0, 0, 50, 150, 200, 200, 0, 0, 0, 0, 50, 150, 200, 200});
        CHECK(lake::cells(baked.blocked) == std::vector{0, 0, 0, 0, 0, 4, 4, 6, 2, 0, 0, 0, 0, 0, 6, 6});
        CHECK(lake::cells(baked.unbuildable) == std::vector{0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1});
        CHECK(foundation_of(baked.tiers(), Rect::at({0, 0}, {4, 1})) == Foundation::firm);
        CHECK(foundation_of(baked.tiers(), Rect::at({1, 0}, {2, 2})) == Foundation::unbuildable);
        CHECK(foundation_of(baked.tiers(), Rect::at({4, 0}, {2, 1})) == Foundation::blocked);
        CHECK(foundation_of(baked.tiers().stopped_by(0), Rect::at({5, 0})) == Foundation::unbuildable);

        const Map bare = must(decode_w3e(lake::w3e(version)));
        CHECK(lake::cells(bare.blocked) == std::vector{0, 0, 0, 0, 0, 4, 4, 4, 0, 0, 0, 0, 0, 4, 4, 4});
        CHECK(lake::cells(bare.unbuildable) == std::vector{0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1});
    }
    const Map dry = must(decode_w3e(file_bytes(fixture("warcraft/war3map.w3e"))));
    CHECK((dry.water_depth_256ths.empty() && dry.unbuildable.empty() && dry.sight_blockers.empty()));
}

TEST_CASE("every version of .w3i gives the starts of people and computers") {
    for (const std::uint32_t version : {15U, 18U, 23U, 24U, 25U, 26U, 27U, 28U, 31U, 32U, 33U}) {
        CAPTURE(version);
        const Map map = must(lake::Files{.info = lake::w3i(version)}.read());
        CHECK((std::vector(map.starts.begin(), map.starts.end()) == std::vector<Site>{{{1, 0}, 0}, {{3, 1}, 1}}));
    }
}

TEST_CASE("trees block walking and sight on request, and felling them leaves the map without them") {
    const Map bare = must(lake::Files{}.read());
    CHECK(bare.sight_blockers.empty());
    for (const lake::Files& files : {lake::Files{}, lake::Files{.doodads = lake::doo(8, false), .kinds = lake::w3b(3)},
                                     lake::Files{.doodads = lake::doo(7, false), .kinds = lake::w3b(1)}}) {
        Map map = must(files.read({.trees = true}));
        REQUIRE(lake::cells(map.sight_blockers) == lake::all_trees);
        for (const Tile tree : {Tile{0, 0}, Tile{3, 0}, Tile{2, 1}}) {
            CHECK(map.blocked[tree] == blocked_by::obstacle);
            must(remove_blocker(map, Rect::at(tree)));
            must(remove_sight_blocker(map, Rect::at(tree)));
        }
        CHECK(must(state_hash(map.tiers())) == must(state_hash(bare.tiers())));
    }
}

TEST_CASE("a part that cannot be read is a warning, and the rest of the map stands") {
    Buffer<Error> warnings;
    const auto warned = [&](const lake::Files& files, ErrorCode code, std::string_view words) {
        warnings.clear();
        Map map = must(files.read({.trees = true, .warnings = &warnings}));
        REQUIRE(warnings.size() == 1);
        REQUIRE(fails(Status{warnings[0]}, code, words));
        REQUIRE(map.blocked[{6, 0}] == blocked_by::water);
        return map;
    };
    const auto for_each_cut = [](const FileBytes& file, const auto& visit) {
        for (auto end = file.begin() + 1; end != file.end(); ++end) {
            visit(FileBytes{file.begin(), end});
        }
    };
    for_each_cut(lake::w3i(), [&](const FileBytes& cut) {
        const Map map = warned({.info = cut}, ErrorCode::corrupt, "bytes, so the map has no starts");
        REQUIRE((map.starts.empty() && lake::cells(map.sight_blockers) == lake::all_trees));
    });
    for_each_cut(lake::doo(), [&](const FileBytes& cut) {
        const Map map = warned({.doodads = cut}, ErrorCode::corrupt, "so the map has no trees");
        REQUIRE((map.starts.size() == 2 && map.sight_blockers.empty() && map.blocked[{0, 0}] == 0));
    });
    for_each_cut(lake::w3b(), [&](const FileBytes& cut) {
        const Map map = warned({.kinds = cut}, ErrorCode::corrupt, "so only the game's own kinds");
        REQUIRE((map.sight_blockers[{0, 0}] == 1 && map.sight_blockers[{3, 0}] == 0));
    });
    warned({.info = lake::w3i(39)}, ErrorCode::unsupported, ".w3i is version 39");
    warned({.info = patched(lake::w3i(), 0, 28U)}, ErrorCode::corrupt, "it claims 2139062143 players");
    warned({.info = lake::w3i(31, 512)}, ErrorCode::corrupt, "player 1 off the map");
    warned({.doodads = lake::doo(9)}, ErrorCode::unsupported, ".doo is version 9");
    warned({.doodads = patched(lake::doo(), 12, UINT32_MAX)}, ErrorCode::corrupt, "10 of its 4294967295");
    warned({.doodads = {}}, ErrorCode::not_found, "no .doo");
    warned({.kinds = lake::w3b(4)}, ErrorCode::unsupported, ".w3b is version 4");
    CHECK(must(lake::Files{.info = lake::w3i(39), .doodads = {}}.read({.trees = true})).starts.empty());

    const lake::Files unpathed{.pathing = bytes_of("MP3W")};
    warned(unpathed, ErrorCode::corrupt, "MP3W header, so only cliffs and deep water are blocked");
    CHECK(lake::cells(must(unpathed.read()).blocked) == lake::cells(must(decode_w3e(unpathed.terrain)).blocked));
    CHECK(fails(decode_w3e(unpathed.terrain, unpathed.pathing), ErrorCode::corrupt, ".wpm"));
    CHECK(decode_w3e(unpathed.terrain, unpathed.pathing, {.warnings = &warnings}).ok());
    CHECK(fails(unpathed.read({.ramp_rule = RampRule::pathing, .warnings = &warnings}), ErrorCode::corrupt, ".wpm"));

    warnings.clear();
    survives_refusals(
        [&](Allocator allocator) { return unpathed.read({.trees = true, .warnings = &warnings}, allocator); });
    CHECK(warnings.size() == 1);
}
