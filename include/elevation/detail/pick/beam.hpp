#pragma once

// A beam is a few hundred rays that run close together, and share one walk over the map.
//
// Each ray is a start and a velocity in floats, measured from where the first ray comes to the map's box. Their least
// and greatest bound the beam. It takes the columns of its faster axis from front to back, skips each tile whose
// headroom it wholly clears, and tests its packets against the others.

#include <elevation/detail/pick/beam_tile.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// Bounds on one coordinate of all of a beam's rays.
struct BeamAxis {
    float low; ///< At time 0.
    float high;
    float slow; ///< The least velocity.
    float fast;

    [[nodiscard]] ELEVATION_INLINE BeamAxis mirrored() const { return {-high, -low, -fast, -slow}; }
    [[nodiscard]] ELEVATION_INLINE bool advances() const { return slow > 1e-6F; }

    /// Between two times. `Real` is a float or a batch of them.
    template <class Real>
    [[nodiscard]] ELEVATION_INLINE Real least(Real from, Real to) const {
        return low + smaller(smaller(from * slow, from * fast), smaller(to * slow, to * fast));
    }

    template <class Real>
    [[nodiscard]] ELEVATION_INLINE Real greatest(Real from, Real to) const {
        return -mirrored().least(from, to);
    }

    /// When the first ray gets to a line, and the last, if it `advances`.
    template <class Real>
    [[nodiscard]] ELEVATION_INLINE Real earliest(Real line) const {
        return smaller((line - high) * (1 / slow), (line - high) * (1 / fast));
    }

    template <class Real>
    [[nodiscard]] ELEVATION_INLINE Real latest(Real line) const {
        return larger((line - low) * (1 / slow), (line - low) * (1 / fast));
    }
};

class Beam : public BeamRays {
public:
    ELEVATION_INLINE Beam(const PickJob& job, bool with_faces) : BeamRays(job, with_faces) {}

    /// Starts a beam of `count` rays. Returns false if its first and last come to the map too far apart to be worth it.
    [[nodiscard]] ELEVATION_NOINLINE bool aim(const Ray& lead, const Ray& other, int count) {
        if (!has_modest_length(lead.direction)) {
            return false;
        }
        const auto times = [](double from, double speed, double low, double high) {
            const double pace = 1 / (speed + (speed < 0 ? -least_speed : least_speed));
            return Point2{smaller((low - from) * pace, (high - from) * pace),
                          larger((low - from) * pace, (high - from) * pace)};
        };
        const Point2 x = times(lead.origin.x, lead.direction.x, job_.area.x0, job_.area.x1);
        const Point2 y = times(lead.origin.y, lead.direction.y, job_.area.y0, job_.area.y1);
        const Point2 z = times(lead.origin.z, lead.direction.z, job_.tables->bottom, job_.tables->top);
        const double enter = larger(larger(x.x, y.x), larger(z.x, 0.0));
        const double leave = smaller(smaller(x.y, y.y), z.y);
        const double length = std::sqrt(dot(lead.direction, lead.direction));
        head_start_ = static_cast<float>(clamped<double>(smaller(enter, leave) * length, 0, longest_in_floats));
        scale_ = 1 / length;
        const double time = head_start_ * scale_;
        const Point3 start = lead.origin + lead.direction * time;
        const Vector3 apart = (other.origin + other.direction * time) - start;
        const double widest = enter > leave ? 64 : count > 64 ? 4 : 5;
        if (std::fabs(apart.x) + std::fabs(apart.y) + std::fabs(apart.z) > widest ||
            longest_part(start - Point3{}) > 1e6) {
            return false;
        }
        const auto whole = [](double value) { return static_cast<double>(static_cast<std::int32_t>(value)); };
        anchor_ = {whole(start.x), whole(start.y), whole(start.z)};
        lead_start_ = floats_of(start - anchor_);
        lead_velocity_ = floats_of(lead.direction * scale_);
        packet_count_ = count / width;
        return true;
    }

    /// What a unit of time is, in lengths of a ray's direction.
    [[nodiscard]] ELEVATION_INLINE float scale() const { return static_cast<float>(scale_); }
    [[nodiscard]] ELEVATION_INLINE float head_start() const { return head_start_; }

