#include <elevation/detail/base/digest.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/generate/smooth.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"
#include "support/maps.hpp"

using namespace elevation;
using namespace elevation::test;

namespace {

template <class T, class At = Tile>
Layer<T, At> counting(Size size, std::int32_t first) {
    Layer<T, At> layer = must(Layer<T, At>::create(size));
    for (T& cell : layer.cells()) {
        cell = static_cast<T>(first++);
    }
    return layer;
}

CornerLayer<float> follow(const SmoothRecipe& recipe, Size tiles) {
    CornerLayer<float> heights = must(CornerLayer<float>::create(tiles.corners()));
    Workspace workspace;
    must(generate_smooth(recipe, heights, workspace));
    return heights;
}

FileBytes chunk(std::string_view tag, const FileBytes& payload) {
    FileBytes whole = bytes_of(tag);
    add(whole, std::uint64_t{payload.size()});
    whole.insert(whole.end(), payload.begin(), payload.end());
    return whole;
}

FileBytes head(std::int32_t width, std::int32_t height, float tier_height = 1) {
    FileBytes payload;
    add(payload, width, height, tier_height, 1.F, 0.0);
    return chunk("HEAD", payload);
}

FileBytes seed(std::int32_t feature_size = 24, std::uint32_t version = 1) {
    FileBytes payload;
    add(payload, std::uint64_t{7}, 256, feature_size, version);
    return chunk("SEED", payload);
}

/// A file as docs/elev-format.md describes it.
FileBytes file_of(std::initializer_list<FileBytes> chunks, std::uint32_t version = 1) {
    FileBytes file = bytes_of("\211ELEV\r\n\032");
    add(file, version);
    for (const FileBytes& part : chunks) {
        file.insert(file.end(), part.begin(), part.end());
    }
    add(file, detail::Digest::of(file));
    return file;
}

Map with_every_field() {
    Map map;
    map.size = {3, 2};
    map.level = counting<std::uint8_t>(map.size, 250);
    map.ramp = counting<std::uint8_t>(map.size, 0);
    map.blocked = counting<std::uint8_t>(map.size, 16);
    map.holes = counting<std::uint8_t>(map.size, -1);
    map.smooth = counting<float, Corner>(map.size.corners(), -3);
    map.smooth[{1, 1}] = missing_height;
    map.centres = counting<float>(map.size, 20);
    map.altitude.offsets = counting<float, Corner>(map.size.corners(), 30);
    map.altitude.internal.smooth = counting<float, Corner>(map.size.corners(), 50);
    map.altitude.internal.centres = counting<float>(map.size, 70);
    must(map.starts.assign(std::array{Site{{0, 1}, 0}, Site{{2, 0}, 1}}));
    must(map.expansions.push_back({{1, 1}, 1}));
    map.tier_height = 0.75F;
    map.smooth_scale = 0.125F;
    map.cell_size = 30.87;
    must(map.unknown_chunks.assign(chunk("note", bytes_of("from a game"))));
    return map;
}

Map with_recipes() {
    Map map;
    map.size = {40, 30};
    map.smooth_recipe = {.seed = 0xFEDCBA9876543210, .amplitude_256ths = 300, .feature_size = 9};
    map.altitude.internal.recipe = {.seed = 7};
    map.smooth = follow(*map.smooth_recipe, map.size);
    map.altitude.internal.smooth = follow(*map.altitude.internal.recipe, map.size);
    return map;
}

Map with_place() {
    Map map;
    map.size = {3, 2};
    map.georeference = {-72, 44, 0.25, 0.5};
    must(map.georeference.system.assign(std::string_view{R"(LOCAL_CS["site",UNIT["metre",1]])"}));
    map.cell_aspect = 0.5;
    map.sea_level = -1.5F;
    return map;
}

void check_same(const Map& map, const Map& expected) {
    CHECK(map.size == expected.size);
    CHECK(difference(map.level.grid(), expected.level.grid()) == same);
    CHECK(difference(map.ramp.grid(), expected.ramp.grid()) == same);
    CHECK(difference(map.blocked.grid(), expected.blocked.grid()) == same);
    CHECK(difference(map.holes.grid(), expected.holes.grid()) == same);
    CHECK(difference(map.sight_blockers.grid(), expected.sight_blockers.grid()) == same);
    CHECK(difference(map.unbuildable.grid(), expected.unbuildable.grid()) == same);
    CHECK(difference(map.water_depth_256ths.grid(), expected.water_depth_256ths.grid()) == same);
    CHECK(difference(map.smooth.grid(), expected.smooth.grid()) == same);
    CHECK(difference(map.centres.grid(), expected.centres.grid()) == same);
    CHECK(difference(map.altitude.offsets.grid(), expected.altitude.offsets.grid()) == same);
    CHECK(difference(map.altitude.internal.smooth.grid(), expected.altitude.internal.smooth.grid()) == same);
    CHECK(difference(map.altitude.internal.centres.grid(), expected.altitude.internal.centres.grid()) == same);
    CHECK(std::equal(map.starts.begin(), map.starts.end(), expected.starts.begin(), expected.starts.end()));
    CHECK(std::equal(map.expansions.begin(), map.expansions.end(), expected.expansions.begin(),
                     expected.expansions.end()));
    CHECK(map.tier_height == expected.tier_height);
    CHECK(map.smooth_scale == expected.smooth_scale);
    CHECK(map.cell_size == expected.cell_size);
    CHECK(map.cell_aspect == expected.cell_aspect);
    CHECK((map.sea_level == expected.sea_level));
    const Georeference& at = map.georeference;
    const Georeference& due = expected.georeference;
    CHECK(std::array{at.west, at.south, at.step_x, at.step_y} ==
          std::array{due.west, due.south, due.step_x, due.step_y});
    CHECK(std::equal(at.system.begin(), at.system.end(), due.system.begin(), due.system.end()));
    CHECK((map.smooth_recipe == expected.smooth_recipe));
    CHECK((map.altitude.internal.recipe == expected.altitude.internal.recipe));
    CHECK(text_of(map.unknown_chunks) == text_of(expected.unknown_chunks));
}

} // namespace

