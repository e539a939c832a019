#pragma once

// The paint brush's arithmetic, a tile a lane. Each of a tile's four materials becomes a key, with its weight above the
// complement of its number, so that sorting keys puts a mix in order. The painted material takes its own place or the
// lightest's, and the other three are scaled to what is left. Their running sums are rounded, so the total is exact.

#include <elevation/detail/edit/brush_job.hpp>
#include <elevation/surface/paint.hpp>

namespace elevation::detail {

struct PaintDabJob {
    Grid<Paint> paint;
    Falloff falloff;
    float amount; ///< How far the weight moves at the brush's middle, in 1/65,536.
    std::int32_t material;
    std::int32_t goal;
    std::int32_t under;
    std::int32_t step_dither; ///< Added before rounding down, in 1/65,536.
    std::int32_t share_dither;
};

struct SplatJob {
    Grid<const Paint> paint;
    std::int32_t materials[4];
    Grid<std::uint32_t> out;
};

inline namespace ELEVATION_ISA {
namespace painting {

/// A tile's materials and its weights, four bytes to a lane, the first lowest.
template <class Whole>
struct Words {
    Whole materials;
    Whole weights;
};

struct OneTile : OneLane<std::int32_t> {
    using Reals = OneLane<float>;

    static ELEVATION_INLINE std::int32_t truncated(float value) { return static_cast<std::int32_t>(value); }
    static ELEVATION_INLINE std::int32_t quotient(std::int32_t a, std::int32_t b) { return a / b; }

    static ELEVATION_INLINE Words<std::int32_t> read(const Paint* from, std::int32_t /*tiles*/) {
        std::uint32_t materials = 0;
        std::uint32_t weights = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            materials |= std::uint32_t{from->materials[i]} << (8 * i);
            weights |= std::uint32_t{from->weights[i]} << (8 * i);
        }
        return {static_cast<std::int32_t>(materials), static_cast<std::int32_t>(weights)};
    }

    static ELEVATION_INLINE void write(std::uint32_t* to, std::int32_t word, std::int32_t /*tiles*/) {
        *to = static_cast<std::uint32_t>(word);
    }

    static ELEVATION_INLINE void write(Paint* to, const Words<std::int32_t>& words, std::int32_t /*tiles*/) {
        for (std::size_t i = 0; i < 4; ++i) {
            to->materials[i] = static_cast<std::uint8_t>(words.materials >> (8 * i));
            to->weights[i] = static_cast<std::uint8_t>(words.weights >> (8 * i));
        }
    }
};

template <class Lanes>
class Pass {
public:
    static void run(const PaintDabJob& arguments) {
        using Reals = typename Lanes::Reals;
        const PaintDabJob job = arguments; // A copy, which no store of paint can alias.
        for (std::int32_t y = 0; y < job.paint.height(); ++y) {
            for (std::int32_t x = 0; x < job.paint.width(); x += Lanes::count) {
                const typename Reals::Value squared = Reals::load(job.falloff.columns_of(y) + x) + job.falloff.rows[y];
                const Whole fine = Lanes::truncated(dab::weight_at<Reals>(squared, job.falloff.steepness) * job.amount);
                const Whole step = (fine + job.step_dither) >> 16;
                if (Lanes::none(step != Whole{0})) {
                    continue;
                }
                const std::int32_t tiles = smaller(job.paint.width() - x, Lanes::count);
                const Words<Whole> before = Lanes::read(job.paint.row(y) + x, tiles);
                const Words<Whole> after = mixed(job, before, step);
                Lanes::write(job.paint.row(y) + x,
                             {Lanes::select(step == Whole{0}, before.materials, after.materials),
                              Lanes::select(step == Whole{0}, before.weights, after.weights)},
                             tiles);
            }
        }
    }

    static void run(const SplatJob& arguments) {
        const SplatJob job = arguments;
        for (std::int32_t y = 0; y < job.out.height(); ++y) {
            for (std::int32_t x = 0; x < job.out.width(); x += Lanes::count) {
                const std::int32_t tiles = smaller(job.out.width() - x, Lanes::count);
                const Words<Whole> words = Lanes::read(job.paint.row(y) + x, tiles);
                Lanes::write(job.out.row(y) + x,
                             weight_of(words, job.materials[0]) | (weight_of(words, job.materials[1]) << 8) |
                                 (weight_of(words, job.materials[2]) << 16) |
                                 (weight_of(words, job.materials[3]) << 24),
                             tiles);
            }
        }
    }

private:
    using Whole = typename Lanes::Value;
    using Flag = typename Lanes::Flag;

    static ELEVATION_INLINE Whole key_at(const Words<Whole>& words, int shift) {
        return (((words.weights >> shift) & Whole{255}) << 8) | (~(words.materials >> shift) & Whole{255});
    }

    static ELEVATION_INLINE Whole weight_of(const Words<Whole>& words, std::int32_t material) {
        const auto part = [&](int shift) {
            const Flag is_named = ((words.materials >> shift) & Whole{255}) == Whole{material};
            return Lanes::select(is_named, words.weights >> shift, Whole{0});
        };
        return (part(0) | part(8) | part(16) | part(24)) & Whole{255};
    }

    /// `named` gives the material. One with no weight becomes material 0.
    static ELEVATION_INLINE Whole key_of(Whole weight, Whole named) {
        return Lanes::select(weight == Whole{0}, Whole{255}, (weight << 8) | (named & Whole{255}));
    }

    static ELEVATION_INLINE void order(Whole& first, Whole& second) {
        const Whole heavier = Lanes::higher(first, second);
        second = Lanes::lower(first, second);
        first = heavier;
    }

    static ELEVATION_INLINE Words<Whole> sorted(Whole a, Whole b, Whole c, Whole d) {
        order(a, b);
        order(c, d);
        order(a, c);
        order(b, d);
        order(b, c);
        const Whole low{255};
        return {~((a & low) | ((b & low) << 8) | ((c & low) << 16) | (d << 24)),
                (a >> 8) | ((b >> 8) << 8) | ((c >> 8) << 16) | ((d >> 8) << 24)};
    }

    static ELEVATION_INLINE Words<Whole> mixed(const PaintDabJob& job, const Words<Whole>& words, Whole step) {
        const Whole zero{0};
        const Whole painted{255 - job.material};
        const Whole keys[4]{key_at(words, 0), key_at(words, 8), key_at(words, 16), key_at(words, 24)};
        const auto is_painted = [&](Whole key) -> Flag { return (key & Whole{255}) == painted; };
        const Flag in_one = is_painted(keys[0]);
        const Flag in_two = in_one || is_painted(keys[1]);
        const Flag in_three = in_two || is_painted(keys[2]);
        const Whole place =
            Lanes::select(in_one, keys[0], Lanes::select(in_two, keys[1], Lanes::select(in_three, keys[2], keys[3])));
        const Whole second = Lanes::select(in_two, keys[2], keys[1]);
        const Whole third = Lanes::select(in_three, keys[3], keys[2]);
        Whole first = Lanes::select(in_one, keys[1], keys[0]);

        const Whole held = place >> 8;
        const Whole own = Lanes::select(is_painted(place), held, zero);
        const Whole wanted = Lanes::lower(Lanes::higher(Whole{job.goal}, own - step), own + step);
        const Flag wears = !is_painted(place) && wanted < held;
        const Flag alone = (first >> 8) == zero;
        first = Lanes::select(alone, Whole{256 + 255 - job.under}, first);
        const Whole weight =
            Lanes::select(alone && is_painted(first), Whole{paint_total}, Lanes::select(wears, held - wanted, wanted));

        const Whole rest = Whole{paint_total} - weight;
        const Whole up_to_first = first >> 8;
        const Whole up_to_second = up_to_first + (second >> 8);
        const Whole others = up_to_second + (third >> 8);
        const Whole dither = (others * Whole{job.share_dither}) >> 16;
        const Whole one = Lanes::quotient(up_to_first * rest + dither, others);
        const Whole two = Lanes::quotient(up_to_second * rest + dither, others);
        return sorted(key_of(weight, Lanes::select(wears, place, painted)), key_of(one, first),
                      key_of(two - one, second), key_of(rest - two, third));
    }
};

} // namespace painting

inline void run_scalar(const PaintDabJob& job) { painting::Pass<painting::OneTile>::run(job); }
inline void run_scalar(const SplatJob& job) { painting::Pass<painting::OneTile>::run(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
