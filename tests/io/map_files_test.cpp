#include <elevation/formats/elev.hpp>
#include <elevation/formats/warcraft.hpp>
#include <elevation/io.hpp>
#include <elevation/tiers/crossing.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"
#include "support/maps.hpp"

#include <cstring>

#include <StormLib.h>

using namespace elevation;
using namespace elevation::test;

namespace {

FileBytes member(const std::string& name) { return file_bytes(fixture("warcraft/" + name)); }

/// An MPQ archive of some of the files in tests/fixtures/warcraft.
FileBytes pack(std::initializer_list<const char*> names, DWORD flags = MPQ_FILE_COMPRESS) {
    const TemporaryFolder folder;
    HANDLE archive = nullptr;
    REQUIRE(SFileCreateArchive((folder / "map").c_str(), MPQ_CREATE_ARCHIVE_V1, 8, &archive));
    for (const char* const name : names) {
        REQUIRE(SFileAddFileEx(archive, (fixture("warcraft/") + name).c_str(), std::strstr(name, "war3map"), flags,
                               MPQ_COMPRESSION_ZLIB, MPQ_COMPRESSION_ZLIB));
    }
    REQUIRE(SFileCloseArchive(archive));
    return file_bytes(folder / "map");
}

/// The fixture has a ramp from level 2 to 3, and an obstacle that only its pathing knows of.
void check_ramp_map(const Result<Map>& map, bool with_pathing) {
    if (!map) {
        fail_with(map.error());
    }
    CHECK(map->size == Size{6, 5});
    CHECK(can_step(map->tiers(), {2, 1}, {3, 1}));
    CHECK(map->blocked[{2, 0}] == blocked_by::cliff_face);
    CHECK(map->blocked[{5, 4}] == (with_pathing ? blocked_by::obstacle : 0));
}

} // namespace

TEST_CASE("a Warcraft III terrain loads from its file, its folder and its archive") {
    check_ramp_map(load_map(fixture("warcraft/war3map.w3e")), true);
    check_ramp_map(load_map(fixture("warcraft")), true);
    check_ramp_map(load_map(fixture("warcraft/ramp.w3x")), true);
    check_ramp_map(decode_map(member("war3map.w3e")), false);
    check_ramp_map(decode_map(pack({"war3map.w3e"}, 0)), false);
    check_ramp_map(decode_map(pack({"war3map.w3e", "war3map.wpm"}, MPQ_FILE_COMPRESS | MPQ_FILE_ENCRYPTED)), true);

    const TemporaryFolder folder;
    FileBytes whole_map = bytes_of("HM3W");
    whole_map.resize(1024);
    const FileBytes archive = pack({"war3map.w3e", "war3map.wpm"});
    whole_map.insert(whole_map.end(), archive.begin(), archive.end());
    put_file(folder / "(2)map.png", whole_map);
    check_ramp_map(load_map(folder / "(2)map.png"), true);
    put_file(folder / "other.w3e", member("war3map.w3e"));
    check_ramp_map(load_map(folder / "other.w3e"), false);
    put_file(folder / "other.wpm", member("war3map.wpm"));
    check_ramp_map(load_map(folder / "other.w3e"), true);
    survives_refusals([&](Allocator allocator) { return decode_map(archive, {}, {}, allocator); });
}

TEST_CASE("a map's starts and trees come from its archive or its folder, and damage to them is a warning") {
    const FileBytes archive =
        pack({"lake/war3map.doo", "lake/war3map.w3e", "lake/war3map.wpm", "lake/war3map.w3i", "lake/war3map.w3b"});
    Buffer<Error> warnings;
    const ReadOptions options{.trees = true, .warnings = &warnings};
    const Map map = must(decode_map(archive, {}, options));
    CHECK((map.starts.size() == 2 && map.sight_blockers[{3, 0}] == 1));
    CHECK(bytes_of(must(encode_elev(map))) ==
          bytes_of(must(encode_elev(must(load_map(fixture("warcraft/lake"), options))))));
    CHECK(warnings.empty());

    const Map felled = must(decode_map(patched(archive, 36, 0xFFFFFFFFU), {}, options));
    CHECK((felled.starts.size() == 2 && felled.sight_blockers.empty()));
    REQUIRE(warnings.size() == 1);
    CHECK(fails(Status{warnings[0]}, ErrorCode::corrupt, "war3map.doo cannot be unpacked, so the map has no trees"));
    CHECK(fails(load_map(fixture("yard.map"), options), ErrorCode::invalid_argument, "trees is only for Warcraft III"));
}

