#pragma once

// Each stage redoes what the stages before it have disturbed, and notes what it disturbs in turn. Building from
// nothing is the same sequence with everything disturbed.

#include <elevation/detail/drainage/depressions.hpp>
#include <elevation/detail/grid/dirty_blocks.hpp>
#include <elevation/detail/land/groundwater.hpp>
#include <elevation/detail/land/land_value.hpp>
#include <elevation/detail/land/layer_models.hpp>
#include <elevation/detail/land/runoff_repair.hpp>
#include <elevation/survey/land.hpp>

namespace elevation::detail::inline ELEVATION_ISA::survey {

[[nodiscard]] inline WaterTableOptions soil_of(const LandInputs& in) {
    WaterTableOptions soil = in.water_table;
    soil.sea_level = soil.sea_level ? soil.sea_level : in.water.sea_level;
    return soil;
}

/// The model of each layer, joined to the grids that it reads.
struct LandModels {
    LandModels(const LandInputs& in, LandGrids& grids)
        : water{in.heights.cells(), grids.filled, grids.has_own_passes ? grids.sea_passes : grids.filled, grids.runoff,
                in.water},
          water_table{in.heights.cells(), grids.water_level, grids.natural_ground, grids.resting_table,
                      in.cell_size,       in.rainfall,       soil_of(in)},
          buildability{in.heights.cells(),
                       water.is_given() ? water.heights : water.filled,
                       water.sea_passes,
                       grids.slope,
                       grids.water,
                       in.buildability,
                       in.buildability.pollution.empty() ? grids.ground_pollution : in.buildability.pollution.cells()},
          ground_pollution{in.heights, in.cell_size, in.sources},
          water_pollution{grids.ground_pollution, grids.directions, grids.water,
                          grids.runoff,           grids.load,       in.water_pollution},
          land_value{in.heights.cells(), grids.slope, grids.water,  grids.ground_pollution, grids.appeal,
                     grids.nearness,     grids.view,  in.cell_size, in.land_value} {}

    [[nodiscard]] Status validate() const {
        ELEVATION_TRY(water.validate());
        ELEVATION_TRY(water_table.validate());
        ELEVATION_TRY(buildability.validate());
        ELEVATION_TRY(ground_pollution.validate());
        ELEVATION_TRY(water_pollution.validate());
        return land_value.validate();
    }

    WaterModel water;
    GroundwaterModel water_table;
    BuildabilityModel buildability;
    GroundPollutionModel ground_pollution;
    WaterPollutionModel water_pollution;
    LandValueModel land_value;
};

[[nodiscard]] inline ZoneDemand zone_demand_of(const LandInputs& in) {
    ZoneDemand demand{};
    for (std::size_t zone = 0; zone < demand.size(); ++zone) {
        demand[zone] = demand_in_zone(in.land_value, zone);
    }
    return demand;
}

/// One pass over the layers. The workspace already holds `Land::scratch_bytes`, so no stage fails half way.
class LandUpdate {
public:
    /// `edited` is in columns and rows. If it is all of them, nothing old is read.
    LandUpdate(const LandInputs& inputs, LandGrids& grids, Rect edited, Workspace& workspace)
        : inputs_(inputs), grids_(grids), models_(inputs, grids), workspace_(workspace), scratch_(workspace),
          whole_(Rect::of(inputs.heights.size())), edited_(edited), dirty_(scratch_, whole_.size()) {}

    Result<Rect> run(std::span<const PollutionSource> old_sources, const ZoneDemand& old_demand) {
        ELEVATION_TRY(scratch_.status());
        // As a grid of tiles, whose areas are its columns and rows.
        ELEVATION_TRY(
            measure_slope(inputs_.heights.cells(), inputs_.cell_size, grids_.slope, workspace_, around(edited_, 1)));
        dirty_.mark(edited_);
        mark_changed_sources(old_sources);
        dirty_.for_each([&](Rect area) { models_.ground_pollution.write(grids_.ground_pollution, area); });
        ELEVATION_TRY(refill());
        ELEVATION_TRY(find_passes());
        ELEVATION_TRY(reroute());
        ELEVATION_TRY(reaccumulate());
        dirty_.mark(around(edited_, 1));
        dirty_.mark(refilled_);
        dirty_.for_each([&](Rect area) {
            write_layer(models_.water, grids_.water.grid(), area);
            write_layer(models_.buildability, grids_.buildability.grid(), area);
        });
        ELEVATION_TRY(soak());
        ELEVATION_TRY(remix());
        reprice(old_demand);
        return reappraise();
    }

private:
    [[nodiscard]] bool from_nothing() const { return edited_ == whole_; }
    [[nodiscard]] Rect around(Rect area, std::int32_t margin) const { return area.grown(margin).clipped(whole_); }

