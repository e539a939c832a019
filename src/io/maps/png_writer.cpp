#include <elevation/detail/base/bytes.hpp>
#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/png.hpp>

#include "png_session.hpp"

namespace elevation {
namespace {

struct Picture {
    const void* rows = nullptr; ///< The top row first, with 16-bit samples big-endian.
    Size size{};
    int depth = 8;
    int colour_type = PNG_COLOR_TYPE_GRAY;
};

struct PngWriter : detail::PngSession {
    explicit PngWriter(Allocator hook) : PngSession(hook, ErrorCode::io), bytes(hook) {
        png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, session(), fail, ignore, session(), acquire, release);
        info = png_create_info_struct(png);
    }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { png_destroy_write_struct(&png, &info); }

    static void append(png_structp png, png_bytep data, std::size_t size) {
        auto* const writer = static_cast<PngWriter*>(png_get_io_ptr(png));
        if (!writer->bytes.append(std::as_bytes(std::span{data, size}))) {
            writer->code = ErrorCode::out_of_memory;
            png_error(png, "no memory for the file");
        }
    }

    Buffer<std::byte> bytes;
};

Result<Buffer<std::byte>> encode(const Picture& picture, Allocator allocator) {
    PngWriter writer{allocator};
    ELEVATION_TRY(writer.run([&] {
        png_set_write_fn(writer.png, &writer, PngWriter::append, [](png_structp) {});
        png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(picture.size.width),
                     static_cast<png_uint_32>(picture.size.height), picture.depth, picture.colour_type,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(writer.png, writer.info);
        const std::size_t row_bytes = png_get_rowbytes(writer.png, writer.info);
        for (std::size_t y = 0; y < static_cast<std::size_t>(picture.size.height); ++y) {
            png_write_row(writer.png, static_cast<png_const_bytep>(picture.rows) + y * row_bytes);
        }
        png_write_end(writer.png, nullptr);
    }));
    return std::move(writer.bytes);
}

} // namespace

Result<Buffer<std::byte>> encode_png16(Samples<const float> heights, HeightRange range, Allocator allocator) {
    ELEVATION_TRY(detail::require_within(heights.cells(), range));
    const Grid<const float> cells = heights.cells().flipped();
    bool has_gaps = false;
    for (std::int32_t y = 0; y < cells.height(); ++y) {
        has_gaps |=
            std::any_of(cells.row(y), cells.row(y) + cells.width(), [](float height) { return is_missing(height); });
    }
    const std::size_t pixel_bytes = has_gaps ? 4 : 2;
    Buffer<std::byte> rows{allocator};
    ELEVATION_TRY(rows.resize(cells.size().area() * pixel_bytes));
    std::byte* pixel = rows.data();
    for (std::int32_t y = 0; y < cells.height(); ++y) {
        for (std::int32_t x = 0; x < cells.width(); ++x, pixel += pixel_bytes) {
            if (const float height = cells[{x, y}]; !is_missing(height)) {
                detail::write_number<std::uint16_t, std::endian::big>(pixel, detail::to_16_bits(range, height));
                std::fill(pixel + 2, pixel + pixel_bytes, std::byte{0xFF});
            }
        }
    }
    return encode({rows.data(), cells.size(), 16, has_gaps ? PNG_COLOR_TYPE_GRAY_ALPHA : PNG_COLOR_TYPE_GRAY},
                  allocator);
}

Status save_png(std::string_view path, std::span<const std::uint8_t> pixels, Size size, PixelFormat format) {
    const auto channels = static_cast<std::uint64_t>(format);
    if (size.empty() || (format != PixelFormat::grey && format != PixelFormat::rgb && format != PixelFormat::rgba)) {
        return Error{ErrorCode::invalid_argument, "a picture cannot be ", size, " with ", channels, " channels"};
    }
    const std::uint64_t needed =
        static_cast<std::uint64_t>(size.width) * static_cast<std::uint64_t>(size.height) * channels;
    if (pixels.size() != needed) {
        return Error{ErrorCode::size_mismatch, "pixels has ", pixels.size(), " bytes, and ", size, " needs ", needed};
    }
    const int colour_type = format == PixelFormat::grey  ? PNG_COLOR_TYPE_GRAY
                            : format == PixelFormat::rgb ? PNG_COLOR_TYPE_RGB
                                                         : PNG_COLOR_TYPE_RGB_ALPHA;
    return write_file(path, encode({pixels.data(), size, 8, colour_type}, {}));
}

} // namespace elevation
