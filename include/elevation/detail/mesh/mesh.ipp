#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/mesh/shading.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/mesh.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

struct MeshCounts {
    std::uint64_t vertices = 0;
    std::uint64_t ground_triangles = 0;
    std::uint64_t triangles = 0;
};

/// Sweeps an area for its ground, and then for its walls. With no buffers it only counts.
class Mesher {
public:
    [[nodiscard]] static constexpr std::size_t bytes_for(std::int32_t width) {
        return ShapeRows::bytes_for(width) + Scratch::bytes_for<SharedCorner>(Size{width + 1, 2}.area());
    }

    /// `area` is on the map.
    Mesher(const Surface& surface, Rect area, const MeshOptions& options, Scratch& scratch)
        : surface_(surface), area_(area), frame_(options.frame), stretch_(std::sqrt(options.cell_aspect)),
          shapes_(surface, area, scratch), corners_(scratch.take_grid<SharedCorner>({area.size().width + 1, 2})) {}

    MeshCounts run(const MeshBuffers& out) {
        out_ = out;
        counts_ = {};
        forget_corners(area_.y0);
        for (std::int32_t y = area_.y0; y < area_.y1; ++y) {
            shapes_.move_to(y);
            forget_corners(y + 1);
            for (std::int32_t x = area_.x0; x < area_.x1; ++x) {
                add_ground({x, y});
            }
        }
        counts_.ground_triangles = counts_.triangles;
        for (std::int32_t y = area_.y0; y < area_.y1 && !surface_.tiers.level.empty(); ++y) {
            for (std::int32_t x = area_.x0; x < area_.x1; ++x) {
                for (int side = 0; side < 4; ++side) {
                    add_wall({x, y}, side);
                }
            }
        }
        return counts_;
    }

private:
    /// The vertices made so far at one corner. Tiles share one where their levels there are equal.
    struct SharedCorner {
        std::int32_t twelfths[4];
        std::uint32_t vertex[4];
        int count;
    };

    /// The vertices up one end of a wall.
    struct Post {
        std::uint32_t foot;
        std::uint32_t top;
    };

    void forget_corners(std::int32_t y) {
        for (std::int32_t x = 0; x < corners_.width(); ++x) {
            corners_[{x, y & 1}].count = 0;
        }
    }

    static Point2 place_of(Tile tile, int point) {
        return {tile.x + tile_points[point].x, tile.y + tile_points[point].y};
    }

    [[nodiscard]] Float3 stretched(Float3 normal) const {
        return stretch_ == 1 ? normal : floats_of(unit_length({normal.x / stretch_, normal.y * stretch_, normal.z}));
    }

    std::uint32_t add_vertex(Point2 place, float height, Float3 normal) {
        const auto vertex = static_cast<std::uint32_t>(counts_.vertices++);
        if (!out_.positions.empty()) {
            out_.positions[vertex] =
                floats_of(frame_.to_engine(Point3{place.x * stretch_, place.y / stretch_, height}));
        }
        if (!out_.normals.empty()) {
            out_.normals[vertex] = frame_.normal_to_engine(stretched(normal));
        }
        return vertex;
    }

    /// Anticlockwise from the front.
    void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const auto first = static_cast<std::size_t>(3 * counts_.triangles++);
        if (!out_.indices.empty()) {
            out_.indices[first] = a;
            out_.indices[first + 1] = frame_.clockwise_fronts ? c : b;
            out_.indices[first + 2] = frame_.clockwise_fronts ? b : c;
        }
    }

    std::uint32_t add_ground_vertex(Tile tile, int point) {
        const Float3 normal = out_.normals.empty() ? Float3{} : normal_of(shapes_.slope(tile, point));
        const Point2 place = place_of(tile, point);
        const std::uint32_t vertex = add_vertex(place, shapes_[tile].height_of(point), normal);
        if (!out_.uvs.empty()) {
            out_.uvs[vertex] = {static_cast<float>(place.x / surface_.size().width),
                                static_cast<float>(place.y / surface_.size().height)};
        }
        return vertex;
    }

    std::uint32_t add_wall_vertex(Tile tile, int point, float height, Float3 normal) {
        const Point2 place = place_of(tile, point);
        const std::uint32_t vertex = add_vertex(place, height, normal);
        if (!out_.uvs.empty()) {
            out_.uvs[vertex] = {static_cast<float>(normal.x * place.y - normal.y * place.x), height};
        }
        return vertex;
    }

    std::uint32_t corner_vertex(Tile tile, int corner) {
        const Corner at = corner_of(tile, corner);
        SharedCorner& shared = corners_[{at.x - area_.x0, at.y & 1}];
        const std::int32_t level = shapes_[tile].tilt.twelfths[corner];
        for (int i = 0; i < shared.count; ++i) {
            if (shared.twelfths[i] == level) {
                return shared.vertex[i];
            }
        }
        shared.twelfths[shared.count] = level;
        return shared.vertex[shared.count++] = add_ground_vertex(tile, corner);
    }

    void add_ground(Tile tile) {
        const TileShape& shape = shapes_[tile];
        if (!shape.solid) {
            return;
        }
        std::uint32_t vertex[9]{};
        for (int corner = 0; corner < 4; ++corner) {
            vertex[corner] = corner_vertex(tile, corner);
        }
        for (int point = first_middle; point <= centre_point && shape.is_fan; ++point) {
            if (point == centre_point || shape.has_notch(point - first_middle)) {
                vertex[point] = add_ground_vertex(tile, point);
            }
        }
        shape.for_each_triangle([&](int a, int b, int c) { add_triangle(vertex[a], vertex[b], vertex[c]); });
    }

    /// A post has a vertex wherever another tile meets it, so that the walls around a corner share whole edges.
    Post add_post(Tile tile, int corner, float foot, float top, Float3 normal) {
        const Corner at = corner_of(tile, corner);
        float heights[4];
        for (int i = 0; i < 4; ++i) {
            const Tile other = ShapeRows::tile_with(at, i);
            heights[i] = surface_.size().contains(other) ? shape_of(surface_, other).corner[i] : top;
        }
        const std::uint32_t first = add_wall_vertex(tile, corner, foot, normal);
        Post post{first, first};
        for (float reached = foot; reached < top;) {
            float next = top;
            for (const float height : heights) {
                next = height > reached ? smaller(next, height) : next;
            }
            reached = next;
            post.top = add_wall_vertex(tile, corner, reached, normal);
        }
        return post;
    }

    void add_wall(Tile tile, int side) {
        const WallShape wall = wall_of(surface_, tile, side);
        if (!wall.stands) {
            return;
        }
        const Float3 normal = wall_normal(side);
        const Post start = add_post(tile, side_start[side], wall.foot[0], wall.top[0], normal);
        const Post end = add_post(tile, side_end[side], wall.foot[2], wall.top[2], normal);
        if (wall.notched) {
            const std::uint32_t foot = add_wall_vertex(tile, first_middle + side, wall.foot[1], normal);
            const std::uint32_t top = add_wall_vertex(tile, first_middle + side, wall.top[1], normal);
            add_triangle(start.foot, foot, top);
            add_triangle(foot, end.foot, top);
            return;
        }
        for (std::uint32_t vertex = end.foot; vertex != end.top; ++vertex) {
            add_triangle(start.foot, vertex, vertex + 1);
        }
        for (std::uint32_t vertex = start.foot; vertex != start.top; ++vertex) {
            add_triangle(vertex, end.top, vertex + 1);
        }
    }

    const Surface& surface_;
    Rect area_;
    Frame frame_;
    double stretch_; ///< Of x, and its reciprocal of y.
    ShapeRows shapes_;
    Grid<SharedCorner> corners_;
    MeshBuffers out_{};
    MeshCounts counts_{};
};

