#include "picture/overlays/routes.hpp"

#include <elevation/move/path.hpp>

namespace elevation::picture {

void draw_route(MapPicture& picture, const Mover& mover, std::span<const Place> route, Colour paint) {
    if (route.empty()) {
        return;
    }
    const auto middle_of = [&](Place place) {
        return Point2{place.tile.x + mover.side / 2.0, place.tile.y + mover.side / 2.0};
    };
    std::vector<std::vector<Point2>> walks{{middle_of(route[0])}};
    for (std::size_t i = 1; i < route.size(); ++i) {
        if (const std::optional<Move> move = move_between(mover, route[i - 1], route[i]);
            move && move->link != nullptr) {
            walks.emplace_back();
        }
        walks.back().push_back(middle_of(route[i]));
    }
    for (const std::vector<Point2>& walk : walks) {
        picture.line(walk, faded(white, 0.85F), 5);
        picture.line(walk, paint, 2.5);
    }
    for (std::size_t i = 1; i < walks.size(); ++i) {
        const std::array<Point2, 2> ends{walks[i - 1].back(), walks[i].front()};
        picture.line(ends, paint, 1);
        picture.marker(ends[0], paint, {}, 2);
        picture.marker(ends[1], paint, {}, 2);
    }
    picture.marker(middle_of(route.front()), paint, {}, 3.5);
    picture.marker(middle_of(route.back()), paint, {}, 6);
}

} // namespace elevation::picture
