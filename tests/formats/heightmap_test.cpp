#include <elevation/formats/gaps.hpp>
#include <elevation/formats/pgm.hpp>
#include <elevation/formats/raw.hpp>
#include <elevation/formats/resample.hpp>

#include "formats/sample_bytes.hpp"
#include "support/maps.hpp"

#include <cmath>
#include <numeric>

using namespace elevation;
using namespace elevation::test;

namespace {

template <class T, std::endian Order = std::endian::little>
FileBytes samples(const Values& values) {
    FileBytes file;
    for (const float value : values) {
        add<Order>(file, static_cast<T>(value));
    }
    return file;
}

template <class HeightOf>
CornerLayer<float> relief(Size size, HeightOf height_of) {
    CornerLayer<float> heights = must(CornerLayer<float>::create(size));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            heights[{x, y}] = static_cast<float>(height_of(x, y));
        }
    }
    return heights;
}

float worst_error(const CornerLayer<float>& heights, const CornerLayer<float>& expected) {
    REQUIRE(heights.size() == expected.size());
    float worst = 0;
    for (std::size_t i = 0; i < heights.cells().size(); ++i) {
        const float error = std::abs(heights.cells()[i] - expected.cells()[i]);
        worst = is_missing(error) ? 1e9F : std::max(worst, error);
    }
    return worst;
}

Result<Heightmap> pgm(std::string_view text, const ReadOptions& options = {}) {
    return decode_pgm(bytes_of(text), options);
}

const Values south_first{1, 2, 3, 4, 5, 6};
const Values north_first{4, 5, 6, 1, 2, 3};

} // namespace

TEST_CASE("a RAW holding 0..1023 has 1,024 distinct heights") {
    Values ramp(1024);
    std::iota(ramp.begin(), ramp.end(), 0.F);
    const Result<Heightmap> heightmap = decode_raw(samples<std::uint16_t>(ramp));
    CHECK(values_of(heightmap) == ramp);
    CHECK(heightmap->heights.size() == Size{32, 32});
    CHECK((heightmap->full_range == HeightRange{0, 65535}));
    CHECK(bytes_of(must(encode_r16(heightmap->heights, range_for_16_bits(heightmap->heights)))) ==
          samples<std::uint16_t>(ramp));
}

TEST_CASE("each sample of a 3 x 2 RAW lies at its documented place") {
    const Size size{3, 2};
    CHECK(values_of(decode_raw(samples<std::uint8_t>(south_first), {.raw_size = size})) == south_first);
    CHECK(values_of(decode_raw(samples<float>(south_first), {.raw_size = size})) == south_first);
    CHECK(values_of(decode_raw(samples<std::uint16_t>(north_first), {.raw_size = size, .raw_north_first = true})) ==
          south_first);
    CHECK(values_of(decode_raw(samples<std::int16_t, std::endian::big>({-1, 2, 3, 4}),
                               {.raw_sample = RawSample::int16, .raw_byte_order = ByteOrder::big})) ==
          Values{-1, 2, 3, 4});
    CHECK(values_of(decode_raw(samples<float>({1, INFINITY, NAN, 4}), {.raw_sample = RawSample::float32})) ==
          Values{1, gap, gap, 4});
}

TEST_CASE("a RAW with two readings names the option that settles it") {
    CHECK(fails(decode_raw(FileBytes(12)), ErrorCode::ambiguous, "option raw_size"));
    CHECK(fails(decode_raw(FileBytes(64)), ErrorCode::ambiguous, "option raw_sample"));
    CHECK(must(decode_raw(FileBytes(81))).heights.size() == Size{9, 9});
    CHECK(fails(decode_raw(FileBytes(13), {.raw_size = {3, 2}}), ErrorCode::size_mismatch, "13 bytes"));
    CHECK(fails(decode_raw(FileBytes(12), {.raw_size = {99999, 2}}), ErrorCode::too_large, "16384"));
    CHECK(fails(decode_raw({}), ErrorCode::corrupt, "empty"));

    const CornerLayer<float> hill = relief({33, 33}, [](int x, int y) { return 20000 + 7 * x * y + 90 * x; });
    const Values heights{hill.cells().begin(), hill.cells().end()};
    const FileBytes swapped = samples<std::uint16_t, std::endian::big>(heights);
    CHECK(fails(decode_raw(swapped), ErrorCode::ambiguous, "option raw_byte_order"));
    CHECK(values_of(decode_raw(swapped, {.raw_byte_order = ByteOrder::big})) == heights);
    CHECK(values_of(decode_raw(samples<std::uint16_t>(heights))) == heights);
}