TEST_CASE("every field of a map comes back from .elev") {
    check_same(must(decode_elev(must(encode_elev(with_every_field())))), with_every_field());
}

TEST_CASE("a map's place, the shape of its cells and its sea each have a chunk") {
    FileBytes place;
    FileBytes aspect;
    FileBytes sea;
    add(place, -72.0, 44.0, 0.25, 0.5);
    add(aspect, 0.5);
    add(sea, -1.5F);
    const FileBytes text = bytes_of(R"(LOCAL_CS["site",UNIT["metre",1]])");
    place.insert(place.end(), text.begin(), text.end());
    const FileBytes file = file_of({head(3, 2), chunk("GEOR", place), chunk("ASPC", aspect), chunk("SEAL", sea)});
    CHECK(bytes_of(must(encode_elev(with_place()))) == file);
    check_same(must(decode_elev(file_bytes(fixture("elev/0.2-place.elev")))), with_place());
    check_same(must(with_place().clone()), with_place());

    CHECK(fails(decode_elev(file_of({head(3, 2), chunk("GEOR", aspect)})), ErrorCode::corrupt, "GEOR"));
    CHECK(fails(decode_elev(file_of({head(3, 2), chunk("GEOR", patched(place, 24, -1.0))})), ErrorCode::corrupt,
                "step_y"));
    CHECK(fails(decode_elev(file_of({head(3, 2), chunk("ASPC", FileBytes(8))})), ErrorCode::corrupt, "cell_aspect"));
    CHECK(fails(decode_elev(file_of({head(3, 2), chunk("SEAL", patched(sea, 0, missing_height))})), ErrorCode::corrupt,
                "sea_level"));
}

TEST_CASE("absent layers take no room in a file, and stay absent") {
    Map flat;
    flat.size = {16384, 16384};
    CHECK(bytes_of(must(encode_elev(flat))) == file_of({head(16384, 16384)}));
    check_same(must(decode_elev(file_of({head(16384, 16384)}))), flat);
}

TEST_CASE("seeded heights are stored as their recipe") {
    const Buffer<std::byte> file = must(encode_elev(with_recipes()));
    CHECK(file.size() == 120);
    check_same(must(decode_elev(file)), with_recipes());
}

TEST_CASE("an edit of one bit drops the recipe and is kept") {
    Map map = with_recipes();
    float& height = map.smooth[{40, 30}];
    height = std::bit_cast<float>(std::bit_cast<std::uint32_t>(height) ^ 1U);
    map.altitude.internal.smooth = {};
    const Map loaded = must(decode_elev(must(encode_elev(map))));
    map.smooth_recipe.reset();
    map.altitude.internal.recipe.reset();
    check_same(loaded, map);
}

TEST_CASE("sight blockers, unbuildable tiles and water depth have chunks of their own") {
    Map map;
    map.size = {2, 1};
    map.sight_blockers = counting<std::uint8_t>(map.size, 'a');
    map.unbuildable = counting<std::uint8_t>(map.size, 'c');
    map.water_depth_256ths = counting<std::uint16_t>(map.size, 0x6665);
    const FileBytes file = file_bytes(fixture("elev/0.2-layers.elev"));
    CHECK(file == file_of({head(2, 1), chunk("SGHT", bytes_of("ab")), chunk("NBLD", bytes_of("cd")),
                           chunk("WDEP", bytes_of("efff"))}));
    CHECK(bytes_of(must(encode_elev(map))) == file);
    check_same(must(must(decode_elev(file)).clone()), map);
    CHECK(fails(decode_elev(file_of({head(2, 1), chunk("WDEP", bytes_of("ef"))})), ErrorCode::corrupt, "WDEP"));
    map.water_depth_256ths = counting<std::uint16_t>({1, 2}, 0);
    CHECK(fails(encode_elev(map), ErrorCode::size_mismatch, "water_depth_256ths"));
}

