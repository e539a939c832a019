#include "reading.hpp"

#include <elevation/formats/asc.hpp>
#include <elevation/formats/elev.hpp>
#include <elevation/formats/moving_ai.hpp>
#include <elevation/formats/pgm.hpp>
#include <elevation/formats/raw.hpp>
#include <elevation/formats/resample.hpp>
#include <elevation/formats/warcraft.hpp>

#include "maps/file_format.hpp"
#include "maps/pixel_decoder.hpp"

#include <algorithm>

namespace web {
namespace {

Status shrink(Heightmap& heightmap, std::int32_t longest_side) {
    const Size from = heightmap.heights.size();
    const auto shrunk = [&](std::int32_t samples) {
        return std::max((samples - 1) * largest_side / longest_side, 1) + 1;
    };
    heightmap.cell_size_x *= static_cast<double>(longest_side) / largest_side;
    heightmap.cell_size_y *= static_cast<double>(longest_side) / largest_side;
    return assign(heightmap.heights, resample(heightmap.heights, {shrunk(from.width), shrunk(from.height)}));
}

/// Puts the lowest ground at zero and the heights in tiles, so that one brush suits every map. Ground keeps its true
/// proportions if the file gives them and they can be seen.
Status scale_to_tiles(Map& map) {
    double low = INFINITY;
    double high = -low;
    for (const double height : map.smooth.cells()) {
        low = is_missing(height) ? low : std::min(low, height);
        high = is_missing(height) ? high : std::max(high, height);
    }
    if (low > high) {
        return Error{ErrorCode::invalid_argument, "all of its heights are missing"};
    }
    const double side = std::max(map.size.width, map.size.height);
    const double relief =
        map.cell_size > 0 ? std::clamp((high - low) * map.smooth_scale, side / 16, side / 3) : side / 8;
    const double scale = high > low ? relief / (high - low) : 0;
    for (float& height : map.smooth.cells()) {
        height = is_missing(height) ? missing_height : static_cast<float>((height - low) * scale);
    }
    map.smooth_scale = 1;
    return {};
}

Result<ReadMap> from_heightmap(Result<Heightmap> heightmap) {
    ELEVATION_TRY(heightmap);
    ReadMap read{.from_colours = heightmap->from_colours};
    const Size samples = heightmap->heights.size();
    const std::int32_t longest_side = std::max(samples.width, samples.height) - 1;
    if (longest_side > largest_side && std::min(samples.width, samples.height) > 1) {
        read.shrunk_from = samples;
        ELEVATION_TRY(shrink(*heightmap, longest_side));
    }
    ELEVATION_TRY(assign(read.map, to_map(*std::move(heightmap))));
    ELEVATION_TRY(scale_to_tiles(read.map));
    return read;
}

Result<ReadMap> from_map(Result<Map> map) {
    ELEVATION_TRY(map);
    return ReadMap{.map = *std::move(map)};
}

} // namespace

Result<ReadMap> read_file(std::span<const std::byte> bytes, std::string_view name) {
    using detail::FileFormat;
    const std::string extension = detail::extension_of(name);
    const ReadOptions options{.raw_sample = extension == ".r8"    ? RawSample::uint8
                                            : extension == ".r16" ? RawSample::uint16
                                            : extension == ".r32" ? RawSample::float32
                                                                  : RawSample::automatic,
                              .limits = {.max_side = largest_heightmap - 1, .max_bytes = 512U << 20U}};
    ReadOptions unshrunk = options;
    unshrunk.limits.max_side = largest_side;
    const Result<FileFormat> format = detail::recognise(bytes, name, {});
    ELEVATION_TRY(format);
    switch (*format) {
    case FileFormat::elev: return from_map(decode_elev(bytes, unshrunk));
    case FileFormat::w3e: return from_map(decode_w3e(bytes, {}, unshrunk));
    case FileFormat::moving_ai: return from_map(decode_moving_ai(bytes, unshrunk));
    case FileFormat::pgm: return from_heightmap(decode_pgm(bytes, options));
    case FileFormat::asc: return from_heightmap(decode_asc(bytes, options));
    case FileFormat::hgt: return from_heightmap(decode_hgt(bytes, name, options));
    case FileFormat::raw: return from_heightmap(decode_raw(bytes, options));
    case FileFormat::png: return Error{ErrorCode::corrupt, "it does not begin as a PNG does"};
    case FileFormat::tiff:
        return Error{ErrorCode::unsupported, "it is a TIFF, which this page does not read: save it as a 16-bit PNG"};
    default:
        return Error{ErrorCode::unsupported,
                     "it is a Warcraft III archive, which this page does not read: open its war3map.w3e"};
    }
}

Result<ReadMap> read_pixels(const Pixels& pixels, PixelEncoding encoding) {
    detail::PixelDecoder decoder{encoding, pixels.channels, pixels.white};
    ELEVATION_TRY(decoder.require_fit());
    if (pixels.channels > 4 || pixels.values.size() != pixels.size.area() * pixels.channels) {
        return Error{ErrorCode::corrupt, "it does not hold the ", pixels.size, " pixels that its header claims"};
    }
    Heightmap heightmap;
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(pixels.size)));
    const std::uint16_t* next = pixels.values.data();
    for (std::int32_t y = pixels.size.height - 1; y >= 0; --y) {
        for (std::int32_t x = 0; x < pixels.size.width; ++x, next += pixels.channels) {
            detail::PixelDecoder::Pixel pixel{};
            std::copy_n(next, pixels.channels, pixel.begin());
            heightmap.heights[{x, y}] = static_cast<float>(decoder.height(pixel));
        }
    }
    decoder.describe(heightmap);
    return from_heightmap(std::move(heightmap));
}

} // namespace web
