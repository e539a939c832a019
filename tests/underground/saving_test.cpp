#include <elevation/formats/chunks.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/underground/saving.hpp>

#include "support/files.hpp"
#include "underground/plot.hpp"

#include <algorithm>

namespace elevation::test {
namespace {

/// What tests/fixtures/street.underground holds.
Plot street() {
    const CornerLayer<float> sand = must(CornerLayer<float>::create({4, 3}, 1.5F));
    const std::array<Stratum, 2> strata{{{DigMaterial::sand, 0, sand}, {DigMaterial::clay, 2}}};
    Plot plot{{3, 2}, 2, {strata}, 1};
    plot.level({1, 1, 2, 2}, 100);
    const std::array<Point3, 2> path{{{0.5, 0.4, 97}, {2.5, 1.3, 97.5}}};
    plot.lay({path, 1, 0.5, {DigMaterial::gas_main, 7}});
    return plot;
}

TEST_CASE("the underground goes through an .elev file, and its bytes never change") {
    Plot plot = street();
    CHECK(fails(load_underground(plot.map), ErrorCode::not_found, "UNDG"));
    must(store_underground(plot.map, plot.below));
    const Map loaded = must(decode_elev(must(encode_elev(plot.map))));
    const Underground below = must(load_underground(loaded));
    CHECK(below.hash() == plot.below.hash());
    CHECK(std::ranges::equal(below.borehole(loaded.smooth, {1.2, 0.8}).intervals(),
                             plot.borehole({1.2, 0.8}).intervals()));
    CHECK(std::ranges::equal(must(find_chunk(loaded, underground_tag)), file_bytes(fixture("street.underground"))));
    const Borehole start = below.borehole(loaded.smooth, {0.25, 0.25});
    CHECK(std::ranges::count(start.intervals(), BoreholeInterval{97'000, 97'500, DigMaterial::gas_main, 7}) == 1);
    CHECK(std::ranges::count(start.intervals(), BoreholeInterval{97'500, 100'000, DigMaterial::fill}) == 1);
    CHECK(fails(load_underground(loaded, {.max_bytes = 100}), ErrorCode::too_large, "limit of 100"));
    plot.map.size = {4, 2};
    CHECK(fails(load_underground(plot.map), ErrorCode::size_mismatch, "is for 3 x 2 tiles"));
    CHECK(fails(store_underground(plot.map, below), ErrorCode::size_mismatch, "is for 3 x 2 tiles"));
}

TEST_CASE("a damaged underground is refused before it takes memory, or else saves as it was") {
    Plot plot = street();
    const std::vector<std::byte> sound = file_bytes(fixture("street.underground"));
    CountingAllocator counter;
    const auto load = [&](std::span<const std::byte> bytes) {
        must(set_chunk(plot.map, underground_tag, bytes));
        return load_underground(plot.map, {}, counter.hook());
    };
    const auto with = [&](std::size_t at, std::uint8_t value) {
        std::vector<std::byte> bytes = sound;
        bytes[at] = std::byte{value};
        return bytes;
    };
    for (std::size_t at = 0; at < sound.size(); ++at) {
        REQUIRE(fails(load(std::span{sound}.first(at)), ErrorCode::corrupt, "the saved underground is invalid"));
        for (const std::uint8_t value : {std::uint8_t{0}, std::uint8_t{5}, std::uint8_t{255}}) {
            if (const Result<Underground> below = load(with(at, value))) {
                must(store_underground(plot.map, *below));
                REQUIRE(std::ranges::equal(must(find_chunk(plot.map, underground_tag)), with(at, value)));
            }
        }
    }
    CHECK(counter.peak_bytes < 4096);
    CHECK(fails(load(with(0, 2)), ErrorCode::unsupported, "version 2"));
    CHECK(fails(load(with(21, 65)), ErrorCode::corrupt, "columns per tile is 65"));
    CHECK(fails(load(with(sound.size() - 1, 255)), ErrorCode::corrupt, "sample (7, 7) is off the map"));
}

TEST_CASE("a game finds, sets and removes chunks of its own") {
    Map map;
    const auto bytes = [](std::string_view text) { return std::as_bytes(std::span{text}); };
    const auto holds = [&](std::string_view tag, std::string_view text) {
        return std::ranges::equal(must(find_chunk(map, tag)), bytes(text));
    };
    must(set_chunk(map, "town", bytes("Ur")));
    must(set_chunk(map, "none", {}));
    const Buffer<std::byte> both = must(map.clone()).unknown_chunks;
    must(map.unknown_chunks.append(both));
    must(set_chunk(map, "town", bytes("Uruk")));
    must(set_chunk(map, "copy", must(find_chunk(map, "town"))));
    CHECK((holds("town", "Uruk") && holds("copy", "Uruk") && holds("none", "")));
    must(remove_chunk(map, "none"));
    must(remove_chunk(map, "none"));
    CHECK(map.unknown_chunks.size() == 2 * 16);
    CHECK(fails(find_chunk(map, "none"), ErrorCode::not_found, "no none chunk"));
    CHECK(fails(set_chunk(map, "HEAD", {}), ErrorCode::invalid_argument, "the library's own"));
    CHECK(fails(set_chunk(map, "towns", {}), ErrorCode::invalid_argument, "not 4"));
    map.unknown_chunks.pop_back();
    CHECK(fails(remove_chunk(map, "town"), ErrorCode::corrupt, "unknown_chunks: a chunk runs past the end"));
    CHECK(map.unknown_chunks.size() == 31);
}

} // namespace
} // namespace elevation::test
