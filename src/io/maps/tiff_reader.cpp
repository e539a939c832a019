#include <elevation/detail/base/bytes.hpp>
#include <elevation/io/tiff.hpp>

#include "geotiff.hpp"
#include "half_float.hpp"
#include "pixel_decoder.hpp"
#include "placement.hpp"

namespace elevation {
namespace {

using detail::TiffFile;
using ReadSample = double (*)(const std::byte*);

template <class T>
double read_sample(const std::byte* from) {
    return static_cast<double>(detail::read_number<T, std::endian::native>(from));
}

/// Null for a kind that does not fill a whole type.
ReadSample sample_reader(std::uint16_t format, std::uint16_t bits) {
    if (format == SAMPLEFORMAT_IEEEFP) {
        return bits == 16   ? detail::read_half
               : bits == 32 ? read_sample<float>
               : bits == 64 ? read_sample<double>
                            : nullptr;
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
    ReadSample read = nullptr; ///< Null for integers of an odd width, which are packed with their high bits first.
    std::uint16_t format = 0;
    std::size_t bits = 0; ///< Of a sample.
    double white = 0;
    std::size_t channels = 0;           ///< Those that make up a height.
    std::array<std::size_t, 4> bands{}; ///< Where each channel is.
    std::size_t planes = 0;             ///< Blocks to read for one place: one, or one a channel.
    std::size_t pixel_bits = 0;         ///< In one plane.
    Size block{};
    std::size_t row_bytes = 0;
    std::size_t block_bytes = 0;

    [[nodiscard]] double sample_at(const std::byte* row, std::size_t bit) const {
        if (read != nullptr) {
            return read(row + bit / 8);
        }
        std::uint64_t window = 0;
        const std::size_t end = (bit + bits + 7) / 8;
        for (std::size_t at = bit / 8; at < end; ++at) {
            window = window << 8U | static_cast<std::uint8_t>(row[at]);
        }
        const std::uint64_t span = std::uint64_t{1} << bits;
        const std::uint64_t value = (window >> (end * 8 - bit - bits)) % span;
        const bool negative = format == SAMPLEFORMAT_INT && value >= span / 2;
        return static_cast<double>(value) - static_cast<double>(negative ? span : 0);
    }
};

constexpr std::string_view convert_it = ": convert it with gdal_translate -b 1 -ot Float32 IN OUT.tif";

Status read_samples(const TiffFile& file, Layout& layout) {
    const auto bits = file.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = file.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const auto bands = file.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const auto compression = file.number<std::uint16_t>(TIFFTAG_COMPRESSION);
    auto photometric = file.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (TIFFIsCODECConfigured(compression) == 0 || compression == COMPRESSION_OJPEG) {
        return Error{ErrorCode::unsupported, "its compression, number ", compression, ", cannot be read", convert_it};
    }
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
        TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    layout.read = sample_reader(format, bits);
    // Programs disagree on the order of the bytes in 24 bits.
    const bool packed =
        (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT) && bits > 0 && bits < 32 && bits != 24;
    const std::size_t colours = photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if ((layout.read == nullptr && !packed) || photometric > PHOTOMETRIC_MASK || bands < colours) {
        return Error{ErrorCode::unsupported,
                     "its samples cannot be read as heights: ",
                     bands,
                     " bands of ",
                     bits,
                     " bits, in sample format ",
                     format,
                     " and colour model ",
                     photometric,
                     convert_it};
    }
    layout.channels = colours;
    layout.bands = {0, 1, 2};
    std::uint16_t extra_count = 0;
    std::uint16_t* extras = nullptr;
    TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    for (std::size_t extra = 0; extra < extra_count && colours + extra < bands; ++extra) {
        if (extras[extra] != EXTRASAMPLE_UNSPECIFIED && layout.channels == colours) {
            layout.bands[layout.channels++] = colours + extra;
        }
    }
    const bool separate = file.number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    layout.format = format;
    layout.bits = bits;
    layout.white = format == SAMPLEFORMAT_UINT && bits <= 16 ? std::ldexp(1, bits) - 1 : 0;
    layout.planes = separate ? layout.channels : 1;
    layout.pixel_bits = layout.bits * (separate ? 1U : bands);
    return {};
}

/// The most bytes that one byte of the file can stand for. Most codecs pack flat ground without bound, and a sparse
/// file leaves it out.
std::uint64_t best_ratio(const TiffFile& file) {
    TIFF* const tiff = file.handle();
    const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (std::uint32_t block = 0; block < detail::smaller(blocks, 1U << 20U); ++block) {
        if (TIFFGetStrileByteCount(tiff, block) == 0) {
            return UINT64_MAX;
        }
    }
    switch (file.number<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return detail::deflate_ratio;
    case COMPRESSION_LZW: return 4096;
    default: return UINT64_MAX;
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
    const std::uint64_t row_bytes = (std::uint64_t{across} * layout.pixel_bits + 7) / 8;
    const std::uint64_t block_bytes = row_bytes * down;
    const std::uint64_t area = layout.size.area();
    const std::uint64_t budget = area * sizeof(float) + block_bytes * layout.planes;
    ELEVATION_TRY(
        detail::admit_bytes({.max_bytes = detail::smaller<std::uint64_t>(limits.max_bytes, PTRDIFF_MAX)}, budget));
    ELEVATION_TRY(
        detail::require_room(file_bytes, best_ratio(file), detail::larger(area * layout.pixel_bits / 8, block_bytes)));
    layout.block = {static_cast<std::int32_t>(across), static_cast<std::int32_t>(down)};
    layout.row_bytes = static_cast<std::size_t>(row_bytes);
    layout.block_bytes = static_cast<std::size_t>(block_bytes);
    return layout;
}

/// Decodes the block that holds `area`. False if a sparse file leaves it out.
Result<bool> read_block(const TiffFile& file, const Layout& layout, Rect area, std::span<std::byte> into) {
    TIFF* const tiff = file.handle();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const auto x = static_cast<std::uint32_t>(area.x0);
    const auto y = static_cast<std::uint32_t>(area.y0);
    const std::size_t used_bytes = static_cast<std::size_t>(area.size().height) * layout.row_bytes;
    const auto wanted = static_cast<tmsize_t>(tiled ? layout.block_bytes : used_bytes);
    for (std::size_t plane = 0; plane < layout.planes; ++plane) {
        const auto band = static_cast<std::uint16_t>(layout.bands[plane]);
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

using Pixel = detail::PixelDecoder::Pixel;

/// Calls `visit(pixel, height)` for each pixel of the current image, with its place in `heights`. A block that a
/// sparse file leaves out is full of `absent`.
template <class Visit>
Status for_each_pixel(const TiffFile& file, const Layout& layout, double absent, CornerLayer<float>& heights,
                      Allocator allocator, Visit visit) {
    Buffer<std::byte> block{allocator};
    ELEVATION_TRY(block.resize(layout.block_bytes * layout.planes));
    const CornerGrid<float> picture = heights.grid().flipped();
    const bool separate = layout.planes > 1;
    for (std::int32_t top = 0; top < layout.size.height; top += layout.block.height) {
        for (std::int32_t left = 0; left < layout.size.width; left += layout.block.width) {
            const Rect area = Rect::at({left, top}, layout.block).clipped(Rect::of(layout.size));
            bool stored = false;
            ELEVATION_TRY(assign(stored, read_block(file, layout, area, block)));
            Pixel pixel{absent, absent, absent, absent};
            const std::byte* row = block.data();
            for (std::int32_t y = area.y0; y < area.y1; ++y, row += layout.row_bytes) {
                std::size_t bit = 0;
                for (std::int32_t x = area.x0; x < area.x1; ++x, bit += layout.pixel_bits) {
                    for (std::size_t channel = 0; stored && channel < layout.channels; ++channel) {
                        pixel[channel] = separate ? layout.sample_at(row + channel * layout.block_bytes, bit)
                                                  : layout.sample_at(row, bit + layout.bands[channel] * layout.bits);
                    }
                    visit(pixel, picture[{x, y}]);
                }
            }
        }
    }
    return {};
}

/// The samples that a no-data value stands for, since the tag's text and the samples are rounded differently.
class NoData {
public:
    NoData(std::optional<double> stated, const Layout& layout) : marker_(stated.value_or(missing_height)) {
        if (layout.format != SAMPLEFORMAT_IEEEFP) {
            return;
        }
        constexpr double beyond_any_height = 1e30;
        const double size = detail::magnitude(marker_);
        slack_ = size > beyond_any_height || layout.bits == 16 ? size / 1024 : 0;
        slack_ = is_missing(slack_) ? 0 : slack_;
        marker_ = layout.bits == 32 && slack_ == 0 ? detail::to_height(marker_) : marker_;
    }

    [[nodiscard]] double marker() const { return marker_; }
    [[nodiscard]] bool covers(double sample) const { return detail::magnitude(sample - marker_) <= slack_; }

private:
    double marker_;
    double slack_ = 0;
};

/// The current image of `file` is the mask, in which 0 hides a sample.
Status apply_mask(const TiffFile& file, std::size_t file_bytes, Heightmap& picture, const Limits& limits,
                  Allocator allocator) {
    Layout layout;
    ELEVATION_TRY(assign(layout, read_layout(file, file_bytes, limits)));
    if (layout.size != picture.heights.size()) {
        return Error{ErrorCode::size_mismatch, "the mask is ", layout.size, ", and the picture is ",
                     picture.heights.size()};
    }
    return for_each_pixel(file, layout, 0, picture.heights, allocator,
                          [](const Pixel& pixel, float& height) { height = pixel[0] == 0 ? missing_height : height; });
}

/// Moves on to the first image's mask, past any overviews. False if it has none.
Result<bool> find_mask(const TiffFile& file) {
    while (TIFFLastDirectory(file.handle()) == 0) {
        if (TIFFReadDirectory(file.handle()) == 0) {
            return file.failure();
        }
        const auto kind = file.number<std::uint32_t>(TIFFTAG_SUBFILETYPE);
        if ((kind & FILETYPE_REDUCEDIMAGE) == 0) {
            return (kind & FILETYPE_MASK) != 0;
        }
    }
    return false;
}

} // namespace

Status detail::apply_mask_file(std::span<const std::byte> bytes, Heightmap& picture, const Limits& limits,
                               Allocator allocator) {
    if (bytes.empty()) {
        return {};
    }
    TiffFile file;
    Status status = file.open(bytes, limits);
    status = status ? apply_mask(file, bytes.size(), picture, limits, allocator) : status;
    return status ? status : status.error().within("the .msk beside it");
}

Result<Heightmap> detail::read_tiff(std::span<const std::byte> bytes, const Sidecars& sidecars,
                                    const ReadOptions& options, Allocator allocator) {
    TiffFile file;
    Layout layout;
    RasterNotes notes;
    ELEVATION_TRY(file.open(bytes, options.limits));
    ELEVATION_TRY(assign(layout, read_layout(file, bytes.size(), options.limits)));
    ELEVATION_TRY(assign(notes, read_geo_tags(file)));
    ELEVATION_TRY(note_sidecars(sidecars, notes));
    PixelDecoder decoder{options.encoding, layout.channels, notes.is_scaled() ? 0 : layout.white};
    ELEVATION_TRY(decoder.require_fit());

    Heightmap picture;
    ELEVATION_TRY(assign(picture.heights, CornerLayer<float>::create(layout.size, 0, allocator)));
    const NoData no_data{notes.no_data, layout};
    const auto convert = [&](const Pixel& pixel, float& height) {
        const bool missing =
            no_data.covers(pixel[0]) && (layout.channels < 3 || (no_data.covers(pixel[1]) && no_data.covers(pixel[2])));
        height = missing ? missing_height : to_height(decoder.height(pixel) * notes.scale + notes.offset);
    };
    ELEVATION_TRY(
        for_each_pixel(file, layout, notes.no_data ? no_data.marker() : 0, picture.heights, allocator, convert));
    decoder.describe(picture);

    bool masked = false;
    ELEVATION_TRY(assign(masked, find_mask(file)));
    ELEVATION_TRY(masked ? apply_mask(file, bytes.size(), picture, options.limits, allocator)
                         : apply_mask_file(sidecars.mask, picture, options.limits, allocator));
    return place_picture(std::move(picture), notes, options, allocator);
}

Result<Heightmap> decode_tiff(std::span<const std::byte> bytes, const ReadOptions& options, Allocator allocator) {
    return detail::read_tiff(bytes, {}, options, allocator);
}

} // namespace elevation
