#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/formats/contour_text.hpp>
#include <elevation/detail/formats/wgs84.hpp>
#include <elevation/formats/asc.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/gis_files.hpp>

#include "maps/file_format.hpp"
#include "place.hpp"
#include "projection.hpp"
#include "system/file_system.hpp"

namespace elevation {
namespace {

/// A line in longitude and latitude, in pieces none of which crosses the antimeridian.
class GlobeLine {
public:
    explicit GlobeLine(Allocator allocator) : points_(allocator), starts_(allocator) {}

    Status cut(std::span<const Point2> line) {
        points_.clear();
        starts_.clear();
        // Longitudes run on past 180 here, so that each step goes the short way round.
        Point2 from = line.front();
        for (Point2 to : line.subspan(1)) {
            to.x -= 360 * std::round((to.x - from.x) / 360);
            const double meridian = 360 * std::round((from.x + to.x - 360) / 720) + 180;
            if ((from.x - meridian) * (to.x - meridian) < 0) {
                const Point2 crossing{meridian, from.y + (to.y - from.y) * (meridian - from.x) / (to.x - from.x)};
                ELEVATION_TRY(add_step(std::exchange(from, crossing), crossing));
            }
            ELEVATION_TRY(add_step(std::exchange(from, to), to));
        }
        return {};
    }

    void write_geometry(detail::ByteWriter& out) const {
        const bool several = starts_.size() > 1;
        out.text(R"({"type":")", several ? "Multi" : "", R"(LineString","coordinates":)", several ? "[" : "");
        for (std::size_t piece = 0; piece < starts_.size(); ++piece) {
            const std::size_t end = piece + 1 < starts_.size() ? starts_[piece + 1] : points_.size();
            const char* before = piece == 0 ? "[[" : ",[[";
            for (std::size_t i = starts_[piece]; i < end; ++i) {
                out.text(std::exchange(before, ",["), detail::survey::to_places(points_[i].x, 1e8), ",",
                         detail::survey::to_places(points_[i].y, 1e8), "]");
            }
            out.text("]");
        }
        out.text(several ? "]}" : "}");
    }

private:
    Status add_step(Point2 from, Point2 to) {
        const double middle = (from.x + to.x) / 2;
        // A step along the antimeridian stays on the side that the line was on.
        if (starts_.empty() || detail::magnitude(middle - turned_) > 180) {
            turned_ = detail::magnitude(middle) <= 180 ? 0 : 360 * std::round(middle / 360);
            ELEVATION_TRY(starts_.push_back(points_.size()));
            ELEVATION_TRY(points_.push_back({from.x - turned_, from.y}));
        }
        return points_.push_back({to.x - turned_, to.y});
    }

    Buffer<Point2> points_;
    Buffer<std::size_t> starts_;
    double turned_ = 0; ///< What is taken off the longitudes of the last piece.
};

} // namespace

AscOptions detail::asc_options_of(const Georeference& place) {
    const bool square = magnitude(place.step_x - place.step_y) <= place.step_x * 1e-10;
    return {.cell_size = place.step_x,
            .origin = {place.west, place.south},
            .cell_size_y = square ? std::nullopt : std::optional{place.step_y}};
}

Result<Buffer<std::byte>> detail::encode_prj(const Georeference& place, Allocator allocator) {
    // The text of an SRTM tile's system is fit for the file as it is, so that needs no PROJ.
    std::string system = system_text(place);
    ELEVATION_TRY(system.empty() || system == wgs84_text ? Status{} : assign(system, prj_text_of(system)));
    Buffer<std::byte> prj{allocator};
    ELEVATION_TRY(prj.assign(std::as_bytes(std::span{system})));
    return prj;
}

Status detail::write_asc_and_prj(std::string_view path, const Result<Buffer<std::byte>>& grid,
                                 std::span<const std::byte> prj, Allocator allocator) {
    if (prj.empty() || !grid) {
        return write_file(path, grid);
    }
    ELEVATION_TRY(require_path(path));
    const std::string extension = extension_of(path);
    if (extension == ".prj") {
        return Error{ErrorCode::invalid_argument, path, ": the grid and its system would have the same name"};
    }
    const std::string prj_path = std::string{path.substr(0, path.size() - extension.size())} + ".prj";
    // Two files cannot be replaced at once. Writing the old one again finds what would stop it, and changes nothing.
    if (kind_of(prj_path) != PathKind::absent) {
        Buffer<std::byte> old{allocator};
        ELEVATION_TRY(assign(old, read_file(prj_path, {}, allocator)));
        ELEVATION_TRY(write_file(prj_path, old));
    }
    ELEVATION_TRY(write_file(path, grid));
    return write_file(prj_path, prj);
}

Status save_asc(std::string_view path, Samples<const float> heights, const Georeference& place, Allocator allocator) {
    ELEVATION_TRY(detail::require_placed(place));
    Buffer<std::byte> prj{allocator};
    ELEVATION_TRY(assign(prj, detail::encode_prj(place, allocator)));
    return detail::write_asc_and_prj(path, encode_asc(heights, detail::asc_options_of(place), allocator), prj,
                                     allocator);
}

Result<Buffer<std::byte>> encode_wgs84_geojson(const Contours& contours, const Georeference& place,
                                               Allocator allocator) {
    ELEVATION_TRY(detail::survey::require_contours(contours));
    if (place.system.empty()) {
        return Error{ErrorCode::impossible, "the map has no coordinate system, so no longitude and latitude: read it "
                                            "from a GeoTIFF or an SRTM tile, or put a .prj beside it"};
    }
    ELEVATION_TRY(detail::require_placed(place));
    Buffer<Point2> points{allocator};
    ELEVATION_TRY(points.assign(contours.points));
    for (Point2& point : points) {
        point = detail::coordinates_of(place, point);
    }
    ELEVATION_TRY(detail::project(detail::system_text(place), detail::Toward::wgs84, points));

    detail::ByteWriter out{allocator};
    GlobeLine pieces{allocator};
    out.text(R"({"type":"FeatureCollection","features":[)");
    const char* before = "\n";
    for (const Contour& line : contours.lines) {
        ELEVATION_TRY(pieces.cut({points.data() + line.first, line.count}));
        out.text(std::exchange(before, ",\n"), R"({"type":"Feature","properties":{"elevation":)",
                 detail::survey::written_height(line), R"(},"geometry":)");
        pieces.write_geometry(out);
        out.text("}");
    }
    out.text("\n]}\n");
    return out.finish();
}

} // namespace elevation
