#include <elevation/detail/base/bytes.hpp>
#include <elevation/io/tiff.hpp>

#include "geotiff.hpp"
#include "pixel_decoder.hpp"

namespace elevation {
namespace {

using detail::TiffFile;
using ReadSample = double (*)(const std::byte*);

template <class T>
double read_sample(const std::byte* from) {
    return static_cast<double>(detail::read_number<T, std::endian::native>(from));
}

double read_half(const std::byte* from) {
    const auto bits = detail::read_number<std::uint16_t, std::endian::native>(from);
    const int exponent = bits / 1024 % 32;
    const int fraction = bits % 1024;
    const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    return exponent == 31 ? missing_height : bits >= 0x8000 ? -size : size;
}

/// Null for a kind that cannot be read.
ReadSample sample_reader(std::uint16_t format, std::uint16_t bits) {
    if (format == SAMPLEFORMAT_IEEEFP) {
        return bits == 16 ? read_half : bits == 32 ? read_sample<float> : bits == 64 ? read_sample<double> : nullptr;
    }
    const bool is_signed = format == SAMPLEFORMAT_INT;
    switch (is_signed || format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID ? bits : 0) {
    case 8: return is_signed ? read_sample<std::int8_t> : read_sample<std::uint8_t>;
    case 16: return is_signed ? read_sample<std::int16_t> : read_sample<std::uint16_t>;
    case 32: return is_signed ? read_sample<std::int32_t> : read_sample<std::uint32_t>;
    case 64: return is_signed ? read_sample<std::int64_t> : read_sample<std::uint64_t>;
    default: return nullptr;
    }
}

/// How the samples lie in the file. A block is a strip or a tile.
struct Layout {
    Size size{};
    ReadSample read = nullptr;
    double white = 0;
    bool single_floats = false;
    std::size_t sample_bytes = 0;
    std::size_t channels = 0; ///< Those that make up a height.
    std::size_t planes = 0;   ///< Blocks to read for one place: one, or one a channel.
    std::size_t pixel_bytes = 0;
    Size block{};
    std::size_t block_bytes = 0;
};

Status read_samples(const TiffFile& file, Layout& layout) {
    const auto bits = file.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = file.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const auto bands = file.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto compression = file.number<std::uint16_t>(TIFFTAG_COMPRESSION);
    auto photometric = file.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (TIFFIsCODECConfigured(compression) == 0 || compression == COMPRESSION_OJPEG) {
        return Error{ErrorCode::unsupported, "its compression, number ", compression, ", cannot be read"};
    }
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
        TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    layout.read = sample_reader(format, bits);
    const std::size_t colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if (layout.read == nullptr || photometric > PHOTOMETRIC_PALETTE || bands < colours) {
        return Error{ErrorCode::unsupported,
                     "its samples cannot be read as heights: ",
                     bands,
                     " bands of ",
                     bits,
                     " bits, in sample format ",
                     format,
                     " and colour model ",
                     photometric};
    }
    std::uint16_t extra_count = 0;
    std::uint16_t* extras = nullptr;
    TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const bool has_alpha = bands > colours && extra_count > 0 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    const bool separate = file.number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    layout.white = format == SAMPLEFORMAT_UINT && bits <= 16 ? std::ldexp(1, bits) - 1 : 0;
    layout.single_floats = format == SAMPLEFORMAT_IEEEFP && bits == 32;
    layout.sample_bytes = bits / 8U;
    layout.channels = colours + (has_alpha ? 1 : 0);
    layout.planes = separate ? layout.channels : 1;
    layout.pixel_bytes = layout.sample_bytes * (separate ? 1U : bands);
    return {};
}

/// The most bytes that one byte of the file can stand for.
std::uint64_t best_ratio(const TiffFile& file) {
    TIFF* const tiff = file.handle();
    const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    constexpr std::uint64_t any_ratio = 1U << 16U;
    for (std::uint32_t block = 0; blocks > 1 && block < detail::smaller(blocks, 1U << 20U); ++block) {
        if (TIFFGetStrileByteCount(tiff, block) == 0) {
            return any_ratio;
        }
    }
    switch (file.number<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return detail::deflate_ratio;
    case COMPRESSION_LZW: return 4096;
    default: return any_ratio;
    }
}

Result<Layout> read_layout(const TiffFile& file, std::size_t file_bytes, const Limits& limits) {
    const auto width = file.number<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = file.number<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    ELEVATION_TRY(detail::admit_samples(limits, width, height));
    Layout layout{.size = {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)}};
    ELEVATION_TRY(read_samples(file, layout));