    /// `differences(packet, out)` gives each ray's origin and direction, less the first ray's. Returns false if the
    /// beam cannot take them after all.
    template <class Differences>
    [[nodiscard]] ELEVATION_INLINE bool trace(const Differences& differences) {
        const float starts[3]{lead_start_.x, lead_start_.y, lead_start_.z};
        const float velocities[3]{lead_velocity_.x, lead_velocity_.y, lead_velocity_.z};
        const Reals scale{static_cast<float>(scale_)};
        const Reals head_start{head_start_};
        Reals extremes[12];
        for (int k = 0; k < 12; ++k) {
            extremes[k] = Reals{k % 2 == 0 ? never : -never};
        }
        for (int i = 0; i < packet_count_; ++i) {
            Reals parts[6];
            differences(i, parts);
            BeamPacket& rays = packets_[i];
            for (int axis = 0; axis < 3; ++axis) {
                const Reals turn = parts[3 + axis] * scale;
                const Reals start = xsimd::fma(turn, head_start, parts[axis]) + starts[axis];
                const Reals velocity = turn + velocities[axis];
                Reals* const bounds = extremes + 4 * axis;
                bounds[0] = smaller(bounds[0], start);
                bounds[1] = larger(bounds[1], start);
                bounds[2] = smaller(bounds[2], velocity);
                bounds[3] = larger(bounds[3], velocity);
                rays.start[axis] = start;
                rays.velocity[axis] = velocity;
            }
            rays.pace[0] = pace_of(rays.velocity[0]);
            rays.pace[1] = pace_of(rays.velocity[1]);
            rays.time = Reals{never};
            rays.face = bits_of(no_face);
            rays.tile = bits_of(-1);
        }
        for (int axis = 0; axis < 3; ++axis) {
            const Reals* const bounds = extremes + 4 * axis;
            float least[4];
            store_least_of_each(least, bounds[0], -bounds[1], bounds[2], -bounds[3]);
            axes_[axis] = {least[0] - padding, padding - least[1], least[2], -least[3]};
        }
        return walk();
    }

private:
    /// More than any `blur`.
    static constexpr float padding = 1.0F / 512;

    /// A beam that needs more than these is slower than the pool.
    static constexpr int most_rows = 24;
    static constexpr int most_tiles = 192;

