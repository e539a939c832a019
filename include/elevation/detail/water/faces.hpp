#pragma once

// The local-inertial equations (Bates, Horritt and Fewtrell, 2010) on the face between two cells. Cells hold depths and
// faces speeds, in units that leave a face one multiplication and no division:
//
// - A speed of 1 is what a difference of 1 between two surfaces adds in a step, so gravity is an addition.
// - The step is as long as makes speed × depth a volume after a shift.
// - Friction is Manning's, in rough logarithms, where its powers are sums.
//
// Depth flows only up to `law.most`, so no wave crosses more than half a cell in a step. Speed stops just short of it,
// which is a quarter of a cell. So four faces never take more than a cell holds, and no face needs to know of another.
//
// Friction always takes something, and volumes round toward zero, so all water comes exactly to rest.

#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/simd/lanes.hpp>
#include <elevation/detail/water/state.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

/// A coarse logarithm is a whole number of these, so it fits the upper half of a lane.
inline constexpr std::int32_t coarse_step = 1 << 16;
inline constexpr std::int32_t two_thirds_65536ths = 43'691;

struct OneCell : OneLane<std::int32_t> {
    using Shift = std::int32_t;

    static ELEVATION_INLINE Value abs(Value value) { return magnitude(value); }
    static ELEVATION_INLINE Value log(Value value) { return rough_log(larger(value, 0)); }
    static ELEVATION_INLINE Value exp(Value log) { return rough_exp(log); }
    static ELEVATION_INLINE Value two_thirds(Value log) { return (log >> 16) * two_thirds_65536ths & -coarse_step; }
    static ELEVATION_INLINE Value excess(Value log, Value coarse) { return larger(log - coarse, 0); }
    /// (`value` / a number whose logarithm is `coarse`)².
    static ELEVATION_INLINE Value squared_ratio(Value value, Value coarse) {
        return exp(2 * excess(log(abs(value)), coarse));
    }
    static ELEVATION_INLINE Value shifted_product(Value a, Value b, Shift shift) {
        return static_cast<Value>(static_cast<std::uint32_t>(a) * static_cast<std::uint32_t>(b) >> shift);
    }
    static ELEVATION_INLINE Value by_sign(Value sign, Value if_negative, Value otherwise) {
        return sign < 0 ? if_negative : otherwise;
    }
    static ELEVATION_INLINE Value with_sign(Value value, Value sign) { return sign < 0 ? -value : value; }
    static ELEVATION_INLINE void fetch(const std::int32_t* /*cells*/) {}
    static ELEVATION_INLINE Value previous(Value before, Value /*value*/) { return before; }
};

/// The sums of a face, from a first cell to a second that lies east or north of it. Vectors here and in the sweep are
/// not `const`, because GCC then keeps copies of them in memory.
template <class Lanes>
class Faces {
public:
    using Value = typename Lanes::Value;

    struct Cell {
        Value bed;
        Value surface;
    };

    /// A face after gravity, and before friction.
    struct Push {
        Value speed; ///< As it was.
        Value pushed;
        Value fall; ///< In the direction of `pushed`.
        Value depth;
    };

    struct Flow {
        Value speed;
        Value volume;
    };

    ELEVATION_INLINE explicit Faces(const WaterLaw& law)
        : most_(law.most), top_speed_(law.most - 1), log_top_speed_(law.log_top_speed),
          log_roughness_(law.log_roughness), log_thin_roughness_(law.log_roughness + 2 * octave),
          least_change_(-law.least_friction), deep_ease_(log_ease(most_)), speed_shift_(law.speed_shift),
          depth_shift_(law.depth_shift), product_shift_(law.product_shift) {}

    static ELEVATION_INLINE Cell cell(const std::int32_t* bed, const std::int32_t* depth) {
        Value ground = Lanes::load(bed);
        return {ground, ground + Lanes::load(depth)};
    }