TEST_CASE("unknown chunks survive a rewrite, in their order") {
    const FileBytes first = chunk("NEWS", bytes_of("odd"));
    const FileBytes second = chunk("game", {});
    const FileBytes levels = chunk("LEVL", bytes_of("\1\2"));
    const Map map = must(decode_elev(file_of({first, head(2, 1), second, levels, first})));
    CHECK(bytes_of(must(encode_elev(map))) == file_of({head(2, 1), levels, first, second, first}));
}

TEST_CASE("an .elev with any byte changed, lost or added is refused") {
    FileBytes file = bytes_of(must(encode_elev(with_every_field())));
    for (std::size_t at = 0; at < file.size(); ++at) {
        REQUIRE(fails(decode_elev(std::span{file}.first(at)), ErrorCode::corrupt, ""));
        REQUIRE(fails(decode_elev(patched(file, at, static_cast<std::uint8_t>(file[at] ^ std::byte{4}))),
                      ErrorCode::corrupt, ""));
    }
    add(file, '\0');
    CHECK(fails(decode_elev(file), ErrorCode::corrupt, "checksum"));
}

TEST_CASE("an .elev that is whole and wrong says why, before it allocates") {
    CountingAllocator memory;
    const auto read = [&](const FileBytes& file, const Limits& limits = {}) {
        return decode_elev(file, {.limits = limits}, memory.hook());
    };
    CHECK(fails(read(file_of({head(2, 2)}, 2)), ErrorCode::unsupported, "version 2"));
    CHECK(fails(read(file_of({head(2, 2), seed(24, 99)})), ErrorCode::unsupported, "generator version 99"));
    CHECK(fails(read(file_of({head(2, 2), seed(0)})), ErrorCode::corrupt, "feature_size"));
    CHECK(fails(read(file_of({head(2, 2), seed(), chunk("SMTH", {})})), ErrorCode::corrupt, "both"));
    CHECK(fails(read(file_of({seed()})), ErrorCode::corrupt, "HEAD"));
    CHECK(fails(read(file_of({head(2, 2), head(2, 2)})), ErrorCode::corrupt, "two HEAD"));
    CHECK(fails(read(file_of({head(-2, 2)})), ErrorCode::corrupt, "-2 x 2"));
    CHECK(fails(read(file_of({head(2, 2, missing_height)})), ErrorCode::corrupt, "tier_height"));
    CHECK(fails(read(file_of({head(16000, 16000), chunk("LEVL", {})})), ErrorCode::corrupt, "LEVL"));
    CHECK(fails(read(file_of({head(2, 2), patched(seed(), 4, UINT64_MAX)})), ErrorCode::corrupt, "past the end"));
    CHECK(fails(read(file_of({head(16385, 1), seed()})), ErrorCode::too_large, "16384"));
    CHECK(fails(read(file_of({head(999, 999), seed()}), {.max_bytes = 4000000}), ErrorCode::too_large, "memory"));
    CHECK(memory.allocations == 0);
}

TEST_CASE("a map that could not be loaded is not saved") {
    const auto saved = [](void (*spoil)(Map&)) {
        Map map = with_every_field();
        spoil(map);
        return encode_elev(map);
    };
    CHECK(fails(encode_elev(Map{}), ErrorCode::invalid_argument, "no tiles"));
    CHECK(fails(saved([](Map& map) { ++map.size.width; }), ErrorCode::size_mismatch, "level"));
    CHECK(fails(saved([](Map& map) {
                    map.altitude.internal.smooth = counting<float, Corner>({2, 2}, 0);
                }),
                ErrorCode::size_mismatch, "relief"));
    CHECK(fails(saved([](Map& map) { map.starts[1].tile.x = 3; }), ErrorCode::invalid_argument, "(3, 0)"));
    CHECK(fails(saved([](Map& map) { map.cell_size = -1; }), ErrorCode::invalid_argument, "cell_size"));
    CHECK(fails(saved([](Map& map) { map.unknown_chunks.pop_back(); }), ErrorCode::invalid_argument, "unknown_chunks"));
    CHECK(fails(saved([](Map& map) { must(map.unknown_chunks.assign(seed())); }), ErrorCode::invalid_argument, "SEED"));
}

TEST_CASE("saving and loading a map report a refusing allocator") {
    for (const Map& map : {with_every_field(), with_recipes()}) {
        const Buffer<std::byte> file = must(encode_elev(map));
        survives_refusals([&](Allocator allocator) { return encode_elev(map, allocator); });
        survives_refusals([&](Allocator allocator) { return decode_elev(file, {}, allocator); });
    }
}

TEST_CASE("files from version 0.1 still open") {
    check_same(must(decode_elev(file_bytes(fixture("elev/0.1-every-field.elev")))), with_every_field());
    const Map seeded = must(decode_elev(file_bytes(fixture("elev/0.1-recipes.elev"))));
    check_same(seeded, with_recipes());
    CHECK(seeded.smooth[{40, 30}] == -0.024175644F);
}
