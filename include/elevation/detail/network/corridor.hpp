#pragma once

// The strip of map that one road is planned in: its stations, and the samples that it has looked at. Nothing here is
// the size of the map.

#include <elevation/city/network.hpp>
#include <elevation/detail/network/obstacles.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

/// Metres. Points of a road that are closer than this are one station.
inline constexpr double least_leg = 0.02;

/// A cross-section is cut into strips: these across the roadway, and these on each side, wider the farther out.
inline constexpr std::size_t roadway_strips = 4;
inline constexpr std::size_t side_strips = 12;

/// How steeply a roadway may tilt from side to side at a junction, as a fraction.
inline constexpr double camber = 0.05;

inline constexpr std::uint32_t no_station = UINT32_MAX;
inline constexpr std::uint32_t no_corner = UINT32_MAX;

/// The heights from `low` to `high`.
struct Range {
    double low = -endless;
    double high = endless;

    [[nodiscard]] static Range at(double height) { return {height, height}; }

    [[nodiscard]] bool empty() const { return low > high; }
    [[nodiscard]] bool holds(double height, double slack) const {
        return height >= low - slack && height <= high + slack;
    }
    [[nodiscard]] double nearest_to(double height) const { return clamped(height, low, high); }
    [[nodiscard]] Range widened(double by) const { return {low - by, high + by}; }
    [[nodiscard]] Range within(Range other) const { return {larger(low, other.low), smaller(high, other.high)}; }
    [[nodiscard]] Range joined(Range other) const { return {smaller(low, other.low), larger(high, other.high)}; }
};

inline constexpr Range no_heights{endless, -endless};

/// One material, down to a depth below the ground.
struct EarthLayer {
    float depth = 0;
    DigMaterial material = DigMaterial::clay;
};

/// A station, and all that is known of the land there.
struct Stake {
    Point2 at{};
    double distance = 0;
    bool is_mark = false; ///< It was put here for a crossing.
    std::optional<double> pin{};
    std::uint32_t twin = no_station; ///< The earlier station at the same place, where the road crosses itself.

    Point2 left{};                                                 ///< A unit vector.
    double length = 0;                                             ///< The metres of road that it stands for.
    double ground = 0;                                             ///< As `BuiltGround` has it, like the section.
    double crossfall = 0;                                          ///< Of its bed, rising to the left, as a fraction.
    std::array<float, roadway_strips + 2 * side_strips> section{}; ///< Heights over `ground`: roadway, left, right.
    std::array<EarthLayer, max_strata + 2> strata{};               ///< The last goes down for ever.
    std::size_t strata_count = 1;
    double dry_depth = endless; ///< Down to the water table.

    double water = -endless; ///< The highest surface under the roadway.
    double opening = 0;      ///< The square metres of culvert that a stream needs here.
    bool in_river = false;   ///< Too much water for a culvert.

    Range graded{};                 ///< Where other roads, and samples that may not move, let a road on the ground lie.
    double crowding = 0;            ///< The most of `crowding_by` any road.
    std::optional<double> beside{}; ///< The height of the earlier road that crowds it most.
    bool by_a_road = false;         ///< An earlier one, on the ground, within a few cells.
    bool is_locked = false;         ///< Some of its samples are locked.
    bool off_ground = false;        ///< The ground cannot carry the road here.
    bool no_bridge = false;         ///< Nor may a bridge.
    bool no_tunnel = false;         ///< Nor may a tunnel.

    // What the planner has learned from profiles that could not be built. That also narrows `graded`.
    double least_deck = -endless;   ///< A lower bridge would be buried.
    double highest_floor = endless; ///< A higher tunnel would hang in the air.
    double strictness = 1;          ///< Multiplies the search's price for straying from a window.

    std::optional<Tile> obstacle{}; ///< One that stands on the roadway here.

    Range conduits = no_heights; ///< From the floor of the lowest line or tunnel under it to the roof of the highest.
    Conduit conduit{};           ///< The highest.

    std::size_t first_overlap = 0;
    std::size_t overlap_count = 0;
};

/// A station that is on, over or under an earlier road, or is the last before one.
struct Overlap {
    std::uint32_t station = 0;
    std::uint32_t road = 0;
    std::uint32_t other_station = 0;
    std::uint32_t encounter = 0;
    double gap = 0;          ///< Metres between the centrelines.
    double height = 0;       ///< Of the other road.
    bool touches = false;    ///< The roadways share ground.
    bool at_end = false;     ///< And one of them ends here.
    bool is_nearest = false; ///< This is where the crossing is said to be.
    bool is_exact = false;   ///< To meet here is to have the very same height.
};

enum class Passing : std::uint8_t { under, meet, over };

/// An unbroken run of overlaps with one road, which is all passed in one way.
struct Encounter {
    std::array<double, 3> penalty{}; ///< For each `Passing`, beyond its price. `endless` forbids it.
};

