#pragma once

// The heights that each station may have. A window is a range of them for one kind of roadway, clear of all that is in
// the way. Whatever a road must respect ends up here, and the search knows nothing else.

#include <elevation/detail/network/pricing.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Metres by which rounding may take a height out of its window.
inline constexpr double window_slack = 1e-5;

struct Window {
    Range heights{};
    Roadway kind = Roadway::ground;
    double penalty = 0;
};

/// Within the other roadway a junction may tilt as a camber does. Beyond it the new road climbs away.
[[nodiscard]] inline Range heights_to_pass(const Corridor& corridor, const Overlap& overlap, Passing way) {
    if (way == Passing::under) {
        return {-endless, overlap.height - corridor.separation};
    }
    if (way == Passing::over) {
        return {overlap.height + corridor.separation, endless};
    }
    const double inside = smaller(overlap.gap, corridor.roads.roads()[overlap.road].standard.width / 2);
    const double tilt = 0.05 + camber * inside + corridor.grade * (overlap.gap - inside);
    const double slack = overlap.is_exact ? 0 : tilt + corridor.latitude.warp;
    return {overlap.height - slack, overlap.height + slack};
}

/// The nearest way to pass a road that lies `rise` metres below.
[[nodiscard]] inline Passing way_for(const Corridor& corridor, double rise) {
    return magnitude(rise) < corridor.separation / 2 ? Passing::meet : rise > 0 ? Passing::over : Passing::under;
}

[[nodiscard]] inline Range heights_for(const Corridor& corridor, const Stake& stake, Roadway kind) {
    if ((stake.obstacle && kind != Roadway::bored_tunnel) || (stake.no_bridge && kind == Roadway::bridge) ||
        (stake.no_tunnel && is_tunnel(kind))) {
        return no_heights;
    }
    const RoadOptions& options = corridor.options;
    const double over_lines = stake.conduits.high + options.line_cover;
    const double dry = stake.water + options.freeboard;
    const double floor = stake.ground - corridor.separation; // Of a tunnel with no cover.
    // Beside an earlier road there is no room to rise over a culvert, so the pipe is sunk.
    const bool has_stream = stake.opening > 0 && !stake.by_a_road && !stake.is_locked;
    switch (kind) {
    case Roadway::ground: {
        const double over_pipe =
            has_stream ? stake.ground + culvert_height(stake.opening) + options.freeboard : -endless;
        const Range depths{stake.ground - options.max_cut, stake.ground + options.max_fill};
        // On an earlier road's bed, the freeboard is what that road left.
        const double held_dry = stake.by_a_road ? clamped(stake.ground - 0.05, stake.water, dry) : dry;
        const double lowest = larger(larger(stake.graded.high < endless ? held_dry : dry, over_pipe), over_lines);
        return stake.off_ground || stake.in_river ? no_heights : depths.within(stake.graded).within({lowest, endless});
    }
    case Roadway::bridge: {
        const double under = larger(dry, has_stream ? stake.ground + options.freeboard : -endless);
        return options.bridges ? Range{larger(larger(stake.ground, stake.least_deck), under + options.deck_depth),
                                       stake.ground + options.deck_depth + options.max_pier_height}
                               : no_heights;
    }
    case Roadway::bored_tunnel:
        return options.tunnels ? Range{-endless, smaller(floor - options.bore_cover, stake.highest_floor)} : no_heights;
    default:
        return options.tunnels && !stake.is_locked && stake.water <= -endless && !has_stream
                   ? Range{larger(stake.ground - options.max_cut, over_lines), smaller(floor, stake.highest_floor)}
                   : no_heights;
    }
}

class Windows {
public:
    explicit Windows(const Corridor& corridor)
        : corridor_(corridor), all_(corridor.allocator), starts_(corridor.allocator), open_(corridor.allocator),
          next_(corridor.allocator) {}

    [[nodiscard]] std::span<const Window> at(std::size_t station) const {
        return {all_.data() + starts_[station], starts_[station + 1] - starts_[station]};
    }

    Status find() {
        all_.clear();
        ELEVATION_TRY(starts_.resize(corridor_.stakes.size() + 1));
        for (std::size_t station = 0; station < corridor_.stakes.size(); ++station) {
            ELEVATION_TRY(open_at(station));
            ELEVATION_TRY(corridor_.is_end(station) && !corridor_.stakes[station].pin ? pin_end(station) : Status{});
            if (open_.empty()) {
                return nowhere_at(station);
            }
            ELEVATION_TRY(all_.append(open_));
            starts_[station + 1] = all_.size();
        }
        return {};
    }

