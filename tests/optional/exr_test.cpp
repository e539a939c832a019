// The other side of each comparison is OpenEXR's C++ library.

#include <elevation/io/exr.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/map_files.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <limits>

namespace elevation::test {
namespace {

struct ExrForm {
    std::vector<std::string> channels{"Y"};
    Imf::PixelType type = Imf::FLOAT;
    Imf::Compression compression = Imf::ZIP_COMPRESSION;
    Imf::LineOrder order = Imf::INCREASING_Y;
    bool tiled = false;
    Imath::Box2i window{{-7, 5}, {29, 74}};
};

/// From the top left. Each channel differs from the next by 100.
float pixel_value(std::size_t channel, int column, int row) {
    return static_cast<float>(100 * channel) + static_cast<float>(column) * 0.75F + static_cast<float>(row * row % 23);
}

void write_with_openexr(const std::string& path, const ExrForm& form) {
    Imf::Header header{Imath::Box2i{{0, 0}, {99, 99}}, form.window};
    header.compression() = form.compression;
    header.lineOrder() = form.order;
    const int width = form.window.size().x + 1;
    const int height = form.window.size().y + 1;
    std::vector<std::vector<std::uint32_t>> planes(form.channels.size());
    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < planes.size(); ++channel) {
        for (int i = 0; i < width * height; ++i) {
            const float value = i == 3 && form.type != Imf::UINT   ? missing_height
                                : i == 4 && form.type != Imf::UINT ? -std::numeric_limits<float>::infinity()
                                                                   : pixel_value(channel, i % width, i / width);
            const std::uint32_t half_bits = Imath::half{value}.bits();
            planes[channel].push_back(form.type == Imf::FLOAT  ? std::bit_cast<std::uint32_t>(value)
                                      : form.type == Imf::HALF ? half_bits << 16U | half_bits
                                                               : static_cast<std::uint32_t>(value));
        }
        header.channels().insert(form.channels[channel], Imf::Channel{form.type});
        frame.insert(form.channels[channel], Imf::Slice::Make(form.type, planes[channel].data(), form.window, 4,
                                                              4 * static_cast<std::size_t>(width)));
    }
    if (form.tiled) {
        header.setTileDescription(Imf::TileDescription{16, 24});
        Imf::TiledOutputFile file{path.c_str(), header};
        file.setFrameBuffer(frame);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file{path.c_str(), header};
        file.setFrameBuffer(frame);
        file.writePixels(height);
    }
}

CornerLayer<float> read_with_openexr(const std::string& path, const char* channel) {
    Imf::InputFile file{path.c_str()};
    const Imath::Box2i window = file.header().dataWindow();
    const Size size{window.size().x + 1, window.size().y + 1};
    std::vector<float> pixels(size.area());
    Imf::FrameBuffer frame;
    frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, pixels.data(), window));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    CornerLayer<float> heights = must(CornerLayer<float>::create(size));
    const float* pixel = pixels.data();
    for (int y = size.height - 1; y >= 0; --y) {
        for (int x = 0; x < size.width; ++x, ++pixel) {
            heights[{x, y}] = is_missing(*pixel) ? missing_height : *pixel;
        }
    }
    return heights;
}

std::string disagreement(const std::string& path, const char* channel, const ReadOptions& options = {}) {
    return difference(must(load_heightmap(path, options)).heights.grid(), read_with_openexr(path, channel).grid());
}

} // namespace

TEST_CASE("every kind of sample, layout and compression reads as OpenEXR reads it") {
    const TemporaryFolder folder;
    const std::string path = folder / "no_extension";
    for (int compression = Imf::NO_COMPRESSION; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT, Imf::UINT}) {
            for (const int layout : {0, 1, 2, 3}) {
                CAPTURE(compression, type, layout);
                write_with_openexr(path, {.channels = layout % 3 == 0 ? std::vector<std::string>{"R"}
                                                                      : std::vector<std::string>{"R", "G", "B"},
                                          .type = type,
                                          .compression = static_cast<Imf::Compression>(compression),
                                          .order = layout == 1 ? Imf::DECREASING_Y : Imf::INCREASING_Y,
                                          .tiled = layout >= 2});
                const bool may_refuse = compression >= Imf::DWAA_COMPRESSION ||
                                        (compression >= Imf::B44_COMPRESSION && type != Imf::HALF && layout % 3 != 0);
                if (const Result<Heightmap> read = load_heightmap(path); !read && may_refuse) {
                    CHECK(fails(read, ErrorCode::unsupported, "save it with ZIP"));
                } else {
                    CHECK(disagreement(path, "R") == same);
                }
            }
        }
    }
}

TEST_CASE("the top row of an EXR is the north, and what is not finite is missing") {
    const TemporaryFolder folder;
    write_with_openexr(folder / "a.png", {});
    const Heightmap read = must(load_heightmap(folder / "a.png"));
    REQUIRE(read.heights.size() == Size{37, 70});
    CHECK(read.heights[{8, 67}] == pixel_value(0, 8, 2));
    CHECK((is_missing(read.heights[{3, 69}]) && is_missing(read.heights[{4, 69}])));
    CHECK(must(load_heightmap(folder / "a.png", {.image_origin = ImageOrigin::top_left})).heights[{8, 2}] ==
          pixel_value(0, 8, 2));
    CHECK(!must(load_map(folder / "a.png")).tiers().is_open({3, 68}));
    put_file(folder / "a.raw", file_bytes(folder / "a.png"));
    CHECK(disagreement(folder / "a.raw", "Y") == same);
}

