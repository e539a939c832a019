#pragma once

// What a plan does to columns, whatever the shape of the job. It works on copies of the blocks, laid over the
// underground's own, and counts what it moves in whole millimetres of a column.

#include <elevation/detail/underground/columns.hpp>
#include <elevation/underground/dig.hpp>

namespace elevation::detail::inline ELEVATION_ISA::underground {

/// The nearest whole number of 1,024ths.
[[nodiscard]] inline double billed(double amount) { return std::round(amount * 1024) / 1024; }

class Excavation {
public:
    /// `graded` holds the plan's new heights.
    Excavation(const UndergroundState& state, Samples<const float> heights, const DigOptions& options,
               const RunStore& graded, DigPlan& plan)
        : state_(state), options_(options), plan_(plan), reader_(state, heights, options.water_table, &graded),
          clearance_mm_(millimetres(options.clearance)), block_(plan.bills.allocator()) {}

    [[nodiscard]] const UndergroundState& state() const { return state_; }
    [[nodiscard]] Allocator allocator() const { return block_.allocator(); }

    /// Calls `work(column)` for each column of a block that is on the map. To change it, that calls `open` first.
    template <class Work>
    Status work_on(BlockKey key, Work work) {
        RunStore& changes = plan_.internal.blocks;
        const RunStore::Entry* const own = changes.find(key);
        const std::span<const StoredRun> before = own != nullptr ? changes.runs(*own) : state_.blocks.runs(key);
        Rect opened{};
        block_.clear();
        for (std::uint32_t place = 0; place < block_places; ++place) {
            at_ = cell_of(key, place);
            runs_ = runs_at(before, place);
            is_open_ = false;
            if (all_columns(state_).contains(at_)) {
                work(at_);
            }
            if (is_open_) {
                opened = opened.joined(Rect::at(at_));
                close(place);
            } else {
                note(block_.append(runs_));
            }
            ELEVATION_TRY(status_);
        }
        if (opened.empty()) {
            return {};
        }
        const std::int32_t per_tile = state_.columns_per_tile;
        plan_.area = plan_.area.joined({opened.x0 / per_tile, opened.y0 / per_tile, divide_up(opened.x1, per_tile),
                                        divide_up(opened.y1, per_tile)});
        has_worked_ = true;
        return keep(key, before, block_);
    }

    /// Notes that the plan rests on a block, and what that becomes.
    Status keep(BlockKey key, std::span<const StoredRun> before, std::span<const StoredRun> after) {
        if (!std::equal(before.begin(), before.end(), after.begin(), after.end())) {
            ELEVATION_TRY(plan_.internal.blocks.reserve(1, after.size(), true));
            plan_.internal.blocks.put(key, after);
        }
        return plan_.internal.visited.push_back(key);
    }

    /// The column in hand, as the plan has left it so far. Where there is no ground, the job fails.
    [[nodiscard]] bool open() {
        if (is_open_) {
            return true;
        }
        horizons_ = reader_.at_column(at_);
        if (!horizons_) {
            const Point2 place = middle_of(state_, at_);
            note(Error{ErrorCode::invalid_argument, "the ground is missing, or beyond 100 km, at (", place.x, ", ",
                       place.y, ")"});
            return false;
        }
        reader_.build(*horizons_, horizons_->heights[is_graded_ ? Horizons::graded : Horizons::ground], runs_, column_);
        is_open_ = true;
        return true;
    }

    [[nodiscard]] std::int32_t ground_mm() const { return column_.ground_mm; }

    /// Takes out the earth between two heights, and the conduits that may be cut. `own` is the one being laid.
    void excavate(std::int32_t low, std::int32_t high, Conduit own = {}) {
        for (const BoreholeInterval& interval : column_.intervals()) {
            if (is_conduit(interval.material) && low < high && interval.conduit() != own &&
                thickness_between(interval, low - clearance_mm_, high + clearance_mm_) > 0) {
                meet(interval, high);
            }
        }
        replace(low, high, {}, [&](Conduit held) {
            return is_earth(held.kind) || (is_conduit(held.kind) && held != own && lists(options_.through, held) &&
                                           !lists(options_.around, held));
        });
    }

    /// Fills the air between two heights.
    void place(std::int32_t low, std::int32_t high, Conduit with = {DigMaterial::fill}) {
        replace(low, high, with, [](Conduit held) { return held.kind == DigMaterial::air; });
    }

    void remove(Conduit conduit) {
        const auto is_part = [conduit](const StoredRun& run) { return unpacked(run).conduit() == conduit; };
        for (const StoredRun& run : runs_) {
            if (is_part(run) && open()) {
                replace(run.bottom_mm, run.top_mm, {}, [conduit](Conduit held) { return held == conduit; });
                place(run.bottom_mm, smaller(run.top_mm, ground_mm()));
            }
        }
    }

    /// Moves the column's ground to where the plan's new heights have it.
    void grade() {
        const std::optional<Horizons> horizons = reader_.at_column(at_);
        if (!horizons || horizons->heights[Horizons::graded] == horizons->heights[Horizons::ground] || !open()) {
            return;
        }
        const std::int32_t graded = horizons->heights[Horizons::graded];
        if (graded < ground_mm()) {
            excavate(graded, ground_mm());
        } else {
            std::int32_t top_of_earth = -max_borehole_height_mm;
            for (const BoreholeInterval& interval : column_.intervals()) {
                top_of_earth = is_earth(interval.material) ? interval.top_mm : top_of_earth;
            }
            place(top_of_earth, graded);
        }
        column_.ground_mm = graded;
    }

