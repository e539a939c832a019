#pragma once

// Each face takes the same share of a cell's pollution as of its water. Water and ground trade about once a minute.

#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/water/works.hpp>
#include <elevation/water/pollution.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

inline constexpr std::string_view saved_pollution_signature = "ELEVPOLL";

/// In this many steps, water crosses at most one cell.
inline constexpr std::int64_t steps_a_cell = 4;

class Polluter {
public:
    Polluter(PollutionState& state, const WaterState& water)
        : state_(state), water_(water), step_(water.scale.step_microseconds),
          steps_a_trade_(larger<std::int64_t>(60'000'000 / step_, 1)) {}

    /// Returns bounds on the samples that changed.
    Rect catch_up(std::span<const Outfall> outfalls) {
        Rect changed{};
        while (state_.steps < water_.steps) {
            const std::int64_t to_trade = steps_a_trade_ - state_.steps % steps_a_trade_;
            const std::int64_t steps = smaller(smaller(water_.steps - state_.steps, steps_a_cell), to_trade);
            for (const Outfall& outfall : outfalls) {
                release(outfall, steps);
            }
            carry(steps);
            for (const auto& slot : water_.works.all()) {
                carry_through(slot.value, steps);
            }
            changed = changed.joined(state_.polluted);
            state_.steps += steps;
            if (steps == to_trade) {
                trade();
            }
        }
        return changed;
    }

private:
    /// Adds what there is room for, and says how much that was.
    static std::int32_t add(std::int32_t& held, std::int64_t more) {
        const std::int32_t added = static_cast<std::int32_t>(smaller<std::int64_t>(more, INT32_MAX - held));
        held += added;
        return added;
    }

    void release(const Outfall& outfall, std::int64_t steps) {
        const std::int64_t start = state_.steps * step_ % 1'000'000;
        const std::int64_t rate = outfall.milligrams_per_second;
        const std::int64_t due = rate * (start + steps * step_) / 1'000'000 - rate * start / 1'000'000;
        state_.ledger.released += add(state_.in_water[outfall.at], due);
        state_.polluted = state_.polluted.joined(due != 0 ? Rect::at(outfall.at) : Rect{});
    }

    /// `to` may be off the map, or a hole.
    void move(Tile from, Tile to, std::int64_t amount) {
        if (amount == 0) {
            return;
        }
        if (water_.size.contains(to) && is_water_bed(water_.bed[water_.cell(to)])) {
            amount = add(state_.in_water[to], amount);
            state_.polluted = state_.polluted.joined(Rect::at(to));
        } else {
            state_.ledger.left += amount;
        }
        state_.in_water[from] -= static_cast<std::int32_t>(amount);
    }

