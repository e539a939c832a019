#include <elevation/surface/drape.hpp>

#include "surface.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

/// Gives `out` what `drape(surface, options)` counts.
template <class Drape>
ElvStatus count_draped(ElvContext* context, const ElvTerrain* terrain, const ElvDrapeOptions* options,
                       std::initializer_list<Named> required, std::size_t* out, Drape drape) {
    return attempt_on(context, surface_of(terrain), required, [&](const Surface& surface) -> Status {
        const Result<ElvDrapeOptions> given = read_sized("options", options, elv_drape_defaults);
        ELEVATION_TRY(given);
        DrapeOptions wanted{.lift = given->lift};
        ELEVATION_TRY(assign(wanted.frame, frame_of(given->frame)));
        return assign(*out, drape(surface, wanted));
    });
}

/// Where doubles are aligned to 4 bytes, C++'s vertex is the shorter. So they are converted in place, from the last.
Result<std::size_t> drape_for_c(const Surface& surface, const Quad& quad, std::span<ElvDrapedVertex> out,
                                const DrapeOptions& options) {
    static_assert(sizeof(DrapedVertex) <= sizeof(ElvDrapedVertex) && alignof(DrapedVertex) == alignof(ElvDrapedVertex));
    auto* const vertices = reinterpret_cast<DrapedVertex*>(out.data());
    Result<std::size_t> count = drape_quad(surface, quad, {vertices, out.size()}, options);
    for (std::size_t left = count ? *count : 0; left > 0; --left) {
        const DrapedVertex& vertex = vertices[left - 1];
        const ElvDrapedVertex converted{detail::same_bits<ElvPoint3>(vertex.position),
                                        detail::same_bits<ElvFloat3>(vertex.normal), vertex.u, vertex.v, 0};
        std::memcpy(&out[left - 1], &converted, sizeof converted);
    }
    return count;
}

} // namespace

void elv_drape_defaults(ElvDrapeOptions* options, uint32_t size) {
    write_sized({size, 0, DrapeOptions{}.lift, nullptr, 0}, options, size);
}

ElvStatus elv_drape_quad(ElvContext* context, const ElvTerrain* terrain, const ElvQuad* quad, ElvDrapedVertex* out,
                         size_t capacity, const ElvDrapeOptions* options, size_t* written) {
    return count_draped(context, terrain, options, {{"quad", quad}, array("out", out, capacity), {"written", written}},
                        written, [&](const Surface& surface, const DrapeOptions& wanted) {
                            return drape_for_c(surface, detail::same_bits<Quad>(*quad), {out, capacity}, wanted);
                        });
}

ElvStatus elv_draped_quad_size(ElvContext* context, const ElvTerrain* terrain, const ElvQuad* quad,
                               const ElvDrapeOptions* options, size_t* out) {
    return count_draped(context, terrain, options, {{"quad", quad}, {"out", out}}, out,
                        [&](const Surface& surface, const DrapeOptions& wanted) {
                            return draped_quad_size(surface, detail::same_bits<Quad>(*quad), wanted);
                        });
}

ElvStatus elv_drape_line(ElvContext* context, const ElvTerrain* terrain, const ElvPoint2* points, size_t count,
                         ElvPoint3* out, size_t capacity, const ElvDrapeOptions* options, size_t* written) {
    return count_draped(context, terrain, options,
                        {array("points", points, count), array("out", out, capacity), {"written", written}}, written,
                        [&](const Surface& surface, const DrapeOptions& wanted) {
                            return drape_line(surface, as_span_of<const Point2>(points, count),
                                              as_span_of<Point3>(out, capacity), wanted);
                        });
}

ElvStatus elv_draped_line_size(ElvContext* context, const ElvTerrain* terrain, const ElvPoint2* points, size_t count,
                               const ElvDrapeOptions* options, size_t* out) {
    return count_draped(context, terrain, options, {array("points", points, count), {"out", out}}, out,
                        [&](const Surface& surface, const DrapeOptions& wanted) {
                            return draped_line_size(surface, as_span_of<const Point2>(points, count), wanted);
                        });
}