TEST_CASE("a damaged archive is refused, and never read as half a map") {
    const FileBytes archive = pack({"war3map.w3e", "war3map.wpm"});
    for (std::size_t length = 0; length < archive.size(); ++length) {
        CAPTURE(length);
        REQUIRE(fails(decode_map(std::span{archive}.first(length), "map.w3x"), ErrorCode::corrupt, ""));
    }
    CHECK(fails(decode_map(patched(archive, 60, 0xFFFFFFFFU)), ErrorCode::corrupt, "war3map.w3e cannot be unpacked"));
    CHECK(fails(decode_map(patched(archive, 24, 0x08000000U)), ErrorCode::corrupt, "134217728 entries"));
    for (const char* name : {"huge_patch.w3x", "ragged_sector_table.w3x", "lzma_sector.w3x"}) {
        CHECK(fails(decode_map(member(name)), ErrorCode::corrupt, "cannot be unpacked"));
    }
    CHECK(fails(decode_map(pack({"war3map.wpm"})), ErrorCode::corrupt, "no war3map.w3e"));
    CHECK(fails(decode_map(archive, {}, {.limits = {.max_side = 5}}), ErrorCode::too_large, "6 x 5"));
}

TEST_CASE("a changed byte in a file that zlib packed is noticed, and only the terrain's loses the map") {
    for (const DWORD encrypted : {DWORD{0}, DWORD{MPQ_FILE_ENCRYPTED}}) {
        const FileBytes archive =
            pack({"lake/war3map.w3e", "lake/war3map.wpm", "lake/war3map.doo"}, MPQ_FILE_COMPRESS | encrypted);
        const FileBytes sound = bytes_of(must(encode_elev(must(decode_map(archive, {}, {.trees = true})))));
        std::size_t without_pathing = 0;
        for (std::size_t at = 32; at < detail::read_number<std::uint32_t>(&archive[16]); at += 3) {
            CAPTURE(encrypted, at);
            const FileBytes damaged = patched(archive, at, static_cast<std::uint8_t>(archive[at] ^ std::byte{0x14}));
            Buffer<Error> warnings;
            const Result<Map> map = decode_map(damaged, {}, {.trees = true, .warnings = &warnings});
            if (!map) {
                REQUIRE(fails(map, ErrorCode::corrupt, "war3map.w3e cannot be unpacked"));
            } else if (warnings.empty()) {
                REQUIRE((bytes_of(must(encode_elev(*map))) == sound));
            } else if (std::strstr(warnings[0].message(), ".wpm") != nullptr) {
                ++without_pathing;
                REQUIRE(decode_map(damaged).ok());
                REQUIRE_FALSE(decode_map(damaged, {}, {.ramp_rule = RampRule::pathing}).ok());
            }
        }
        CHECK(without_pathing > 5);
    }
}

TEST_CASE("an archive whose header gives the wrong size of sector is refused") {
    const FileBytes archive = file_bytes(real_data("archives/Blank32x128.w3m"));
    CHECK(must(decode_map(patched(archive, 28, 0x15201U))).size == must(decode_map(archive)).size);
    for (std::uint8_t shift = 0; shift < 32; ++shift) {
        CAPTURE(shift);
        CHECK(static_cast<bool>(decode_map(patched(archive, 14, shift))) == (shift == 3));
    }
}

TEST_CASE("an archive loads whatever a map protector did to its header") {
    const FileBytes archive = pack({"war3map.w3e", "war3map.wpm"});
    const auto word = [&](std::size_t at) { return detail::read_number<std::uint32_t>(&archive[at]); };
    const std::pair<std::size_t, std::uint32_t> tricks[]{{4, 0x504F7856},
                                                         {8, 0},
                                                         {8, 0xFFFFFFFF},
                                                         {12, word(12) | 0x5A000003U},
                                                         {12, word(12) | 0x00200000U},
                                                         {24, word(24) | 0x10000000U},
                                                         {28, 0x15201},
                                                         {28, 0x319601},
                                                         {28, 0xFFFFFFFF},
                                                         {28, word(28) | 0x80000000U}};
    for (const auto& [at, value] : tricks) {
        CAPTURE(at, value);
        check_ramp_map(decode_map(patched(archive, at, value)), true);
    }
    check_ramp_map(decode_map(patched(patched(archive, 28, 0x15201U), 8, word(20) + 16 * 0x15201U)), true);
    const FileBytes inflated = patched(archive, 28, 0x15201U);
    CHECK(fails(decode_map(std::span{inflated}.first(inflated.size() - 16)), ErrorCode::corrupt, "truncated"));

    // Decoys come first, and the block table lies before the header.
    FileBytes disguised = patched(patched(FileBytes(1024), 0, 0x1B51504DU), 512, 0x1A51504DU);
    std::copy(archive.begin() + word(20), archive.end(), disguised.begin() + 600);
    disguised.insert(disguised.end(), archive.begin(), archive.end());
    check_ramp_map(decode_map(patched(patched(disguised, 1024 + 20, 600U - 1024U), 1024 + 28, 0x15201U)), true);
}