    /// The heights that can be reached from `height` without leaving the windows, whatever their kinds.
    [[nodiscard]] Range around(std::size_t station, Range heights) const {
        for (bool grew = true; grew;) {
            grew = false;
            for (const Window& window : at(station)) {
                const Range both = window.heights.joined(heights);
                if (!window.heights.within(heights).empty() && (both.low < heights.low || both.high > heights.high)) {
                    heights = both;
                    grew = true;
                }
            }
        }
        return heights;
    }

    /// Names what keeps a station from going lower, or higher.
    [[nodiscard]] Error reason_at(std::size_t station, bool lower) const {
        const Stake& stake = corridor_.stakes[station];
        const std::span<const Overlap> overlaps = corridor_.overlaps_at(station);
        if (stake.pin) {
            return say("its pin");
        }
        if (stake.obstacle) {
            return say("the obstacle on tile ", *stake.obstacle);
        }
        if (!overlaps.empty()) {
            return say("road ", overlaps[0].road);
        }
        if (lower && (stake.water > -endless || stake.opening > 0)) {
            return say("the water");
        }
        if (corridor_.is_end(station)) {
            return say("the ground at its ", station == 0 ? "start" : "end");
        }
        if (!stake.conduits.empty()) {
            return say(name_of(stake.conduit.kind), " ", stake.conduit.id);
        }
        if (stake.off_ground || stake.graded.low > -endless || stake.graded.high < endless) {
            return say(stake.is_locked ? "locked ground" : "ground that cannot move");
        }
        if (lower) {
            return say(corridor_.options.tunnels ? "the sea" : "max_cut");
        }
        return say(corridor_.options.bridges ? "max_pier_height" : "max_fill");
    }

    /// The same for the nearest station that has something in its way.
    [[nodiscard]] Error reason_near(std::size_t station) const {
        const auto has_obstacle = [](const Stake& stake) {
            return stake.pin || stake.overlap_count > 0 || !stake.conduits.empty() || stake.graded.high < endless ||
                   stake.water > -endless || stake.opening > 0 || stake.off_ground || stake.obstacle;
        };
        for (std::size_t away = 0;; ++away) {
            for (const std::size_t i : {station - away, station + away}) {
                if (i < corridor_.stakes.size() && (corridor_.is_end(i) || has_obstacle(corridor_.stakes[i]))) {
                    return reason_at(i, true);
                }
            }
        }
    }

private:
    /// Part of a message.
    template <class... Words>
    [[nodiscard]] static Error say(const Words&... words) {
        return Error{ErrorCode::impossible, words...};
    }

    /// Keeps the parts of the open windows that lie in one of `choices`, which have heights and penalties.
    Status keep_to(std::span<const Window> choices) {
        next_.clear();
        for (const Window& window : open_) {
            for (const Window& choice : choices) {
                Range both = window.heights.within(choice.heights);
                if (both.low <= both.high + window_slack / 2 && choice.penalty < endless) {
                    both = both.empty()
                               ? Range{choice.heights.nearest_to(both.low), choice.heights.nearest_to(both.low)}
                               : both;
                    ELEVATION_TRY(next_.push_back({both, window.kind, window.penalty + choice.penalty}));
                }
            }
        }
        std::swap(open_, next_);
        return {};
    }

    Status open_at(std::size_t station) {
        const Stake& stake = corridor_.stakes[station];
        const RoadOptions& options = corridor_.options;
        const Range above_sea{corridor_.ground.sea_level.value_or(-endless) + options.freeboard, endless};
        open_.clear();
        for (const Roadway kind : all_roadways) {
            const Range heights = heights_for(corridor_, stake, kind).within(above_sea);
            ELEVATION_TRY(heights.empty() ? Status{} : open_.push_back({heights, kind}));
        }
        if (!stake.conduits.empty()) {
            const Window clear[]{{{-endless, stake.conduits.low - options.line_cover - corridor_.separation}},
                                 {{stake.conduits.high + options.line_cover, endless}}};
            ELEVATION_TRY(keep_to(clear));
        }
        for (const Overlap& overlap : corridor_.overlaps_at(station)) {
            std::array<Window, 3> ways{};
            for (std::size_t way = 0; way < ways.size(); ++way) {
                const double penalty = corridor_.encounters[overlap.encounter].penalty[way];
                ways[way] = {heights_to_pass(corridor_, overlap, static_cast<Passing>(way)), Roadway::ground,
                             overlap.is_nearest || penalty >= endless ? penalty : 0};
            }
            ELEVATION_TRY(keep_to(ways));
        }
        const Window pinned{{stake.pin.value_or(-endless), stake.pin.value_or(endless)}};
        return keep_to({&pinned, 1});
    }

