#pragma once

#include <elevation/underground/materials.hpp>

namespace elevation {

/// Money for each cubic metre, from 0 to 10⁹.
struct DigPrices {
    /// To take it out. For a conduit, to break through it.
    PerMaterial<double> dig{{0, 5, 8, 7, 9, 25, 60, 6, 40, 40, 80, 40, 50, 50}};

    /// To put it in: fill, and the room that a conduit takes.
    PerMaterial<double> place{{0, 0, 0, 0, 0, 0, 0, 6, 150, 120, 180, 100, 120, 90}};

    double wet_cut = 25; ///< On top of `dig`, below the water table.
    double boring = 80;  ///< On top of `dig`, where the ground above is left standing.
    double haul = 10;    ///< Brought in or carted off: the difference between a job's cut and its fill.
};

/// Volumes are in cubic metres. Every figure is a whole number of 1,024ths, so that up to 8 × 10¹² they add up
/// exactly, in any order.
struct DigBill {
    PerMaterial<double> dug{};    ///< Taken out. Air is not counted.
    PerMaterial<double> placed{}; ///< Put in.
    double cut = 0;               ///< The sum of `dug`.
    double wet_cut = 0;           ///< The part of `cut` that is below the water table.
    double bored = 0;             ///< The part of `cut` that is bored.
    double hauled = 0;

    PerMaterial<double> material_cost{}; ///< Of digging and placing each.
    double wet_cost = 0;
    double boring_cost = 0;
    double haul_cost = 0;
    double cost = 0; ///< The sum of `material_cost` and those three.

    constexpr DigBill& operator+=(const DigBill& other) {
        for (std::size_t i = 0; i < material_count; ++i) {
            dug.values[i] += other.dug.values[i];
            placed.values[i] += other.placed.values[i];
            material_cost.values[i] += other.material_cost.values[i];
        }
        cut += other.cut;
        wet_cut += other.wet_cut;
        bored += other.bored;
        hauled += other.hauled;
        wet_cost += other.wet_cost;
        boring_cost += other.boring_cost;
        haul_cost += other.haul_cost;
        cost += other.cost;
        return *this;
    }

    friend constexpr bool operator==(const DigBill&, const DigBill&) = default;
};

} // namespace elevation
