#pragma once

#include <elevation/core/samples.hpp>

#include <memory>
#include <vector>

namespace elevation::bench {

/// GDAL, in process, on its own copy of the heights in memory.
class Gdal {
public:
    /// Null if the benchmark was built without GDAL. No height is missing.
    [[nodiscard]] static std::unique_ptr<Gdal> open(Samples<const float> heights, double cell_size);

    virtual ~Gdal() = default;

    /// What `gdaldem slope -p` runs, into memory that is allocated beforehand.
    virtual void run_slope() = 0;

    /// The last result, the south row first. Its border has no data.
    [[nodiscard]] virtual std::vector<float> slope() const = 0;

    /// The generator behind `gdal_contour`, fed rows of doubles directly and spared the making of features.
    virtual void run_contours(double interval) = 0;

    /// The points of the last result, in columns and rows. GDAL runs its lines on for half a cell past the samples.
    [[nodiscard]] virtual const std::vector<Point2>& contour_points() const = 0;
};

} // namespace elevation::bench
