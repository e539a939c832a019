#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/samples.hpp>

namespace elevation {

/// The numbers never change.
enum class RoadClass : std::uint8_t { freeway = 0, highway = 1, collector = 2, local = 3, alley = 4, unpaved = 5 };

/// The usual limit on the grade of a class, in percent. The calls below take the number, so a game may use its own.
[[nodiscard]] constexpr double max_grade_of(RoadClass kind) {
    switch (kind) {
    case RoadClass::freeway: return 6;
    case RoadClass::highway: return 8;
    case RoadClass::collector: return 10;
    case RoadClass::local: return 12;
    case RoadClass::alley: return 15;
    default: return 20;
    }
}

/// A point of a profile. A profile is a list of these, each farther along than the last, and straight between them.
struct Station {
    Point2 at{};         ///< In tiles.
    double distance = 0; ///< Metres from the start, on the plan.
    double height = 0;   ///< Metres.
};

/// The most stations that a profile may have.
inline constexpr std::size_t max_stations = 100000;

/// The ground along a polyline. There is a station at each of its points and wherever it crosses an edge of the
/// ground's triangles, so the profile misses no ridge. It is an error to leave the map or to cross missing ground.
[[nodiscard]] ELEVATION_API Result<Buffer<Station>> ground_profile(Samples<const float> heights, double cell_size,
                                                                   std::span<const Point2> centreline,
                                                                   Allocator allocator = {});

/// An unbroken run of a profile that is too steep.
struct SteepStretch {
    std::uint32_t first = 0; ///< The station where it starts.
    std::uint32_t last = 0;  ///< The station where it ends.
    double steepest = 0;     ///< Its worst grade in percent: positive uphill, negative downhill.
};

/// The stretches, in order, that climb or fall by more than `max_grade` percent.
[[nodiscard]] ELEVATION_API Result<Buffer<SteepStretch>> steep_stretches(std::span<const Station> profile,
                                                                         double max_grade, Allocator allocator = {});

struct ProfileOptions {
    double max_grade = max_grade_of(RoadClass::local); ///< Percent; above 0.
    std::optional<double> start_height{};              ///< Where the road is pinned, in metres. None: on the ground.
    std::optional<double> end_height{};
    std::optional<double> max_cut{};  ///< How far the road may lie below the ground, in metres. None: any depth.
    std::optional<double> max_fill{}; ///< How far above it.
};

/// The profile between the pinned ends that keeps the grade and lies closest to `ground`, in least squares. It has the
/// same stations. Where there is none, the error is `impossible`, and says which limit fails, where, and by how much.
[[nodiscard]] ELEVATION_API Result<Buffer<Station>>
fit_profile(std::span<const Station> ground, const ProfileOptions& options = {}, Allocator allocator = {});

/// A level centreline: the contour through `start`, followed in whichever direction sets out closer to `towards`.
/// It lies exactly on the ground's triangles. It ends after `length` metres, on coming back to `start`, or where the
/// ground does. The error is `impossible` on level ground, a summit or the bottom of a pit.
[[nodiscard]] ELEVATION_API Result<Buffer<Point2>> follow_contour(Samples<const float> heights, double cell_size,
                                                                  Point2 start, Point2 towards, double length,
                                                                  Allocator allocator = {});

namespace detail {

[[nodiscard]] ELEVATION_API Status require_profile(const char* name, std::span<const Station> profile);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/roads/roads.ipp>
#endif