    /// Of the water upstream, over the higher bed.
    [[nodiscard]] ELEVATION_INLINE Value flowing_depth(Cell first, Cell second, Value speed) const {
        Value depth = Lanes::by_sign(speed, second.surface, first.surface) - Lanes::higher(first.bed, second.bed);
        return Lanes::higher(Lanes::lower(depth, most_), Lanes::all(0));
    }

    /// Friction takes (speed / ease)² in a step, and ease goes as depth to the power of 2/3.
    [[nodiscard]] ELEVATION_INLINE Value log_ease(Value depth) const {
        return Lanes::excess(Lanes::two_thirds(Lanes::log(depth)), log_roughness_);
    }

    /// The speed at which friction balances a fall, taking the root of the fall to be at least `log_least`.
    [[nodiscard]] ELEVATION_INLINE Value manning_speed(Value ease, Value fall, Value log_least) const {
        Value root = Lanes::log(Lanes::lower(fall, Lanes::all((1 << 24) - 1))) >> 1;
        return Lanes::exp(Lanes::lower(ease + Lanes::higher(root, log_least), log_top_speed_));
    }

    /// Neither is negative.
    [[nodiscard]] ELEVATION_INLINE Value volume(Value speed, Value depth) const {
        return Lanes::shifted_product(speed >> speed_shift_, depth >> depth_shift_, product_shift_);
    }

    [[nodiscard]] ELEVATION_INLINE Push push(Cell first, Cell second, Value speed) const {
        Value fall = first.surface - second.surface;
        Value pushed = speed + fall;
        return {speed, pushed, Lanes::with_sign(fall, pushed), flowing_depth(first, second, pushed)};
    }

    /// Friction takes at most a quarter of the speed, so it never overshoots. Water so thin that it should take more
    /// has no inertia to speak of, and is held to Manning's speed.
    [[nodiscard]] ELEVATION_INLINE Flow flow(Push face) const {
        Value ease = log_ease(face.depth);
        Value thin = Lanes::excess(Lanes::two_thirds(Lanes::log(face.depth)), log_thin_roughness_);
        Value ratio = Lanes::lower(Lanes::excess(Lanes::log(Lanes::abs(face.speed)), ease), thin);
        Value speed = Lanes::lower(slowed(face, Lanes::exp(ratio + ratio)), manning_speed(ease, face.fall, thin));
        return {Lanes::with_sign(speed, face.pushed), Lanes::with_sign(volume(speed, face.depth), face.pushed)};
    }

    /// The same as `flow`, between cells that both hold `law.deep`.
    [[nodiscard]] ELEVATION_INLINE Flow deep_flow(Push face) const { return deep_flow(face, top_speed_); }

    /// A top speed of 0 makes a wall.
    [[nodiscard]] ELEVATION_INLINE Flow deep_flow(Push face, Value top_speed) const {
        Value speed = Lanes::lower(slowed(face, Lanes::squared_ratio(face.speed, deep_ease_)), top_speed);
        return {Lanes::with_sign(speed, face.pushed), Lanes::with_sign(speed >> 2, face.pushed)};
    }

private:
    /// Water that runs uphill is slowed twice as hard as gravity would. No steady flow does so, and without this a lake
    /// would rock for days.
    [[nodiscard]] ELEVATION_INLINE Value slowed(Push face, Value friction) const {
        Value braked = Lanes::abs(face.pushed) + Lanes::lower(face.fall, least_change_);
        return Lanes::higher(braked - friction, Lanes::all(0));
    }

    Value most_;
    Value top_speed_;
    Value log_top_speed_;
    Value log_roughness_;
    Value log_thin_roughness_; ///< Gives the speed / ease at which friction takes a quarter.
    Value least_change_;
    Value deep_ease_;
    typename Lanes::Shift speed_shift_;
    typename Lanes::Shift depth_shift_;
    typename Lanes::Shift product_shift_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::water
