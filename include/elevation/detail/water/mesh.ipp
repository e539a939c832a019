#pragma once

// Two triangles for each square of four samples with a wet one among them. Samples at tile centres stop half a tile
// short of the map's edge, so a ring of half squares goes round them.

#include <elevation/detail/shape/arguments.hpp>
#include <elevation/detail/water/metres.hpp>
#include <elevation/water/mesh.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

class SurfaceMesher {
public:
    SurfaceMesher(const WaterSimulation& water, std::int32_t least, const Frame& frame)
        : water_(water), depths_(water.depths().cells()), least_(least), frame_(frame) {}

    /// Only counts, unless `out` is given.
    [[nodiscard]] Result<MeshSize> run(Rect area, const MeshBuffers* out, Workspace& workspace) const {
        const Rect squares = squares_of(area);
        Scratch scratch{workspace};
        const Grid<std::uint32_t> numbers = scratch.take_grid<std::uint32_t>({squares.size().width + 1, 2});
        ELEVATION_TRY(scratch.status());
        numbers.fill(unnumbered);
        MeshSize size{};
        const auto vertex = [&](std::int32_t x, std::int32_t y) {
            std::uint32_t& number = numbers[{x - squares.x0, y & 1}];
            if (number == unnumbered) {
                number = static_cast<std::uint32_t>(size.vertices++);
                write_vertex({x, y}, number, out);
            }
            return number;
        };
        for (std::int32_t y = squares.y0; y < squares.y1; ++y) {
            std::fill_n(numbers.row((y + 1) & 1), numbers.width(), unnumbered);
            for (std::int32_t x = squares.x0; x < squares.x1; ++x) {
                if (is_wet({x, y}) || is_wet({x + 1, y}) || is_wet({x, y + 1}) || is_wet({x + 1, y + 1})) {
                    const std::uint32_t corners[4]{vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1),
                                                   vertex(x, y + 1)};
                    write_square(corners, size.indices(), out);
                    size.ground_triangles += 2;
                }
            }
            if (size.ground_triangles > UINT32_MAX / 3 - 2 * (max_side + 1)) {
                return Error{ErrorCode::too_large,
                             "the water's mesh has too many indices for 32 bits: mesh it in areas"};
            }
        }
        return size;
    }

private:
    static constexpr std::uint32_t unnumbered = UINT32_MAX;

    /// Each by its south-west sample.
    [[nodiscard]] Rect squares_of(Rect area) const {
        Rect squares = area.clipped(Rect::of(water_.depths().tiles()));
        if (water_.depths().placement() == Placement::tile_centres && !squares.empty()) {
            squares.x0 -= squares.x0 == 0 ? 1 : 0;
            squares.y0 -= squares.y0 == 0 ? 1 : 0;
        }
        return squares;
    }

    [[nodiscard]] Tile nearest(Tile at) const {
        return {clamped(at.x, 0, depths_.width() - 1), clamped(at.y, 0, depths_.height() - 1)};
    }

    [[nodiscard]] bool is_wet(Tile at) const { return depths_[nearest(at)] >= least_; }

    /// In tiles. A dry sample takes the mean of the water around it, but never floats. With none, it has no level.
    [[nodiscard]] std::optional<double> level_at(Tile place) const {
        const Tile at = nearest(place);
        const Grid<const std::int32_t> bed = water_.bed().cells();
        std::int64_t sum = 0;
        std::int64_t count = 0;
        for_samples(Rect::at(at).grown(is_wet(at) ? 0 : 1).clipped(Rect::of(bed.size())), [&](Tile beside) {
            sum += is_wet(beside) ? bed[beside] + depths_[beside] : 0;
            count += is_wet(beside) ? 1 : 0;
        });
        if (count == 0) {
            return std::nullopt;
        }
        const std::int64_t highest = is_wet(at) || !water_.has_ground(at) ? INT32_MAX : bed[at];
        return metres_of(smaller(sum / count, highest)) / water_.cell_size();
    }

    void write_vertex(Tile at, std::uint32_t number, const MeshBuffers* out) const {
        if (out == nullptr) {
            return;
        }
        const Size tiles = water_.depths().tiles();
        const Point2 place = water_.depths().position(at.x, at.y);
        const double level = level_at(at).value_or(0);
        out->positions[number] = floats_of(frame_.to_engine(
            Point3{clamped<double>(place.x, 0, tiles.width), clamped<double>(place.y, 0, tiles.height), level}));
        if (!out->normals.empty()) {
            const auto beside = [&](int side) { return level_at(moved(at, side_steps[side])).value_or(level); };
            const Vector3 up{beside(2) - beside(0), beside(3) - beside(1), 2};
            out->normals[number] = floats_of(frame_.to_engine(unit_length(up)));
        }
    }

    /// `corners` run anticlockwise from the south-west.
    void write_square(const std::uint32_t (&corners)[4], std::size_t first, const MeshBuffers* out) const {
        for (std::size_t half = 0; half < 2 && out != nullptr; ++half) {
            out->indices[first + 3 * half] = corners[0];
            out->indices[first + 3 * half + 1] = corners[half + (frame_.clockwise_fronts ? 2 : 1)];
            out->indices[first + 3 * half + 2] = corners[half + (frame_.clockwise_fronts ? 1 : 2)];
        }
    }

    const WaterSimulation& water_;
    Grid<const std::int32_t> depths_;
    std::int32_t least_;
    Frame frame_;
};

[[nodiscard]] inline Result<MeshSize> mesh_water(const WaterSimulation& water, const MeshBuffers* out,
                                                 Workspace& workspace, const WaterMeshOptions& options) {
    ELEVATION_TRY(require_between_steps(water.internal()));
    ELEVATION_TRY(require_sound_frame(options.frame));
    const Result<std::int32_t> least = least_units(options.least_depth);
    ELEVATION_TRY(least);
    return SurfaceMesher{water, *least, options.frame}.run(options.area, out, workspace);
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<MeshSize> water_mesh_size(const WaterSimulation& water, Workspace& workspace,
                                               const WaterMeshOptions& options) {
    return detail::water::mesh_water(water, nullptr, workspace, options);
}

ELEVATION_API Result<MeshSize> write_water_mesh(const WaterSimulation& water, const MeshBuffers& out,
                                                Workspace& workspace, const WaterMeshOptions& options) {
    const Result<MeshSize> size = water_mesh_size(water, workspace, options);
    ELEVATION_TRY(size);
    ELEVATION_TRY(detail::require_room_for("positions", out.positions.size(), size->vertices));
    ELEVATION_TRY(detail::require_room_for("normals", out.normals.size(), out.normals.empty() ? 0 : size->vertices));
    ELEVATION_TRY(detail::require_room_for("indices", out.indices.size(), size->indices()));
    return detail::water::mesh_water(water, &out, workspace, options);
}

ELEVATION_API std::size_t water_mesh_scratch_bytes(Size size) {
    return detail::Scratch::bytes_for<std::uint32_t>(Size{detail::clamped(size.width, 0, max_side) + 2, 2}.area());
}

} // namespace elevation