    /// Those between the sources that the two lists start and end with in common.
    void mark_changed_sources(std::span<const PollutionSource> before) {
        std::span<const PollutionSource> after = inputs_.sources;
        while (!before.empty() && !after.empty() && before.front() == after.front()) {
            before = before.subspan(1);
            after = after.subspan(1);
        }
        while (!before.empty() && !after.empty() && before.back() == after.back()) {
            before = before.first(before.size() - 1);
            after = after.first(after.size() - 1);
        }
        for (const std::span<const PollutionSource> sources : {before, after}) {
            for (const PollutionSource& source : sources) {
                dirty_.mark(models_.ground_pollution.reach_of(source));
            }
        }
    }

    Status refill() {
        Scratch scratch{workspace_};
        DepressionFiller filler{inputs_.heights.cells(), grids_.filled, scratch};
        SampleList forgotten{scratch, whole_.size().area()};
        ELEVATION_TRY(scratch.status());
        if (from_nothing()) {
            filler.fill();
            refilled_ = whole_;
        } else {
            refilled_ = filler.refill(edited_, forgotten);
        }
        return {};
    }

    /// The sea's passes differ from the filled heights only where there is a gap inland.
    Status find_passes() {
        if (from_nothing()) {
            Scratch scratch{workspace_};
            PatchFinder patches{scratch, grids_.outer_gaps.grid()};
            ELEVATION_TRY(scratch.status());
            patches.reset();
            grids_.has_own_passes = (inputs_.water.sea_level || inputs_.buildability.flood_level) &&
                                    take_outer_gaps(inputs_.heights.cells(), patches);
            models_ = LandModels{inputs_, grids_};
        }
        if (!grids_.has_own_passes) {
            return {};
        }
        Scratch scratch{workspace_};
        DepressionFiller filler{inputs_.heights.cells(), grids_.sea_passes, scratch, grids_.outer_gaps};
        SampleList forgotten{scratch, whole_.size().area()};
        ELEVATION_TRY(scratch.status());
        if (from_nothing()) {
            filler.fill();
        } else {
            dirty_.mark(filler.refill(edited_, forgotten));
        }
        return {};
    }

    /// Directions change one sample beyond the filled heights, and a flat changes when one beside it does. Water then
    /// changes down both the old and the new way of a sample that turned.
    Status reroute() {
        Scratch scratch{workspace_};
        FlowRouter router{grids_.filled, sea_threshold(inputs_.water.sea_level), grids_.directions, scratch};
        const Grid<std::uint8_t> before = scratch.take_grid<std::uint8_t>(whole_.size());
        ELEVATION_TRY(scratch.status());
        if (from_nothing()) {
            router.route(whole_);
            return {};
        }
        const auto mark_if_turned = [&](Tile at) {
            if (before[at] != grids_.directions[at]) {
                dirty_.mark(at);
                dirty_.mark(before[at] < flow_outlet ? neighbour(at, static_cast<Direction>(before[at])) : at);
                dirty_.mark(receiver_of(grids_.directions, at).value_or(at));
            }
        };
        router.route(around(refilled_, 2), before);
        for_samples(around(refilled_, 2), mark_if_turned);
        for (const Spot spot : router.flats()) {
            mark_if_turned(spot.tile());
        }
        return {};
    }

    /// Water changes downstream of new rain or pollution, and of the samples that turned.
    Status reaccumulate() {
        Scratch scratch{workspace_};
        RunoffRepair repair{grids_.directions, grids_.marks, scratch};
        ELEVATION_TRY(scratch.status());
        dirty_.for_each([&](Rect area) { for_samples(area, [&](Tile at) { repair.include(at); }); });
        const bool all_dirty = from_nothing();
        if (all_dirty) {
            grids_.runoff.grid().fill(missing_height);
        }
        const RainVolumes rain{inputs_.rainfall, inputs_.cell_size};
        repair.run([&](Tile at) {
            const float runoff = grids_.runoff[at];
            const float load = grids_.load[at];
            models_.water_pollution.accumulate(at, rain);
            const bool changed = !all_dirty && (grids_.runoff[at] != runoff || grids_.load[at] != load);
            if (changed) {
                dirty_.mark(at);
            }
            return changed;
        });
        return {};
    }

