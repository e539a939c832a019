// Plays the game of bridge_skirmish.hpp on every back end, checks that all end alike, and draws its last moment with
// the tracks that led there.

#include "bridge_skirmish.hpp"

#include "common/must.hpp"
#include "picture/map_picture.hpp"

#include <fmt/format.h>

namespace {

using namespace elevation;
using example::BridgeSkirmish;
using program::must;

using Tracks = std::vector<std::vector<Position>>;

constexpr picture::Colour road_paint = picture::rgb(0xE9E2CF, 0.8F);
constexpr picture::Colour mud_paint = picture::rgb(0x4E3420, 0.7F);
constexpr picture::Colour bridge_paint = picture::rgb(0xAEB6C2, 0.8F);

Point2 point_of(Position position, std::int32_t east = 0, std::int32_t north = 0) {
    return {static_cast<double>(position.x_256ths + east) / body_unit,
            static_cast<double>(position.y_256ths + north) / body_unit};
}

void draw_unit(picture::MapPicture& picture, const BridgeSkirmish::Unit& unit, std::span<const Position> track) {
    const picture::Colour paint = picture::distinct_colour(static_cast<std::uint32_t>(unit.player));
    const Body body = unit.body();
    const picture::Spot centre = picture.spot_of(point_of(unit.position));
    const picture::Spot corner = picture.spot_of(point_of(unit.position, body.radius_x_256ths, body.radius_y_256ths));
    std::vector<Point2> points;
    for (const Position position : track) {
        points.push_back(point_of(position));
    }
    picture.line(points, faded(paint, 0.55F), 1.2);
    for (const double inset : {0.0, 1.5}) {
        const bool is_jumper = unit.kind == BridgeSkirmish::Kind::jumper;
        const picture::Colour fill = inset != 0 ? paint : (is_jumper ? picture::white : picture::ink);
        const picture::Spot reach{corner.x - centre.x - inset, centre.y - corner.y - inset};
        if (body.is_disc) {
            picture.canvas().disc(centre, reach.x, fill);
        } else {
            picture.canvas().fill({centre.x - reach.x, centre.y - reach.y}, {centre.x + reach.x, centre.y + reach.y},
                                  fill);
        }
    }
}

void draw(const BridgeSkirmish& game, const Tracks& tracks, Workspace& workspace) {
    const auto tint = [&](Tile tile) {
        const std::uint8_t weight = game.weights()[tile];
        if (!game.map().tiers().is_open(tile)) {
            return faded(picture::ink, 0.8F);
        }
        return weight == BridgeSkirmish::grass ? picture::Colour{}
                                               : (weight == BridgeSkirmish::road ? road_paint : mud_paint);
    };
    picture::MapPicture picture = must(picture::MapPicture::draw(game.map(), workspace, {.tint = tint}));
    const auto draw_units = [&](bool in_gorge) {
        for (std::size_t i = 0; i < game.units().size(); ++i) {
            const BridgeSkirmish::Unit& unit = game.units()[i];
            if ((unit.position.deck == 0 && BridgeSkirmish::gorge.contains(place_of(unit.position).tile)) == in_gorge) {
                draw_unit(picture, unit, tracks[i]);
            }
        }
    };
    draw_units(true);
    const Rect deck = Rect::at(game.bridge().origin, game.bridge().map.size);
    picture.canvas().fill(picture.spot_of({deck.x0 * 1.0, deck.y1 * 1.0}),
                          picture.spot_of({deck.x1 * 1.0, deck.y0 * 1.0}), bridge_paint);
    draw_units(false);
    const picture::LegendEntry key[]{
        {road_paint, "road"}, {mud_paint, "mud"}, {bridge_paint, "bridge"}, {picture::ink, "rock, tower"}};
    picture.legend("terrain", key);
    must(picture.save("bridge_skirmish.png"));
}

void watch() {
    Workspace workspace;
    BridgeSkirmish game;
    must(game.begin(workspace));
    Tracks tracks;
    for (std::int32_t tick = 0; tick < BridgeSkirmish::full_length; ++tick) {
        must(game.tick(workspace));
        tracks.resize(game.units().size());
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const Position now = game.units()[i].position;
            if (!tracks[i].empty() && position_toward(tracks[i].back(), now, 4 * body_unit) != now) {
                tracks[i].clear(); // It has died, and hatched again.
            }
            tracks[i].push_back(now);
        }
    }
    const BridgeSkirmish::Tally& tally = game.tally();
    fmt::print("{} units slid {} times and jumped {}; {} got across, {} died, and {} stepped out of a tower\n",
               game.units().size(), tally.slides, tally.jumps, tally.arrivals, tally.deaths, tally.evictions);
    draw(game, tracks, workspace);
}

} // namespace

int main() try {
    watch();
    for (const Backend backend : all_backends) {
        if (!is_available(backend)) {
            continue;
        }
        Workspace workspace;
        must(workspace.set_backend(backend));
        const std::uint64_t hash = must(example::play_bridge_skirmish(workspace));
        fmt::print("{:<7} hash {:016x}\n", name_of(backend), hash);
        if (hash != example::bridge_skirmish_hash) {
            throw std::runtime_error{fmt::format("the hash should be {:016x}", example::bridge_skirmish_hash)};
        }
    }
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "bridge_skirmish: {}\n", failure.what());
    return 1;
}
