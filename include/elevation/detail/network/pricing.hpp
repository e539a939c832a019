#pragma once

// What a station costs, for each kind of roadway and height. The search and the bill read the same sums.

#include <elevation/detail/network/surveying.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

inline constexpr std::array<Roadway, 4> all_roadways{Roadway::ground, Roadway::bridge, Roadway::bored_tunnel,
                                                     Roadway::covered_tunnel};

[[nodiscard]] constexpr std::size_t number_of(Roadway kind) { return static_cast<std::size_t>(kind); }

/// Of one station, without haul.
struct EarthworksSum {
    float cost = 0;
    float cut = 0;
    float fill = 0;
    float digging_cost = 0; ///< The part of `cost` that is for `cut`, if it were dry.
};

class Pricing {
public:
    explicit Pricing(const Corridor& corridor)
        : options_(corridor.options), prices_(corridor.options.prices), width_(corridor.standard.width),
          separation_(corridor.separation), strips_(side_strip_widths(corridor.options.max_reach)) {}

    /// Haul is paid on the whole road's surplus or want of earth, which no one station knows. So the search charges
    /// this for a cubic metre that is dug, and pays it back for one that is filled. Below 0, earth is wanted.
    void set_spoil_price(double price) { spoil_price_ = price; }

    /// The cubic metres that a station digs, less those that it fills.
    [[nodiscard]] double spoil(const Stake& stake, Roadway kind, double height) const {
        RoadBill bill;
        charge(stake, kind, height, bill);
        return bill.cut + bill.tunnelled - bill.fill;
    }

    /// What a station on the ground takes, at a height.
    [[nodiscard]] EarthworksSum earthworks(const Stake& stake, double height) const {
        RoadBill bill;
        const double cost =
            charge(stake, Roadway::ground, height, bill) + culvert(stake.opening, height - stake.ground);
        return {static_cast<float>(cost), static_cast<float>(bill.cut), static_cast<float>(bill.fill),
                static_cast<float>(bill.digging_cost - bill.wet_cut * prices_.earth.wet_cut)};
    }

    /// Much as `estimate` would have it.
    [[nodiscard]] double estimate(const EarthworksSum& sum) const {
        return sum.cost + larger(spoil_price_ * sum.cut, -most_relief * sum.digging_cost) +
               larger(-spoil_price_, -most_relief * prices_.earth.place[DigMaterial::fill]) * sum.fill;
    }

    /// Piers and culverts are spread over their stations.
    [[nodiscard]] double estimate(const Stake& stake, Roadway kind, double height) const {
        Estimate sum{prices_.earth, spoil_price_};
        measure(stake, kind, height - stake.ground, sum);
        if (kind == Roadway::bridge) {
            sum.money += pier(height - options_.deck_depth - stake.ground) * stake.length / options_.max_span;
        } else if (kind == Roadway::ground) {
            sum.money += culvert(stake.opening, height - stake.ground);
        }
        return sum.money;
    }

    /// For a metre by which the search strays from a window. It keeps inside unless that takes a structure.
    [[nodiscard]] double straying(const Stake& stake) const {
        return stake.strictness * (prices_.pavement + prices_.deck + 1) * width_ * stake.length;
    }

    /// Adds a station to a bill, without piers, culverts and haul, and returns what it added to the cost.
    double charge(const Stake& stake, Roadway kind, double height, RoadBill& bill) const {
        Account sum{prices_.earth, bill, is_tunnel(kind)};
        measure(stake, kind, height - stake.ground, sum);
        return sum.money;
    }

    /// Of one end of a structure.
    [[nodiscard]] double end_of(Roadway kind) const {
        return kind == Roadway::ground ? 0 : width_ * (is_tunnel(kind) ? prices_.portal : prices_.abutment);
    }

    /// What the search takes one to cost. Beside another road, that is well over the price of going on past it.
    [[nodiscard]] double end_at(const Stake& stake, Roadway kind) const {
        const double tunnel = separation_ * (prices_.earth.place[DigMaterial::tunnel] + prices_.earth.boring);
        const double going_on = kind == Roadway::ground ? 0 : width_ * (is_tunnel(kind) ? tunnel : prices_.deck);
        return end_of(kind) + 3 * going_on * stake.crowding;
    }

    [[nodiscard]] double change_at(const Stake& stake, Roadway from, Roadway to) const {
        return are_alike(from, to) ? 0 : end_at(stake, from) + end_at(stake, to);
    }

    [[nodiscard]] double change(Roadway from, Roadway to) const {
        return are_alike(from, to) ? 0 : end_of(from) + end_of(to);
    }

    [[nodiscard]] double pier(double height) const { return prices_.pier * width_ * larger(height, 0.0); }

    /// Through an embankment that is `rise` metres high.
    [[nodiscard]] double culvert(double opening, double rise) const {
        return prices_.culvert * opening *
               (width_ + 2 * clamped(100 * rise / options_.fill_slope, 0.0, options_.max_reach));
    }

private:
    /// The share of its price that saving haul may take off moving earth. That is never a gain, or else the road would
    /// heap it up or quarry it for no other reason.
    static constexpr double most_relief = 0.75;

    struct Estimate {
        const DigPrices& prices;
        double spoil_price = 0;
        double money = 0;

        void move(double volume, double price, double haul) {
            money += volume * (price + larger(haul, -most_relief * price));
        }
        void dig(DigMaterial material, double volume) { move(volume, prices.dig[material], spoil_price); }
        void drain(double volume) { money += volume * prices.wet_cut; }
        void fill(double volume) { move(volume, prices.place[DigMaterial::fill], -spoil_price); }
        void pay(double RoadBill::*, double amount) { money += amount; }
    };

