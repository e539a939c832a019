#include <elevation/detail/base/bytes.hpp>
#include <elevation/io/png.hpp>

#include "pixel_decoder.hpp"
#include "png_session.hpp"

namespace elevation {
namespace {

struct PngReader : detail::PngSession {
    PngReader(std::span<const std::byte> bytes, Allocator hook) : PngSession(hook, ErrorCode::corrupt), rest(bytes) {
        png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, session(), fail, ignore, session(), acquire, release);
        info = png_create_info_struct(png);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    static void take(png_structp png, png_bytep into, std::size_t size) {
        auto* const reader = static_cast<PngReader*>(png_get_io_ptr(png));
        if (size > reader->rest.size()) {
            png_error(png, "it is truncated");
        }
        std::memcpy(into, reader->rest.data(), size);
        reader->rest = reader->rest.subspan(size);
    }

    std::span<const std::byte> rest;
};

/// The pixels that one sweep over the picture holds.
struct Pass {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t step_x = 1;
    std::int32_t step_y = 1;
};

constexpr std::array<Pass, 1> plain_passes{};
constexpr std::array<Pass, 7> adam7_passes{
    {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};

Result<Size> read_header(PngReader& reader, const Limits& limits) {
    const std::size_t file_bytes = reader.rest.size();
    ELEVATION_TRY(reader.run([&] {
        png_set_read_fn(reader.png, &reader, PngReader::take);
        png_set_user_limits(reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        // Skips gamma, profiles and text, and keeps only what gives the pixels their values.
        png_set_keep_unknown_chunks(reader.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(reader.png, reader.info);
    }));
    const png_uint_32 width = png_get_image_width(reader.png, reader.info);
    const png_uint_32 height = png_get_image_height(reader.png, reader.info);
    ELEVATION_TRY(detail::admit_samples(limits, width, height));
    const std::uint64_t packed_bytes = std::uint64_t{png_get_rowbytes(reader.png, reader.info)} * height;
    ELEVATION_TRY(detail::require_room(file_bytes, detail::deflate_ratio, packed_bytes));
    ELEVATION_TRY(reader.run([&] {
        png_set_expand(reader.png);
        png_read_update_info(reader.png, reader.info);
    }));
    return Size{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
}

template <class Sample>
void decode_row(const std::byte* from, std::size_t channels, Pass pass, detail::PixelDecoder& decoder,
                std::span<float> row) {
    detail::PixelDecoder::Pixel pixel{};
    for (auto x = static_cast<std::size_t>(pass.x); x < row.size(); x += static_cast<std::size_t>(pass.step_x)) {
        for (std::size_t channel = 0; channel < channels; ++channel, from += sizeof(Sample)) {
            pixel[channel] = detail::read_number<Sample, std::endian::big>(from);
        }
        row[x] = static_cast<float>(decoder.height(pixel));
    }
}

} // namespace

Result<Heightmap> decode_png(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator) {
    PngReader reader{bytes, allocator};
    Size size;
    ELEVATION_TRY(assign(size, read_header(reader, options.limits)));
    const std::size_t channels = png_get_channels(reader.png, reader.info);
    const bool deep = png_get_bit_depth(reader.png, reader.info) == 16;
    const bool interlaced = png_get_interlace_type(reader.png, reader.info) != PNG_INTERLACE_NONE;
    detail::PixelDecoder decoder{options.encoding, channels, deep ? 65535.0 : 255.0};
    ELEVATION_TRY(decoder.require_fit());

    Heightmap heightmap;
    Buffer<std::byte> row{allocator};
    ELEVATION_TRY(row.resize(png_get_rowbytes(reader.png, reader.info)));
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(size, 0, allocator)));
    const CornerGrid<float> out = detail::top_row_first(heightmap.heights, options.image_origin);
    const auto decode = deep ? decode_row<std::uint16_t> : decode_row<std::uint8_t>;
    ELEVATION_TRY(reader.run([&] {
        for (const Pass pass : interlaced ? std::span<const Pass>{adam7_passes} : plain_passes) {
            for (std::int32_t y = pass.y; y < size.height && pass.x < size.width; y += pass.step_y) {
                png_read_row(reader.png, reinterpret_cast<png_bytep>(row.data()), nullptr);
                decode(row.data(), channels, pass, decoder, {out.row(y), static_cast<std::size_t>(size.width)});
            }
        }
        png_read_end(reader.png, nullptr);
    }));
    decoder.describe(heightmap);
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

} // namespace elevation