TEST_CASE("the height is the channel that is asked for, or Y, or R, or the only one") {
    const TemporaryFolder folder;
    const std::string path = folder / "a.exr";
    for (const auto& [channels, height] : {std::pair<std::vector<std::string>, const char*>{{"R", "Y", "A"}, "Y"},
                                           {{"A", "B", "G", "R"}, "R"},
                                           {{"terrain.height"}, "terrain.height"},
                                           {{"A", "Z"}, "Z"}}) {
        write_with_openexr(path, {.channels = channels, .type = Imf::HALF});
        CHECK(disagreement(path, height) == same);
    }
    write_with_openexr(path, {.channels = {"G", "B"}});
    CHECK(disagreement(path, "B", {.encoding = PixelEncoding::blue}) == same);
    CHECK(fails(load_map(path), ErrorCode::ambiguous, "the option encoding"));
    CHECK(fails(load_map(path, {.encoding = PixelEncoding::red}), ErrorCode::invalid_argument, "no channel R"));
    CHECK(fails(load_map(path, {.encoding = PixelEncoding::terrarium}), ErrorCode::invalid_argument, "a channel"));
}

TEST_CASE("the luminance is read from among colours that have fewer samples") {
    const TemporaryFolder folder;
    std::vector<Imf::Rgba> pixels;
    pixels.reserve(Size{20, 40}.area());
    for (int i = 0; i < 20 * 40; ++i) {
        pixels.emplace_back(pixel_value(0, i % 20, i / 20), 2.0F, 3.0F);
    }
    {
        Imf::RgbaOutputFile file{(folder / "a.exr").c_str(), 20, 40, Imf::WRITE_YC};
        file.setFrameBuffer(pixels.data(), 1, 20);
        file.writePixels(40);
    }
    CHECK(disagreement(folder / "a.exr", "Y") == same);
}

TEST_CASE("OpenEXR reads back the bits that were written") {
    const TemporaryFolder folder;
    Random random{5};
    for (const Size size : {Size{1, 1}, Size{2, 16}, Size{41, 17}, Size{300, 35}}) {
        CornerLayer<float> heights = must(CornerLayer<float>::create(size));
        for (float& height : heights.cells()) { // Noise, which does not pack, or a few values.
            const auto roll = static_cast<std::uint32_t>(random.below(size.width == 300 ? 3 : INT32_MAX));
            height = roll == 0 ? missing_height : std::bit_cast<float>(roll * 2654435761U & 0xBFFFFFFF);
        }
        must(write_file(folder / "a.exr", encode_exr(Strided<float, Corner>{heights}.grid())));
        CHECK(difference(read_with_openexr(folder / "a.exr", "Y").grid(), heights.grid()) == same);
        CHECK(disagreement(folder / "a.exr", "Y") == same);
    }
    CHECK(fails(encode_exr({}), ErrorCode::invalid_argument, "absent"));
}

TEST_CASE("an EXR that is too large, cut short or short of memory is an error") {
    const std::vector<std::byte> bytes = file_bytes(fixture("exr/mipmap.exr"));
    const Heightmap read = must(decode_exr(bytes));
    CHECK(disagreement(fixture("exr/mipmap.exr"), "Y") == same);
    CHECK(difference(read.heights.grid(), must(load_heightmap(fixture("heightmaps/plane.asc"))).heights.grid()) ==
          same);

    CountingAllocator counter;
    CHECK(fails(decode_exr(bytes, {.limits = {.max_side = 2}}, counter.hook()), ErrorCode::too_large, "a side"));
    CHECK(fails(decode_exr(bytes, {.limits = {.max_bytes = 60}}, counter.hook()), ErrorCode::too_large, "memory"));
    CHECK(counter.allocations == 0);

    const std::vector<std::byte> lines = file_bytes(fixture("exr/plane.exr"));
    for (std::size_t length = 0; length < lines.size(); ++length) {
        CAPTURE(length);
        CHECK(fails(decode_exr(std::span{lines}.first(length)), ErrorCode::corrupt, ""));
    }
    for (std::size_t allowed = 0; allowed < 2; ++allowed) {
        CountingAllocator reading{.refuse_after = allowed};
        CountingAllocator writing{.refuse_after = allowed};
        CHECK(fails(decode_exr(bytes, {}, reading.hook()), ErrorCode::out_of_memory, ""));
        CHECK(fails(encode_exr(read.heights, writing.hook()), ErrorCode::out_of_memory, ""));
        CHECK(reading.live_bytes + writing.live_bytes == 0);
    }
}

TEST_CASE("World Machine's EXR reads as OpenEXR reads it") {
    CHECK(disagreement(real_data("exr/world_machine.exr"), "Y") == same);
}

} // namespace elevation::test