    /// Later jobs find the ground at its new heights.
    void end_grading() { is_graded_ = true; }

    /// Whether the job so far has covered any column.
    [[nodiscard]] bool has_worked() const { return has_worked_; }

    /// Bills all since the last job.
    Status end_job(DigMethod method = DigMethod::open_cut) {
        const double side = state_.cell_size / state_.columns_per_tile;
        const auto volume = [side](std::int64_t mm) { return billed(static_cast<double>(mm) * side * side / 1000); };
        const DigPrices& prices = options_.prices;
        DigBill bill;
        double spoil = 0;
        for (std::size_t i = 1; i < material_count; ++i) {
            const auto material = static_cast<DigMaterial>(i);
            bill.dug[material] = volume(dug_[material]);
            bill.placed[material] = volume(placed_[material]);
            bill.material_cost[material] = billed(bill.dug[material] * prices.dig[material]) +
                                           billed(bill.placed[material] * prices.place[material]);
            bill.cut += bill.dug[material];
            bill.cost += bill.material_cost[material];
            spoil += is_earth(material) ? bill.dug[material] : 0;
        }
        bill.wet_cut = smaller(volume(wet_), bill.cut);
        bill.bored = method == DigMethod::bored ? bill.cut : 0;
        bill.hauled = magnitude(spoil - bill.placed[DigMaterial::fill]) + (bill.cut - spoil);
        bill.wet_cost = billed(bill.wet_cut * prices.wet_cut);
        bill.boring_cost = billed(bill.bored * prices.boring);
        bill.haul_cost = billed(bill.hauled * prices.haul);
        bill.cost += bill.wet_cost + bill.boring_cost + bill.haul_cost;
        plan_.bill += bill;
        dug_ = {};
        placed_ = {};
        wet_ = 0;
        has_worked_ = false;
        return plan_.bills.push_back(bill);
    }

private:
    [[nodiscard]] static bool lists(std::span<const Conduit> conduits, Conduit conduit) {
        return std::find(conduits.begin(), conduits.end(), conduit) != conduits.end();
    }

    /// The first failure sticks, and ends the block.
    void note(const Status& status) {
        if (!status && status_) {
            status_ = status;
        }
    }

    void note_crowded() {
        const Point2 place = middle_of(state_, at_);
        note(Error{ErrorCode::too_large, "the column at (", place.x, ", ", place.y,
                   ") would differ from its geology in more than ", max_column_changes, " intervals"});
    }

    void meet(const BoreholeInterval& interval, std::int32_t high) {
        const Conduit conduit = interval.conduit();
        const auto is_known = [conduit](const DigConflict& conflict) { return conflict.conduit == conduit; };
        if (std::none_of(plan_.conflicts.begin(), plan_.conflicts.end(), is_known) &&
            !lists(options_.around, conduit) && !lists(options_.through, conduit)) {
            const Point2 place = middle_of(state_, at_);
            const double height = clamped(high, interval.bottom_mm, interval.top_mm) / 1000.0;
            note(plan_.conflicts.push_back({conduit, {place.x, place.y, height}}));
        }
    }

    template <class Wanted>
    void replace(std::int32_t low, std::int32_t high, Conduit with, Wanted is_wanted) {
        while (low < high) {
            const BoreholeInterval part = part_of(interval_at(column_, low), low, high);
            low = part.top_mm;
            if (!is_wanted(part.conduit())) {
                continue;
            }
            dug_[part.material] += part.top_mm - part.bottom_mm;
            placed_[with.kind] += part.top_mm - part.bottom_mm;
            wet_ += part.material != DigMaterial::air
                        ? thickness_between(part, -max_borehole_height_mm, column_.groundwater_mm)
                        : 0;
            if (!overwrite(column_, {part.bottom_mm, part.top_mm, with.kind, with.id})) {
                return note_crowded();
            }
        }
    }

    /// Keeps of the column only what its geology does not tell.
    void close(std::uint32_t place) {
        reader_.build(horizons_.value_or(Horizons{}), column_.ground_mm, {}, plain_);
        const std::size_t first = block_.size();
        for_each_difference(column_, plain_,
                            [&](const BoreholeInterval& interval) { note(block_.push_back(packed(interval, place))); });
        if (block_.size() - first > max_column_changes) {
            note_crowded();
        }
    }

    const UndergroundState& state_;
    const DigOptions& options_;
    DigPlan& plan_;
    ColumnReader reader_;
    std::int32_t clearance_mm_;
    bool is_graded_ = false;
    Status status_;

    // The job.
    PerMaterial<std::int64_t> dug_{};
    PerMaterial<std::int64_t> placed_{};
    std::int64_t wet_ = 0;
    bool has_worked_ = false;

    // The block, and the column in hand.
    Buffer<StoredRun> block_;
    Tile at_{};
    std::span<const StoredRun> runs_{};
    bool is_open_ = false;
    std::optional<Horizons> horizons_{};
    Borehole column_{};
    Borehole plain_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::underground
