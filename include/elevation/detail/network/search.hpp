#pragma once

// The cheapest way through the windows, by dynamic programming. The road is cut into equal chords. Each starts on a
// rung of a ladder of heights and climbs a whole number of rungs, and that number changes from chord to chord by no
// more than the vertical curves allow. So the search settles what small changes cannot reach, such as over or under
// and bridge or embankment, among profiles that can be built.

#include <elevation/detail/network/bands.hpp>
#include <elevation/detail/network/kinds.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

class ProfileSearch {
public:
    ProfileSearch(const Corridor& corridor, const Windows& windows, const Pricing& pricing,
                  const EarthworksTable& table)
        : corridor_(corridor), stakes_(corridor.stakes), windows_(windows), pricing_(pricing), table_(table),
          bands_(corridor, windows), chords_(corridor.allocator), states_(corridor.allocator),
          next_(corridor.allocator), ways_(corridor.allocator), prices_(corridor.allocator),
          fares_(corridor.allocator) {}

    /// If no profile has room for its curves, this finds one without them: the ladder may have missed a close fit, and
    /// if not, the fitting says where the trouble is.
    Status run(Buffer<Choice>& profile) {
        ELEVATION_TRY(bands_.find());
        ELEVATION_TRY(profile.resize(stakes_.size()));
        std::size_t reached = 0;
        for (const bool with_curves : {true, false}) {
            choose_ladder(with_curves);
            ELEVATION_TRY(set_up_chords());
            reached = climb();
            if (reached == stakes_.size()) {
                trace_back(profile);
                ELEVATION_TRY(choose_kinds(corridor_, windows_, pricing_, profile, 1.01 * slack_, rung_));
                return {};
            }
        }
        return corridor_.impossible_at(reached, "it cannot meet or clear ", windows_.reason_near(reached).message(),
                                       " within its grade of ", corridor_.standard.max_grade, "%");
    }

private:
    struct Chord {
        std::size_t end = 0;    ///< The first station beyond it.
        std::int32_t first = 0; ///< The lowest rung that it may start on.
        std::int32_t count = 0;
        std::size_t ways = 0; ///< Where its share of `ways_` starts.

        /// Its states run by slope, from the steepest fall, and then by the rung that they start on.
        [[nodiscard]] std::size_t state_of(std::int32_t slope, std::int32_t rung) const {
            return static_cast<std::size_t>(slope * count + rung - first);
        }
    };

    /// The ground, a bridge and a tunnel. One kind of tunnel turns into the other for nothing, so here they are one.
    static constexpr std::size_t kinds = 3;

    using Costs = std::array<double, kinds>;
    static constexpr Costs no_way{endless, endless, endless};

    /// The slope of the chord before, times `kinds`, plus the kind that it ended as. It is no plain byte, because
    /// writing one makes the compiler read all else again.
    enum class Way : std::uint8_t {};
    using WayByKind = std::array<Way, kinds>;

    /// The best ways to a station along one line.
    struct State {
        Costs costs = no_way;
        WayByKind ways{};
    };

    /// A rung is about what a third of a leg climbs, unless that would make too many, or a curve needs longer chords.
    void choose_ladder(bool with_curves) {
        constexpr double most_rungs = 512;
        constexpr double most_at_stations = 1 << 22;
        constexpr double most_at_chords = 1 << 19;
        constexpr double highest_for_a_curve = 0.6;
        const double grade = corridor_.grade;
        steepest_ = with_curves ? 5 : 3;
        rung_ = larger(grade * corridor_.spacing / 3, 0.05);
        double total = 0;
        double area = 0;
        for (std::size_t i = 0; i < stakes_.size(); ++i) {
            const double height = bands_.at(i).high - bands_.at(i).low;
            rung_ = larger(rung_, height / most_rungs);
            total += height;
            area += height * stakes_[i].length;
        }
        rung_ = larger(rung_, larger(total / most_at_stations, std::sqrt(area * grade / steepest_ / most_at_chords)));
        // With this rung, the tightest curve changes the slope by one from chord to chord.
        const double unit = grade * grade * corridor_.standard.curve_radius / (steepest_ * steepest_);
        turn_ = 2 * steepest_;
        if (with_curves && rung_ < unit * turn_) {
            turn_ = larger(floor_of(rung_ / unit + 0.5), 1);
            rung_ = smaller(unit * turn_, larger(rung_, highest_for_a_curve));
        }
        length_ = rung_ * steepest_ / grade;
        slack_ = with_curves ? rung_ : 2 * rung_;
    }

