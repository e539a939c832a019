#include <elevation/formats/asc.hpp>
#include <elevation/formats/contour_files.hpp>
#include <elevation/formats/mesh_files.hpp>
#include <elevation/formats/raw.hpp>

#include "formats.hpp"
#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_UP_AXIS_Y == static_cast<int>(UpAxis::y) && ELV_UP_AXIS_Z == static_cast<int>(UpAxis::z));

namespace {

Result<Buffer<std::byte>> asc_of(const ElvGrid& values, const ElvAscOptions& given, Allocator allocator) {
    const Result<Placement> placement = enumerator("placement", given.placement, Placement::tile_centres);
    ELEVATION_TRY(placement);
    AscOptions wanted{.cell_size = given.cell_size,
                      .origin = detail::same_bits<Point2>(given.origin),
                      .cell_size_y = unless_missing(given.cell_size_y)};
    if (!is_missing(given.missing)) {
        ELEVATION_TRY(detail::require_between("missing", given.missing, INT32_MIN, UINT32_MAX));
        wanted.missing = static_cast<std::int64_t>(given.missing);
    }
    const auto encode = [&]<class T>(T /*of this type*/) -> Result<Buffer<std::byte>> {
        ELEVATION_TRY(require_all({{"values", &values, type_of<T>()}}));
        return encode_asc(Samples<const T>{grid_of<const T>(values), *placement}, wanted, allocator);
    };
    switch (values.type) {
    case ELV_TYPE_UINT8: return encode(std::uint8_t{});
    case ELV_TYPE_UINT16: return encode(std::uint16_t{});
    case ELV_TYPE_UINT32: return encode(std::uint32_t{});
    case ELV_TYPE_INT32: return encode(std::int32_t{});
    default: return encode(float{});
    }
}

/// Hands over what `encode` makes of the contours, once they are back in the library's own form.
template <class Encode>
Status hand_over_drawing(const ElvContext& context, const ElvContours* contours, ElvBytes** out, Encode encode) {
    Contours own{Buffer<Contour>{context.allocator}, Buffer<Point2>{context.allocator}};
    std::size_t count = 0;
    const ElvPoint2* const points = elv_contours_points(contours, &count);
    ELEVATION_TRY(own.points.assign(as_span_of<const Point2>(points, count)));
    const ElvContour* const lines = elv_contours_lines(contours, &count);
    for (const ElvContour& line : std::span{lines, count}) {
        ELEVATION_TRY(own.lines.push_back({line.height, line.first, line.count, line.closed != 0}));
    }
    return hand_over(context, encode(own), out);
}

} // namespace

void elv_asc_defaults(ElvAscOptions* options, uint32_t size) {
    write_sized({size, ELV_AT_CORNERS, AscOptions{}.cell_size, missing_height, missing_height, {}}, options, size);
}

ElvStatus elv_encode_asc(ElvContext* context, const ElvGrid* values, const ElvAscOptions* options, ElvBytes** out) {
    return attempt_on(context, read_sized("options", options, elv_asc_defaults), {{"values", values}, {"out", out}},
                      [&](const ElvAscOptions& given) {
                          return hand_over(*context, asc_of(*values, given, context->allocator), out);
                      });
}

ElvStatus elv_range_for_16_bits(ElvContext* context, const ElvGrid* heights, ElvHeightRange* out) {
    return attempt(context, {{"heights", heights, ELV_TYPE_FLOAT}, {"out", out}}, [&]() -> Status {
        const Grid<const float> samples = grid_of<const float>(*heights);
        ELEVATION_TRY(detail::require_grid("heights", samples, samples.size()));
        *out = detail::same_bits<ElvHeightRange>(range_for_16_bits(samples));
        return {};
    });
}

ElvStatus elv_encode_r16(ElvContext* context, const ElvGrid* heights, const ElvHeightRange* range, ElvBytes** out) {
    return attempt(context, {{"heights", heights, ELV_TYPE_FLOAT}, {"range", range}, {"out", out}}, [&] {
        return hand_over(
            *context, encode_r16(grid_of<const float>(*heights), {range->low, range->high}, context->allocator), out);
    });
}

ElvStatus elv_encode_obj(ElvContext* context, const ElvMesh* mesh, ElvBytes** out) {
    return attempt(context, {{"mesh", mesh}, {"out", out}},
                   [&] { return hand_over(*context, encode_obj(mesh->value, context->allocator), out); });
}

ElvStatus elv_encode_glb(ElvContext* context, const ElvMesh* mesh, int32_t up, ElvBytes** out) {
    return attempt_on(context, enumerator("up", up, UpAxis::z), {{"mesh", mesh}, {"out", out}}, [&](UpAxis axis) {
        return hand_over(*context, encode_glb(mesh->value, axis, context->allocator), out);
    });
}

void elv_svg_defaults(ElvSvgOptions* options, uint32_t size) {
    const SvgOptions usual;
    write_sized({size, 0, usual.pixels_per_tile, usual.major_interval, usual.major_base}, options, size);
}

ElvStatus elv_encode_svg(ElvContext* context, const ElvContours* contours, int32_t width, int32_t height,
                         const ElvSvgOptions* options, ElvBytes** out) {
    return attempt_on(context, read_sized("options", options, elv_svg_defaults), {{"contours", contours}, {"out", out}},
                      [&](const ElvSvgOptions& given) {
                          const SvgOptions wanted{given.pixels_per_tile, given.major_interval, given.major_base};
                          return hand_over_drawing(*context, contours, out, [&](const Contours& own) {
                              return encode_svg(own, {width, height}, wanted, context->allocator);
                          });
                      });
}

void elv_geojson_defaults(ElvGeoJsonOptions* options, uint32_t size) {
    write_sized({size, 0, GeoJsonOptions{}.cell_size, {}}, options, size);
}

ElvStatus elv_encode_geojson(ElvContext* context, const ElvContours* contours, const ElvGeoJsonOptions* options,
                             ElvBytes** out) {
    return attempt_on(context, read_sized("options", options, elv_geojson_defaults),
                      {{"contours", contours}, {"out", out}}, [&](const ElvGeoJsonOptions& given) {
                          const GeoJsonOptions wanted{given.cell_size, detail::same_bits<Point2>(given.origin)};
                          return hand_over_drawing(*context, contours, out, [&](const Contours& own) {
                              return encode_geojson(own, wanted, context->allocator);
                          });
                      });
}
