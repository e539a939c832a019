#pragma once

// The rays of a beam against one tile at a time, whose planes are the same in every lane.
//
// A ray keeps its earliest hit, so tiles may come in any order, and a ray may be above the ground or below it. Each
// tile is widened by more than rounding can move a ray. A hit that close to an edge is in doubt, and left to the march.

#include <elevation/detail/pick/ray_packet.hpp>
#include <elevation/detail/simd/records.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// A bit for each packet of a beam.
using PacketSet = std::uint64_t;

/// One over a speed, which is first taken away from zero.
[[nodiscard]] ELEVATION_INLINE Reals pace_of(Reals speed) {
    return 1.0F / (speed + (Reals{1e-12F} | xsimd::bitofsign(speed)));
}

/// What all the hits on one triangle or wall share.
struct alignas(32) Face {
    double scale[4];  ///< Of a hit's point and distance: 0 where the face alone says what it is.
    double offset[4]; ///< Added to them.
    Tile tile{};      ///< From here on, it is the rest of a `Hit`.
    Float3 normal{};
    HitKind kind;
    bool from_behind;
};

struct BeamPacket {
    Reals start[3]; ///< At time 0, from the beam's anchor.
    Reals velocity[3];
    Reals pace[2]; ///< The time that a column takes, and a row, with the velocity's sign.
    Reals time;    ///< Of the earliest hit so far.
    Reals face;    ///< These two hold the bits of whole numbers.
    Reals tile;    ///< Its row above its column.
    Reals enter;   ///< Of the tile at hand.
    Reals leave;
};

class BeamRays {
public:
    static constexpr int most = 256;
    static constexpr int most_packets = most / width;
    static constexpr float never = 1e30F;
    static constexpr std::int32_t no_face = 0;
    static constexpr std::int32_t in_doubt = 1;

    /// Without `with_faces`, only the time and tile of each hit are kept.
    ELEVATION_INLINE BeamRays(const PickJob& job, bool with_faces) : job_(job), with_faces_(with_faces) {
        std::memset(static_cast<void*>(faces_), 0, 2 * sizeof(Face));
    }

    [[nodiscard]] ELEVATION_INLINE const BeamPacket& packet(int index) const { return packets_[index]; }

    /// Calls `visit` with the place in the beam of each ray that the march must decide.
    template <class Visit>
    ELEVATION_INLINE void for_each_doubt(const Visit& visit) const {
        for_each_bit(doubts_, [&](int i) {
            const Mask<std::int32_t> lanes = xsimd::bitwise_cast<std::int32_t>(packets_[i].face) == Wholes{in_doubt};
            for_each_bit(bits_where(lanes), [&](int lane) {
                leave_vectors();
                visit(i * width + lane);
            });
        });
    }

    /// The hits of some packets, in order.
    ELEVATION_NOINLINE void write_hits(int first, int count, Hit* out) const {
        static_assert(sizeof(Hit) - offsetof(Hit, tile) <= sizeof(Face) - offsetof(Face, tile));
        static_assert(offsetof(Hit, from_behind) - offsetof(Hit, tile) ==
                      offsetof(Face, from_behind) - offsetof(Face, tile));
        for (int i = first; i < first + count; ++i, out += width) {
            const BeamPacket& rays = packets_[i];
            const Reals time = only(rays.time < Reals{never}, rays.time);
            const auto at = [&](int axis) { return xsimd::fma(time, rays.velocity[axis], rays.start[axis]); };
            float values[width][4];
            store_by_lane(values, at(0), at(1), at(2), larger(distance_at(rays, time), Reals{0}));
            std::int32_t faces[width];
            store(faces, xsimd::bitwise_cast<std::int32_t>(rays.face) * static_cast<std::int32_t>(sizeof(Face)));
            ELEVATION_UNROLL(4)
            for (int lane = 0; lane < width; ++lane) {
                const Face& face =
                    *reinterpret_cast<const Face*>(reinterpret_cast<const std::byte*>(faces_) + faces[lane]);
                store_scaled(out + lane, values[lane], face.scale, face.offset);
                std::memcpy(reinterpret_cast<std::byte*>(out + lane) + offsetof(Hit, tile),
                            reinterpret_cast<const std::byte*>(&face) + offsetof(Face, tile),
                            sizeof(Hit) - offsetof(Hit, tile));
            }
        }
    }

protected:
    static constexpr int most_faces = 128;
    static constexpr int most_faces_a_tile = 2 + 2 * (8 + 4);

