#pragma once

// The water of a steady state, without waiting for it. Priority-Flood (Barnes, Lehman and Mulla, 2014) from the outlets
// gives each sample the neighbour that it drains to, and an order. Backward along that order, rates add up. Forward,
// each sample takes the level of the water that it drains to, which fills the sea and the lakes, and spreads rivers
// over their beds. One that carries a stream rises until Manning's law lets the stream through.

#include <elevation/detail/water/works.hpp>
#include <elevation/water/simulation.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

class Settler {
public:
    Settler(WaterState& state, Scratch& scratch)
        : state_(state), cells_(state.bed.size()), order_(scratch.take<std::uint32_t>(cells_)),
          downstream_(scratch.take<std::uint32_t>(cells_)), levels_(scratch.take<std::int32_t>(cells_)),
          queue_(scratch.take<std::int64_t>(cells_)), reached_(scratch.take<std::uint32_t>(cells_)),
          passages_(scratch.take<Passage>(2 * state.works.all().size())),
          swamped_(scratch.take<bool>(state.works.all().size())) {}

    void settle() {
        std::fill_n(swamped_, state_.works.all().size(), false);
        constexpr std::int32_t most_searches = 4;
        search();
        for (std::int32_t searches = 1; searches < most_searches && find_swamped(); ++searches) {
            search();
        }
        const std::int64_t* const rates = gather_rates(0);
        for (const std::uint32_t cell : std::span{order_, ordered_}) {
            if (downstream_[cell] != cell) {
                levels_[cell] = steady_level(cell, rates[cell]);
            } else if (rates[cell] == 0 && levels_[cell] > surface_of(state_, cell)) {
                levels_[cell] = dry; // An intake that nothing feeds.
            }
            top_up(state_, cell, levels_[cell]);
        }
        stir_all(state_);
    }

private:
    static constexpr std::uint32_t unreached = UINT32_MAX;
    static constexpr std::int32_t dry = INT32_MIN;
    static constexpr std::int64_t most_rate = std::int64_t{1} << 56;

    /// A way through a weir or a culvert.
    struct Passage {
        std::uint32_t to;
        std::uint32_t from;
        std::int32_t sill;
    };

    [[nodiscard]] std::uint32_t number_of(Tile at) const { return static_cast<std::uint32_t>(state_.cell(at)); }

    /// Equal levels are taken first come, first served, so water crosses a flat by a short way.
    void reach(std::uint32_t cell, std::uint32_t downstream, std::int32_t level) {
        if (downstream_[cell] == unreached && state_.bed[cell] != water_wall) {
            downstream_[cell] = downstream;
            reached_[count_] = cell;
            queue_[queued_++] = -(larger(level, state_.bed[cell]) * (std::int64_t{1} << 32) + count_++);
            std::push_heap(queue_, queue_ + queued_);
        }
    }

    void add_outlet(std::uint32_t cell, std::int32_t level) {
        reach(cell, cell, level);
        levels_[cell] = level > state_.bed[cell] ? level : dry;
    }

    /// A drain or a pump is an outlet for as long as it seems to cope.
    [[nodiscard]] bool is_outlet(std::size_t index) const {
        const auto& slot = state_.works.all()[index];
        const Waterwork& work = slot.value.work;
        const bool takes = work.kind == WaterworkKind::drain || work.kind == WaterworkKind::pump;
        return slot.in_use() && takes && work.litres_per_second > 0 && !swamped_[index];
    }

    /// Whether any more of them get more than they can take, as one in the sea always does.
    bool find_swamped() {
        const std::int64_t* const rates = gather_rates(most_rate);
        bool found = false;
        for (std::size_t i = 0; i < state_.works.all().size(); ++i) {
            if (const Waterwork& work = state_.works.all()[i].value.work; is_outlet(i)) {
                std::int64_t sum = 0;
                for_samples(Rect::at(work.at, work.size),
                            [&](Tile at) { sum = smaller(sum + rates[number_of(at)], most_rate); });
                swamped_[i] = sum == most_rate || sum > work.litres_per_second * state_.scale.litre_rate;
                found |= swamped_[i];
            }
        }
        return found;
    }

    void find_outlets() {
        for_edges(state_.size, everywhere, [&](Tile at, int side) {
            const std::uint32_t cell = number_of(moved(at, side_steps[side]));
            add_outlet(cell, surface_of(state_, cell));
        });
        for_samples(Rect::of(state_.size), [&](Tile at) {
            if (state_.bed[state_.cell(at)] == water_shaft) {
                add_outlet(number_of(at), water_shaft);
            }
        });
        for (std::size_t i = 0; i < state_.works.all().size(); ++i) {
            const Waterwork& work = state_.works.all()[i].value.work;
            if (is_outlet(i)) {
                for_samples(Rect::at(work.at, work.size),
                            [&](Tile at) { add_outlet(number_of(at), sill_of(state_, work, at)); });
            } else if (state_.works.all()[i].in_use() && work.kind >= WaterworkKind::weir && work.width_mm > 0 &&
                       work.height_mm > 0) {
                const std::int32_t sill = larger(sill_of(state_, work, work.at), sill_of(state_, work, work.to));
                passages_[passage_count_++] = {number_of(work.to), number_of(work.at), sill};
                if (!work.one_way) {
                    passages_[passage_count_++] = {number_of(work.at), number_of(work.to), sill};
                }
            }
        }
        std::sort(passages_, passages_ + passage_count_, [](const Passage& a, const Passage& b) {
            return std::array<std::int64_t, 3>{a.to, a.sill, a.from} <
                   std::array<std::int64_t, 3>{b.to, b.sill, b.from};
        });
    }

