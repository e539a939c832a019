#include "projection.hpp"

namespace elevation::detail {
namespace {

Error needs_proj(const char* task) {
    return Error{ErrorCode::unsupported, "this build lacks PROJ and libgeotiff to ", task,
                 ": build with ELEVATION_PROJ"};
}

} // namespace

bool is_same_system(const std::string& one, const std::string& other) { return one == other; }

Status project(const std::string& /*system*/, Toward /*toward*/, std::span<Point2> /*points*/) {
    return needs_proj("convert between a coordinate system and WGS 84");
}

Result<std::string> prj_text_of(const std::string& /*system*/) { return needs_proj("write a coordinate system"); }

Result<WrittenKeys> geo_keys_of(const std::string& /*system*/, bool /*pixel_is_point*/) {
    return needs_proj("write a coordinate system");
}

} // namespace elevation::detail
