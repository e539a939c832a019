#pragma once

// What a station costs, for each kind of roadway and height. The search and the bill read the same sums.

#include <elevation/detail/network/surveying.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

inline constexpr std::array<Roadway, 4> all_roadways{Roadway::ground, Roadway::bridge, Roadway::bored_tunnel,
                                                     Roadway::covered_tunnel};

[[nodiscard]] constexpr std::size_t number_of(Roadway kind) { return static_cast<std::size_t>(kind); }

class Pricing {
public:
    explicit Pricing(const Corridor& corridor)
        : options_(corridor.options), prices_(corridor.options.prices), width_(corridor.standard.width),
          separation_(corridor.separation), most_miss_(corridor.most_miss()),
          strips_(side_strip_widths(corridor.options.max_reach)) {}

    /// Haul is paid on the whole road's surplus or want of earth, which no one station knows. So the search charges
    /// this for a cubic metre that is dug, and pays it back for one that is filled. Below 0, earth is wanted.
    void set_spoil_price(double price) { spoil_price_ = price; }

    /// The cubic metres that a station digs, less those that it fills.
    [[nodiscard]] double spoil(const Stake& stake, Roadway kind, double height) const {
        RoadBill bill;
        charge(stake, kind, height, bill);
        return bill.cut + bill.tunnelled - bill.fill;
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

    /// What is not paid, but draws a road to where the ground can follow it.
    [[nodiscard]] double misfit(const Stake& stake, Roadway kind, double height) const {
        if (kind != Roadway::ground) {
            return 0;
        }
        const double off_bed = larger(magnitude(height - stake.bed) / most_miss_ - 0.25, 0.0);
        const double off_held = (height - stake.snug.nearest_to(height)) / most_miss_;
        return (prices_.pavement + 1) * width_ * stake.length *
               (stake.bed_pull * off_bed * off_bed + 4 * off_held * off_held);
    }

    /// What the search and the fitting make least.
    [[nodiscard]] double guide(const Stake& stake, Roadway kind, double height) const {
        return estimate(stake, kind, height) + misfit(stake, kind, height);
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
    struct Estimate {
        const DigPrices& prices;
        double spoil_price = 0;
        double money = 0;

        /// Moving earth is never a gain, or else the road would heap it up or quarry it for no other reason.
        void move(double volume, double price, double haul) { money += volume * larger(price + haul, price / 4); }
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
    double most_miss_;
    StripWidths strips_;
    double spoil_price_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::network
