#pragma once

// An edge is open if no triangle runs back along it. Each open edge hangs a wall, but for an upright one, where a cliff
// meets the perimeter: that becomes a step in the side of the taller wall, which so has no T-junction with the other.

#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/mesh/foreign_mesh.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/sides.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::foreign_mesh {

struct Edge {
    std::uint32_t from;
    std::uint32_t to;

    /// The same in both directions.
    [[nodiscard]] std::uint64_t key() const { return std::uint64_t{smaller(from, to)} << 32U | larger(from, to); }
};

/// Maps each vertex to the first at its position. `order` is scratch space.
inline void weld(std::span<const Float3> positions, std::uint32_t* order, std::uint32_t* welded) {
    for (std::uint32_t i = 0; i < positions.size(); ++i) {
        order[i] = i;
    }
    std::sort(order, order + positions.size(), [positions](std::uint32_t first, std::uint32_t second) {
        const Float3 a = positions[first];
        const Float3 b = positions[second];
        return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z != b.z ? a.z < b.z : first < second;
    });
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const bool repeats = i > 0 && positions[order[i]] == positions[order[i - 1]];
        welded[order[i]] = repeats ? welded[order[i - 1]] : order[i];
    }
}

/// `edges` has room for one an index.
inline std::span<Edge> open_edges(std::span<const std::uint32_t> indices, const std::uint32_t* welded, Edge* edges) {
    for (std::size_t i = 0; i < indices.size(); ++i) {
        edges[i] = {welded[indices[i]], welded[indices[i % 3 == 2 ? i - 2 : i + 1]]};
    }
    std::sort(edges, edges + indices.size(), [](Edge a, Edge b) { return a.key() < b.key(); });
    std::size_t open = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (open > 0 && edges[open - 1].from == edges[i].to && edges[open - 1].to == edges[i].from) {
            --open;
        } else if (edges[i].from != edges[i].to) {
            edges[open++] = edges[i];
        }
    }
    return {edges, open};
}

class Sides {
public:
    Sides(std::span<const Float3> positions, const Frame& frame, float floor, Allocator allocator)
        : positions_(positions), frame_(frame),
          floor_(floor), mesh_{Buffer<Float3>{allocator}, Buffer<Float3>{allocator}, Buffer<std::uint32_t>{allocator}} {
    }

    /// `below` is scratch space for each vertex.
    Result<Mesh> build(std::span<const std::uint32_t> indices, std::span<Edge> open, std::uint32_t* below) {
        std::fill_n(below, positions_.size(), none);
        std::size_t count = 0;
        for (const Edge edge : open) {
            if (on_floor(edge.from) != on_floor(edge.to)) {
                open[count++] = edge;
            } else if (height_of(edge.from) > height_of(edge.to)) {
                below[edge.from] = edge.to;
            } else {
                below[edge.to] = edge.from;
            }
        }
        if (count > 0) {
            ELEVATION_TRY(add_floor(indices, open.first(count)));
        }
        mesh_.ground_triangles = mesh_.triangles();
        for (const Edge edge : open.first(count)) {
            ELEVATION_TRY(add_wall(edge, below));
        }
        return std::move(mesh_);
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    [[nodiscard]] float height_of(std::uint32_t vertex) const {
        return vertex == none ? floor_ : frame_.up == UpAxis::z ? positions_[vertex].z : positions_[vertex].y;
    }

    [[nodiscard]] Float3 on_floor(std::uint32_t vertex) const {
        Float3 position = positions_[vertex];
        (frame_.up == UpAxis::z ? position.z : position.y) = floor_;
        return position;
    }

    Status add(Float3 a, Float3 b, Float3 c) {
        const Vector3 front = facing(frame_, a, b, c);
        const Float3 normal =
            floats_of(points_somewhere(front) ? unit_length(front) : frame_.to_engine(Vector3{0, 0, -1}));
        for (const Float3 position : {a, b, c}) {
            ELEVATION_TRY(mesh_.indices.push_back(static_cast<std::uint32_t>(mesh_.positions.size())));
            ELEVATION_TRY(mesh_.positions.push_back(position));
            ELEVATION_TRY(mesh_.normals.push_back(normal));
        }
        return {};
    }

    /// A fan where the middle sees the whole perimeter, as in any rectangle. Otherwise, the mesh's own shadow.
    Status add_floor(std::span<const std::uint32_t> indices, std::span<const Edge> perimeter) {
        Vector3 sum;
        for (const Edge edge : perimeter) {
            sum = sum + (point_of(on_floor(edge.from)) - Point3{});
        }
        Float3 middle = floats_of(sum * (1 / static_cast<double>(perimeter.size())));
        (frame_.up == UpAxis::z ? middle.z : middle.y) = floor_;
        const auto faces_down = [&](Edge edge) {
            return frame_.to_map(facing(frame_, on_floor(edge.to), on_floor(edge.from), middle)).z < 0;
        };
        if (std::all_of(perimeter.begin(), perimeter.end(), faces_down)) {
            for (const Edge edge : perimeter) {
                ELEVATION_TRY(add(on_floor(edge.to), on_floor(edge.from), middle));
            }
            return {};
        }
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const Float3 a = on_floor(indices[i]);
            const Float3 b = on_floor(indices[i + 1]);
            const Float3 c = on_floor(indices[i + 2]);
            if (a != b && b != c && c != a) {
                ELEVATION_TRY(add(c, b, a));
            }
        }
        return {};
    }