    /// Sets the times between which a ray may be in the map's box. Returns false if floats cannot follow the beam.
    [[nodiscard]] ELEVATION_INLINE bool clip() {
        const auto from_anchor = [](double at, double anchor) { return static_cast<float>(at - anchor); };
        const float lows[3]{from_anchor(job_.area.x0, anchor_.x), from_anchor(job_.area.y0, anchor_.y),
                            from_anchor(job_.tables->bottom, anchor_.z)};
        const float highs[3]{from_anchor(job_.area.x1, anchor_.x), from_anchor(job_.area.y1, anchor_.y),
                             from_anchor(job_.tables->top, anchor_.z)};
        first_ = -head_start_;
        last_ = static_cast<float>(2 * job_.max_distance) + padding - head_start_;
        extent_ = 2;
        float spread = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const bool backward = axes_[axis].fast < 0;
            const BeamAxis forward = backward ? axes_[axis].mirrored() : axes_[axis];
            spread += forward.fast - forward.slow;
            extent_ = larger(extent_, larger(-forward.low, forward.high));
            if (forward.advances()) {
                first_ = larger(first_, forward.earliest(backward ? -highs[axis] : lows[axis]));
                last_ = smaller(last_, forward.latest(backward ? -lows[axis] : highs[axis]));
            }
        }
        extent_ += spread * head_start_;
        const bool may_start_under_all = axes_[2].least(-head_start_, -head_start_) < lows[2];
        return !is_missing(spread + extent_) && spread < 0.5F && extent_ < 256 && !may_start_under_all;
    }

    [[nodiscard]] ELEVATION_NOINLINE bool walk() {
        finished_ = 0;
        doubts_ = 0;
        doubt_count_ = 0;
        face_count_ = 2;
        if (!clip()) {
            return false;
        }
        const PacketSet all = ~PacketSet{0} >> (64 - packet_count_);
        const bool is_cut_short = last_ > longest_in_floats;
        const bool meets_map = first_ <= last_;
        last_ = smaller(last_, longest_in_floats);
        if ((first_ <= last_ && !cross_columns(all)) || (meets_map && is_cut_short && finished_ != all)) {
            return false;
        }
        if (job_.max_distance < 4 * longest_in_floats) {
            drop_distant_hits();
        }
        return true;
    }

    /// Returns false if it gives up.
    [[nodiscard]] ELEVATION_INLINE bool cross_columns(PacketSet alive) {
        // Both axes are mirrored so that the beam goes up them. Cell `c` is then `c ^ flip` from the anchor.
        const auto speed = [&](int axis) { return larger(axes_[axis].slow, -axes_[axis].fast); };
        const int major = speed(1) > speed(0) ? 1 : 0;
        const Tile anchor{static_cast<std::int32_t>(anchor_.x), static_cast<std::int32_t>(anchor_.y)};
        struct Side {
            BeamAxis bounds;
            std::int32_t flip;
            std::int32_t anchor;
            std::int32_t first; ///< The cells of the area.
            std::int32_t last;
            std::ptrdiff_t stride;
        };
        const auto side_of = [&](int axis) {
            const std::int32_t flip = axes_[axis].fast < 0 ? -1 : 0;
            const std::int32_t from = axis == 0 ? anchor.x : anchor.y;
            const std::int32_t low = ((axis == 0 ? job_.area.x0 : job_.area.y0) - from) ^ flip;
            const std::int32_t high = ((axis == 0 ? job_.area.x1 : job_.area.y1) - 1 - from) ^ flip;
            return Side{
                flip != 0 ? axes_[axis].mirrored() : axes_[axis], flip, from, smaller(low, high), larger(low, high),
                axis == 0 ? 1 : job_.tables->headroom.stride()};
        };
        const Side a = side_of(major);
        const Side b = side_of(1 - major);
        const auto floor_of = [](float value) { return static_cast<std::int32_t>(value + 4096.0) - 4096; };
        const std::int32_t first_column = larger(floor_of(a.bounds.least(first_, last_)), a.first);
        const std::int32_t last_column = smaller(floor_of(a.bounds.greatest(first_, last_)), a.last);

        const HeadroomScale& scale = job_.tables->scale;
        const auto ceiling = static_cast<float>(scale.ceiling - anchor_.z);
        const std::uint8_t* const headroom = job_.tables->headroom.row(0);
        int tested = 0;
        for (std::int32_t next = first_column; next <= last_column; next += width) {
            // A column a lane: when the beam is in it, which rows it covers, and how far down it gets.
            const Reals line = xsimd::to_float(lane_numbers() + next);
            Reals from{first_};
            Reals to{last_};
            if (a.bounds.advances()) {
                from = clamped(a.bounds.earliest(line), from, to);
                to = clamped(a.bounds.latest(line + 1.0F), from, to);
            }
            const Reals depth = (ceiling - axes_[2].least(from, to)) * static_cast<float>(scale.per_step);
            std::int32_t lows[width];
            std::int32_t highs[width];
            std::int32_t depths[width];
            float blurs[width];
            store(lows, larger(xsimd::to_int(b.bounds.least(from, to) + 4096.0F) - 4096, Wholes{b.first}));
            store(highs, smaller(xsimd::to_int(b.bounds.greatest(from, to) + 4096.0F) - 4096, Wholes{b.last}));
            store(depths, xsimd::to_int(clamped(depth + 1.0F, Reals{0}, Reals{512})));
            store(blurs, (larger(-from, to) + extent_) * (rounding / 2));

            for (int lane = 0; lane < smaller(last_column + 1 - next, width); ++lane) {
                const std::int32_t column = a.anchor + ((next + lane) ^ a.flip);
                if (depths[lane] == 0) {
                    continue;
                }
                if (highs[lane] - lows[lane] > most_rows) {
                    return false;
                }
                for (std::int32_t cell = lows[lane]; cell <= highs[lane]; ++cell) {
                    const std::int32_t row = b.anchor + (cell ^ b.flip);
                    const std::int32_t room = headroom[column * a.stride + row * b.stride];
                    if (depths[lane] <= room) {
                        continue;
                    }
                    const Tile tile = major == 0 ? Tile{column, row} : Tile{row, column};
                    meet({tile,
                          {static_cast<float>(tile.x - anchor.x) + 0.5F, static_cast<float>(tile.y - anchor.y) + 0.5F},
                          ceiling - static_cast<float>(room * scale.step),
                          blurs[lane]},
                         alive);
                    if (++tested > most_tiles || face_count_ > most_faces - most_faces_a_tile ||
                        doubt_count_ > packet_count_ * width / 8) {
                        return false;
                    }
                    // Where tiles come in every ray's own order, a hit is final.
                    alive &= a.bounds.advances() && b.bounds.advances() ? ~finished_ : alive;
                    if (alive == 0) {
                        return true;
                    }
                }
                alive &= a.bounds.advances() ? ~finished_ : alive;
                if (alive == 0) {
                    return true;
                }
            }
        }
        return true;
    }

    ELEVATION_INLINE void meet(const Target& target, PacketSet packets) {
        const PlainTile ground{*job_.surface, *job_.tables, target.tile};
        packets = cross(target, packets);
        if (packets != 0 && ground.is_plain) {
            packets = land_on_plain_tile(target, ground, packets);
        }
        if (packets != 0) {
            meet_any_tile(target, packets);
        }
    }

    ELEVATION_NOINLINE void drop_distant_hits() {
        for (int i = 0; i < packet_count_; ++i) {
            BeamPacket& rays = packets_[i];
            const Reals excess =
                distance_at(rays, smaller(rays.time, Reals{1e9F})) - static_cast<float>(job_.max_distance);
            const Mask<float> too_far = excess > Reals{padding};
            doubt(i, xsimd::abs(excess) <= Reals{padding});
            rays.time = xsimd::select(too_far, Reals{never}, rays.time);
            rays.face = xsimd::select(too_far, bits_of(no_face), rays.face);
            rays.tile = xsimd::select(too_far, bits_of(-1), rays.tile);
        }
    }

    BeamAxis axes_[3]{};
    Float3 lead_start_{};
    Float3 lead_velocity_{};
    double scale_ = 1;
    float extent_ = 0; ///< No number that went into a start was larger.
    int packet_count_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
