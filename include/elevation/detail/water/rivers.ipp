#pragma once

// From the strongest flow that no river has claimed, follow the strongest faces upstream and downstream. At each
// sample, the wet stretches of its row and its column give the width, and what crosses the shorter is the discharge.
// The river claims that stretch, so a wide one is traced once, and a tributary ends where it meets a claim.

#include <elevation/detail/water/metres.hpp>
#include <elevation/water/rivers.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

class RiverTracer {
public:
    RiverTracer(const WaterSimulation& water, std::int32_t least_depth, const RiverOptions& options,
                Allocator allocator)
        : water_(water), state_(water.internal()), least_depth_(least_depth), options_(options),
          discharge_unit_(metres_of(1'000'000) * water.cell_size() * water.cell_size() /
                          static_cast<double>(water.step_microseconds())),
          path_(allocator), rivers_{Buffer<River>{allocator}, Buffer<RiverStation>{allocator}} {}

    [[nodiscard]] Result<Rivers> trace(Workspace& workspace) {
        Scratch scratch{workspace};
        const Size size = state_.size;
        Seed* const seeds = scratch.take<Seed>(size.area());
        claims_ = scratch.take_grid<std::uint32_t>(size);
        visits_ = scratch.take_grid<std::uint32_t>(size);
        ELEVATION_TRY(scratch.status());
        claims_.fill(unclaimed);
        visits_.fill(0);

        std::size_t count = 0;
        for_samples(Rect::of(size), [&](Tile at) {
            const std::int32_t flow = is_river(at) ? strongest_face(at, 1).volume : 0;
            if (flow * discharge_unit_ * widest_seed >= options_.least_discharge) {
                seeds[count++] = {flow, survey::Spot::of(at)};
            }
        });
        std::sort(seeds, seeds + count, [](const Seed& a, const Seed& b) {
            return std::array<std::int32_t, 3>{b.flow, a.spot.y, a.spot.x} <
                   std::array<std::int32_t, 3>{a.flow, b.spot.y, b.spot.x};
        });
        for (const Seed& seed : std::span{seeds, count}) {
            if (const Tile at = seed.spot.tile(); claims_[at] == unclaimed && visits_[at] == 0) {
                ELEVATION_TRY(trace_through(at));
            }
        }
        return std::move(rivers_);
    }

private:
    static constexpr std::uint32_t unclaimed = UINT32_MAX;

    /// A river is found if, somewhere, one face carries this fraction of the least discharge.
    static constexpr double widest_seed = 16;

    struct Seed {
        std::int32_t flow;
        survey::Spot spot;
    };

    struct Face {
        Tile next;
        std::int32_t volume;
    };

    struct Section {
        Rect samples;
        RiverStation station;
    };

    [[nodiscard]] bool is_river(Tile at) const {
        const std::optional<std::int32_t>& sea = state_.weather.sea_level_mm;
        if (water_.depths().cells().value_or(at, 0) == 0) {
            return false;
        }
        return !sea || magnitude(surface_of(state_, state_.cell(at)) - units_of_mm(*sea)) > units_of_mm(50) ||
               state_.bed[state_.cell(at)] >= units_of_mm(*sea);
    }

    /// `way` is 1 for downstream, and −1 for upstream.
    [[nodiscard]] Face strongest_face(Tile at, std::int32_t way) const {
        Face best{at, 0};
        for (int side = 0; side < 4; ++side) {
            if (const std::int32_t volume = way * crossing_at(state_, at, side).volume; volume > best.volume) {
                best = {moved(at, side_steps[side]), volume};
            }
        }
        return best;
    }

    /// The wet samples on either side of `at`, along its row for side 0 and its column for side 1.
    [[nodiscard]] Rect stretch(Tile at, int side) const {
        const auto end = [&](Tile step) {
            Tile last = at;
            while (water_.depths().cells().value_or(moved(last, step), 0) >= least_depth_) {
                last = moved(last, step);
            }
            return Rect::at(last);
        };
        return end(side_steps[side]).joined(end(side_steps[side + 2]));
    }

    [[nodiscard]] Section section_at(Tile at) const {
        const Rect row = stretch(at, 0);
        const Rect column = stretch(at, 1);
        const double across = row.size().width;
        const double along = column.size().height;
        const int side = across < along ? 1 : 0;
        const Rect samples = across < along ? row : column;
        double net = 0;
        double weights = 1e-9;
        Point2 middle{at.x * weights, at.y * weights};
        for_samples(samples, [&](Tile sample) {
            const double volume =
                (crossing_at(state_, sample, side).volume - crossing_at(state_, sample, side + 2).volume) / 2.0;
            net += volume;
            weights += std::fabs(volume);
            middle = {middle.x + sample.x * std::fabs(volume), middle.y + sample.y * std::fabs(volume)};
        });
        const Point2 inset = water_.depths().position(0, 0);
        return {samples,
                {{middle.x / weights + inset.x, middle.y / weights + inset.y},
                 static_cast<float>(metres_of(surface_of(state_, state_.cell(at)))),
                 static_cast<float>(larger(across * along / std::hypot(across, along), 1.0) * water_.cell_size()),
                 static_cast<float>(std::fabs(net) * discharge_unit_)}};
    }

