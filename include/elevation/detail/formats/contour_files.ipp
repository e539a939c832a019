#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/contour_text.hpp>
#include <elevation/formats/contour_files.hpp>

namespace elevation {

ELEVATION_API Result<Buffer<std::byte>> encode_svg(const Contours& contours, Size tiles, const SvgOptions& options,
                                                   Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(require_contours(contours));
    ELEVATION_TRY(detail::require_map_size(tiles));
    ELEVATION_TRY(detail::require_between("pixels_per_tile", options.pixels_per_tile, 1e-3, 1e3));
    ELEVATION_TRY(require_amount("major_interval", options.major_interval));
    ELEVATION_TRY(require_height("major_base", options.major_base));

    const double pixel = 1 / options.pixels_per_tile;
    detail::ByteWriter out{allocator};
    out.text(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", tiles.width * options.pixels_per_tile,
             R"(" height=")", tiles.height * options.pixels_per_tile, R"(" viewBox="0 0 )", tiles.width, " ",
             tiles.height, "\">\n", R"(<g fill="none" stroke="#7a4a21" stroke-linejoin="round">)", "\n");
    for (const Contour& line : contours.lines) {
        const double multiple =
            options.major_interval > 0 ? (line.height - options.major_base) / options.major_interval : 0.5;
        const bool major = detail::magnitude(multiple - std::round(multiple)) < 1e-6;
        out.text("<path class=\"", major ? "major" : "minor", "\" data-height=\"", written_height(line),
                 "\" stroke-width=\"", to_places(major ? 1.4 * pixel : 0.6 * pixel, 1e6), "\" d=\"");
        const char* before = "M";
        for (const Point2 point : contours.points_of(line).first(line.count - (line.closed ? 1 : 0))) {
            out.text(std::exchange(before, "L"), to_places(point.x, 1e3), " ", to_places(tiles.height - point.y, 1e3));
        }
        out.text(line.closed ? "Z" : "", "\"/>\n");
    }
    out.text("</g>\n</svg>\n");
    return out.finish();
}

ELEVATION_API Result<Buffer<std::byte>> encode_geojson(const Contours& contours, const GeoJsonOptions& options,
                                                       Allocator allocator) {
    using namespace detail::survey;
    ELEVATION_TRY(require_contours(contours));
    ELEVATION_TRY(detail::require_between("cell_size", options.cell_size, 1e-12, 1e6));
    ELEVATION_TRY(require_finite_point("origin", options.origin));

    detail::ByteWriter out{allocator};
    out.text(R"({"type":"FeatureCollection","features":[)");
    const char* before_feature = "\n";
    for (const Contour& line : contours.lines) {
        out.text(std::exchange(before_feature, ",\n"), R"({"type":"Feature","properties":{"elevation":)",
                 written_height(line), R"(},"geometry":{"type":"LineString","coordinates":[)");
        const char* before = "[";
        for (const Point2 point : contours.points_of(line)) {
            out.text(std::exchange(before, ",["), options.origin.x + point.x * options.cell_size, ",",
                     options.origin.y + point.y * options.cell_size, "]");
        }
        out.text("]}}");
    }
    out.text("\n]}\n");
    return out.finish();
}

} // namespace elevation