    void carry(std::int64_t steps) {
        const Rect area = state_.polluted;
        const auto keep_row = [&](std::int32_t y) {
            if (y < area.y1) {
                std::copy_n(&state_.in_water[{area.x0, y}], area.x1 - area.x0, &state_.rows[{area.x0, y % 2}]);
            }
        };
        keep_row(area.y0);
        for (std::int32_t y = area.y0; y < area.y1; ++y) {
            keep_row(y + 1);
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                if (const std::int32_t held = state_.rows[{x, y % 2}]; held != 0) {
                    carry_from({x, y}, held, steps);
                }
            }
        }
    }

    void carry_from(Tile at, std::int64_t held, std::int64_t steps) {
        std::int64_t outward[4]{};
        std::int64_t sum = 0;
        for (int side = 0; side < 4; ++side) {
            outward[side] = speed_out(water_, at, side) > 0 ? steps * crossing_at(water_, at, side).volume : 0;
            sum += outward[side];
        }
        const std::int64_t depth = larger<std::int64_t>(water_.depth[water_.cell(at)], sum);
        for (int side = 0; side < 4; ++side) {
            if (outward[side] != 0) {
                move(at, moved(at, side_steps[side]), held * outward[side] / depth);
            }
        }
    }

    void carry_through(const WaterworkState& running, std::int64_t steps) {
        const Waterwork& work = running.work;
        if (running.moved == 0 || work.kind < WaterworkKind::drain) {
            return;
        }
        const Tile to = running.moved < 0 ? work.at : has_two_ends(work) ? work.to : Tile{-1, -1};
        const Rect intake = running.moved < 0 ? Rect::at(work.to) : Rect::at(work.at, work.size);
        const std::int64_t each = smaller<std::int64_t>(
            divide_up(magnitude(running.moved), static_cast<std::int64_t>(intake.size().area())), INT32_MAX);
        for_samples(intake, [&](Tile at) {
            const std::int64_t depth = water_.depth[water_.cell(at)] + each;
            move(at, to, state_.in_water[at] * smaller(steps * each, depth) / depth);
        });
    }

    /// The share that a half-life takes between two trades, with 24 bits below the point: x / (1 + x / 2), which is
    /// close to 1 − e^−x.
    [[nodiscard]] std::int64_t share_of(std::int32_t half_life) const {
        constexpr std::int64_t whole = 1 << rate_bits;
        constexpr std::int64_t log_of_two = 11'629'080;
        const std::int64_t x = half_life == 0 ? 0 : log_of_two * steps_a_trade_ * step_ / 1'000'000 / half_life;
        return smaller(x * whole / (whole + x / 2), whole);
    }

    void trade() {
        const std::int64_t soak = share_of(state_.rates.soak_seconds);
        const std::int64_t leach = share_of(state_.rates.leach_seconds);
        const std::int64_t decay = share_of(state_.rates.decay_seconds);
        // Rounding moves by the golden ratio from trade to trade, so that the last milligram decays on time.
        const std::int64_t rounding = static_cast<std::uint32_t>(state_.steps / steps_a_trade_) * 0x9E3779B9U >> 8U;
        const auto part = [rounding](std::int32_t held, std::int64_t share) {
            return static_cast<std::int32_t>((held * share + rounding) >> rate_bits);
        };
        for_samples(std::exchange(state_.polluted, {}), [&](Tile at) {
            std::int32_t& afloat = state_.in_water[at];
            std::int32_t& ground = state_.in_ground[at];
            const bool wet = water_.depth[water_.cell(at)] != 0;
            const std::int32_t decayed = part(ground, decay);
            state_.ledger.decayed += decayed;
            ground -= decayed;
            const std::int32_t leached = wet ? part(ground, leach) : 0;
            afloat -= add(ground, wet ? part(afloat, soak) : afloat);
            ground -= add(afloat, leached);
            state_.polluted = state_.polluted.joined((afloat | ground) != 0 ? Rect::at(at) : Rect{});
        });
    }

    PollutionState& state_;
    const WaterState& water_;
    std::int64_t step_; ///< In microseconds.
    std::int64_t steps_a_trade_;
};

[[nodiscard]] inline Status require_half_life(const char* name, std::int32_t seconds) {
    return seconds == 0 ? Status{} : require_in_range(name, seconds, 60, INT32_MAX);
}