    /// The water table changes near the edit, and near open water whose level or bed has changed.
    Status soak() {
        const GroundwaterModel& model = models_.water_table;
        Scratch scratch{workspace_};
        const GroundwaterScratch work{scratch, whole_.size()};
        DirtyBlocks soaked{scratch, whole_.size()};
        DirtyBlocks unsettled{scratch, whole_.size()};
        ELEVATION_TRY(scratch.status());
        const Rect regraded = around(edited_, larger(model.ground_margin(), 1));
        model.write_natural(edited_);
        dirty_.for_each([&](Rect area) {
            Rect moved{};
            Rect covered{};
            for_samples(area, [&](Tile at) {
                const float level = models_.water.level(at, grids_.water[at]);
                const float before = std::exchange(grids_.water_level[at], level);
                if (same_bits<std::uint32_t>(before) != same_bits<std::uint32_t>(level) ||
                    (!is_missing(level) && edited_.contains(at))) {
                    moved = moved.joined(Rect::at(at));
                    if (model.covers(at, before) || model.covers(at, level)) {
                        covered = covered.joined(Rect::at(at));
                    }
                }
            });
            soaked.mark(around(moved, model.water_margin()));
            unsettled.mark(around(covered, model.ground_margin()));
        });
        const auto write_all = [regraded](const DirtyBlocks& blocks, const auto& write) {
            write(regraded);
            blocks.for_each([&](Rect area) { write(area.clipped(regraded) == area ? Rect{} : area); });
        };
        write_all(unsettled, [&](Rect area) { model.write_resting(area, work); });
        write_all(soaked, [&](Rect area) {
            model.write_depth(grids_.water_table, area, work);
            changed_ = changed_.joined(area);
        });
        return {};
    }

    /// A lake that was cut in two may have a half that only borders on the dirty blocks.
    Status remix() {
        Scratch scratch{workspace_};
        PatchFinder bodies{scratch, grids_.marks.grid()};
        DirtyBlocks taken{scratch, whole_.size()};
        DirtyBlocks mixed{scratch, whole_.size()};
        ELEVATION_TRY(scratch.status());
        dirty_.for_each([&](Rect area) {
            models_.water_pollution.write(grids_.water_pollution, around(area, 1), bodies, [&](Rect row, bool differs) {
                taken.mark(row);
                mixed.mark(differs ? row : Rect{});
            });
        });
        taken.for_each([&](Rect area) { grids_.marks.grid().window(area).fill(0); });
        const auto note_appeal = [&](Rect area) {
            changed_ = changed_.joined(area);
            for_samples(area, [&](Tile at) {
                const std::uint8_t appeal = appeal_of(grids_.water[at], grids_.water_pollution[at]);
                if (std::exchange(grids_.appeal[at], appeal) != appeal) {
                    new_appeal_ = new_appeal_.joined(Rect::at(at));
                }
            });
        };
        dirty_.for_each(note_appeal);
        mixed.for_each(note_appeal);
        return {};
    }

    /// A new demand changes the value of its zone, and no other layer.
    void reprice(const ZoneDemand& before) {
        const ZoneDemand after = zone_demand_of(inputs_);
        if (from_nothing() || after == before) {
            return;
        }
        for_samples(whole_, [&](Tile at) {
            if (const std::uint8_t zone = models_.land_value.zone_at(at); after[zone] != before[zone]) {
                grids_.land_value[at] = models_.land_value.at(at);
                changed_ = changed_.joined(Rect::at(at));
            }
        });
    }

    Rect reappraise() {
        const LandValueModel& model = models_.land_value;
        const Rect by_water = from_nothing() ? whole_ : around(new_appeal_, model.water_margin());
        const Rect in_view = around(edited_, model.view_margin());
        model.write_nearness(by_water);
        model.write_view(in_view);
        dirty_.mark(by_water);
        dirty_.mark(in_view);
        dirty_.for_each([&](Rect area) { write_layer(model, grids_.land_value.grid(), area); });
        return changed_.joined(by_water).joined(in_view);
    }

    const LandInputs& inputs_;
    LandGrids& grids_;
    LandModels models_;
    Workspace& workspace_;
    Scratch scratch_;
    Rect whole_;
    Rect edited_;
    DirtyBlocks dirty_;
    Rect refilled_{};
    Rect new_appeal_{};
    Rect changed_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::survey
