#include "geotiff.hpp"

#include "geodesy/geodesy.hpp"

#include <algorithm>

namespace elevation::detail {
namespace {

namespace tag = geo_tag;

void note_model_tags(const TiffFile& file, const GeoKeys& keys, RasterNotes& notes) {
    const std::span<const double> scale = file.array<double>(tag::pixel_scale, TIFF_DOUBLE);
    const std::span<const double> ties = file.array<double>(tag::tie_points, TIFF_DOUBLE);
    const std::span<const double> matrix = file.array<double>(tag::transformation, TIFF_DOUBLE);
    std::array<double, 6> tie{}; // A column, row and sample, and then their x, y and z.
    std::copy_n(ties.begin(), ties.size() >= tie.size() ? tie.size() : 0, tie.begin());
    if (scale.size() >= 2 && (scale[0] != 0 || matrix.empty())) {
        // Some writers give the step south a sign, and still put the north row first.
        const double step = magnitude(scale[1]);
        notes.transform = PixelTransform{tie[3] - tie[0] * scale[0], scale[0], 0, tie[4] + tie[1] * step, 0, -step};
        // As in GDAL, the third figures count only beside a vertical system: other writers leave anything there.
        if (keys.has_vertical && scale.size() >= 3 && scale[2] != 0) {
            notes.scale = scale[2];
            notes.offset = tie[5] - tie[2] * scale[2];
        }
    } else if (matrix.size() >= 8) {
        notes.transform = PixelTransform{matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]};
    }
    if (notes.transform && keys.pixel_is_point) {
        notes.transform->move_to_corner();
    }
    notes.has_control_points =
        ties.size() > tie.size() || !file.array<double>(TIFFTAG_RPCCOEFFICIENT, TIFF_DOUBLE).empty();
}

PictureTurn turn_named(std::uint16_t orientation) {
    if (orientation < ORIENTATION_TOPLEFT || orientation > ORIENTATION_LEFTBOT) {
        return {};
    }
    const int corner = (orientation - 1) % 4; // Of the first pixel, clockwise from the top left.
    return {orientation >= ORIENTATION_LEFTTOP, corner == 1 || corner == 2, corner < 2};
}

} // namespace

Result<RasterNotes> read_geo_tags(const TiffFile& file) {
    RasterNotes notes{.turn = turn_named(file.number<std::uint16_t>(TIFFTAG_ORIENTATION)),
                      .no_data = number_in(file.text(tag::gdal_no_data))};
    const GeoKeyTags tags{file.array<std::uint16_t>(tag::key_directory, TIFF_SHORT),
                          file.array<double>(tag::key_numbers, TIFF_DOUBLE), file.text(tag::key_text)};
    GeoKeys keys;
    if (const Status status = tags.directory.size() > 4 ? assign(keys, read_geo_keys(tags)) : Status{}; !status) {
        notes.system_fault = status.error();
    }
    notes.system = keys.system;
    note_model_tags(file, keys, notes);
    ELEVATION_TRY(note_gdal_metadata(file.text(tag::gdal_metadata), notes));
    return notes;
}

} // namespace elevation::detail
