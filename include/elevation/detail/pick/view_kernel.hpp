#pragma once

// A picture in squares of 16 pixels a side, each a beam whose rays are made in registers. A square that is too wide on
// the ground splits in four, and what is still too wide goes to the pool. Squares lie on the picture's own grid and
// are traced whole, so a pixel is the same in any band.

#include <elevation/detail/pick/pick_kernel.hpp>
#include <elevation/detail/pick/view_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace ground {

class ViewPicker {
public:
    static constexpr int side = 16;

    ELEVATION_INLINE explicit ViewPicker(const ViewJob& job) : job_(job), beam_(job.scene, !job.hits.empty()) {}

    ELEVATION_INLINE void pick_square(Tile first) {
        if (const Tile ahead{first.x + 2 * side, first.y};
            is_wanted(ahead) && is_wanted({ahead.x + side, ahead.y + side - 1})) {
            fetch_square_early(job_.depths, ahead);
            fetch_square_early(job_.tiles, ahead);
        }
        if (trace(first, side)) {
            return;
        }
        int waiting = 0;
        for (int quarter = 0; quarter < 4; ++quarter) {
            const Tile part{first.x + quarter % 2 * (side / 2), first.y + quarter / 2 * (side / 2)};
            if (!trace(part, side / 2)) {
                parts_[waiting++] = part;
            }
        }
        if (waiting > 0) {
            pick_parts_in_pool(waiting);
        }
    }

private:
    /// A packet is this many pixels across, and the packets of a square run row by row.
    static constexpr int packet_columns = 4;
    static constexpr int packet_rows = width / packet_columns;

    [[nodiscard]] static ELEVATION_INLINE Tile corner_of_packet(int packet, int size) {
        const int shift = size == side ? 2 : 1;
        return {(packet & ((1 << shift) - 1)) * packet_columns, (packet >> shift) * packet_rows};
    }

    [[nodiscard]] static ELEVATION_INLINE Tile pixel_of(Tile first, int place, int size) {
        const Tile corner = corner_of_packet(place / width, size);
        return {first.x + corner.x + place % packet_columns, first.y + corner.y + place % width / packet_columns};
    }

    [[nodiscard]] ELEVATION_INLINE bool is_wanted(Tile pixel) const {
        const Rect& part = job_.pixels;
        return pixel.x >= part.x0 && pixel.x < part.x1 && pixel.y >= part.y0 && pixel.y < part.y1;
    }

    /// A square's rows lie too far apart for the CPU to foresee.
    template <class T>
    static ELEVATION_INLINE void fetch_square_early(Grid<T> grid, Tile first) {
        constexpr int a_line = 64 / sizeof(T);
        for (int y = 0; y < side && !grid.empty(); ++y) {
            for (int x = 0; x < side; x += a_line) {
                fetch_early(&grid[{first.x + x, first.y + y}]);
            }
        }
    }

    /// Returns false, and writes nothing, if a beam cannot take the square.
    [[nodiscard]] ELEVATION_NOINLINE bool trace(Tile first, int size) {
        if (!beam_.aim(job_.ray_of(first.x, first.y), job_.ray_of(first.x + size - 1, first.y + size - 1),
                       size * size)) {
            return false;
        }
        const Float3 steps[4]{floats_of(job_.shift_right), floats_of(job_.shift_down), floats_of(job_.turn_right),
                              floats_of(job_.turn_down)};
        const Reals columns = xsimd::to_float(lane_numbers() & Wholes{packet_columns - 1});
        const Reals rows = xsimd::to_float(lane_numbers() >> 2);
        const bool traced = beam_.trace([&](int packet, Reals(&out)[6]) {
            const Tile corner = corner_of_packet(packet, size);
            const Reals x = columns + static_cast<float>(corner.x);
            const Reals y = rows + static_cast<float>(corner.y);
            for (int i = 0; i < 2; ++i) {
                out[3 * i] = xsimd::fma(x, Reals{steps[2 * i].x}, y * steps[2 * i + 1].x);
                out[3 * i + 1] = xsimd::fma(x, Reals{steps[2 * i].y}, y * steps[2 * i + 1].y);
                out[3 * i + 2] = xsimd::fma(x, Reals{steps[2 * i].z}, y * steps[2 * i + 1].z);
            }
        });
        if (!traced) {
            return false;
        }
        write(first, size);
        beam_.for_each_doubt([&](int place) {
            if (const Tile pixel = pixel_of(first, place, size); is_wanted(pixel)) {
                march_pixel(job_, pixel);
            }
        });
        return true;
    }