/// Two stations of the new road that lie near each other.
struct HairpinPair {
    std::uint32_t earlier = 0;
    std::uint32_t later = 0;
    double most_rise = 0; ///< From either to the other, if both are on the ground.
};

/// A leg, with what it needs of its road.
struct RoadLeg {
    const RoadStation* stations = nullptr; ///< Its two.
    std::uint32_t road = 0;
    double half_width = 0; ///< In tiles.
    double grade = 0;      ///< The road's limit, as a fraction.

    [[nodiscard]] const RoadStation& from() const { return stations[0]; }
    [[nodiscard]] const RoadStation& to() const { return stations[1]; }
};

/// What is known of one sample, and of the tile to its north-east.
struct Sample {
    Tile at{};
    double natural = 0; ///< Before any road.
    double before = 0;  ///< Before the new one.
    double after = 0;
    Range limits{};                   ///< What locks, water and lines allow.
    Range held{};                     ///< What the earlier roads that run over or under it allow.
    std::uint32_t corner = no_corner; ///< Its number in the fit of the bed.
    double gap = endless;             ///< Tiles to the new road, in its bed and its shoulders.
    std::size_t seen_by = 0;          ///< The last station of the stretch whose side slopes have come here.
    Role role = Role::none;           ///< To the new road.
    Role held_as = Role::none;        ///< To the earlier ones.
    bool is_surveyed = false;         ///< `limits` has all that the map itself asks.
    bool is_locked = false;
    bool is_fordable = false;   ///< Its water may go through a culvert.
    bool is_paved = false;      ///< An earlier road runs on the tile.
    bool is_spoken_for = false; ///< The new road runs on the tile, or has made a portal of it.

    [[nodiscard]] Range freedom() const { return limits.within(held); }
};

/// A hash table of samples, which keeps them in the order that they came. A failure sticks, for `status` to report.
class SampleTable {
public:
    SampleTable(Grid<const float> heights, Allocator allocator)
        : heights_(heights), samples_(allocator), directory_(allocator) {}

    [[nodiscard]] Status status() const { return status_; }
    [[nodiscard]] std::span<Sample> all() { return {samples_.data(), samples_.size()}; }

    [[nodiscard]] const Sample* find(Tile at) const {
        const std::uint32_t entry = directory_.empty() ? 0 : directory_[place_of(at)];
        return entry == 0 ? nullptr : &samples_[entry - 1];
    }

    /// Adds it if it is new, which moves the others.
    [[nodiscard]] Sample& operator[](Tile at) {
        if (status_ && 2 * samples_.size() >= directory_.size()) {
            status_ = grow();
        }
        if (!status_) {
            return spare_;
        }
        std::uint32_t& entry = directory_[place_of(at)];
        if (entry == 0) {
            const double height = is_missing(heights_[at]) ? 0 : heights_[at];
            static_cast<void>(samples_.push_back({at, height, height, height})); // `grow` made room.
            entry = static_cast<std::uint32_t>(samples_.size());
        }
        return samples_[entry - 1];
    }

private:
    [[nodiscard]] std::size_t place_of(Tile at) const {
        const std::uint64_t key = static_cast<std::uint64_t>(at.y) << 16U | static_cast<std::uint64_t>(at.x);
        const std::size_t mask = directory_.size() - 1;
        std::size_t place = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15U >> 32U) & mask;
        while (directory_[place] != 0 && samples_[directory_[place] - 1].at != at) {
            place = (place + 1) & mask;
        }
        return place;
    }

    Status grow() {
        const std::size_t size = larger<std::size_t>(2 * directory_.size(), 1024);
        ELEVATION_TRY(samples_.reserve(size / 2));
        ELEVATION_TRY(directory_.reserve(size));
        directory_.clear();
        ELEVATION_TRY(directory_.resize(size));
        for (std::uint32_t i = 0; i < samples_.size(); ++i) {
            directory_[place_of(samples_[i].at)] = i + 1;
        }
        return {};
    }

    Grid<const float> heights_;
    Buffer<Sample> samples_;
    Buffer<std::uint32_t> directory_; ///< A sample's number, from 1.
    Sample spare_{};
    Status status_;
};

/// The metres by which the triangles may miss a roadway. A steep road needs more at a bend, but is not given it in
/// proportion, or else it would use it all.
[[nodiscard]] inline double most_miss_for(double grade, double cell) {
    return 0.25 + 0.27 * clamped(0.12, 0.6 * grade, grade) * cell;
}

/// How far a plan may go beyond the usual limits.
struct Latitude {
    double warp = 0;            ///< More metres by which roads that share ground may differ, but not where they cross.
    bool suits_any_grid = true; ///< It keeps to the limits of sharing.hpp.
    double leniency = 1;        ///< Multiplies `most_miss`.
};

