#include <elevation/core/missing.hpp>

#include "geodesy.hpp"
#include "proj_session.hpp"

#include <geodesic.h>

#include <cmath>

namespace elevation::detail {
namespace {

/// Survey grids stay this near to true scale, and are taken at their word, so that a cell of 30 m stays one.
constexpr double nearly_true = 0.02;

/// Of the angle on the ground between rows and columns: 3 degrees from square.
constexpr double most_shear = 0.05;

/// Web Mercator treats the planet as a sphere, and is no survey grid.
bool is_web_mercator(ProjSession& proj, PJ* system) {
    const char* method = nullptr;
    if (proj_get_type(system) == PJ_TYPE_PROJECTED_CRS) {
        proj_coordoperation_get_method_info(proj.context(), proj.make(proj_crs_get_coordoperation, system), &method,
                                            nullptr, nullptr);
    }
    return method != nullptr && std::string_view{method} == "Popular Visualisation Pseudo Mercator";
}

/// To longitude and latitude in degrees on the system's own datum, which takes no grid of corrections.
PJ* to_degrees(ProjSession& proj, PJ* system) {
    PJ* const axes = proj.make(proj_create_ellipsoidal_2D_cs, PJ_ELLPS2D_LONGITUDE_LATITUDE, nullptr, 0.0);
    PJ* const datum = proj.make(proj_crs_get_datum_forced, proj.make(proj_crs_get_geodetic_crs, system));
    PJ* const globe = proj.make(proj_create_geographic_crs_from_datum, "globe", datum, axes);
    return proj.make(proj_normalize_for_visualization,
                     proj.make(proj_create_crs_to_crs_from_pj, system, globe, nullptr, nullptr));
}

} // namespace

Result<CoordinateSystem> read_coordinate_system(const std::string& text) {
    ProjSession proj;
    PJ* const whole = proj.parse(text);
    CoordinateSystem system{.wkt = proj.wkt_of(whole)};
    if (system.wkt.empty()) {
        return proj.failure(text.substr(0, smaller<std::size_t>(text.find_first_of("\r\n"), 40)));
    }
    ProjSession::Parts parts;
    proj.take_apart(whole, parts);
    if (PJ* const axes = proj.make(proj_crs_get_coordinate_system, parts.horizontal)) {
        if (proj_get_type(parts.horizontal) == PJ_TYPE_GEOCENTRIC_CRS) {
            return proj.failure("which is geocentric");
        }
        const PJ_COORDINATE_SYSTEM_TYPE kind = proj_cs_get_type(proj.context(), axes);
        const bool angles = kind == PJ_CS_TYPE_ELLIPSOIDAL || kind == PJ_CS_TYPE_SPHERICAL;
        system.across = angles ? CoordinateSystem::Across::angle : CoordinateSystem::Across::length;
        system.unit_across = proj.axis_of(parts.horizontal, 0).unit;
    }
    const ProjSession::Axis up =
        parts.vertical != nullptr ? proj.axis_of(parts.vertical, 0) : proj.axis_of(parts.horizontal, 2);
    if (up.unit != 0) {
        system.unit_up = up.unit;
        system.unit_up_name = up.unit_name;
        system.counts_depth = std::string_view{up.direction} == "down";
    }
    return system;
}

// Takes a short step along each axis, and measures it on the planet.
Result<GroundScale> measure_ground(const CoordinateSystem& system, double x, double y) {
    ProjSession proj;
    ProjSession::Parts parts;
    proj.take_apart(proj.parse(system.wkt), parts);
    const GroundScale nominal{system.unit_across, system.unit_across};
    PJ* const ellipsoid = proj.make(proj_get_ellipsoid, parts.horizontal);
    if (ellipsoid == nullptr && system.across == CoordinateSystem::Across::length) {
        return nominal; // A site's own grid.
    }
    PJ* const inverse = to_degrees(proj, parts.horizontal);
    if (ellipsoid == nullptr || inverse == nullptr) {
        return proj.failure("whose projection it cannot undo");
    }
    double equator = 0;
    double pole = 0;
    proj_ellipsoid_get_parameters(proj.context(), ellipsoid, &equator, &pole, nullptr, nullptr);
    const bool spherical = is_web_mercator(proj, parts.horizontal);
    geod_geodesic planet{};
    geod_init(&planet, equator, spherical ? 0 : 1 - pole / equator);

    const bool angles = system.across == CoordinateSystem::Across::angle;
    const double step = 1e-5 * (angles ? 1 : equator) / system.unit_across;
    const auto metres_per_step = [&](double east, double north) {
        const PJ_XY from = proj_trans(inverse, PJ_FWD, proj_coord(x - east * step / 2, y - north * step / 2, 0, 0)).xy;
        const PJ_XY to = proj_trans(inverse, PJ_FWD, proj_coord(x + east * step / 2, y + north * step / 2, 0, 0)).xy;
        double metres = 0;
        geod_inverse(&planet, from.y, from.x, to.y, to.x, &metres, nullptr, nullptr);
        return metres / step;
    };
    const GroundScale scale{metres_per_step(1, 0), metres_per_step(0, 1)};
    const double diagonal = metres_per_step(1, 1);
    if (!all_finite(scale.x, scale.y, diagonal) || scale.x * scale.y == 0) {
        return Error{ErrorCode::corrupt,
                     "its middle, (",
                     x,
                     ", ",
                     y,
                     "), lies outside its coordinate system: set the option cell_unit or the option cell_size"};
    }
    const double shear = (diagonal * diagonal - scale.x * scale.x - scale.y * scale.y) / (2 * scale.x * scale.y);
    if (magnitude(shear) > most_shear) {
        return Error{ErrorCode::unsupported, "its projection shears the ground by ",
                     std::lround(std::asin(smaller(magnitude(shear), 1.0)) / radians_in_a_degree),
                     " degrees: warp it to a local system with gdalwarp -t_srs, or set the option cell_size"};
    }
    const double error = larger(magnitude(scale.x / nominal.x - 1), magnitude(scale.y / nominal.y - 1));
    return !angles && !spherical && error < nearly_true ? nominal : scale;
}

} // namespace elevation::detail