    Status set_up_chords() {
        const std::size_t slopes = 2 * static_cast<std::size_t>(steepest_) + 1;
        chords_.clear();
        std::size_t states = 0;
        std::size_t widest = 0;
        for (std::size_t station = 0; station < stakes_.size();) {
            const double start = length_ * static_cast<double>(chords_.size());
            const Range band =
                bands_.at(station).widened(corridor_.grade * (stakes_[station].distance - start) + slack_);
            while (station < stakes_.size() && stakes_[station].distance < start + length_) {
                ++station;
            }
            const std::int32_t first = floor_of(band.low / rung_);
            const std::int32_t count = floor_of(band.high / rung_) + 2 - first;
            ELEVATION_TRY(chords_.push_back({station, first, count, states}));
            states += slopes * static_cast<std::size_t>(count);
            widest = larger(widest, static_cast<std::size_t>(count));
        }
        ELEVATION_TRY(states_.resize(slopes * widest));
        ELEVATION_TRY(next_.resize(slopes * widest));
        ELEVATION_TRY(fares_.resize(slopes * widest));
        ELEVATION_TRY(prices_.resize(widest + slopes + 2));
        return ways_.resize(states);
    }

    [[nodiscard]] std::size_t state_count(const Chord& chord) const {
        return chord.state_of(2 * steepest_ + 1, chord.first);
    }

    /// How far along its chord a station lies.
    [[nodiscard]] double share_of(std::size_t station, std::size_t chord) const {
        return clamped(stakes_[station].distance / length_ - static_cast<double>(chord), 0.0, 1.0);
    }

    /// Returns the number of stations that some way reaches.
    std::size_t climb() {
        std::fill(states_.begin(), states_.end(), State{.costs = {}});
        std::size_t station = 0;
        for (std::size_t number = 0; number < chords_.size(); ++number) {
            const Chord& chord = chords_[number];
            if (number > 0) {
                turn_into(chords_[number - 1], chord);
            }
            for (; station < chord.end; ++station) {
                set_fares(chord, station, share_of(station, number));
                if (!pay_fares(chord, stakes_[station])) {
                    return station;
                }
            }
            for (std::size_t i = 0; i < state_count(chord); ++i) {
                ways_[chord.ways + i] = states_[i].ways;
            }
        }
        return station;
    }

    void turn_into(const Chord& last, const Chord& chord) {
        std::fill_n(next_.begin(), state_count(chord), State{});
        for (std::int32_t from = 0; from <= 2 * steepest_; ++from) {
            const std::int32_t rise = from - steepest_;
            const std::int32_t first = larger(last.first + rise, chord.first);
            const std::int32_t count = smaller(last.first + last.count + rise, chord.first + chord.count) - first;
            for (std::int32_t to = larger(from - turn_, 0); count > 0 && to <= smaller(from + turn_, 2 * steepest_);
                 ++to) {
                const State* const before = &states_[last.state_of(from, first - rise)];
                State* const after = &next_[chord.state_of(to, first)];
                for (std::int32_t i = 0; i < count; ++i) {
                    keep_cheaper<0>(before[i], from, after[i]);
                    keep_cheaper<1>(before[i], from, after[i]);
                    keep_cheaper<2>(before[i], from, after[i]);
                }
            }
        }
        std::swap(states_, next_);
    }

    template <std::size_t Kind>
    static void keep_cheaper(const State& before, std::int32_t slope, State& after) {
        if (before.costs[Kind] < after.costs[Kind]) {
            after.costs[Kind] = before.costs[Kind];
            after.ways[Kind] = static_cast<Way>(kinds * static_cast<std::size_t>(slope) + Kind);
        }
    }

    /// From the rung `lowest` up. That of a structure changes evenly, so a few are enough to go by.
    void set_prices(std::size_t station, const Window& window, std::int32_t lowest, std::span<double> prices) const {
        const std::size_t stride = window.kind == Roadway::ground ? 1 : 6;
        for (std::size_t last = 0, i = 0; last + 1 < prices.size();
             last = std::exchange(i, smaller(i + stride, prices.size() - 1))) {
            const double height = window.heights.nearest_to((lowest + static_cast<double>(i)) * rung_);
            prices[i] = window.penalty + table_.estimate(pricing_, station, window.kind, height);
            for (std::size_t j = last + 1; j < i; ++j) {
                prices[j] =
                    blend(prices[last], prices[i], static_cast<double>(j - last) / static_cast<double>(i - last));
            }
        }
    }