/// The arguments are checked, and the buffers are empty or large enough.
[[nodiscard]] inline Result<MeshSize> run_mesher(const Surface& surface, const MeshBuffers& out, Workspace& workspace,
                                                 const MeshOptions& options) {
    const Rect area = options.area.clipped(Rect::of(surface.size()));
    Scratch scratch{workspace};
    Mesher mesher{surface, area, options, scratch};
    ELEVATION_TRY(scratch.status());
    const MeshCounts counts = mesher.run(out);
    if (larger(counts.vertices, 3 * counts.triangles) > UINT32_MAX) {
        return Error{ErrorCode::too_large,
                     "the mesh of ",
                     area,
                     " has ",
                     counts.triangles,
                     " triangles, too many for 32-bit indices"};
    }
    return MeshSize{static_cast<std::size_t>(counts.vertices), static_cast<std::size_t>(counts.ground_triangles),
                    static_cast<std::size_t>(counts.triangles - counts.ground_triangles)};
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<MeshSize> mesh_size(const Surface& surface, Workspace& workspace, const MeshOptions& options) {
    ELEVATION_TRY(detail::require_sound_frame(options.frame));
    ELEVATION_TRY(detail::require_between("cell_aspect", options.cell_aspect, 1e-3, 1e3));
    ELEVATION_TRY(validate(surface));
    return detail::run_mesher(surface, {}, workspace, options);
}

ELEVATION_API Result<MeshSize> write_mesh(const Surface& surface, const MeshBuffers& out, Workspace& workspace,
                                          const MeshOptions& options) {
    MeshSize size;
    ELEVATION_TRY(assign(size, mesh_size(surface, workspace, options)));
    ELEVATION_TRY(detail::require_room_for("positions", out.positions.size(), size.vertices));
    ELEVATION_TRY(detail::require_room_for("normals", out.normals.size(), out.normals.empty() ? 0 : size.vertices));
    ELEVATION_TRY(detail::require_room_for("indices", out.indices.size(), size.indices()));
    ELEVATION_TRY(detail::require_room_for("uvs", out.uvs.size(), out.uvs.empty() ? 0 : size.vertices));
    return detail::run_mesher(surface, out, workspace, options);
}

ELEVATION_API std::size_t mesh_scratch_bytes(Size size) {
    return detail::Mesher::bytes_for(detail::clamped(size.width, 0, max_side));
}

ELEVATION_API Result<Mesh> Mesh::create(const Surface& surface, Workspace& workspace, const MeshOptions& options,
                                        Allocator allocator) {
    MeshSize size;
    ELEVATION_TRY(assign(size, mesh_size(surface, workspace, options)));
    const std::size_t vertex_bytes = 2 * sizeof(Float3) + (options.uvs ? sizeof(Uv) : 0);
    ELEVATION_TRY(detail::admit_bytes(options.limits, std::uint64_t{size.vertices} * vertex_bytes +
                                                          std::uint64_t{size.indices()} * sizeof(std::uint32_t)));
    Mesh mesh{Buffer<Float3>{allocator}, Buffer<Float3>{allocator}, Buffer<std::uint32_t>{allocator},
              size.ground_triangles, Buffer<Uv>{allocator}};
    ELEVATION_TRY(mesh.positions.resize(size.vertices));
    ELEVATION_TRY(mesh.normals.resize(size.vertices));
    ELEVATION_TRY(mesh.indices.resize(size.indices()));
    ELEVATION_TRY(mesh.uvs.resize(options.uvs ? size.vertices : 0));
    ELEVATION_TRY(
        detail::run_mesher(surface, {mesh.positions, mesh.normals, mesh.indices, mesh.uvs}, workspace, options));
    return mesh;
}

} // namespace elevation
