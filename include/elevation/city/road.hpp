#pragma once

// What a road is asked to be, and what it is made of. Positions are in tiles, heights and lengths in metres, and grades
// in percent. `RoadNetwork` plans and builds them.

#include <elevation/survey/roads.hpp>
#include <elevation/underground/bill.hpp>
#include <elevation/water/waterworks.hpp>

namespace elevation {

struct RoadStandard {
    double max_grade = 12;     ///< 0.1 to 100.
    double width = 8;          ///< 0.5 to 200.
    double curve_radius = 400; ///< Of the tightest crest or sag: 1 to 100,000. At 400, the grade changes 1% in 4 m.

    friend constexpr bool operator==(const RoadStandard&, const RoadStandard&) = default;
};

[[nodiscard]] constexpr RoadStandard standard_of(RoadClass kind) {
    switch (kind) {
    case RoadClass::freeway: return {max_grade_of(kind), 24, 3000};
    case RoadClass::highway: return {max_grade_of(kind), 14, 2000};
    case RoadClass::collector: return {max_grade_of(kind), 11, 1000};
    case RoadClass::local: return {max_grade_of(kind), 8, 400};
    case RoadClass::alley: return {max_grade_of(kind), 5, 200};
    default: return {max_grade_of(kind), 4, 150};
    }
}

/// As it is spelled in the enum.
[[nodiscard]] constexpr const char* name_of(RoadClass kind) {
    constexpr std::array<const char*, 6> names{"freeway", "highway", "collector", "local", "alley", "unpaved"};
    return kind <= RoadClass::unpaved ? names[static_cast<std::size_t>(kind)] : "unknown class";
}

/// A height that the road must have, at the point of its centreline that is nearest to `at`.
struct RoadPin {
    Point2 at{};
    double height = 0;
};

/// How a new road crosses those that are built. Where one of the two ends on the other, they meet if they can.
enum class RoadCrossingRule : std::uint8_t {
    usual, ///< Whichever costs less, but a freeway has no crossroads if it can be helped.
    meet,  ///< At a junction, or not at all.
    pass,  ///< Over or under, or not at all.
};

/// An end that is not pinned lies on the road that it touches, or else on the ground, or on fill beside water.
struct RoadDesign {
    RoadClass kind = RoadClass::local;
    std::span<const Point2> centreline{}; ///< Two or more points on the map, with no missing ground between them.
    std::span<const RoadPin> pins{};
    std::optional<RoadStandard> standard{}; ///< None: `standard_of(kind)`.
    RoadCrossingRule crossings = RoadCrossingRule::usual;
};

/// Each is from 0 to 10⁹.
struct RoadPrices {
    /// With no underground, all that is dug is clay. A tunnel's lining is the price of placing `DigMaterial::tunnel`.
    DigPrices earth{};
    double pavement = 60;   ///< A square metre, on the ground or not.
    double wall = 300;      ///< A square metre of the face of a retaining wall.
    double deck = 800;      ///< A square metre of bridge.
    double pier = 400;      ///< A metre of its height, for each metre of the road's width.
    double abutment = 6000; ///< Each end of a bridge, for each metre of width.
    double portal = 12000;  ///< Each end of a tunnel, likewise.
    double culvert = 500;   ///< A cubic metre of pipe.
};

/// Lengths are from 0 to 1,000 unless they say otherwise.
struct RoadOptions {
    RoadPrices prices{};
    double cut_slope = 100; ///< Percent at which the sides of a cutting rise; above 0.
    double fill_slope = 50; ///< Percent at which the sides of an embankment fall; above 0.
    double max_reach = 50;  ///< A side slope that would not meet the ground this far out ends at its lowest wall.
    double max_cut = 30;    ///< The deepest cutting, and the deepest trench for a covered tunnel.
    double max_fill = 25;   ///< The highest embankment.

    bool bridges = true;
    bool tunnels = true;
    double max_pier_height = 200;
    double max_span = 40;    ///< Between piers, unless something is in the way; from 1.
    double headroom = 5;     ///< Clear above the roadway, under a bridge and in a tunnel; from 1.
    double deck_depth = 1.5; ///< Of a bridge below its roadway, and of a tunnel's roof.
    double bore_cover = 6;   ///< The ground that a bored tunnel needs over its roof.