    /// A tile as the lanes see it.
    struct Target {
        Tile tile;
        float middle[2]; ///< From the anchor.
        float roof;      ///< No point of it is higher.
        float blur;      ///< More than rounding has moved any ray by the time that it gets here.
    };

    [[nodiscard]] ELEVATION_INLINE Reals distance_at(const BeamPacket& rays, Reals time) const {
        const Reals(&v)[3] = rays.velocity;
        return (time + head_start_) * xsimd::sqrt(xsimd::fma(v[0], v[0], xsimd::fma(v[1], v[1], v[2] * v[2])));
    }

    /// Which of some packets have a ray that passes over a tile, below its roof and before any hit.
    [[nodiscard]] ELEVATION_INLINE PacketSet cross(const Target& target, PacketSet packets) {
        const Reals half{0.5F + target.blur};
        const Reals middle[2]{Reals{target.middle[0]}, Reals{target.middle[1]}};
        const Reals roof{target.roof};
        const Reals first{first_};
        const Reals last{last_};
        PacketSet crossing = 0;
        for_each_bit(packets, [&](int i) {
            BeamPacket& rays = packets_[i];
            const Reals x = (middle[0] - rays.start[0]) * rays.pace[0];
            const Reals y = (middle[1] - rays.start[1]) * rays.pace[1];
            const Reals pace_x = xsimd::abs(rays.pace[0]);
            const Reals pace_y = xsimd::abs(rays.pace[1]);
            const Reals enter = larger(larger(xsimd::fnma(half, pace_x, x), xsimd::fnma(half, pace_y, y)), first);
            const Reals leave = smaller(smaller(xsimd::fma(half, pace_x, x), xsimd::fma(half, pace_y, y)), last);
            const Reals lowest = rays.start[2] + smaller(enter * rays.velocity[2], leave * rays.velocity[2]);
            rays.enter = enter;
            rays.leave = leave;
            crossing |= PacketSet{xsimd::any(enter <= smaller(leave, rays.time) && lowest <= roof)} << i;
        });
        return crossing;
    }

