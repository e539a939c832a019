#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation::detail {

/// Longitude and latitude as well-known text: the system of SRTM.
inline constexpr std::string_view wgs84_text =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
    R"(UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";

} // namespace elevation::detail