    double freeboard = 0.5;       ///< From the water up to the roadway, or to the underside of a bridge.
    double flood_factor = 40;     ///< The flood that is built for, over a stream's mean flow: 0 to 10⁹.
    double least_stream = 0.25;   ///< A flood of fewer cubic metres a second needs no culvert: 0 to 10⁹.
    double max_culvert_area = 12; ///< Square metres. Water that needs more is bridged.

    double line_cover = 0.5;            ///< How far the work stays from a line or a tunnel of the underground.
    std::span<const Conduit> through{}; ///< Those that it may cut.
};

/// What carries a road. The numbers never change.
enum class Roadway : std::uint8_t {
    ground = 0, ///< In a cutting, on an embankment, or neither.
    bridge = 1,
    bored_tunnel = 2,
    covered_tunnel = 3, ///< Built in a trench, which is filled again.
};

[[nodiscard]] constexpr bool is_tunnel(Roadway kind) { return kind >= Roadway::bored_tunnel; }

/// A point of a road, which is straight from each to the next and level from side to side.
struct RoadStation {
    Point2 at{};
    double distance = 0; ///< From the start, on the plan.
    double height = 0;   ///< Of the roadway.
    double ground = 0;   ///< As the heights had it before this road.
    Roadway kind = Roadway::ground;

    friend constexpr bool operator==(const RoadStation&, const RoadStation&) = default;
};

/// Volumes are in cubic metres. They are those of the road's own cross-sections, so they do not depend on where the
/// samples lie. On a grid that is coarser than the road, more earth than this moves in the heights.
struct RoadBill {
    PerMaterial<double> dug{}; ///< They add up to `cut` and `tunnelled`.
    double cut = 0;
    double tunnelled = 0; ///< Out of bores and trenches.
    double wet_cut = 0;   ///< The part of those two that is below the water table.
    double fill = 0;

    double digging_cost = 0; ///< The cost of `dug` and `wet_cut`.
    double filling_cost = 0; ///< Of `fill`, and of hauling the difference between that and what is dug.
    double pavement_cost = 0;
    double wall_cost = 0;
    double bridge_cost = 0; ///< Decks, abutments and piers.
    double tunnel_cost = 0; ///< Boring, lining and portals.
    double culvert_cost = 0;
    double cost = 0; ///< The sum of those seven.

    friend constexpr bool operator==(const RoadBill&, const RoadBill&) = default;
};

struct Road {
    RoadClass kind = RoadClass::local;
    RoadStandard standard{};
    RoadBill bill{};

    friend constexpr bool operator==(const Road&, const Road&) = default;
};

/// A bridge or a tunnel. One tunnel may be bored in part and covered in part.
struct RoadStructure {
    std::uint32_t road = 0;
    std::uint32_t first = 0; ///< The road's last station before it, or the road's start.
    std::uint32_t last = 0;  ///< The first one after it, or the road's end.
    bool tunnel = false;
    double cost = 0; ///< Its share of the road's bill, without haul.

    friend constexpr bool operator==(const RoadStructure&, const RoadStructure&) = default;
};

struct Pier {
    std::uint32_t road = 0;
    Point2 at{};
    double distance = 0; ///< Along that road.
    double foot = 0;     ///< The ground.
    double top = 0;      ///< The underside of the deck.

    friend constexpr bool operator==(const Pier&, const Pier&) = default;
};

struct RoadCulvert {
    std::uint32_t road = 0;
    Waterwork pipe{}; ///< Ready for `WaterSimulation::add`, on samples at corners.
    double cost = 0;

    friend constexpr bool operator==(const RoadCulvert&, const RoadCulvert&) = default;
};

/// Where a road meets or passes an earlier one, or itself.
struct RoadCrossing {
    std::uint32_t road = 0;
    std::uint32_t station = 0;
    std::uint32_t other_road = 0;
    std::uint32_t other_station = 0; ///< The nearest.
    double rise = 0;                 ///< From the other's roadway up to this one's: 0 at a junction.

    [[nodiscard]] constexpr bool is_junction() const { return rise == 0; }

    friend constexpr bool operator==(const RoadCrossing&, const RoadCrossing&) = default;
};

} // namespace elevation