TEST_CASE("a saved map loads under any name, and a failed save keeps the old file") {
    const TemporaryFolder folder;
    const Map map = random_map(1, {9, 7});
    must(save_map(folder / "map.raw", map));
    CHECK(fails(save_map(folder / "map.raw", Map{}), ErrorCode::invalid_argument, "map.raw"));
    CHECK(difference(must(load_map(folder / "map.raw")).level.grid(), map.level.grid()) == same);
    CHECK(fails(load_map(folder / "map.raw", {.fill_gaps = true}), ErrorCode::invalid_argument, "option fill_gaps"));
    CHECK(fails(load_heightmap(folder / "map.raw"), ErrorCode::invalid_argument, "not a heightmap"));
}

TEST_CASE("a headerless file is known by its name, whatever its first samples spell") {
    const FileBytes floats = bytes_of("P2 1 1 9 1      ");
    CHECK(must(decode_map(floats, "A.R32")).size == Size{1, 1});
    CHECK(must(decode_map(floats, "a.r8")).size == Size{3, 3});
    CHECK(must(decode_map(bytes_of("W3E!...."), "a.r16")).size == Size{1, 1});
    CHECK(must(decode_map(FileBytes(12), "a.bin", {.raw_size = {3, 2}})).size == Size{2, 1});
    CHECK(fails(decode_map(floats, "a.r16"), ErrorCode::ambiguous, "option raw_size"));
}

TEST_CASE("a file with a header is known by it, even if it is named as raw samples") {
    for (const char* const name : {"binary.pgm", "text.pgm", "plane.asc", "grey16.png", "int16_strips.tif"}) {
        const FileBytes bytes = file_bytes(fixture("heightmaps/") + name);
        for (const char* const alias : {"a.raw", "a.r16", "N44W072.hgt"}) {
            CAPTURE(name, alias);
            CHECK(difference(must(decode_map(bytes, alias)).smooth.grid(), must(decode_map(bytes)).smooth.grid()) ==
                  same);
        }
    }
    CHECK(must(decode_map(bytes_of("P5\n7 2\n255\nabcdefghijklmn"), "square.raw")).size == Size{6, 1});
    check_ramp_map(decode_map(member("war3map.w3e"), "a.raw"), false);
    CHECK(fails(decode_map(bytes_of("PK\3\4..."), "N44W072.hgt"), ErrorCode::unsupported, "unpack"));
    CHECK(fails(decode_map(bytes_of("<html>404</html>"), "N44W072.hgt"), ErrorCode::unsupported, "web page"));
}

TEST_CASE("a file that is no map says what it is") {
    const TemporaryFolder folder;
    CHECK(fails(load_map(folder.path()), ErrorCode::not_found, "no war3map.w3e"));
    CHECK(
        fails(load_map(fixture("warcraft/war3map.wpm")), ErrorCode::unsupported, "war3map.wpm: it is a map's pathing"));
    CHECK(fails(decode_map(bytes_of("PK\3\4"), "N44W072.hgt.zip"), ErrorCode::unsupported, "unpack"));
    for (const auto& [content, words] : {std::pair{"<html>", "web page"},
                                         {"\xEF\xBB\xBF<?xml version='1.0'?>", "XML"},
                                         {"<VRTDataset>\n</VRTDataset>", "XML"},
                                         {"LASF", "point cloud"},
                                         {"1 2 3\n4 5 6\n", "'ncols W'"},
                                         {"Dear reader,", "it is text"},
                                         {"\1\2\3\4", "option raw_sample"}}) {
        CHECK(fails(decode_map(bytes_of(content), "dem"), ErrorCode::unsupported, words));
    }
    CHECK(fails(decode_map(bytes_of("<html>404</html>"), "dem.png"), ErrorCode::corrupt, "Not a PNG"));
    CHECK(fails(decode_map({}, "a.elev"), ErrorCode::corrupt, "empty"));
}

TEST_CASE("a .prj beside a grid gives the unit of its cells") {
    const TemporaryFolder folder;
    put_file(folder / "dem.asc", "ncols 2 nrows 2 xllcorner 10 yllcorner 0 cellsize 0.1 1 2 3 4");
    CHECK(fails(load_map(folder / "dem.asc"), ErrorCode::ambiguous, "dem.asc: a cellsize of 0.1"));
    put_file(folder / "dem.prj", R"(GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]])");
    CHECK(must(load_map(folder / "dem.asc")).cell_size > 11000);
    put_file(folder / "dem.prj", R"(PROJCS["UTM",GEOGCS["GCS_WGS_1984"],UNIT["Meter",1.0]])");
    CHECK(must(load_map(folder / "dem.asc")).cell_size == 0.1);
}

TEST_CASE("a map is built from the grids that are named") {
    const TemporaryFolder folder;
    put_file(folder / "level", "ncols 2 nrows 1 3 4");
    put_file(folder / "ramp", "ncols 2 nrows 1 1 1");
    put_file(folder / "empty", "");
    CHECK(can_step(must(load_asc_tiers(folder / "level", folder / "ramp", "")).tiers(), {0, 0}, {1, 0}));
    CHECK(fails(load_asc_tiers(folder / "level", "", folder / "empty"), ErrorCode::corrupt, "empty: it is empty"));
}