    /// What a station costs on each line of its chord. A line may stray a little from a window, at a price.
    void set_fares(const Chord& chord, std::size_t station, double share) {
        std::fill_n(fares_.begin(), state_count(chord), no_way);
        const Stake& stake = stakes_[station];
        const double straying = pricing_.straying(stake);
        const std::int32_t base = chord.first - steepest_;
        for (const Window& window : windows_.at(station)) {
            const Range heights = window.heights.widened(slack_).within(bands_.at(station).widened(slack_));
            const Range rungs = Range{heights.low / rung_, heights.high / rung_}.within(
                {1.0 * base, 1.0 * (chord.first + chord.count - 1 + steepest_)});
            if (rungs.empty()) {
                continue;
            }
            const std::int32_t lowest = floor_of(rungs.low);
            const std::int32_t highest = floor_of(rungs.high) + 1;
            set_prices(
                station, window, lowest,
                {&prices_[static_cast<std::size_t>(lowest - base)], static_cast<std::size_t>(highest - lowest + 1)});
            const std::size_t kind = smaller(number_of(window.kind), kinds - 1);
            const Range inside{window.heights.low / rung_, window.heights.high / rung_};
            for (std::int32_t slope = 0; slope <= 2 * steepest_; ++slope) {
                const double rise = (slope - steepest_) * share;
                const std::int32_t whole = floor_of(rise);
                const std::int32_t first = larger(larger(-floor_of(rise - rungs.low), lowest - whole), chord.first);
                const std::int32_t end =
                    smaller(smaller(floor_of(rungs.high - rise) + 1, highest - whole), chord.first + chord.count);
                for (std::int32_t rung = first; rung < end; ++rung) {
                    const double* const price = &prices_[static_cast<std::size_t>(rung + whole - base)];
                    double own = blend(price[0], price[1], rise - whole);
                    if (!inside.holds(rung + rise, 0)) {
                        own += straying * stray_from(window.heights, (rung + rise) * rung_, rung_);
                    }
                    double& fare = fares_[chord.state_of(slope, rung)][kind];
                    fare = smaller(fare, own);
                }
            }
        }
    }

    /// Takes every line on to the station, as each kind. Returns whether any is left.
    bool pay_fares(const Chord& chord, const Stake& stake) {
        const double abutment = pricing_.end_at(stake, Roadway::bridge);
        const double portal = pricing_.end_at(stake, Roadway::bored_tunnel);
        double least = endless;
        for (std::size_t i = 0; i < state_count(chord); ++i) {
            State& state = states_[i];
            // Every change of kind goes by way of the ground.
            double out = state.costs[0];
            Way way = state.ways[0];
            const auto offer = [](double cost, Way by, double& best, Way& best_by) {
                best_by = cost < best ? by : best_by;
                best = smaller(cost, best);
            };
            offer(state.costs[1] + abutment, state.ways[1], out, way);
            offer(state.costs[2] + portal, state.ways[2], out, way);
            offer(out + abutment, way, state.costs[1], state.ways[1]);
            offer(out + portal, way, state.costs[2], state.ways[2]);
            state.ways[0] = way;
            state.costs = {out + fares_[i][0], state.costs[1] + fares_[i][1], state.costs[2] + fares_[i][2]};
            least = smaller(least, smaller(state.costs[0], smaller(state.costs[1], state.costs[2])));
        }
        return least < endless;
    }

    /// Sets the heights.
    void trace_back(Buffer<Choice>& profile) const {
        std::size_t best = 0;
        for (std::size_t i = 0; i < kinds * state_count(chords_.back()); ++i) {
            best = states_[i / kinds].costs[i % kinds] < states_[best / kinds].costs[best % kinds] ? i : best;
        }
        std::size_t kind = best % kinds;
        std::int32_t slope = static_cast<std::int32_t>(best / kinds) / chords_.back().count;
        std::int32_t rung = static_cast<std::int32_t>(best / kinds) % chords_.back().count + chords_.back().first;
        for (std::size_t number = chords_.size(); number-- > 0;) {
            const Chord& chord = chords_[number];
            for (std::size_t i = number == 0 ? 0 : chords_[number - 1].end; i < chord.end; ++i) {
                profile[i].height = (rung + (slope - steepest_) * share_of(i, number)) * rung_;
            }
            const auto way = static_cast<std::size_t>(ways_[chord.ways + chord.state_of(slope, rung)][kind]);
            kind = way % kinds;
            slope = static_cast<std::int32_t>(way / kinds);
            rung -= slope - steepest_;
        }
    }

    const Corridor& corridor_;
    std::span<const Stake> stakes_;
    const Windows& windows_;
    const Pricing& pricing_;
    const EarthworksTable& table_;
    Bands bands_;
    double rung_ = 1;           ///< Metres, as are the next two.
    double length_ = 1;         ///< Of a chord.
    double slack_ = 1;          ///< How far a line may stray from a window.
    std::int32_t steepest_ = 1; ///< The rungs that a chord climbs at the full grade, and the number of a level slope.
    std::int32_t turn_ = 1;     ///< The most that a slope differs from the last.
    Buffer<Chord> chords_;
    Buffer<State> states_; ///< Of the chord in hand.
    Buffer<State> next_;
    Buffer<WayByKind> ways_;
    Buffer<double> prices_; ///< Of one window, by rung.
    Buffer<Costs> fares_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