TEST_CASE("R16 spreads a range over all 16 bits, and refuses what it cannot hold") {
    const CornerLayer<float> heights = relief({3, 1}, [](int x, int) { return x * x * 0.5 - 1; });
    CHECK(range_for_16_bits(heights) == HeightRange{-1, 1});
    CHECK(bytes_of(must(encode_r16(heights, {-1, 1}))) == samples<std::uint16_t>({0, 16384, 65535}));
    CHECK(fails(encode_r16(heights, {0, 1}), ErrorCode::invalid_argument, "(0, 0) is -1"));
    CHECK(fails(encode_r16(heights, {1, -1}), ErrorCode::invalid_argument, "range"));
    CHECK(
        fails(encode_r16(relief({2, 2}, [](int, int) { return NAN; }), {}), ErrorCode::invalid_argument, "fill_gaps"));
}

TEST_CASE("an SRTM tile is big-endian from the north, and its name gives its width") {
    const FileBytes tile = samples<std::int16_t, std::endian::big>({-5, 300, -32768, 8848});
    const ReadOptions tiny{.raw_size = {2, 2}};
    CHECK(values_of(decode_hgt(tile, "", tiny)) == Values{gap, 8848, -5, 300});
    CHECK(must(decode_hgt(tile, "", tiny)).georeference.empty());
    const Heightmap north = must(decode_hgt(tile, "n10e010/N60W072.SRTMGL1.hgt", tiny));
    CHECK(std::abs(north.cell_size_x - 54956) < 1);
    CHECK(std::abs(north.cell_size_y - 111421) < 1);
    CHECK(north.georeference.west == -72);
    CHECK(north.georeference.south == 60);
    CHECK(must(decode_hgt(tile, "s61e000.hgt", tiny)).cell_size_x == north.cell_size_x);
}

TEST_CASE("an SRTM tile that is cut short is refused, even where what is left is a square") {
    const FileBytes tile(std::size_t{2} * 1201 * 1201);
    CHECK(must(decode_hgt(tile, "N44W072.hgt")).heights.size() == Size{1201, 1201});
    for (const std::size_t length : {6U, 8U, 2097152U, 2880000U}) {
        CHECK(fails(decode_hgt(std::span{tile}.first(length), "N44W072.hgt"), ErrorCode::ambiguous, "truncated"));
    }
}

TEST_CASE("a PGM's bottom-left pixel is (0, 0), however it was saved") {
    for (const std::string_view text :
         {"P2\n3 2\n9\n4 5 6\n1 2 3\n", "\xEF\xBB\xBFp2\r\n# GIMP\r\n3\t2\r\n\r\n9 # white\r\n4 5\r\n6 1 2 3",
          "P5 3 2 9\n\4\5\6\1\2\3", "P5\r\n# a\r\n3 2\r\n9\r\n\4\5\6\1\2\3"}) {
        CAPTURE(text);
        CHECK(values_of(pgm(text)) == south_first);
        CHECK(values_of(pgm(text, {.image_origin = ImageOrigin::top_left})) == north_first);
    }
    CHECK(values_of(pgm("P5 2 1 65535\n\xFF\xFE\x01\x02")) == Values{65534, 258});
    CHECK(values_of(pgm("P5 2 1 255\n\n ")) == Values{10, 32});
}

TEST_CASE("a damaged PGM names its fault, and a huge claim costs nothing") {
    CHECK(fails(pgm("P2 2 1 9\n1 10"), ErrorCode::corrupt, "line 2: a sample is '10'"));
    CHECK(fails(pgm("P5 2 1 9\n\1\x0B"), ErrorCode::corrupt, "maxval of 9"));
    CHECK(fails(pgm("P2 2 1 65536 1 1"), ErrorCode::corrupt, "maxval"));
    CHECK(fails(pgm("P2 2"), ErrorCode::corrupt, "truncated"));
    CHECK(fails(pgm("P6 1 1 9 abc"), ErrorCode::corrupt, "P2 or P5"));
    CountingAllocator memory;
    CHECK(fails(decode_pgm(bytes_of("P5 99999999999 1 9 1"), {}, memory.hook()), ErrorCode::too_large, "16384"));
    CHECK(fails(decode_pgm(bytes_of("P5 16000 16000 9 1"), {}, memory.hook()), ErrorCode::corrupt, "truncated"));
    CHECK(fails(decode_pgm(bytes_of("P2 16000 16000 9 1"), {}, memory.hook()), ErrorCode::corrupt, "1 values"));
    CHECK(memory.allocations == 0);
}

TEST_CASE("a range stands for black and white, or for the extremes where a format has neither") {
    CHECK(values_of(pgm("P2 2 1 100 25 50", {.range = HeightRange{-8, 8}})) == Values{-4, 0});
    CHECK(values_of(decode_raw(samples<float>({2, 3, 4, 6}),
                               {.raw_sample = RawSample::float32, .no_data = 6, .range = HeightRange{0, 1}})) ==
          Values{0, 0.5, 1, gap});
    CHECK(fails(pgm("P2 1 1 1 1", {.range = HeightRange{0, NAN}}), ErrorCode::invalid_argument, "range"));
    CHECK(fails(pgm("P2 1 1 1 1", {.cell_size = -1}), ErrorCode::invalid_argument, "cell_size"));
    CHECK(fails(to_map(must(pgm("P2 2 1 1 0 1"))), ErrorCode::invalid_argument, "no tiles"));
}