struct Corridor {
    Corridor(const RoadNetwork& built, const RoadGround& land, const RoadDesign& asked, const RoadOptions& rules,
             Allocator memory)
        : roads(built), ground(land), design(asked), options(rules), allocator(memory), heights(land.surface.heights),
          standard(asked.standard.value_or(standard_of(asked.kind))), cell(land.cell_size),
          grade(standard.max_grade / 100), half_width(standard.width / 2 / cell),
          spacing(larger(clamped(cell / 2, 2.0, 10.0), cell / 16)), separation(rules.headroom + rules.deck_depth),
          stakes(memory), legs(memory), overlaps(memory), encounters(memory), hairpins(memory), earlier(memory),
          earlier_tree(memory), samples(heights.cells(), memory) {}

    const RoadNetwork& roads;
    const RoadGround& ground;
    const RoadDesign& design;
    const RoadOptions& options;
    Allocator allocator;
    Samples<const float> heights;
    RoadStandard standard;
    double cell;
    double grade;      ///< As a fraction.
    double half_width; ///< In tiles.
    double spacing;    ///< The most metres between stations.
    double separation; ///< The least metres between two roadways that pass.
    Latitude latitude{};

    Buffer<Stake> stakes;
    LegTree legs;
    Buffer<Overlap> overlaps; ///< By station.
    Buffer<Encounter> encounters;
    Buffer<HairpinPair> hairpins; ///< By their earlier stations.
    Buffer<RoadLeg> earlier;      ///< Those near the new road, in the order that they were built.
    LegTree earlier_tree;
    SampleTable samples;

    [[nodiscard]] std::span<const Overlap> overlaps_at(std::size_t station) const {
        return {overlaps.data() + stakes[station].first_overlap, stakes[station].overlap_count};
    }

    /// Of the new road.
    [[nodiscard]] std::uint32_t number() const { return static_cast<std::uint32_t>(roads.roads().size()); }

    /// The one that starts at one of the new road's stations.
    [[nodiscard]] RoadLeg own_leg(const RoadStation& from) const { return {&from, number(), half_width, grade}; }

    [[nodiscard]] double most_miss() const { return latitude.leniency * most_miss_for(grade, cell); }

    /// The ground at a point, with that height of each sample. Nothing off the map, or where it is missing.
    [[nodiscard]] std::optional<double> ground_with(double Sample::*height, Point2 point) const {
        std::optional<double> found = ground_at(heights, point);
        for_samples(found ? samples_around(heights, point, point, 1) : Rect{}, [&](Tile at) {
            if (const Sample* const sample = samples.find(at)) {
                *found += weight_at(at, point) * (sample->*height - sample->before);
            }
        });
        return found;
    }

    [[nodiscard]] std::optional<double> natural_ground(Point2 point) const {
        return ground_with(&Sample::natural, point);
    }

    /// Once the samples have moved.
    [[nodiscard]] std::optional<double> ground_after(Point2 point) const { return ground_with(&Sample::after, point); }

    [[nodiscard]] bool is_end(std::size_t station) const { return station == 0 || station + 1 == stakes.size(); }

    /// Visits the stations within `reach` metres of one.
    template <class Visit>
    void for_stations_near(std::size_t station, double reach, const Visit& visit) const {
        std::size_t i = station;
        while (i > 0 && stakes[station].distance - stakes[i - 1].distance <= reach) {
            --i;
        }
        for (; i < stakes.size() && stakes[i].distance - stakes[station].distance <= reach; ++i) {
            visit(i);
        }
    }

    /// Visits `(number, road)` for each earlier road whose roadway may come within `reach` tiles of `area`.
    template <class Visit>
    void for_roads_near(Rect area, double reach, const Visit& visit) const {
        for (std::uint32_t number = 0; number < roads.roads().size(); ++number) {
            const Road& road = roads.roads()[number];
            const std::int32_t margin = floor_of(reach + road.standard.width / 2 / cell) + 2;
            if (!roads.internal().records[number].tiles.clipped(area.grown(margin)).empty()) {
                visit(number, road);
            }
        }
    }

    /// How a message names a station.
    [[nodiscard]] Error place_of(std::size_t station) const {
        const Stake& stake = stakes[station];
        return Error{ErrorCode::impossible, "at (", rounded(stake.at.x),        ", ",
                     rounded(stake.at.y),   "), ",  std::round(stake.distance), " m along"};
    }

    template <class... Parts>
    [[nodiscard]] Error impossible_at(std::size_t station, const Parts&... parts) const {
        return Error{ErrorCode::impossible, place_of(station).message(), ", ", parts...};
    }
};

/// Keeps the first of several outcomes that is a failure, where a visitor cannot return one.
inline void keep_failure(Status& first, const Status& next) {
    if (first && !next) {
        first = next;
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
