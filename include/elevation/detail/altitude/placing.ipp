#pragma once

// Sets meshes, grass and bridges that were made for flat ground onto an altitude.

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/mesh/foreign_mesh.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/generate/displacing.hpp>
#include <elevation/generate/placing.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::foreign_mesh {

inline Point3 transformed(const std::array<double, 12>& matrix, Float3 point) {
    const auto row = [&](std::size_t i) {
        return matrix[i] * point.x + matrix[i + 1] * point.y + matrix[i + 2] * point.z + matrix[i + 3];
    };
    return {row(0), row(4), row(8)};
}

/// The step in the mesh's own space that ends one tile higher on the map, by Cramer's rule.
inline Result<Vector3> one_tile_up(const DisplaceOptions& options) {
    const std::array<double, 12>& matrix = options.transform;
    for (const double value : matrix) {
        ELEVATION_TRY(require_between("a value of transform", value, -1e30, 1e30));
    }
    const Vector3 x{matrix[0], matrix[4], matrix[8]};
    const Vector3 y{matrix[1], matrix[5], matrix[9]};
    const Vector3 z{matrix[2], matrix[6], matrix[10]};
    const double volume = dot(x, cross(y, z));
    if (magnitude(volume) <= 1e-12 * std::sqrt(dot(x, x) * dot(y, y) * dot(z, z))) {
        return Error{ErrorCode::invalid_argument, "transform flattens the mesh, and must have an inverse"};
    }
    const Vector3 up = options.frame.to_engine(Vector3{0, 0, options.frame.tile_size});
    return Vector3{dot(up, cross(y, z)) / volume, dot(up, cross(z, x)) / volume, dot(up, cross(x, y)) / volume};
}

/// `sums` is scratch space for each vertex.
inline void rebuild_normals(const DisplacedMesh& mesh, const Frame& frame, Vector3* sums) {
    std::fill_n(sums, mesh.normals.size(), Vector3{});
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const std::span<const std::uint32_t> corners = mesh.indices.subspan(first, 3);
        const Vector3 front =
            facing(frame, mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]);
        for (const std::uint32_t corner : corners) {
            sums[corner] = sums[corner] + front;
        }
    }
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        if (points_somewhere(sums[i])) {
            mesh.normals[i] = floats_of(unit_length(sums[i]));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::foreign_mesh

namespace detail::inline ELEVATION_ISA::placing {

inline Status require_place(const char* name, Point3 point) {
    for (const double coordinate : {point.x, point.y, point.z}) {
        ELEVATION_TRY(require_between(name, coordinate, -1e9, 1e9));
    }
    return {};
}

/// How far an incline rises above the offsets over a rectangle, at most. Both are flat on each triangle, so that is at
/// a corner of a tile's part of the rectangle, or where its diagonal enters or leaves that part.
inline double greatest_gap(const Altitude& altitude, const Incline& incline, Point2 from, Point2 to) {
    double gap = 0;
    const auto measure = [&](Point2 at) { gap = larger(gap, incline.height_at(at) - altitude.offset_at(at)); };
    for (auto y = static_cast<std::int32_t>(std::floor(from.y)); y <= to.y; ++y) {
        for (auto x = static_cast<std::int32_t>(std::floor(from.x)); x <= to.x; ++x) {
            const Point2 low{larger(from.x - x, 0.0), larger(from.y - y, 0.0)};
            const Point2 high{smaller(to.x - x, 1.0), smaller(to.y - y, 1.0)};
            for (const Point2 corner : {low, high, Point2{low.x, high.y}, Point2{high.x, low.y}}) {
                measure({x + corner.x, y + corner.y});
            }
            const double enters = larger(low.x, low.y);
            const double leaves = smaller(high.x, high.y);
            if (enters <= leaves) {
                measure({x + enters, y + enters});
                measure({x + leaves, y + leaves});
            }
        }
    }
    return gap;
}

} // namespace detail::inline ELEVATION_ISA::placing

ELEVATION_API Result<MeshBounds> displace_mesh(const Altitude& altitude, const DisplacedMesh& mesh,
                                               Workspace& workspace, const DisplaceOptions& options) {
    using namespace detail::foreign_mesh;
    using detail::larger;
    using detail::smaller;
    ELEVATION_TRY(detail::require_sound_frame(options.frame));
    ELEVATION_TRY(require_triangles(mesh.positions, mesh.indices));
    if (!mesh.normals.empty() && mesh.normals.size() != mesh.positions.size()) {
        return Error{ErrorCode::size_mismatch, "normals holds ", mesh.normals.size(), " values, and positions holds ",
                     mesh.positions.size()};
    }
    Vector3 up;
    ELEVATION_TRY(assign(up, one_tile_up(options)));
    ELEVATION_TRY(detail::require_between("a tile in the mesh's units", detail::longest_part(up), 0, 1e20));
    detail::Scratch scratch{workspace};
    Vector3* const sums = scratch.take<Vector3>(mesh.normals.size());
    ELEVATION_TRY(scratch.status());

    std::optional<MeshBounds> bounds;
    for (Float3& position : mesh.positions) {
        const Point3 on_map = options.frame.to_map(transformed(options.transform, position));
        position = detail::floats_of(point_of(position) + up * altitude.offset_at({on_map.x, on_map.y}));
        const auto [low, high] = bounds.value_or(MeshBounds{position, position});
        bounds = {{smaller(low.x, position.x), smaller(low.y, position.y), smaller(low.z, position.z)},
                  {larger(high.x, position.x), larger(high.y, position.y), larger(high.z, position.z)}};
    }
    if (!mesh.normals.empty()) {
        rebuild_normals(mesh, options.frame, sums);
    }
    return bounds.value_or(MeshBounds{});
}

ELEVATION_API Result<Incline> place_grass(const Altitude& altitude, Point3 pivot, double width) {
    ELEVATION_TRY(detail::placing::require_place("pivot", pivot));
    ELEVATION_TRY(detail::require_between("width", width, 0, 256));
    const Point2 from{pivot.x - width / 2, pivot.y - width / 2};
    const Point2 to{pivot.x + width / 2, pivot.y + width / 2};
    Incline incline{.through = place_prop(altitude, {pivot.x, pivot.y, 0})};
    if (width > 1e-9) {
        const double north_east = altitude.offset_at(to) - altitude.offset_at(from);
        const double south_east = altitude.offset_at({to.x, from.y}) - altitude.offset_at({from.x, to.y});
        incline.rise_east = (north_east + south_east) / (2 * width);
        incline.rise_north = (north_east - south_east) / (2 * width);
    }
    incline.through.z += pivot.z - detail::placing::greatest_gap(altitude, incline, from, to);
    return incline;
}

ELEVATION_API Result<Incline> place_bridge(const Altitude& altitude, Point3 landing, Point3 other_landing) {
    ELEVATION_TRY(detail::placing::require_place("landing", landing));
    ELEVATION_TRY(detail::placing::require_place("other_landing", other_landing));
    const Point3 start = place_prop(altitude, landing);
    const Vector3 span = place_prop(altitude, other_landing) - start;
    const double squared = span.x * span.x + span.y * span.y;
    if (squared < 1e-12) {
        return Error{ErrorCode::invalid_argument, "both landings are at (", landing.x, ", ", landing.y, ")"};
    }
    return Incline{start, span.z * span.x / squared, span.z * span.y / squared};
}

} // namespace elevation
