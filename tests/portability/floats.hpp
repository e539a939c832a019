#pragma once

// Floats may round differently from one machine to the next. Their kernels must still agree with the scalar back end,
// and a NaN must still be known for one.

#include "lockstep.hpp"

namespace elevation::test {

/// One list of numbers from every kernel that works in floats, with a missing height in their way.
inline Result<Buffer<float>> float_results(Workspace& workspace) {
    Result<Map> map = battlefield(workspace);
    ELEVATION_TRY(map);
    map->smooth[{50, 50}] = missing_height;
    Buffer<float> results;

    for (const BrushTool tool : {BrushTool::pull, BrushTool::level, BrushTool::smooth, BrushTool::noise}) {
        const Brush brush{.tool = tool, .centre = {44.3, 57.1}, .radius = 21.5, .speed = 0.5, .rate = 0.5};
        ELEVATION_TRY(sculpt(EditableGround::of(*map), brush, workspace));
    }
    ELEVATION_TRY(results.append(map->smooth.cells()));

    Result<CornerLayer<float>> field = CornerLayer<float>::create(map->size.corners());
    ELEVATION_TRY(field);
    ELEVATION_TRY(measure_slope(map->smooth, 100, *field, workspace));
    ELEVATION_TRY(results.append(field->cells()));
    ELEVATION_TRY(fill_altitude(AltitudeNoise{.seed = 3}, *field, workspace));
    ELEVATION_TRY(results.append(field->cells()));
    ELEVATION_TRY(fill_altitude(AltitudeImage{.pixels = map->level}, *field, workspace));
    ELEVATION_TRY(results.append(field->cells()));

    constexpr std::size_t count = 501;
    std::array<Point2, count> points{};
    std::array<Ray, count> rays{};
    Dice random{4};
    for (std::size_t i = 0; i < count; ++i) {
        points[i].x = random.between(-3, 205) + 0.37;
        points[i].y = random.between(-3, 133) + 0.61;
        const double reach = i % 3 == 0 ? -4.3 : 1; // Shallow rays meet walls, and cross wide blocks.
        rays[i] = {{points[i].x, points[i].y, 15}, {random.between(-9, 9) * 0.31 * reach, 1.07 * reach, -1}};
    }
    std::array<Height, count> heights{};
    std::array<Hit, count> hits{};
    const Result<PickIndex> index = PickIndex::create(map->surface(), workspace);
    ELEVATION_TRY(index);
    ELEVATION_TRY(heights_at(map->surface(), points, heights, workspace));
    ELEVATION_TRY(pick(map->surface(), *index, rays, hits, workspace));
    for (std::size_t i = 0; i < count; ++i) {
        ELEVATION_TRY(results.push_back(heights[i].z));
        for (const Hit& hit : {hits[i], pick(map->surface(), *index, rays[i]).hit}) {
            const float parts[]{hit ? static_cast<float>(hit.distance) : missing_height,
                                static_cast<float>(hit.point.x + 2 * hit.point.y + 3 * hit.point.z) / 4,
                                hit.normal.x + 2 * hit.normal.y + 3 * hit.normal.z,
                                static_cast<float>(hit.tile.x + 256 * hit.tile.y)};
            ELEVATION_TRY(results.append(parts));
        }
    }
    return results;
}

inline Status require_agreement(std::span<const float> results, std::span<const float> scalar) {
    for (std::size_t i = 0; i < scalar.size(); ++i) {
        if (is_missing(results[i]) != is_missing(scalar[i]) ||
            (!is_missing(scalar[i]) && detail::magnitude(results[i] - scalar[i]) > 2e-3F)) {
            return Error{ErrorCode::impossible,    "float ", i, " is ", results[i], ", and ", scalar[i],
                         " on the scalar back end"};
        }
    }
    return {};
}

inline Status require_nan_to_be_known(Workspace& workspace) {
    const volatile std::uint32_t unknown_to_the_compiler = 0x7FC00000;
    const auto nan = detail::same_bits<float>(std::uint32_t{unknown_to_the_compiler});
    const std::array<float, 6> corners{0, 0, nan, 0, 0, 0};
    const Surface surface = Surface::of({corners.data(), {3, 2}});
    const Result<PickIndex> index = PickIndex::create(surface, workspace);
    ELEVATION_TRY(index);
    const Ray bad{{0.5, nan, 5}, {0, 0, -1}};
    Hit hit;
    const bool known = !pick(surface, *index, bad).status && !pick(surface, *index, {&bad, 1}, {&hit, 1}, workspace) &&
                       pick(surface, *index, {{0.5, 0.5, 5}, {0, 0, -1}}) &&
                       !pick(surface, *index, {{1.5, 0.5, 5}, {0, 0, -1}}) &&
                       height_at(surface, {1.5, 0.5}).footing == Footing::hole &&
                       height_at(surface, {nan, 0.5}).footing == Footing::off_map;
    return known ? Status{} : Error{ErrorCode::impossible, "a NaN ray or a missing height was not recognised"};
}

} // namespace elevation::test
