#include <elevation/formats/raw.hpp>
#include <elevation/io.hpp>

#include "ground_checks.hpp"
#include "support/maps.hpp"

#include <cmath>
#include <numeric>

using namespace elevation;
using namespace elevation::test;

namespace {

/// A PNG with another size in its header, and the checksum to match.
FileBytes png_claiming(std::uint32_t side) {
    FileBytes file = file_bytes(fixture("heightmaps/grey16.png"));
    file = patched<std::endian::big>(patched<std::endian::big>(file, 16, side), 20, side);
    std::uint32_t crc = UINT32_MAX;
    for (std::size_t bit = 12 * 8; bit < 29 * 8; ++bit) {
        crc = crc >> 1U ^ ((crc ^ static_cast<std::uint32_t>(file[bit / 8] >> bit % 8)) & 1U) * 0xEDB88320U;
    }
    return patched<std::endian::big>(file, 29, ~crc);
}

/// A TIFF of one strip, which holds four bytes.
FileBytes tiff_claiming(std::uint32_t side, std::uint32_t compression) {
    FileBytes file;
    add(file, 0x002A4949U, 12U, 0U, std::uint16_t{7});
    const std::array<std::array<std::uint32_t, 2>, 7> tags{
        {{256, side}, {257, side}, {258, 8}, {259, compression}, {262, 1}, {273, 8}, {279, 4}}};
    for (const std::array<std::uint32_t, 2>& tag : tags) {
        add(file, static_cast<std::uint16_t>(tag[0]), std::uint16_t{4}, 1U, tag[1]);
    }
    add(file, 0U);
    return file;
}

} // namespace

TEST_CASE("one plane reads the same from every format that other programs wrote it in") {
    for (const char* const name : {"plane.asc", "text.pgm", "binary.pgm", "grey16.png", "interlaced.png",
                                   "int16_strips.tif", "uint16_big_endian.tif", "int32_packbits.tif", "float16.tif",
                                   "float32_tiles.tif", "float64_bigtiff.tif", "two_bands.tif", "scaled.tif"}) {
        CAPTURE(name);
        CHECK(values_of(load(name)) == plane());
        CHECK(must(decode_map(file_bytes(fixture("heightmaps/") + name))).size == Size{18, 17});
    }
    CHECK(values_of(load("north_first.raw", {.raw_size = {19, 18}, .raw_north_first = true})) == plane());
    CHECK(values_of(load("south_first.tif")) == plane(0, true));
    CHECK(values_of(load("grey16.png", {.image_origin = ImageOrigin::top_left})) == plane(0, true));
    CHECK(values_of(load("float32_tiles.tif", {.image_origin = ImageOrigin::top_left})) == plane(0, true));
}

TEST_CASE("Terrain-RGB and Terrarium are decoded on request") {
    for (const std::string extension : {".png", ".tif"}) {
        CHECK(values_of(load("terrain_rgb" + extension, {.encoding = PixelEncoding::terrain_rgb})) == plane());
        CHECK(values_of(load("terrarium" + extension, {.encoding = PixelEncoding::terrarium})) == plane(0.25));
        CHECK(values_of(load("terrarium" + extension, {.encoding = PixelEncoding::blue})) == Values(19 * 18, 64));
        CHECK(must(load("terrarium" + extension)).from_colours);
    }
    CHECK(!must(load("grey16.png")).from_colours);
    CHECK(fails(load("grey16.png", {.encoding = PixelEncoding::terrarium}), ErrorCode::invalid_argument, "8-bit RGB"));
}

TEST_CASE("no-data values, clear pixels and tiles left out are missing heights") {
    const Values holed = holed_plane();
    CHECK(values_of(load("no_data.tif")) == holed);
    CHECK(values_of(load("no_data.png")) == holed);
    CHECK(values_of(load("grey16.png", {.no_data = 103})) == holed);
    const Values sparse = values_of(load("sparse.tif"));
    CHECK(std::count(sparse.begin(), sparse.end(), gap) == (48 - 19) * 18);
    CHECK(sparse[18] == 154);
}