TEST_CASE("nothing walks on a tile that lacks a height") {
    const auto gappy = [] { return must(pgm("P2 4 3 9  1 1 1 0  1 1 1 1  1 0 1 1", {.no_data = 0})); };
    const Map map = must(to_map(gappy()));
    const Map expected = draw({"008", "880"});
    CHECK(difference(map.blocked.grid(), expected.level.grid()) == same);
    CHECK(must(to_map(must(pgm("P2 2 2 9 0 1 2 3")))).blocked.empty());

    CountingAllocator memory{.refuse_after = 0};
    CHECK(fails(to_map(gappy(), memory.hook()), ErrorCode::out_of_memory, ""));
}

TEST_CASE("resampling keeps the ground's extent, and can make oblong cells square") {
    const Heightmap halved = must(decode_raw(FileBytes(81), {.cell_size = 10, .resample = {5, 3}}));
    CHECK(halved.cell_size_x == 20);
    CHECK(halved.cell_size_y == 40);
    const FileBytes tile(2 * 41 * 41);
    const Heightmap oblong = must(decode_hgt(tile, "N60E000", {.raw_size = {41, 41}}));
    const Heightmap square = must(decode_hgt(tile, "N60E000", {.raw_size = {41, 41}, .square_cells = true}));
    CHECK(square.heights.size() == Size{41, 82});
    CHECK(square.georeference.south == 60);
    CHECK(std::abs(square.georeference.step_y * 81 - 1) < 1e-12);
    CHECK(std::abs(square.cell_size_y / square.cell_size_x - 1) < 0.01);
    const Map map = must(to_map(must(decode_hgt(tile, "N60E000", {.raw_size = {41, 41}}))));
    CHECK(map.cell_size == std::sqrt(oblong.cell_size_x * oblong.cell_size_y));
    CHECK(map.cell_aspect == oblong.cell_size_x / oblong.cell_size_y);
    CHECK(fails(decode_raw(FileBytes(81), {.resample = {20000, 2}}), ErrorCode::too_large, "16384"));
    CHECK(fails(decode_raw(FileBytes(81), {.resample = {1, 9}}), ErrorCode::invalid_argument, "2 x 2"));
    survives_refusals([&](Allocator allocator) {
        return decode_hgt(tile, "N60E000", {.raw_size = {41, 41}, .fill_gaps = true, .square_cells = true}, allocator);
    });
}

TEST_CASE("a plane resampled to any size is the same plane") {
    const auto plane = [](Size size) {
        return relief(size, [size](int x, int y) { return 30.0 * x / (size.width - 1) - 8.0 * y / (size.height - 1); });
    };
    Strided<float, Corner> source{plane({37, 20})};
    for (const Size size : {Size{2, 2}, Size{5, 19}, Size{11, 7}, Size{36, 21}, Size{37, 20}, Size{100, 3}}) {
        CHECK(worst_error(must(resample(source.grid(), size)), plane(size)) < 1e-5);
    }
}

TEST_CASE("shrinking averages fine ridges away, and gaps keep their size") {
    const CornerLayer<float> ridges = relief({33, 33}, [](int x, int) { return x % 2; });
    CHECK(must(resample(ridges, {9, 9}))[{4, 4}] == 0.5F);
    const CornerLayer<float> coast = relief({9, 2}, [](int x, int) { return x > 4 ? NAN : 7.F; });
    const CornerLayer<float> finer = must(resample(coast, {25, 2}));
    CHECK(finer[{13, 0}] == 7);
    CHECK(is_missing(finer[{14, 0}]));
}

TEST_CASE("a gap in a slope is filled with that slope, and no known height moves") {
    const auto slope = [](int x, int y) { return 100 + 0.5 * x + 0.25 * y; };
    CornerLayer<float> heights = relief(
        {90, 71}, [&](int x, int y) { return std::hypot(x - 40, y - 33) < 25 || x * y == 77 ? NAN : slope(x, y); });
    const auto gaps = static_cast<std::size_t>(
        std::count_if(heights.cells().begin(), heights.cells().end(), [](float height) { return is_missing(height); }));
    survives_refusals([&](Allocator allocator) {
        CHECK(is_missing(heights[{40, 33}]));
        const Result<std::size_t> filled = fill_gaps(heights, allocator);
        CHECK((!filled || *filled == gaps));
        return filled;
    });
    CHECK(worst_error(heights, relief({90, 71}, slope)) < 0.25);
    CHECK(heights[{14, 33}] == slope(14, 33));
    CHECK(must(fill_gaps(heights)) == 0);
}

TEST_CASE("one height fills a whole map, and none cannot") {
    CornerLayer<float> heights = relief({67, 5}, [](int, int) { return NAN; });
    CHECK(fails(fill_gaps(heights), ErrorCode::impossible, "all 335"));
    heights[{66, 4}] = 3;
    must(fill_gaps(heights));
    CHECK(worst_error(heights, relief({67, 5}, [](int, int) { return 3; })) == 0);
}
