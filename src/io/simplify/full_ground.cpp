#include "full_ground.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace elevation::detail::simplify {
namespace {

using Corners = std::array<Vertex, 3>;

/// Whether an edge of `a` has all of `b` on it or beyond it. Across a cliff, triangles touch at different heights.
bool separates(const Corners& a, const Corners& b) {
    for (std::size_t i = 0; i < 3; ++i) {
        const auto beyond = [&](Vertex point) { return turn(a[i], a[(i + 1) % 3], point) <= 0; };
        if (std::all_of(b.begin(), b.end(), beyond)) {
            return true;
        }
    }
    return false;
}

/// A convex outline, with how far a plane lies above the ground as each corner's z.
struct Overlap {
    std::array<Point3, 24> corners{}; ///< Six would do, but for rounding. A cut cannot more than double them.
    std::size_t count = 0;

    /// Keeps what lies to the left of the line from `a` to `b`.
    [[nodiscard]] Overlap cut(Vertex a, Vertex b) const {
        const auto side = [a, b](Point3 at) { return (b.x - a.x) * (at.y - a.y) - (b.y - a.y) * (at.x - a.x); };
        Overlap kept;
        for (std::size_t i = 0; i < count; ++i) {
            const Point3 from = corners[i];
            const Point3 to = corners[(i + 1) % count];
            if (side(from) >= 0) {
                kept.corners[kept.count++] = from;
            }
            if (side(from) * side(to) < 0) {
                kept.corners[kept.count++] = from + (to - from) * (side(from) / (side(from) - side(to)));
            }
        }
        return kept;
    }
};

/// The plane of a triangle that has area.
class Plane {
public:
    explicit Plane(const Corners& at) : origin_(at[0]), area_(static_cast<double>(turn(at[0], at[1], at[2]))) {
        const double first = double{at[1].height} - origin_.height;
        const double second = double{at[2].height} - origin_.height;
        east_ = first * (at[2].y - origin_.y) - second * (at[1].y - origin_.y);
        north_ = second * (at[1].x - origin_.x) - first * (at[2].x - origin_.x);
    }

    /// It divides last, so that a point in the plane gives exactly 0.
    [[nodiscard]] double height_over(Vertex point) const {
        return (east_ * (point.x - origin_.x) + north_ * (point.y - origin_.y)) / area_ -
               (double{point.height} - origin_.height);
    }

private:
    Vertex origin_;
    double area_;
    double east_;
    double north_;
};

void widen(Gap& gap, const Corners& large, const Plane& plane, const Corners& small) {
    const std::array over{plane.height_over(small[0]), plane.height_over(small[1]), plane.height_over(small[2])};
    const double most = std::max({std::abs(over[0]), std::abs(over[1]), std::abs(over[2])});
    if (most <= gap.distance || separates(large, small) || separates(small, large)) {
        return;
    }
    Overlap overlap;
    for (; overlap.count < 3; ++overlap.count) {
        const Vertex corner = small[overlap.count];
        overlap.corners[overlap.count] = {static_cast<double>(corner.x), static_cast<double>(corner.y),
                                          over[overlap.count]};
    }
    overlap = overlap.cut(large[0], large[1]).cut(large[1], large[2]).cut(large[2], large[0]);
    for (const Point3 corner : std::span{overlap.corners}.first(overlap.count)) {
        const double distance = std::min(std::abs(corner.z), most); // Or rounding could make it depend on the floor.
        gap = distance > gap.distance ? Gap{distance, flattened(corner)} : gap;
    }
}

/// The first tile of row `y` that a triangle may overlap, and one past the last.
std::pair<std::int32_t, std::int32_t> columns_of(const Corners& corners, std::int32_t y) {
    double west = INT32_MAX;
    double east = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vertex a = corners[i];
        const Vertex b = corners[(i + 1) % 3];
        if (a.y == b.y || std::max(a.y, b.y) < 2 * y || std::min(a.y, b.y) > 2 * y + 2) {
            continue;
        }
        for (const std::int32_t end : {a.y, b.y}) {
            const double x =
                a.x + static_cast<double>(b.x - a.x) * (std::clamp(end, 2 * y, 2 * y + 2) - a.y) / (b.y - a.y);
            west = std::min(west, x);
            east = std::max(east, x);
        }
    }
    return {static_cast<std::int32_t>(west / 2), static_cast<std::int32_t>(std::ceil(east / 2))};
}

} // namespace

Result<FullGround> FullGround::create(const Surface& surface, const Mesh& mesh, Workspace& workspace,
                                      const MeshOptions& options, Allocator allocator) {
    FullGround ground;
    ground.area_ = options.area.clipped(Rect::of(surface.size()));
    ground.vertices_ = Buffer<Vertex>{allocator};
    ground.triangles_ = Buffer<Triangle>{allocator};
    ground.firsts_ = Buffer<std::uint32_t>{allocator};

    // The same vertices again, in half tiles from the area's corner, and wound as here.
    Buffer<Float3> places{allocator};
    Buffer<std::uint32_t> indices{allocator};
    ELEVATION_TRY(places.resize(mesh.positions.size()));
    ELEVATION_TRY(indices.resize(mesh.indices.size()));
    const Frame halves{.tile_size = 2, .origin = {-2.0 * ground.area_.x0, -2.0 * ground.area_.y0, 0}};
    ELEVATION_TRY(write_mesh(surface, {places, {}, indices}, workspace, {.area = options.area, .frame = halves}));

    ELEVATION_TRY(ground.vertices_.resize(places.size()));
    for (std::size_t i = 0; i < places.size(); ++i) {
        const float height = options.frame.up == UpAxis::z ? mesh.positions[i].z : mesh.positions[i].y;
        if (is_missing(height)) {
            return Error{ErrorCode::invalid_argument, "the height of vertex ", i, " is too large for a float"};
        }
        ground.vertices_[i] = {static_cast<std::int32_t>(places[i].x), static_cast<std::int32_t>(places[i].y), height};
    }
    ELEVATION_TRY(ground.triangles_.resize(mesh.ground_triangles));
    ELEVATION_TRY(ground.firsts_.resize(ground.area_.size().area() + 1));
    for (std::size_t i = 0; i < mesh.ground_triangles; ++i) {
        ground.triangles_[i] = {indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
        Tile sum{};
        for (const std::uint32_t vertex : ground.triangles_[i]) {
            sum = {sum.x + ground.vertices_[vertex].x, sum.y + ground.vertices_[vertex].y};
        }
        ++ground.firsts_[Size{ground.area_.size().width, sum.y / 6}.area() + static_cast<std::size_t>(sum.x / 6) + 1];
    }
    std::partial_sum(ground.firsts_.begin(), ground.firsts_.end(), ground.firsts_.begin());
    return ground;
}

Gap FullGround::widest_gap(Triangle triangle, double floor) const {
    const auto corners_of = [this](Triangle at) {
        return Corners{vertices_[at[0]], vertices_[at[1]], vertices_[at[2]]};
    };
    const Corners large = corners_of(least_first(triangle)); // So it always rounds the same way.
    const Plane plane{large};
    const auto [south, north] = std::minmax({large[0].y, large[1].y, large[2].y});
    Gap gap{floor, {}};
    for (std::int32_t y = south / 2; 2 * y < north; ++y) {
        const auto [west, east] = columns_of(large, y);
        const std::uint32_t* const row = &firsts_[Size{area_.size().width, y}.area()];
        for (std::uint32_t i = row[west]; i < row[east]; ++i) {
            widen(gap, large, plane, corners_of(triangles_[i]));
        }
    }
    return gap;
}

} // namespace elevation::detail::simplify
