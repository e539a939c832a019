#include <elevation/formats/warcraft.hpp>
#include <elevation/tiers/crossing.hpp>

#include "formats/sample_bytes.hpp"
#include "support/maps.hpp"

using namespace elevation;
using namespace elevation::test;

namespace {

using Rows = std::vector<std::string>;

/// Corners, the north row first: `0`..`9` are levels, and `a`..`p` are levels 0..15 with the ramp flag.
FileBytes terrain(const Rows& corners, std::uint32_t version = 11) {
    FileBytes file = bytes_of("W3E!");
    add(file, version, 'L', 0U, 1U, 0x74726444U, 0U, static_cast<std::uint32_t>(corners[0].size()),
        static_cast<std::uint32_t>(corners.size()), -128.F, -128.F);
    for (std::size_t y = 0; y < corners.size(); ++y) {
        for (std::size_t x = 0; x < corners[0].size(); ++x) {
            const char letter = corners[corners.size() - 1 - y][x];
            const bool flagged = letter >= 'a';
            add(file, static_cast<std::uint16_t>(8192 + 128 * x - 512 * y), std::uint16_t{0x6000});
            // Every other flag is set, so that only the right bit can pass for a ramp.
            if (version == 11) {
                add(file, static_cast<std::uint8_t>(flagged ? 0xFF : 0xEF));
            } else {
                add(file, static_cast<std::uint16_t>(flagged ? 0x3FF : 0x3BF));
            }
            add(file, std::uint8_t{0xFF}, static_cast<std::uint8_t>(0xF0 + letter - (flagged ? 'a' : '0')));
        }
    }
    return file;
}

/// Tiles, the north row first: `.` has 8 walkable cells of its 16, and `#` has 7.
FileBytes pathing(const Rows& tiles) {
    FileBytes file = bytes_of("MP3W");
    add(file, 0U, static_cast<std::uint32_t>(4 * tiles[0].size()), static_cast<std::uint32_t>(4 * tiles.size()));
    for (std::size_t y = 0; y < 4 * tiles.size(); ++y) {
        for (std::size_t x = 0; x < 4 * tiles[0].size(); ++x) {
            const std::size_t open_cells = tiles[tiles.size() - 1 - y / 4][x / 4] == '.' ? 8 : 7;
            add(file, static_cast<std::uint8_t>(y % 4 * 4 + x % 4 < open_cells ? 0x0C : 0x02));
        }
    }
    return file;
}

/// As `terrain` spells levels and ramps, with `#` for a cliff face and `o` for an obstacle.
Rows picture(const Map& map) {
    Rows rows;
    for (std::int32_t y = map.size.height - 1; y >= 0; --y) {
        std::string& row = rows.emplace_back();
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const std::uint8_t blocked = map.blocked[{x, y}];
            const auto open = static_cast<char>((map.ramp[{x, y}] != 0 ? 'a' : '0') + map.level[{x, y}]);
            row += blocked == blocked_by::cliff_face ? '#' : blocked == blocked_by::obstacle ? 'o' : open;
        }
    }
    return rows;
}

Rows turned(const Rows& rows) {
    Rows result(rows[0].size(), std::string(rows.size(), ' '));
    for (std::size_t y = 0; y < rows.size(); ++y) {
        for (std::size_t x = 0; x < rows[0].size(); ++x) {
            result[x][rows.size() - 1 - y] = rows[y][x];
        }
    }
    return result;
}

const Rows ramp_corners{"22333", "2cd33", "2cd33", "22333"};

} // namespace

TEST_CASE("an imported ramp joins its two levels in place, whichever way it faces") {
    Rows corners = ramp_corners;
    Rows walkable{".#..", "....", ".#.."};
    Rows joined{"2#33", "2cd3", "2#33"};
    for (std::int32_t turn = 0; turn < 4; ++turn) {
        for (const std::uint32_t version : {11U, 12U}) {
            CAPTURE(turn, version);
            CHECK(picture(must(decode_w3e(terrain(corners, version)))) == joined);
            CHECK(picture(must(decode_w3e(terrain(corners, version), pathing(walkable)))) == joined);
        }
        corners = turned(corners);
        walkable = turned(walkable);
        joined = turned(joined);
    }
}

TEST_CASE("a terrain's ground becomes smooth in tiles, and the lower terrace owns the wall") {
    const Map map = must(decode_w3e(terrain({"22p", "222"})));
    CHECK(map.size == Size{2, 1});
    CHECK(map.smooth[{2, 0}] == 0.5F);
    CHECK(map.smooth[{0, 1}] == -1.F);
    CHECK(map.level[{1, 0}] == 2);
    CHECK(must(decode_w3e(terrain({"pp", "pp"}))).level[{0, 0}] == 15);
}

TEST_CASE("corner_flags makes a ramp of every tile that touches a flag, and leaves cliffs open") {
    CHECK(picture(must(decode_w3e(terrain(ramp_corners), {}, {.ramp_rule = RampRule::corner_flags}))) ==
          Rows{"ccd3", "ccd3", "ccd3"});
}