    /// How far an end may rise, so that water close by does not rule the road out.
    [[nodiscard]] double lift_for_water(std::size_t end) const {
        const std::span<const Stake> stakes = corridor_.stakes;
        double lift = 0;
        for (const Stake& stake : stakes) {
            if (stake.water > -endless || stake.opening > 0) {
                const double rise = larger(stake.water - stake.ground, culvert_height(stake.opening)) +
                                    corridor_.options.freeboard + corridor_.options.deck_depth;
                const double run = magnitude(stake.distance - stakes[end].distance);
                lift = larger(lift, smaller(rise, 2 * rise - corridor_.grade * run / 4));
            }
        }
        return lift;
    }

    /// A free end lies as near to the ground as it may without going under it, or to a road that it touches.
    Status pin_end(std::size_t station) {
        const auto point_near = [&](double target, Roadway last_kind) {
            double best = endless;
            for (const Window& window : open_) {
                const double height = window.heights.nearest_to(target);
                best =
                    window.kind <= last_kind && magnitude(height - target) < magnitude(best - target) ? height : best;
            }
            return Window{{best, best}};
        };
        const double ground = corridor_.stakes[station].ground;
        std::array<Window, 2> ends{point_near(ground, Roadway::bridge)};
        ends[0].heights.high += lift_for_water(station);
        std::size_t count = 1;
        for (const Overlap& overlap : corridor_.overlaps_at(station)) {
            if (overlap.touches && count == 1) {
                ends[count++] = point_near(overlap.height, Roadway::covered_tunnel);
            }
        }
        // Beside another road it may move towards that road's height, with the grading.
        const Stake& stake = corridor_.stakes[station];
        Window graded{no_heights};
        if (count == 1 && stake.by_a_road && !open_.empty() && open_[0].kind == Roadway::ground) {
            graded = open_[0];
            const double nearest = graded.heights.nearest_to(ground);
            const double farthest = graded.heights.nearest_to(stake.beside.value_or(ground));
            graded.heights = Range::at(nearest).joined(Range::at(farthest));
        }
        ELEVATION_TRY(keep_to({ends.data(), count}));
        ELEVATION_TRY(graded.heights.empty() ? Status{} : open_.push_back(graded));
        // It does not hang in the air to get over a road that it cannot meet.
        Window low_enough{};
        for (const Overlap& overlap : corridor_.overlaps_at(station)) {
            if (overlap.touches && overlap.height > stake.ground - corridor_.separation / 2) {
                low_enough.heights.high = smaller(low_enough.heights.high, overlap.height + corridor_.separation / 2);
            }
        }
        return keep_to({&low_enough, 1});
    }

    [[nodiscard]] Error nowhere_at(std::size_t station) const {
        const Stake& stake = corridor_.stakes[station];
        const RoadOptions& options = corridor_.options;
        const bool is_wet =
            stake.in_river || (stake.pin && *stake.pin < stake.water + options.freeboard + options.deck_depth);
        if (stake.obstacle) {
            return corridor_.impossible_at(station, "it cannot bore under the obstacle on tile ", *stake.obstacle);
        }
        if (stake.pin) {
            const Error nearby = stake.overlap_count > 0
                                     ? say(", and road ", corridor_.overlaps_at(station)[0].road, " is there")
                                 : stake.conduits.empty()
                                     ? say("")
                                     : say(", and ", name_of(stake.conduit.kind), " ", stake.conduit.id, " is there");
            return corridor_.impossible_at(station, "nothing can carry it at its pinned height of ", *stake.pin,
                                           " m: the ", is_wet ? "water" : "ground", " is at ",
                                           rounded(is_wet ? stake.water : stake.ground), " m", nearby.message());
        }
        return corridor_.impossible_at(station, "no height is clear of ", reason_at(station, true).message(),
                                       options.bridges ? "" : " without a bridge");
    }

    const Corridor& corridor_;
    Buffer<Window> all_;
    Buffer<std::size_t> starts_;
    Buffer<Window> open_; ///< Of the station in hand.
    Buffer<Window> next_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