    /// The usual case: two triangles, and rays that come in above them. Returns the packets that have other rays.
    [[nodiscard]] ELEVATION_INLINE PacketSet land_on_plain_tile(const Target& target, const PlainTile& ground,
                                                                PacketSet packets) {
        const double centre = ground.south_west + (ground.east + ground.north + ground.twist) / 2;
        const auto east = static_cast<float>(ground.east);
        const auto north = static_cast<float>(ground.north);
        const auto twist = static_cast<float>(ground.twist);
        const Reals height{static_cast<float>(centre - anchor_.z)};
        const float error = target.blur * (1 + magnitude(east) + magnitude(north) + magnitude(twist));
        const Reals crease_error{twist == 0 ? 0 : error};
        const Reals inside{0.5F - target.blur};
        const Reals faces[2]{bits_of(face_count_), bits_of(face_count_ + 1)};
        const Reals tile = bits_of(target.tile);
        const Reals zero{0};
        PacketSet unusual = 0;
        bool landed = false;
        for_each_bit(packets, [&](int i) {
            BeamPacket& rays = packets_[i];
            const Reals u = rays.start[0] - target.middle[0];
            const Reals v = rays.start[1] - target.middle[1];
            const Reals du = rays.velocity[0];
            const Reals dv = rays.velocity[1];
            const Reals untwisted = xsimd::fnma(u, Reals{east}, xsimd::fnma(v, Reals{north}, rays.start[2] - height));
            const Reals closing = xsimd::fma(du, Reals{east}, xsimd::fms(dv, Reals{north}, rays.velocity[2]));
            const Reals gaps[2]{xsimd::fnma(v, Reals{twist}, untwisted), xsimd::fnma(u, Reals{twist}, untwisted)};
            const Reals rates[2]{xsimd::fma(dv, Reals{twist}, closing), xsimd::fma(du, Reals{twist}, closing)};

            // The planes agree on the diagonal, so the gap there tells which of them a ray can come down on.
            const Reals crease_gap = xsimd::fma(du - dv, gaps[0], (u - v) * rates[0]);
            const Mask<float> north_west = crease_gap < zero;
            const Reals gap = xsimd::select(north_west, gaps[1], gaps[0]);
            const Reals rate = xsimd::select(north_west, rates[1], rates[0]);
            const Reals time = gap / larger(rate, Reals{1e-9F});
            const Reals first_gap = xsimd::fnma(smaller(xsimd::fma(rays.enter, du, u), xsimd::fma(rays.enter, dv, v)),
                                                Reals{twist}, xsimd::fnma(rays.enter, closing, untwisted));
            const Reals out = larger(xsimd::abs(xsimd::fma(time, du, u)), xsimd::abs(xsimd::fma(time, dv, v)));

            const Mask<float> crosses = rays.enter <= smaller(rays.leave, rays.time);
            const Mask<float> lands = time >= rays.enter && xsimd::fnma(rate, rays.leave, gap) < Reals{error};
            const Mask<float> odd =
                first_gap < Reals{error} || xsimd::abs(crease_gap) < crease_error || (lands && out > inside);
            const Mask<float> hit = crosses && lands && !odd && time < rays.time;
            rays.time = xsimd::select(hit, time, rays.time);
            rays.face = xsimd::select(hit, xsimd::select(north_west, faces[1], faces[0]), rays.face);
            rays.tile = xsimd::select(hit, tile, rays.tile);
            landed |= xsimd::any(hit);
            unusual |= PacketSet{xsimd::any(crosses && odd)} << i;
            finished_ |= PacketSet{xsimd::all(rays.time < Reals{never})} << i;
        });
        if (with_faces_ && landed) {
            add_ground(target.tile, {ground.east, ground.north + ground.twist}, centre);
            add_ground(target.tile, {ground.east + ground.twist, ground.north}, centre);
        }
        return unusual;
    }

    /// Any tile at all, with its walls, from either side.
    ELEVATION_NOINLINE void meet_any_tile(const Target& target, PacketSet packets) {
        const TileShape shape = shape_of(*job_.surface, target.tile);
        if (shape.solid) {
            shape.for_each_triangle([&](int a, int b, int c) { meet_triangle(target, shape, {a, b, c}, packets); });
        }
        for (int side = 0; side < 4; ++side) {
            if (const WallShape wall = wall_of(*job_.surface, target.tile, side); wall.stands) {
                meet_wall(target, wall, side, packets);
            }
        }
        for_each_bit(packets, [&](int i) {
            BeamPacket& rays = packets_[i];
            const Reals birth{-head_start_};
            const Mask<float> may_start_under =
                rays.enter <= birth && rays.enter <= rays.leave &&
                xsimd::fma(birth, rays.velocity[2], rays.start[2]) <= Reals{target.roof};
            doubt(i, may_start_under);
            finished_ |= PacketSet{xsimd::all(rays.time < Reals{never})} << i;
        });
    }

