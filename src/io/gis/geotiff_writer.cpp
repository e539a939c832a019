#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/io/gis_files.hpp>

#include "maps/geotiff.hpp"
#include "place.hpp"
#include "projection.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <memory>

namespace elevation {
namespace {

namespace tag = detail::geo_tag;

/// A file in memory for libtiff to write.
struct TiffSink {
    Buffer<std::byte> bytes;
    std::size_t position = 0;
    Status status{};

    static TiffSink& of(thandle_t handle) { return *static_cast<TiffSink*>(handle); }

    static tmsize_t write(thandle_t handle, void* from, tmsize_t size) {
        TiffSink& sink = of(handle);
        const std::span<const std::byte> added{static_cast<const std::byte*>(from), static_cast<std::size_t>(size)};
        Status grown = sink.bytes.resize(detail::larger(sink.bytes.size(), sink.position));
        const std::size_t within = grown ? detail::smaller(added.size(), sink.bytes.size() - sink.position) : 0;
        grown = grown ? sink.bytes.append(added.subspan(within)) : grown;
        if (!grown) {
            sink.status = grown;
            return -1;
        }
        std::copy_n(added.begin(), within, sink.bytes.begin() + sink.position);
        sink.position += added.size();
        return size;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        TiffSink& sink = of(handle);
        sink.position = static_cast<std::size_t>(offset) + (from == SEEK_CUR   ? sink.position
                                                            : from == SEEK_END ? sink.bytes.size()
                                                                               : 0);
        return sink.position;
    }

    /// Returning 1 keeps a message from the handlers that print.
    static int hush(TIFF* /*tiff*/, void* /*handle*/, const char* /*module*/, const char* /*format*/,
                    std::va_list /*values*/) {
        return 1;
    }

    std::unique_ptr<TIFF, void (*)(TIFF*)> open(bool big) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options{TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree};
        if (!options) {
            return {nullptr, TIFFClose};
        }
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), hush, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), hush, nullptr);
        return {TIFFClientOpenExt(
                    "GeoTIFF", big ? "w8l" : "wl", this, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, write,
                    seek, [](thandle_t) { return 0; }, [](thandle_t handle) { return toff_t{of(handle).bytes.size()}; },
                    nullptr, nullptr, options.get()),
                TIFFClose};
    }
};

/// libtiff may know the tag already, from libgeotiff or GDAL or by itself, and then takes it in that form.
bool set_array(TIFF* tiff, std::uint32_t tag, TIFFDataType type, const void* values, std::size_t count) {
    if (TIFFFindField(tiff, tag, TIFF_ANY) == nullptr) {
        const TIFFFieldInfo field{
            tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, type != TIFF_ASCII, const_cast<char*>("GeoTIFF")};
        TIFFMergeFieldInfo(tiff, &field, 1);
    }
    const TIFFField* const field = TIFFFindField(tiff, tag, TIFF_ANY);
    return field != nullptr &&
           (TIFFFieldPassCount(field) != 0 ? TIFFSetField(tiff, tag, static_cast<int>(count), values)
                                           : TIFFSetField(tiff, tag, values)) == 1;
}

bool set_text(TIFF* tiff, std::uint32_t tag, const char* text) {
    return set_array(tiff, tag, TIFF_ASCII, text, std::strlen(text) + 1);
}

bool describe_samples(TIFF* tiff, Size size) {
    const auto set = [tiff](std::uint32_t tag, std::int32_t value) { return TIFFSetField(tiff, tag, value) == 1; };
    constexpr std::int32_t strip_samples = 16384;
    return set(TIFFTAG_IMAGEWIDTH, size.width) && set(TIFFTAG_IMAGELENGTH, size.height) &&
           set(TIFFTAG_BITSPERSAMPLE, 32) && set(TIFFTAG_SAMPLESPERPIXEL, 1) &&
           set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP) && set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
           set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           set(TIFFTAG_ROWSPERSTRIP, detail::larger(strip_samples / size.width, 1)) &&
           set(TIFFTAG_COMPRESSION,
               TIFFIsCODECConfigured(COMPRESSION_ADOBE_DEFLATE) != 0 ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE) &&
           set_text(tiff, tag::gdal_no_data, "nan");
}

/// `first` is where the first pixel's middle lies if the keys call it a point, and otherwise its north-west corner.
bool describe_place(TIFF* tiff, const Georeference& place, Point2 first, const detail::WrittenKeys& keys) {
    const std::array<double, 3> scale{place.step_x, place.step_y, keys.has_vertical ? 1.0 : 0.0};
    const std::array<double, 6> tie{0, 0, 0, first.x, first.y, 0};
    const bool placed = set_array(tiff, tag::pixel_scale, TIFF_DOUBLE, scale.data(), scale.size()) &&
                        set_array(tiff, tag::tie_points, TIFF_DOUBLE, tie.data(), tie.size());
    if (!placed || keys.directory.empty()) {
        return placed;
    }
    return set_array(tiff, tag::key_directory, TIFF_SHORT, keys.directory.data(), keys.directory.size()) &&
           (keys.text.empty() || set_text(tiff, tag::key_text, keys.text.c_str())) &&
           set_text(tiff, tag::gdal_metadata,
                    R"(<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">metre</Item></GDALMetadata>)");
}

bool write_rows(TIFF* tiff, Grid<const float> north_first, std::span<float> row) {
    for (std::int32_t y = 0; y < north_first.height(); ++y) {
        std::transform(north_first.row(y), north_first.row(y) + row.size(), row.begin(),
                       [](float height) { return is_missing(height) ? missing_height : height; });
        if (TIFFWriteScanline(tiff, row.data(), static_cast<std::uint32_t>(y), 0) != 1) {
            return false;
        }
    }
    return TIFFFlush(tiff) == 1;
}

} // namespace

Result<Buffer<std::byte>> encode_geotiff(Samples<const float> heights, const Georeference& place, Allocator allocator) {
    if (heights.empty()) {
        return Error{ErrorCode::invalid_argument, "heights is absent, so there is nothing to write"};
    }
    const Size size = heights.size();
    ELEVATION_TRY(detail::require_grid("heights", heights.cells(), size));
    ELEVATION_TRY(detail::require_placed(place));
    // Only a key can call a pixel a point.
    const bool as_points = heights.placement() == Placement::corners && !place.system.empty();
    detail::WrittenKeys keys;
    ELEVATION_TRY(place.system.empty() ? Status{}
                                       : assign(keys, detail::geo_keys_of(detail::system_text(place), as_points)));
    const Point2 middle = heights.position(0, size.height - 1);
    const Point2 first = detail::coordinates_of(place, as_points ? middle : Point2{middle.x - 0.5, middle.y + 0.5});

    Buffer<float> row{allocator};
    ELEVATION_TRY(row.resize(static_cast<std::size_t>(size.width)));
    TiffSink sink{Buffer<std::byte>{allocator}};
    constexpr std::size_t most_for_plain_tiff = 1'000'000'000; // Samples. Its offsets have 32 bits.
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff = sink.open(size.area() > most_for_plain_tiff);
    const bool written = tiff && describe_samples(tiff.get(), size) && describe_place(tiff.get(), place, first, keys) &&
                         write_rows(tiff.get(), heights.cells().flipped(), row);
    tiff.reset();
    ELEVATION_TRY(sink.status);
    if (!written) {
        return Error{ErrorCode::io, "libtiff failed to write a GeoTIFF of ", size};
    }
    return std::move(sink.bytes);
}

} // namespace elevation
