#include "geodesy.hpp"

namespace elevation::detail {
namespace {

Error lacking() {
    return Error{ErrorCode::unsupported,
                 "it has a coordinate system, and this build lacks PROJ and libgeotiff to read it: build with "
                 "ELEVATION_PROJ, or set the option cell_unit to that of its cells and heights"};
}

} // namespace

Result<GeoKeys> read_geo_keys(const GeoKeyTags& /*tags*/) { return lacking(); }
Result<CoordinateSystem> read_coordinate_system(const std::string& /*text*/) { return lacking(); }
Result<GroundScale> measure_ground(const CoordinateSystem& /*system*/, double /*x*/, double /*y*/) { return lacking(); }

} // namespace elevation::detail