    [[nodiscard]] std::span<const Passage> passages_to(std::uint32_t cell) const {
        const auto [first, last] = std::equal_range(passages_, passages_ + passage_count_, Passage{cell, 0, 0},
                                                    [](const Passage& a, const Passage& b) { return a.to < b.to; });
        return {first, last};
    }

    void search() {
        std::fill_n(downstream_, cells_, unreached);
        ordered_ = passage_count_ = count_ = 0;
        find_outlets();
        const std::uint32_t stride = static_cast<std::uint32_t>(state_.stride);
        while (queued_ > 0) {
            std::pop_heap(queue_, queue_ + queued_);
            const std::int64_t entry = -queue_[--queued_];
            const std::uint32_t cell = reached_[static_cast<std::uint32_t>(entry)];
            const std::int32_t level = static_cast<std::int32_t>(entry >> 32);
            order_[ordered_++] = cell;
            for (const std::uint32_t next : {cell + 1, cell + stride, cell - 1, cell - stride}) {
                if (next < cells_) {
                    reach(next, cell, level);
                }
            }
            for (const Passage& passage : passages_to(cell)) {
                reach(passage.from, cell, larger(level, passage.sill));
            }
        }
    }

    /// They take the place of the queue. Each sample that the sea touches starts with `from_sea`.
    const std::int64_t* gather_rates(std::int64_t from_sea) {
        const Weather& weather = state_.weather;
        std::int64_t* const rates = queue_;
        std::fill_n(rates, cells_,
                    rate_of_rain(state_.scale, larger(weather.rain_um_per_hour - weather.evaporation_um_per_hour, 0)));
        for (const auto& slot : state_.works.all()) {
            if (const Waterwork& work = slot.value.work; slot.in_use() && work.kind <= WaterworkKind::inflow) {
                const std::int64_t rate = rate_of(state_, work);
                for_samples(Rect::at(work.at, work.size),
                            [&](Tile at) { rates[number_of(at)] = smaller(rates[number_of(at)] + rate, most_rate); });
            }
        }
        for_edges(state_.size, everywhere, [&](Tile at, int side) {
            const std::size_t beyond = state_.cell(moved(at, side_steps[side]));
            if (state_.depth[beyond] > 0 && surface_of(state_, beyond) > state_.bed[state_.cell(at)]) {
                rates[number_of(at)] = larger(rates[number_of(at)], from_sea);
            }
        });
        for (std::size_t i = ordered_; i-- > 0;) {
            if (const std::uint32_t cell = order_[i]; downstream_[cell] != cell) {
                rates[downstream_[cell]] = smaller(rates[downstream_[cell]] + rates[cell], most_rate);
            }
        }
        return rates;
    }

    [[nodiscard]] std::int32_t steady_level(std::uint32_t cell, std::int64_t rate) const {
        const std::uint32_t next = downstream_[cell];
        std::int32_t sill = larger(state_.bed[cell], state_.bed[next]);
        for (const Passage& passage : passages_to(next)) {
            sill = passage.from == cell ? larger(sill, passage.sill) : sill;
        }
        if (rate == 0) {
            return levels_[next] > sill ? levels_[next] : dry;
        }
        // A river of Q cubic metres a second is about 4 √Q metres wide (Lacey), and each cell takes its share.
        const std::int64_t litres = smaller<std::int64_t>(rate / state_.scale.litre_rate, INT32_MAX);
        const std::int64_t width_mm = larger(4 * whole_root(litres * 1000), state_.scale.cell_mm);
        const std::int64_t volume = rate / width_mm * state_.scale.cell_mm >> rate_bits;

        const Faces<OneCell> faces{state_.law};
        const std::int32_t below = larger(levels_[next], state_.bed[next]);
        const std::int32_t base = larger(below, sill);
        const auto carries = [&](std::int32_t rise) {
            const std::int32_t depth = smaller(base + rise - sill, state_.law.most);
            return faces.volume(faces.manning_speed(faces.log_ease(depth), base + rise - below, 0), depth);
        };
        std::int32_t rise = 0;
        for (std::int32_t bit = state_.law.most / 2; bit != 0 && volume != 0; bit /= 2) {
            rise += carries(rise + bit) < volume ? bit : 0;
        }
        return smaller(base + rise, water_ceiling);
    }

    WaterState& state_;
    std::size_t cells_;
    std::uint32_t* order_;
    std::uint32_t* downstream_; ///< An outlet's is itself.
    std::int32_t* levels_;
    std::int64_t* queue_;    ///< A heap of levels, each above a place in `reached_`, and negated.
    std::uint32_t* reached_; ///< Cells as they were queued.
    Passage* passages_;      ///< In order of where they lead.
    bool* swamped_;          ///< For each waterwork.
    std::size_t ordered_ = 0;
    std::size_t queued_ = 0;
    std::uint32_t count_ = 0;
    std::size_t passage_count_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Status WaterSimulation::settle(Workspace& workspace, std::int32_t steps) {
    ELEVATION_TRY(detail::water::require_between_steps(state_));
    ELEVATION_TRY(detail::require_in_range("steps", steps, 0, INT32_MAX));
    {
        detail::Scratch scratch{workspace};
        detail::water::Settler settler{state_, scratch};
        ELEVATION_TRY(scratch.status());
        settler.settle();
    }
    ELEVATION_TRY(step(workspace, steps));
    state_.steps -= steps;
    return {};
}

} // namespace elevation