    /// No later hit can settle it, and only one before this tile can.
    ELEVATION_INLINE void doubt(int packet, Mask<float> lanes) {
        if (xsimd::any(lanes)) [[unlikely]] {
            BeamPacket& rays = packets_[packet];
            rays.time = xsimd::select(lanes, smaller(rays.enter, rays.time), rays.time);
            rays.face = xsimd::select(lanes, bits_of(in_doubt), rays.face);
            doubts_ |= PacketSet{1} << packet;
            doubt_count_ += count_bits(static_cast<std::uint32_t>(bits_where(lanes)));
        }
    }

    [[nodiscard]] static ELEVATION_INLINE Reals bits_of(std::int32_t whole) {
        return xsimd::bitwise_cast<float>(Wholes{whole});
    }

    [[nodiscard]] static ELEVATION_INLINE Reals bits_of(Tile tile) { return bits_of(tile.y * next_row + tile.x); }

    BeamPacket packets_[most_packets];
    Face faces_[most_faces];
    const PickJob& job_;
    Point3 anchor_{};      ///< Whole numbers, near the start.
    float head_start_ = 0; ///< How long before time 0 the rays left their origins.
    float first_ = 0;      ///< No ray can hit anything outside these times.
    float last_ = 0;
    PacketSet finished_ = 0; ///< Each of their rays has a hit or a doubt.
    PacketSet doubts_ = 0;
    int doubt_count_ = 0;
    int face_count_ = 0;
    bool with_faces_;

private:
    ELEVATION_INLINE Face& add_face(Tile tile, Float3 normal, HitKind kind) {
        return faces_[face_count_++] = {{1, 1, 1, 1}, {anchor_.x, anchor_.y, anchor_.z, 0}, tile, normal, kind, false};
    }

    /// Level ground gives its own height, with no rounding from the ray's.
    ELEVATION_INLINE void add_ground(Tile tile, Gradient slope, double height) {
        Face& face = add_face(tile, detail::normal_of(slope), HitKind::ground);
        const bool is_level = slope.x == 0 && slope.y == 0;
        face.scale[2] = is_level ? 0 : 1;
        face.offset[2] = is_level ? height : anchor_.z;
    }

    ELEVATION_INLINE void add_back_of_last_face() {
        faces_[face_count_] = faces_[face_count_ - 1];
        faces_[face_count_++].from_behind = true;
    }

    /// For the next face, or its back. `margin` is how far inside it a ray passes, and may be out by `error`. Returns
    /// whether any ray hit it.
    [[nodiscard]] ELEVATION_INLINE bool settle(int packet, Tile tile, Mask<float> reaches, Reals time, Reals margin,
                                               Reals error, Mask<float> from_behind) {
        BeamPacket& rays = packets_[packet];
        const Mask<float> crosses = reaches && rays.enter <= smaller(rays.leave, rays.time);
        const Mask<float> hit = crosses && margin > error && time < rays.time && time >= rays.enter;
        rays.time = xsimd::select(hit, time, rays.time);
        rays.face =
            xsimd::select(hit, xsimd::select(from_behind, bits_of(face_count_ + 1), bits_of(face_count_)), rays.face);
        rays.tile = xsimd::select(hit, bits_of(tile), rays.tile);
        doubt(packet, crosses && xsimd::abs(margin) <= error);
        return xsimd::any(hit);
    }