    /// Copies a packet's values to the pixels that are wanted.
    template <class T>
    ELEVATION_NOINLINE void put_some(Grid<T> grid, Tile corner, const T* values) const {
        for (int lane = 0; lane < width; ++lane) {
            if (const Tile pixel{corner.x + lane % packet_columns, corner.y + lane / packet_columns};
                is_wanted(pixel)) {
                grid[pixel] = values[lane];
            }
        }
    }

    template <class T>
    ELEVATION_INLINE void put(Grid<T> grid, Tile corner, const T* values, bool is_whole) const {
        if (!is_whole) [[unlikely]] {
            return put_some(grid, corner, values);
        }
        for (int row = 0; row < packet_rows; ++row) {
            T* const to = grid.row(corner.y + row) + corner.x;
            std::memcpy(static_cast<void*>(to), values + row * packet_columns, packet_columns * sizeof(T));
        }
    }

    ELEVATION_INLINE void write(Tile first, int size) {
        const bool is_whole = is_wanted(first) && is_wanted({first.x + size - 1, first.y + size - 1});
        const Grid<float> depths = job_.depths;
        const Grid<Tile> tiles = job_.tiles;
        for (int i = 0; i < size * size / width; ++i) {
            const Tile offset = corner_of_packet(i, size);
            const Tile corner{first.x + offset.x, first.y + offset.y};
            const BeamPacket& rays = beam_.packet(i);
            if (!depths.empty()) {
                float values[width];
                store(values, xsimd::select(rays.time < Reals{Beam::never},
                                            (rays.time + beam_.head_start()) * beam_.scale(), Reals{missing_height}));
                put(depths, corner, values, is_whole);
            }
            if (!tiles.empty()) {
                const Wholes words = xsimd::bitwise_cast<std::int32_t>(rays.tile);
                const Wholes x = (words << 16) >> 16;
                const Wholes pairs[2]{xsimd::zip_lo(x, words >> 16), xsimd::zip_hi(x, words >> 16)};
                Tile values[width]{};
                std::memcpy(static_cast<void*>(values), pairs, sizeof values);
                put(tiles, corner, values, is_whole);
            }
            if (!job_.hits.empty()) {
                beam_.write_hits(i, 1, hits_);
                put_some(job_.hits, corner, hits_);
            }
        }
    }

    ELEVATION_NOINLINE void pick_parts_in_pool(int parts) {
        constexpr int size = side / 2;
        const auto for_each_pixel = [&](const auto& visit) {
            std::size_t place = 0;
            for (int i = 0; i < parts * size * size; ++i) {
                const Tile first = parts_[i / (size * size)];
                if (const Tile pixel{first.x + i % size, first.y + i / size % size}; is_wanted(pixel)) {
                    visit(pixel, place++);
                }
            }
            return place;
        };
        PickJob batch = job_.scene;
        batch.rays = rays_;
        batch.hits = hits_;
        batch.count = for_each_pixel([&](Tile pixel, std::size_t i) { rays_[i] = job_.ray_of(pixel.x, pixel.y); });
        pick_in_pool(batch, 0, batch.count);
        for_each_pixel([&](Tile pixel, std::size_t i) { write_pixel(job_, pixel, rays_[i], hits_[i]); });
    }

    const ViewJob& job_;
    Beam beam_;
    Tile parts_[4]{};
    Ray rays_[side * side]{};
    Hit hits_[side * side]{};
};

} // namespace ground

inline void run_vector(const ViewJob& job) {
    if (!ground::suits_lanes(*job.scene.surface, *job.scene.tables)) {
        return run_scalar(job);
    }
    constexpr int side = ground::ViewPicker::side;
    ground::ViewPicker picker{job};
    for (std::int32_t y = job.pixels.y0 / side * side; y < job.pixels.y1; y += side) {
        for (std::int32_t x = job.pixels.x0 / side * side; x < job.pixels.x1; x += side) {
            picker.pick_square({x, y});
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(ViewJob);
