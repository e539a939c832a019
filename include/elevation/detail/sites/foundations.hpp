#pragma once

// A foundation is designed for one patch of its footprint at a time, from the soil under that patch.

#include <elevation/city/sites.hpp>
#include <elevation/detail/survey/points.hpp>

namespace elevation::detail::inline ELEVATION_ISA::sites {

/// What lies under a point. Heights are metres.
class SoilColumn {
public:
    SoilColumn(const SiteInputs& in, Point2 point, double ground) : ground_(ground), soil_(in.soil) {
        if (in.underground != nullptr) {
            hole_ = in.underground->borehole(in.heights, point);
        }
        const std::optional<double> depth =
            in.water_table.empty() ? std::optional<double>{}
                                   : survey::ground_at({in.water_table.cells(), in.heights.placement()}, point);
        water_ = depth ? ground - larger(*depth, 0.0) : -4 * survey::largest_measure;
    }

    [[nodiscard]] double ground() const { return ground_; }
    [[nodiscard]] double water() const { return water_; }

    /// Calls `visit(material, bottom, top)` for all between two heights, the highest first. Above the ground is air.
    template <class Visit>
    void for_layers(double low, double high, const Visit& visit) const {
        const auto offer = [&](DigMaterial material, double bottom, double top) {
            if (larger(bottom, low) < smaller(top, high)) {
                visit(material, larger(bottom, low), smaller(top, high));
            }
        };
        offer(DigMaterial::air, ground_, high);
        if (hole_.count == 0) {
            offer(soil_, low, ground_);
        }
        // A borehole's ground is that of its column's middle, so its layers are hung from the point's own.
        for (std::size_t i = hole_.count; i-- > 0;) {
            const BoreholeInterval& layer = hole_.log[i];
            offer(layer.material, ground_ + (layer.bottom_mm - hole_.ground_mm) / 1000.0,
                  ground_ + smaller(layer.top_mm - hole_.ground_mm, 0) / 1000.0);
        }
    }

private:
    Borehole hole_{};
    double ground_;
    double water_ = 0;
    DigMaterial soil_;
};

/// Adds up the quantities of a bill, and then prices them.
class Estimator {
public:
    Estimator(const BuildingDesign& building, const SiteOptions& options, double floor)
        : options_(options), load_(building.load), floor_(floor), lowest_floor_(floor - building.basement),
          base_(lowest_floor_ - options.footing_depth), deepest_(base_) {}

    /// The height of the lowest footing or pile so far.
    [[nodiscard]] double deepest() const { return deepest_; }

    /// `area` square metres of ground go to `height`.
    void grade(const SoilColumn& column, double height, double area) {
        dig(column, height, column.ground(), area);
        bill_.fill += larger(height - column.ground(), 0.0) * area;
    }

    /// `area` square metres of the footprint, which have `wall` metres of its outline for their share.
    void found(const SoilColumn& column, double area, double wall) {
        const double strength = strength_under(column);
        const double footing = strength > load_ ? area * load_ / strength : area;
        if (strength < load_) {
            const double length = pile_length(column);
            bill_.pile_length += area * load_ / pile_load * length;
            deepest_ = smaller(deepest_, base_ - length);
        }
        bill_.footing_area += footing;
        dig(column, lowest_floor_, floor_, area);
        dig(column, base_, lowest_floor_, footing);
        bill_.fill -= larger(floor_ - larger(column.ground(), lowest_floor_), 0.0) * area; // The basement needs none.
        if (const double head = column.water() - lowest_floor_; head > 0) {
            bill_.wet_area += area + wall * smaller(head, floor_ - lowest_floor_);
        }
    }

    [[nodiscard]] SiteBill bill() const {
        const SitePrices& prices = options_.prices;
        SiteBill bill = bill_;
        bill.fill = larger(bill.fill, 0.0);
        for (std::size_t i = 0; i < material_count; ++i) {
            bill.cut += bill.dug.values[i];
            bill.cut_cost += bill.dug.values[i] * prices.earth.dig.values[i];
        }
        bill.fill_cost = bill.fill * prices.earth.place[DigMaterial::fill];
        bill.haul_cost = magnitude(bill.cut - bill.fill) * prices.earth.haul;
        bill.footing_cost = bill.footing_area * prices.footing;
        bill.pile_cost = bill.pile_length * prices.pile;
        bill.pumping_cost = bill.wet_cut * prices.earth.wet_cut;
        bill.waterproofing_cost = bill.wet_area * prices.waterproofing;
        bill.cost = bill.cut_cost + bill.fill_cost + bill.haul_cost + bill.footing_cost + bill.pile_cost +
                    bill.pumping_cost + bill.waterproofing_cost;
        return bill;
    }

private:
    static constexpr double loaded_depth = 2;   ///< Metres under a footing that feel its load.
    static constexpr double pile_load = 500;    ///< Kilonewtons.
    static constexpr double firm_ground = 300;  ///< The least kilopascals that a pile can end on.
    static constexpr double pile_socket = 1;    ///< Metres that it goes into that.
    static constexpr double friction_pile = 20; ///< Metres of pile that hold by their sides alone.

    void dig(const SoilColumn& column, double low, double high, double area) {
        column.for_layers(low, high, [&](DigMaterial material, double bottom, double top) {
            if (is_earth(material)) {
                bill_.dug[material] += (top - bottom) * area;
                bill_.wet_cut += larger(smaller(top, column.water()) - bottom, 0.0) * area;
            }
        });
    }

    /// Of the weakest layer. Water within the loaded depth buoys soil up, to half its strength (Terzaghi).
    [[nodiscard]] double strength_under(const SoilColumn& column) const {
        const double wet_share = 0.5 + 0.5 * clamped((base_ - column.water()) / loaded_depth, 0.0, 1.0);
        double weakest = survey::largest_measure;
        column.for_layers(base_ - loaded_depth, base_, [&](DigMaterial found, double bottom, double) {
            const DigMaterial material = bottom >= column.ground() || is_conduit(found) ? DigMaterial::fill : found;
            const bool is_rock = material == DigMaterial::soft_rock || material == DigMaterial::hard_rock;
            const double strength = is_earth(material) ? options_.strength[material] : 0;
            weakest = smaller(weakest, is_rock ? strength : strength * wet_share);
        });
        return weakest;
    }

    /// To the first firm layer that has nothing weak between it and the loaded depth.
    [[nodiscard]] double pile_length(const SoilColumn& column) const {
        std::optional<double> firm_top;
        column.for_layers(base_ - friction_pile, base_, [&](DigMaterial material, double, double top) {
            if (is_earth(material) && options_.strength[material] >= larger(firm_ground, load_)) {
                firm_top = firm_top.value_or(top);
            } else if (top > base_ - loaded_depth) {
                firm_top.reset();
            }
        });
        return firm_top ? smaller(base_ - *firm_top + pile_socket, friction_pile) : friction_pile;
    }

    const SiteOptions& options_;
    double load_;
    double floor_;
    double lowest_floor_;
    double base_; ///< Of the footings.
    double deepest_;
    SiteBill bill_{};
};

} // namespace elevation::detail::inline ELEVATION_ISA::sites