    const bool tiled = TIFFIsTiled(file.handle()) != 0;
    const std::uint32_t across = tiled ? file.number<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::uint32_t down = tiled ? file.number<std::uint32_t>(TIFFTAG_TILELENGTH)
                                     : detail::smaller(file.number<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    if (detail::smaller(across, down) == 0 || detail::larger(across, down) > 2 * max_side) {
        return Error{ErrorCode::corrupt, "the TIFF is damaged: its blocks are ", across, " x ", down};
    }
    const std::uint64_t block_bytes = std::uint64_t{across} * down * layout.pixel_bytes;
    const std::uint64_t area = layout.size.area();
    const std::uint64_t budget = area * sizeof(float) + block_bytes * layout.planes;
    ELEVATION_TRY(
        detail::admit_bytes({.max_bytes = detail::smaller<std::uint64_t>(limits.max_bytes, PTRDIFF_MAX)}, budget));
    ELEVATION_TRY(
        detail::require_room(file_bytes, best_ratio(file), detail::larger(area * layout.pixel_bytes, block_bytes)));
    layout.block = {static_cast<std::int32_t>(across), static_cast<std::int32_t>(down)};
    layout.block_bytes = static_cast<std::size_t>(block_bytes);
    return layout;
}

/// Decodes the block that holds `area`. False if a sparse file leaves it out.
Result<bool> read_block(const TiffFile& file, const Layout& layout, Rect area, std::span<std::byte> into) {
    TIFF* const tiff = file.handle();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const auto x = static_cast<std::uint32_t>(area.x0);
    const auto y = static_cast<std::uint32_t>(area.y0);
    const std::size_t used_bytes = Size{layout.block.width, area.size().height}.area() * layout.pixel_bytes;
    const auto wanted = static_cast<tmsize_t>(tiled ? layout.block_bytes : used_bytes);
    for (std::size_t plane = 0; plane < layout.planes; ++plane) {
        const auto band = static_cast<std::uint16_t>(plane);
        const std::uint32_t block = tiled ? TIFFComputeTile(tiff, x, y, 0, band) : TIFFComputeStrip(tiff, y, band);
        if (TIFFGetStrileByteCount(tiff, block) == 0 && TIFFGetStrileOffset(tiff, block) == 0) {
            return false;
        }
        std::byte* const out = &into[plane * layout.block_bytes];
        if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, block, out, wanted) != wanted) {
            return file.failure();
        }
    }
    return true;
}

/// `block` is null for one that was left out, which holds no data or zeros.
void convert_block(const std::byte* block, const Layout& layout, const detail::GeoTags& tags, Rect area,
                   detail::PixelDecoder& decoder, CornerGrid<float> out) {
    const std::size_t channel_step = layout.planes > 1 ? layout.block_bytes : layout.sample_bytes;
    const double stated = tags.no_data.value_or(missing_height);
    const double marker = layout.single_floats ? detail::to_height(stated) : stated;
    detail::PixelDecoder::Pixel pixel{};
    pixel.fill(tags.no_data ? marker : 0);
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        std::size_t at = Size{layout.block.width, y - area.y0}.area() * layout.pixel_bytes;
        for (std::int32_t x = area.x0; x < area.x1; ++x, at += layout.pixel_bytes) {
            for (std::size_t channel = 0; block != nullptr && channel < layout.channels; ++channel) {
                pixel[channel] = layout.read(block + at + channel * channel_step);
            }
            const bool missing =
                pixel[0] == marker && (layout.channels < 3 || (pixel[1] == marker && pixel[2] == marker));
            out[{tags.east_first ? out.width() - 1 - x : x, y}] =
                missing ? missing_height : detail::to_height(decoder.height(pixel) * tags.scale + tags.offset);
        }
    }
}

} // namespace

Result<Heightmap> decode_tiff(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator) {
    TiffFile file;
    Layout layout;
    detail::GeoTags tags;
    Heightmap heightmap;
    ELEVATION_TRY(file.open(bytes, options.limits));
    ELEVATION_TRY(assign(layout, read_layout(file, bytes.size(), options.limits)));
    ELEVATION_TRY(assign(tags, detail::read_geo_tags(file, layout.size, options, heightmap)));
    const bool scaled = tags.scale != 1 || tags.offset != 0;
    detail::PixelDecoder decoder{options.encoding, layout.channels, scaled ? 0 : layout.white};
    ELEVATION_TRY(decoder.require_fit());

    Buffer<std::byte> block{allocator};
    ELEVATION_TRY(block.resize(layout.block_bytes * layout.planes));
    ELEVATION_TRY(assign(heightmap.heights, CornerLayer<float>::create(layout.size, 0, allocator)));
    const CornerGrid<float> picture = detail::top_row_first(heightmap.heights, options.image_origin);
    for (std::int32_t y = 0; y < layout.size.height; y += layout.block.height) {
        for (std::int32_t x = 0; x < layout.size.width; x += layout.block.width) {
            const Rect area = Rect::at({x, y}, layout.block).clipped(Rect::of(layout.size));
            bool stored = false;
            ELEVATION_TRY(assign(stored, read_block(file, layout, area, block)));
            convert_block(stored ? block.data() : nullptr, layout, tags, area, decoder,
                          tags.south_first ? picture.flipped() : picture);
        }
    }
    decoder.describe(heightmap);
    return detail::finish_heightmap(std::move(heightmap), options, allocator);
}

} // namespace elevation
