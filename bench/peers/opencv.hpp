#pragma once

#include <cstdint>
#include <vector>

namespace elevation::bench {

/// The calls of one OpenCV, on one thread. Images are `width` × `height` with no padding.
struct OpenCv {
    const char* name; ///< With its version.

    /// The distance to the nearest zero: by the 3 × 3 chamfer, or exactly.
    void (*chamfer_distance)(const std::uint8_t* image, std::int32_t width, std::int32_t height, float* out);
    void (*exact_distance)(const std::uint8_t* image, std::int32_t width, std::int32_t height, float* out);

    /// Labels the 4- or 8-connected pieces of non-zero pixels from 1, and returns how many there are.
    std::int32_t (*connected_components)(const std::uint8_t* image, std::int32_t width, std::int32_t height,
                                         std::int32_t connectivity, std::int32_t* labels);
};

struct Settings;

/// Every OpenCV that the build found, or none if the user wants no peers. Versions differ in what they are quick at,
/// so a job enters them all.
[[nodiscard]] std::vector<OpenCv> installed_opencvs(const Settings& settings);

} // namespace elevation::bench