    struct Account {
        const DigPrices& prices;
        RoadBill& bill;
        bool in_tunnel;
        double money = 0;

        void dig(DigMaterial material, double volume) {
            bill.dug[material] += volume;
            (in_tunnel ? bill.tunnelled : bill.cut) += volume;
            pay(&RoadBill::digging_cost, volume * prices.dig[material]);
        }
        void drain(double volume) {
            bill.wet_cut += volume;
            pay(&RoadBill::digging_cost, volume * prices.wet_cut);
        }
        void fill(double volume) {
            bill.fill += volume;
            pay(&RoadBill::filling_cost, volume * prices.place[DigMaterial::fill]);
        }
        void pay(double RoadBill::*item, double amount) {
            bill.*item += amount;
            money += amount;
        }
    };

    /// Takes out `area` square metres between two depths.
    template <class Sum>
    static void dig(const Stake& stake, double top, double bottom, double area, Sum& sum) {
        sum.drain(larger(bottom - larger(top, stake.dry_depth), 0.0) * area);
        for (std::size_t i = 0; top < bottom; ++i) {
            const double end =
                i + 1 == stake.strata_count ? bottom : clamped<double>(stake.strata[i].depth, top, bottom);
            sum.dig(stake.strata[i].material, (end - top) * area);
            top = end;
        }
    }

    template <class Sum>
    static void move_earth(const Stake& stake, double depth, double width, Sum& sum) {
        if (depth > 0) {
            dig(stake, 0, depth, width * stake.length, sum);
        } else {
            sum.fill(-depth * width * stake.length);
        }
    }

    template <class Sum>
    void measure_earthworks(const Stake& stake, double rise, Sum& sum) const {
        for (std::size_t strip = 0; strip < roadway_strips; ++strip) {
            move_earth(stake, stake.section[strip] - rise, width_ / roadway_strips, sum);
        }
        for (const std::size_t first : {roadway_strips, roadway_strips + side_strips}) {
            const SideSlope slope = run_out(options_, strips_, rise,
                                            [&](std::size_t strip, double) { return stake.section[first + strip]; });
            for (std::size_t strip = 0; strip < slope.strips; ++strip) {
                move_earth(stake, slope.depths[strip], strips_[strip], sum);
            }
            sum.pay(&RoadBill::wall_cost, slope.wall * stake.length * prices_.wall);
        }
    }

    /// `rise` is the roadway's height over the ground.
    template <class Sum>
    void measure(const Stake& stake, Roadway kind, double rise, Sum& sum) const {
        const double area = width_ * stake.length;
        sum.pay(&RoadBill::pavement_cost, area * prices_.pavement);
        if (kind == Roadway::ground) {
            return measure_earthworks(stake, rise, sum);
        }
        if (kind == Roadway::bridge) {
            return sum.pay(&RoadBill::bridge_cost, area * prices_.deck);
        }
        const double cover = larger(-rise - separation_, 0.0);
        const bool bored = kind == Roadway::bored_tunnel;
        const double lining = prices_.earth.place[DigMaterial::tunnel] + (bored ? prices_.earth.boring : 0);
        sum.pay(&RoadBill::tunnel_cost, area * separation_ * lining);
        dig(stake, bored ? cover : 0, cover + separation_, area, sum);
        sum.fill(bored ? 0 : area * cover);
    }

    const RoadOptions& options_;
    const RoadPrices& prices_;
    double width_;
    double separation_;
    StripWidths strips_;
    double spoil_price_ = 0;
};

/// The searches ask for a station's earthworks at hundreds of heights. They are measured once, at a few that lie closer
/// together near the ground, and interpolated.
class EarthworksTable {
public:
    explicit EarthworksTable(const Corridor& corridor) : corridor_(corridor), sums_(corridor.allocator) {}

    Status measure() {
        const Pricing pricing{corridor_};
        ELEVATION_TRY(sums_.reserve(corridor_.stakes.size() * (2 * steps + 1)));
        for (const Stake& stake : corridor_.stakes) {
            for (std::int32_t step = -steps; step <= steps; ++step) {
                const double most = step < 0 ? -corridor_.options.max_cut : corridor_.options.max_fill;
                ELEVATION_TRY(
                    sums_.push_back(pricing.earthworks(stake, stake.ground + most * step * step / (steps * steps))));
            }
        }
        return {};
    }

    /// Near to `pricing.estimate`.
    [[nodiscard]] double estimate(const Pricing& pricing, std::size_t station, Roadway kind, double height) const {
        const Stake& stake = corridor_.stakes[station];
        if (kind != Roadway::ground) {
            return pricing.estimate(stake, kind, height);
        }
        const double rise = height - stake.ground;
        const double most = larger(rise < 0 ? corridor_.options.max_cut : corridor_.options.max_fill, 1e-9);
        const double square = smaller(magnitude(rise) / most, 1.0) * (steps * steps);
        const std::int32_t step = smaller(floor_of(std::sqrt(square)), steps - 1);
        const EarthworksSum* const level = &sums_[station * (2 * steps + 1) + steps];
        const std::int32_t way = rise < 0 ? -1 : 1;
        return blend(pricing.estimate(level[way * step]), pricing.estimate(level[way * (step + 1)]),
                     (square - step * step) / (2 * step + 1));
    }

private:
    static constexpr std::int32_t steps = 14; ///< Down to `max_cut`, and as many up to `max_fill`.

    const Corridor& corridor_;
    Buffer<EarthworksSum> sums_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