TEST_CASE("a GeoTIFF's cells are measured in metres") {
    CHECK(must(load("int16_strips.tif")).cell_size_y == 30);
    const Heightmap degrees = must(load("degrees.tif"));
    CHECK(std::abs(degrees.cell_size_x - 55.800) < 0.001);
    CHECK(std::abs(degrees.cell_size_y - 111.412) < 0.001);
    const Map feet = must(to_map(must(load("feet.tif"))));
    CHECK(std::abs(feet.cell_size - 9.144018) < 1e-6);
    CHECK(feet.smooth_scale == 1.F / 30);
    CHECK(is_about(must(load("feet.tif", {.cell_size = 5})).height_unit, us_foot, 1e-12));
    CHECK(std::abs(must(load("web_mercator.tif")).cell_size_x - 15) < 0.01);
}

TEST_CASE("a PNG holding 0..1023 has 1,024 distinct heights") {
    Values ramp(1024);
    std::iota(ramp.begin(), ramp.end(), 0.F);
    const Grid<float> heights{ramp.data(), {64, 16}};
    CHECK(values_of(decode_png(must(encode_png16(heights, range_for_16_bits(heights))))) == ramp);

    ramp[5] = missing_height;
    const Values loaded =
        values_of(decode_png(must(encode_png16(heights, {-1, 1023})), {.range = HeightRange{-1, 1023}}));
    CHECK(loaded[5] == gap);
    CHECK(std::abs(loaded[700] - 700) <= 1024.0 / 65535 / 2);
    CHECK(fails(encode_png16(heights, {0, 1000}), ErrorCode::invalid_argument, "outside the range"));
    survives_refusals([&](Allocator allocator) { return encode_png16(heights, {0, 1023}, allocator); });
}

TEST_CASE("each pixel of a saved 3 x 2 picture lies at its documented place") {
    const TemporaryFolder folder;
    const std::string path = folder / "picture.png";
    std::vector<std::uint8_t> pixels(24);
    std::iota(pixels.begin(), pixels.end(), std::uint8_t{1});
    must(save_png(path, std::span{pixels}.first(6), {3, 2}, PixelFormat::grey));
    CHECK(values_of(load_heightmap(path)) == Values{4, 5, 6, 1, 2, 3});
    must(save_png(path, std::span{pixels}.first(18), {3, 2}, PixelFormat::rgb));
    CHECK(values_of(load_heightmap(path, {.encoding = PixelEncoding::green})) == Values{11, 14, 17, 2, 5, 8});
    must(save_png(path, pixels, {3, 2}, PixelFormat::rgba));
    CHECK(values_of(load_heightmap(path, {.encoding = PixelEncoding::alpha})) == Values{16, 20, 24, 4, 8, 12});
    CHECK(fails(save_png(path, pixels, {3, 2}, PixelFormat::rgb), ErrorCode::size_mismatch, "24 bytes"));
    CHECK(fails(save_png(path, {}, {}, PixelFormat::rgb), ErrorCode::invalid_argument, "0 x 0"));
}

TEST_CASE("a picture cut short anywhere is refused") {
    for (const char* const name : {"interlaced.png", "int16_strips.tif", "binary.pgm"}) {
        const FileBytes file = file_bytes(fixture("heightmaps/") + name);
        for (std::size_t length = 0; length < file.size(); ++length) {
            CAPTURE(name, length);
            REQUIRE(fails(decode_map(std::span{file}.first(length), name), ErrorCode::corrupt, ""));
        }
        survives_refusals([&](Allocator allocator) { return decode_map(file, name, {}, allocator); });
    }
}

TEST_CASE("a small picture that claims a huge size is refused at once") {
    CountingAllocator memory;
    CHECK(values_of(decode_tiff(tiff_claiming(2, 1))) == Values(4, 0));
    CHECK(fails(decode_png(png_claiming(2000000000), {}, memory.hook()), ErrorCode::too_large, "16384"));
    CHECK(fails(decode_png(png_claiming(16000), {}, memory.hook()), ErrorCode::corrupt, "cannot hold"));
    CHECK(fails(decode_png(png_claiming(99), {.limits = {.max_bytes = 999}}, memory.hook()), ErrorCode::too_large,
                "999"));
    for (const std::uint32_t compression : {1U, 5U, 8U}) {
        CHECK(fails(decode_tiff(tiff_claiming(100000, compression), {}, memory.hook()), ErrorCode::too_large, "16384"));
        CHECK(fails(decode_tiff(tiff_claiming(16000, compression), {}, memory.hook()), ErrorCode::corrupt,
                    "cannot hold"));
    }
    CHECK(fails(decode_tiff(tiff_claiming(2, 4242), {}, memory.hook()), ErrorCode::unsupported, "4242"));
    CHECK(memory.peak_bytes < 20000);
}