[[nodiscard]] inline Status read_pollution(StateReader& in, PollutionState& state, std::int64_t water_steps) {
    constexpr std::int64_t most = std::int64_t{1} << 62;
    PollutionLedger& ledger = state.ledger;
    ELEVATION_TRY(in.require_remaining(32 + std::uint64_t{8} * state.in_water.size().area()));
    in.get(state.steps, ledger.released, ledger.decayed, ledger.left);
    ELEVATION_TRY(require_in_range("its count of the water's steps", state.steps, 0, water_steps));
    for (const std::int64_t count : {ledger.released, ledger.decayed, ledger.left}) {
        ELEVATION_TRY(require_in_range("a count", count, 0, most - 1));
    }
    std::int64_t sum = 0;
    std::int32_t least = 0;
    for_samples(Rect::of(state.in_water.size()), [&](Tile at) {
        in.get(state.in_water[at], state.in_ground[at]);
        sum += std::int64_t{state.in_water[at]} + state.in_ground[at];
        least = smaller(least, smaller(state.in_water[at], state.in_ground[at]));
        state.polluted = state.polluted.joined((state.in_water[at] | state.in_ground[at]) != 0 ? Rect::at(at) : Rect{});
    });
    ELEVATION_TRY(require_in_range("an amount", least, 0, INT32_MAX));
    return sum == ledger.balance() ? Status{} : Error{ErrorCode::corrupt, "its ledger does not balance"};
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<PollutionSimulation>
PollutionSimulation::create(const WaterSimulation& water, const PollutionRates& rates, Allocator allocator) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::water::require_half_life("soak_seconds", rates.soak_seconds));
    ELEVATION_TRY(detail::water::require_half_life("leach_seconds", rates.leach_seconds));
    ELEVATION_TRY(detail::water::require_half_life("decay_seconds", rates.decay_seconds));
    PollutionSimulation pollution;
    detail::PollutionState& state = pollution.state_;
    ELEVATION_TRY(assign(state.in_water, Layer<std::int32_t>::create(water.size(), 0, allocator)));
    ELEVATION_TRY(assign(state.in_ground, Layer<std::int32_t>::create(water.size(), 0, allocator)));
    ELEVATION_TRY(assign(state.rows, Layer<std::int32_t>::create({water.size().width, 2}, 0, allocator)));
    state.rates = rates;
    state.steps = water.steps_taken();
    pollution.placement_ = water.depths().placement();
    return pollution;
}

ELEVATION_API Result<Rect> PollutionSimulation::follow(const WaterSimulation& water,
                                                       std::span<const Outfall> outfalls) {
    ELEVATION_TRY(detail::require_made("PollutionSimulation", in_water().size()));
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::require_grid("water", water.depths().cells(), in_water().size()));
    ELEVATION_TRY(detail::require_in_range("the water's count of steps", water.steps_taken(), state_.steps, INT64_MAX));
    for (const Outfall& outfall : outfalls) {
        ELEVATION_TRY(detail::water::require_sample("an outfall", outfall.at, water.size()));
        ELEVATION_TRY(
            detail::require_in_range("milligrams_per_second", outfall.milligrams_per_second, 0, 1'000'000'000));
    }
    return in_water().tiles_touching(detail::water::Polluter{state_, water.internal()}.catch_up(outfalls));
}

ELEVATION_API std::int64_t PollutionSimulation::concentration_at(const WaterSimulation& water, Tile sample) const {
    const std::int64_t depth = water.depths().cells().value_or(sample, 0);
    const std::int64_t cell_mm = water.internal().scale.cell_mm;
    const std::int64_t held = in_water().cells().value_or(sample, 0);
    return depth == 0 ? 0 : held * water_units_per_metre * 1000 / cell_mm * 1000 / cell_mm / depth;
}

ELEVATION_API Result<Buffer<std::byte>> PollutionSimulation::save(Allocator allocator) const {
    ELEVATION_TRY(detail::require_made("PollutionSimulation", in_water().size()));
    detail::StateWriter out{detail::water::saved_pollution_signature, in_water().tiles(), allocator};
    out.put(state_.rates.soak_seconds, state_.rates.leach_seconds, state_.rates.decay_seconds);
    out.put(state_.steps, state_.ledger.released, state_.ledger.decayed, state_.ledger.left);
    detail::water::for_samples(Rect::of(in_water().size()),
                               [&](Tile at) { out.put(state_.in_water[at], state_.in_ground[at]); });
    return out.finish();
}

ELEVATION_API Result<PollutionSimulation>
PollutionSimulation::restore(std::span<const std::byte> saved, const WaterSimulation& water, Allocator allocator) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    Result<detail::StateReader> in =
        detail::StateReader::open(saved, detail::water::saved_pollution_signature, "pollution", water.bed().tiles());
    ELEVATION_TRY(in);
    PollutionRates rates;
    in->get(rates.soak_seconds, rates.leach_seconds, rates.decay_seconds);
    Result<PollutionSimulation> pollution = create(water, rates, allocator);
    const Status read =
        pollution ? detail::water::read_pollution(*in, pollution->state_, water.steps_taken()) : pollution.error();
    if (!read) {
        return detail::as_damage(read.error(), "pollution");
    }
    return pollution;
}

} // namespace elevation