TEST_CASE("a saddle, a double step and a half-flagged cliff are not slopes") {
    CHECK(picture(must(decode_w3e(terrain({"cd", "dc"})))) == Rows{"#"});
    CHECK(picture(must(decode_w3e(terrain({"ce", "ce"})))) == Rows{"#"});
    CHECK(picture(must(decode_w3e(terrain({"cd", "c3"})))) == Rows{"#"});
    CHECK(picture(must(decode_w3e(terrain({"cd", "cc"})))) == Rows{"c"});
}

TEST_CASE("a walkable tile between corners two levels apart is the middle step") {
    CHECK(picture(must(decode_w3e(terrain({"2244", "2244"}), pathing({"..."})))) == Rows{"cde"});
}

TEST_CASE("pathing blocks flat tiles as obstacles and cliff tiles as cliff faces") {
    const FileBytes corners = terrain({"22233", "22233"});
    CHECK(picture(must(decode_w3e(corners, pathing({"#.#."})))) == Rows{"o2#3"});
    CHECK(picture(must(decode_w3e(corners, pathing({"#..."}), {.ramp_rule = RampRule::slopes}))) == Rows{"o2#3"});
    CHECK(picture(must(decode_w3e(corners, pathing({"#.#."}), {.ramp_rule = RampRule::corner_flags}))) == Rows{"o223"});
}

TEST_CASE("dense renumbering turns 2, 4 and 7 into 0, 1 and 2") {
    const Map map = must(decode_w3e(terrain({"224477", "224477"}), {}, {.dense_levels = true}));
    CHECK(picture(map) == Rows{"0#1#2"});
}

TEST_CASE("dense renumbering neither opens nor closes a crossing") {
    Random random{5};
    for (std::int32_t round = 0; round < 300; ++round) {
        Rows corners(4, std::string(7, ' '));
        for (std::size_t i = 0; i < 28; ++i) {
            const std::size_t band = detail::smaller<std::size_t>(i % 7 * 3 / 4 + random.next() % 2, 4);
            corners[i / 7][i % 7] = (random.below(4) == 0 ? "12459" : "bcefj")[band];
        }
        const RampRule rule = round % 2 == 0 ? RampRule::corner_flags : RampRule::slopes;
        const Map sparse = must(decode_w3e(terrain(corners), {}, {.ramp_rule = rule}));
        const Map dense = must(decode_w3e(terrain(corners), {}, {.ramp_rule = rule, .dense_levels = true}));
        for (std::int32_t i = 0; i < 18; ++i) {
            REQUIRE(exits_at(dense.tiers(), {i % 6, i / 6}) == exits_at(sparse.tiers(), {i % 6, i / 6}));
        }
    }
    const ReadOptions dense{.ramp_rule = RampRule::corner_flags, .dense_levels = true};
    CHECK(picture(must(decode_w3e(terrain({"bceff", "bceff"}), {}, dense))) == Rows{"abde"});
    CHECK(picture(must(decode_w3e(terrain({"cee", "cee"}), {}, dense))) == Rows{"0b"});
}

TEST_CASE("a terrain or its pathing cut short anywhere is refused") {
    const FileBytes corners = terrain({"223", "223"});
    const FileBytes walkable = pathing({".."});
    for (std::size_t length = 0; length < corners.size(); ++length) {
        CHECK(fails(decode_w3e(std::span{corners}.first(length)), ErrorCode::corrupt, ""));
    }
    for (std::size_t length = 1; length < walkable.size(); ++length) {
        CHECK(fails(decode_w3e(corners, std::span{walkable}.first(length)), ErrorCode::corrupt, ".wpm"));
    }
}

TEST_CASE("a terrain that cannot be read says why, before it allocates") {
    CountingAllocator memory;
    const auto read = [&](const FileBytes& w3e, const FileBytes& wpm = {}, const ReadOptions& options = {}) {
        return decode_w3e(w3e, wpm, options, memory.hook());
    };
    const FileBytes corners = terrain({"223", "223"});
    constexpr std::size_t width_at = 25;
    CHECK(fails(read(terrain({"22", "22"}, 13)), ErrorCode::unsupported, "version 13"));
    CHECK(fails(read(patched(corners, width_at, 0xFFFFFFFFU)), ErrorCode::too_large, "16384"));
    CHECK(fails(read(patched(corners, width_at, 16000U)), ErrorCode::corrupt, "truncated"));
    CHECK(fails(read(patched(corners, width_at, 2U)), ErrorCode::corrupt, "damaged"));
    CHECK(fails(read(patched(corners, width_at, 1U)), ErrorCode::corrupt, "no tiles"));
    CHECK(fails(read(patched(corners, 13, 0xFFFFFFFFU)), ErrorCode::corrupt, "header"));
    CHECK(fails(read(corners, pathing({"..."})), ErrorCode::size_mismatch, "12 x 4"));
    CHECK(fails(read(corners, {}, {.ramp_rule = RampRule::pathing}), ErrorCode::invalid_argument, "no .wpm"));
    CHECK(fails(read(corners, {}, {.limits = {.max_side = 1}}), ErrorCode::too_large, "2 x 1"));
    CHECK(fails(read(corners, {}, {.limits = {.max_bytes = 10}}), ErrorCode::too_large, "memory"));
    CHECK(memory.allocations == 0);
    survives_refusals([&](Allocator allocator) { return decode_w3e(corners, {}, {}, allocator); });
}
