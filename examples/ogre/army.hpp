#pragma once

#include <elevation/elevation.hpp>

#include <deque>
#include <vector>

namespace example {

using namespace elevation;

struct Unit {
    Point2 position{};
    Tile tile{};
    double heading = 0;       ///< In radians, anticlockwise from east.
    std::deque<Tile> route{}; ///< The waypoints that are left.
    bool selected = false;
    ViewerId viewer{};
    int ramp_tiles = 0; ///< Entered since its last order.
};

/// Units that walk and see. They read only what comes of `Tiers`, so sculpting never changes where they go.
class Army {
public:
    Army(LiveMap& map, Tile camp, Workspace& workspace);

    [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
    [[nodiscard]] bool is_walking() const;

    /// Selects the units on these tiles and no others, and returns how many there are.
    int select(Rect area);
    /// Sends the selected units to stand in ranks around `target`, or as near as each can get.
    void order(Tile target);
    void walk(double seconds);

private:
    [[nodiscard]] std::deque<Tile> route(Tile from, Tile to);
    void advance(Unit& unit, double seconds);

    LiveMap& map_;
    Workspace& workspace_;
    Layer<std::uint32_t> distance_;
    Layer<std::uint8_t> flow_;
    std::vector<Unit> units_;
};

} // namespace example