    /// Goes down both sides of the wall together, always on the one that is higher.
    Status add_wall(Edge edge, const std::uint32_t* below) {
        std::uint32_t from = edge.from;
        std::uint32_t to = edge.to;
        const auto at = [this](std::uint32_t vertex, std::uint32_t top) {
            return vertex == none ? on_floor(top) : positions_[vertex];
        };
        while (from != none || to != none) {
            const Float3 first = at(to, edge.to);
            const Float3 second = at(from, edge.from);
            const bool on_from = height_of(from) > height_of(to);
            std::uint32_t& lowered = on_from ? from : to;
            lowered = below[lowered];
            ELEVATION_TRY(add(first, second, at(lowered, on_from ? edge.from : edge.to)));
        }
        return {};
    }

    std::span<const Float3> positions_;
    Frame frame_;
    float floor_; ///< On the engine's up axis.
    Mesh mesh_;
};

} // namespace detail::inline ELEVATION_ISA::foreign_mesh

ELEVATION_API Result<Mesh> close_sides(std::span<const Float3> positions, std::span<const std::uint32_t> indices,
                                       double floor_height, Workspace& workspace, const Frame& frame) {
    using namespace detail::foreign_mesh;
    ELEVATION_TRY(detail::require_sound_frame(frame));
    ELEVATION_TRY(detail::require_finite("floor_height", floor_height));
    if (detail::larger(positions.size(), indices.size()) > std::size_t{1} << 28U) {
        return Error{ErrorCode::too_large, "the mesh has over 268,435,456 positions or indices"};
    }
    ELEVATION_TRY(require_triangles(positions, indices));
    const Point3 floor_point = frame.to_engine(Point3{0, 0, floor_height});
    const double exact_floor = frame.up == UpAxis::z ? floor_point.z : floor_point.y;
    ELEVATION_TRY(detail::require_between("floor_height in the engine", exact_floor, -1e30, 1e30));
    const auto floor = static_cast<float>(exact_floor);
    for (const std::uint32_t index : indices) {
        if ((frame.up == UpAxis::z ? positions[index].z : positions[index].y) <= floor) {
            return Error{ErrorCode::invalid_argument, "floor_height is ", floor_height,
                         ", and must be below the mesh, which has a vertex at ",
                         frame.to_map(point_of(positions[index])).z};
        }
    }

    detail::Scratch scratch{workspace};
    std::uint32_t* const spare = scratch.take<std::uint32_t>(positions.size());
    std::uint32_t* const welded = scratch.take<std::uint32_t>(positions.size());
    Edge* const edges = scratch.take<Edge>(indices.size());
    ELEVATION_TRY(scratch.status());
    weld(positions, spare, welded);
    return Sides{positions, frame, floor, workspace.allocator()}.build(indices, open_edges(indices, welded, edges),
                                                                       spare);
}

} // namespace elevation