    ELEVATION_NOINLINE void meet_triangle(const Target& target, const TileShape& shape, const int (&points)[3],
                                          PacketSet packets) {
        Vector3 corners[3]{};
        for (int k = 0; k < 3; ++k) {
            corners[k] = {tile_points[points[k]].x - 0.5, tile_points[points[k]].y - 0.5, shape.height_of(points[k])};
        }
        const Vector3 up = elevation::cross(corners[1] + corners[0] * -1, corners[2] + corners[0] * -1);
        const Gradient slope{-up.x / up.z, -up.y / up.z};
        const double centre = corners[0].z - slope.x * corners[0].x - slope.y * corners[0].y;
        const auto east = static_cast<float>(slope.x);
        const auto north = static_cast<float>(slope.y);
        const auto height = static_cast<float>(centre - anchor_.z);
        const float gap_error = target.blur * (1 + magnitude(east) + magnitude(north));
        Float3 edges[3]{}; // Each is positive inside.
        for (int k = 0; k < 3; ++k) {
            const Vector3 a = corners[k];
            const Vector3 b = corners[k == 2 ? 0 : k + 1];
            edges[k] = floats_of(Vector3{a.y - b.y, b.x - a.x, a.x * b.y - a.y * b.x});
        }
        bool met = false;
        for_each_bit(packets, [&](int i) {
            const BeamPacket& rays = packets_[i];
            const Reals u = rays.start[0] - target.middle[0];
            const Reals v = rays.start[1] - target.middle[1];
            const Reals du = rays.velocity[0];
            const Reals dv = rays.velocity[1];
            const Reals gap = xsimd::fnma(u, Reals{east}, xsimd::fnma(v, Reals{north}, rays.start[2] - height));
            const Reals per_gap = pace_of(xsimd::fma(du, Reals{east}, xsimd::fms(dv, Reals{north}, rays.velocity[2])));
            const Reals time = gap * per_gap;
            Reals margin{1e20F};
            for (const Float3& edge : edges) {
                margin = smaller(margin, xsimd::fma(xsimd::fma(time, du, u), Reals{edge.x},
                                                    xsimd::fma(xsimd::fma(time, dv, v), Reals{edge.y}, Reals{edge.z})));
            }
            const Reals error = xsimd::fma(xsimd::abs(per_gap), Reals{gap_error}, Reals{2 * target.blur});
            met |= settle(i, target.tile, Mask<float>{true}, time, margin, error, per_gap < Reals{0});
        });
        if (with_faces_ && met) {
            add_ground(target.tile, slope, centre);
            add_back_of_last_face();
        }
    }

    ELEVATION_NOINLINE void meet_wall(const Target& target, const WallShape& wall, int side, PacketSet packets) {
        const int axis = side % 2;
        const float outward = side < 2 ? 0.5F : -0.5F;
        const float turn = side == 0 || side == 3 ? 1 : -1;
        const auto line_of = [&](const float(&at)[3]) { // Its middle, its slope, and the bend at a notch.
            return Float3{static_cast<float>(at[1] - anchor_.z), (at[2] - at[0]) * turn,
                          (at[0] - at[1]) + (at[2] - at[1])};
        };
        const Float3 top = line_of(wall.top);
        const Float3 foot = line_of(wall.foot);
        const float steepness = 1 + magnitude(top.y) + magnitude(top.z) + magnitude(foot.y) + magnitude(foot.z);
        bool met = false;
        for_each_bit(packets, [&](int i) {
            const BeamPacket& rays = packets_[i];
            const Reals time = (target.middle[axis] + outward - rays.start[axis]) * rays.pace[axis];
            const Reals slack = xsimd::fma(xsimd::abs(rays.pace[axis]), Reals{target.blur}, Reals{target.blur});
            const Reals along =
                xsimd::fma(time, rays.velocity[1 - axis], rays.start[1 - axis] - target.middle[1 - axis]);
            const Reals z = xsimd::fma(time, rays.velocity[2], rays.start[2]);
            const auto height = [&](Float3 line) {
                return xsimd::fma(along, Reals{line.y}, xsimd::fma(xsimd::abs(along), Reals{line.z}, Reals{line.x}));
            };
            const Reals margin = smaller(smaller(height(top) - z, z - height(foot)), 0.5F - xsimd::abs(along));
            met |= settle(i, target.tile, time + slack >= rays.enter && time - slack <= rays.leave, time, margin,
                          slack * steepness, rays.pace[axis] * outward > Reals{0});
        });
        if (with_faces_ && met) {
            Face& face = add_face(target.tile, wall_normal(side), HitKind::wall);
            face.scale[axis] = 0;
            face.offset[axis] += target.middle[axis] + outward;
            add_back_of_last_face();
        }
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