    /// Adds the samples beyond `at` to the path. Returns the claim that stopped it, if one did.
    [[nodiscard]] Result<std::uint32_t> follow(Tile at, std::int32_t way) {
        constexpr std::int32_t most_weak = 4; // A bend or a pool can hide the discharge for a few samples.
        for (std::int32_t weak = 0; weak < most_weak;) {
            at = strongest_face(at, way).next;
            if (!is_river(at) || visits_[at] == visit_) {
                break;
            }
            if (claims_[at] != unclaimed) {
                return claims_[at];
            }
            visits_[at] = visit_;
            ELEVATION_TRY(path_.push_back(section_at(at)));
            weak = path_.back().station.discharge < options_.least_discharge / 2 ? weak + 1 : 0;
        }
        return unclaimed;
    }

    /// The median of the widths and discharges near a section, and the mean of the places.
    [[nodiscard]] RiverStation smoothed(std::size_t index) const {
        constexpr std::size_t window = 7;
        const std::size_t count = smaller(window, path_.size());
        const std::size_t first = smaller(index - smaller(index, window / 2), path_.size() - count);
        const auto median = [&](float RiverStation::*field) {
            std::array<float, window> values{};
            for (std::size_t i = 0; i < window; ++i) {
                values[i] = path_[first + i % count].station.*field;
            }
            std::nth_element(values.begin(), values.begin() + window / 2, values.end());
            return values[window / 2];
        };
        const std::size_t reach = smaller<std::size_t>(smaller(index, path_.size() - 1 - index), 2);
        Point2 sum{};
        for (std::size_t i = index - reach; i <= index + reach; ++i) {
            sum = {sum.x + path_[i].station.at.x, sum.y + path_[i].station.at.y};
        }
        const double places = static_cast<double>(2 * reach + 1);
        return {{sum.x / places, sum.y / places},
                path_[index].station.surface,
                median(&RiverStation::width),
                median(&RiverStation::discharge)};
    }

    [[nodiscard]] Status trace_through(Tile seed) {
        visits_[seed] = ++visit_;
        path_.clear();
        const Result<std::uint32_t> parent = follow(seed, -1);
        ELEVATION_TRY(parent);
        if (*parent != unclaimed) {
            return {};
        }
        std::reverse(path_.begin(), path_.end());
        ELEVATION_TRY(path_.push_back(section_at(seed)));
        const Result<std::uint32_t> mouth = follow(seed, 1);
        ELEVATION_TRY(mouth);

        std::size_t first = 0;
        std::size_t end = path_.size();
        while (first < end && smoothed(first).discharge < options_.least_discharge) {
            ++first;
        }
        while (first < end && *mouth == unclaimed && smoothed(end - 1).discharge < options_.least_discharge) {
            --end;
        }
        return end - first < static_cast<std::size_t>(options_.least_stations) ? Status{} : keep(first, end, *mouth);
    }

    [[nodiscard]] Status keep(std::size_t first, std::size_t end, std::uint32_t mouth) {
        Buffer<RiverStation>& stations = rivers_.stations;
        River river{.first = stations.size()};
        for (std::size_t i = first; i < end; ++i) {
            const std::uint32_t number = static_cast<std::uint32_t>(stations.size());
            for_samples(path_[i].samples, [&](Tile at) { claims_[at] = smaller(claims_[at], number); });
            ELEVATION_TRY(stations.push_back(smoothed(i)));
        }
        if (mouth != unclaimed) {
            const RiverStation last = stations.back();
            ELEVATION_TRY(
                stations.push_back({stations[mouth].at, stations[mouth].surface, last.width, last.discharge}));
            const River* const joined =
                std::partition_point(rivers_.rivers.begin(), rivers_.rivers.end(),
                                     [mouth](const River& other) { return other.first + other.count <= mouth; });
            river.joins = static_cast<std::size_t>(joined - rivers_.rivers.begin());
        }
        river.count = stations.size() - river.first;
        return rivers_.rivers.push_back(river);
    }

    const WaterSimulation& water_;
    const WaterState& state_;
    std::int32_t least_depth_;
    RiverOptions options_;
    double discharge_unit_;      ///< What a volume of 1 in a step is in cubic metres a second.
    Grid<std::uint32_t> claims_; ///< The number of a station.
    Grid<std::uint32_t> visits_; ///< The last path that came here.
    std::uint32_t visit_ = 0;
    Buffer<Section> path_;
    Rivers rivers_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API Result<Rivers> trace_rivers(const WaterSimulation& water, Workspace& workspace,
                                          const RiverOptions& options) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::require_positive("least_discharge", options.least_discharge));
    ELEVATION_TRY(detail::require_in_range("least_stations", options.least_stations, 2, INT32_MAX));
    const Result<std::int32_t> least = detail::water::least_units(options.least_depth);
    ELEVATION_TRY(least);
    return detail::water::RiverTracer{water, *least, options, workspace.allocator()}.trace(workspace);
}

} // namespace elevation
