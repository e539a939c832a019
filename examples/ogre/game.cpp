#include "game.hpp"

#include "common/must.hpp"

#include <OgreRoot.h>

#include <cmath>
#include <cstdio>
#include <string_view>
#include <utility>

namespace example {

using program::must;

namespace {

constexpr double brush_radius = 5;
constexpr double brush_tiles_a_second = 2;
constexpr MoverKind tanks[1]{};
constexpr LiveOptions kept{
    .movers = tanks, .layers = {.smooth = true}, .pick_index = true, .fog = FogOptions{}, .history_bytes = 16 << 20};

/// Of every bit that a brush can change.
std::size_t checksum(const Map& map) {
    const auto hash = [](std::span<const float> heights) {
        return std::hash<std::string_view>{}({reinterpret_cast<const char*>(heights.data()), heights.size_bytes()});
    };
    return hash(map.smooth.cells()) ^ hash(map.centres.cells());
}

Point2 between(Tile a, Tile b) { return {(a.x + b.x + 1) / 2.0, (a.y + b.y + 1) / 2.0}; }

} // namespace

Game::Game(Window& window, Map map)
    : window_(window), map_(must(LiveMap::create(std::move(map), kept, workspace_))),
      landmarks_(find_landmarks(map_.tiers(), workspace_)), army_(map_, landmarks_.camp, workspace_),
      camera_(window.scene(), *window.getRenderWindow(), map_, between(landmarks_.camp, landmarks_.hill)),
      ground_view_(window.scene(), map_, workspace_), army_view_(window.scene(), army_), decals_(window.scene()) {
    ground_view_.update(map_.take_changes());
    report_landmark("camp", landmarks_.camp);
    report_landmark("hill", landmarks_.hill);
    report_army();
    std::printf("ready checksum=%zx\n", checksum(map_.terrain()));
}

bool Game::update(double seconds) {
    if (army_.is_walking()) {
        army_.walk(seconds);
        changed_ = true;
        if (!army_.is_walking()) {
            report_army();
        }
    }
    if (tool_ && drag_start_) {
        sculpt_under_cursor(seconds);
    }
    if (!std::exchange(changed_, false)) {
        return false;
    }
    ground_view_.show_fog(fog_shown_ ? FogShades{} : FogShades{255, 255, 255});
    decals_.clear();
    army_view_.update(map_.surface(), decals_);
    draw_cursor();
    if (std::exchange(screenshot_wanted_, false)) {
        const std::string path = "screenshot-" + std::to_string(++screenshots_) + ".png";
        window_.save_screenshot(path);
        std::printf("screenshot file=%s\n", path.c_str());
    }
    return true;
}

bool Game::keyPressed(const OgreBites::KeyboardEvent& event) {
    constexpr double step = 0.04;
    switch (event.keysym.sym) {
    case OgreBites::SDLK_LEFT: camera_.pan(-step, 0); break;
    case OgreBites::SDLK_RIGHT: camera_.pan(step, 0); break;
    case OgreBites::SDLK_UP: camera_.pan(0, step); break;
    case OgreBites::SDLK_DOWN: camera_.pan(0, -step); break;
    case 'q': camera_.turn(-2 * step); break;
    case 'e': camera_.turn(2 * step); break;
    case '1': tool_.reset(); break;
    case '2': tool_ = BrushTool::pull; break;
    case '3': tool_ = BrushTool::push; break;
    case '4': tool_ = BrushTool::smooth; break;
    case '5': tool_ = BrushTool::level; break;
    case 'z': follow_edit("undo", map_.undo(workspace_)); break;
    case 'y': follow_edit("redo", map_.redo(workspace_)); break;
    case 'a': select(everywhere); break;
    case 'f': fog_shown_ = !fog_shown_; break;
    case OgreBites::SDLK_F12: screenshot_wanted_ = true; break;
    case OgreBites::SDLK_ESCAPE: window_.getRoot()->queueEndRendering(); break;
    default: return false;
    }
    changed_ = true;
    return true;
}

bool Game::mouseMoved(const OgreBites::MouseMotionEvent& event) {
    cursor_ = {event.x, event.y};
    changed_ = true;
    return true;
}

bool Game::mousePressed(const OgreBites::MouseButtonEvent& event) {
    cursor_ = {event.x, event.y};
    const Hit hit = under_cursor();
    if (!hit) {
        return false;
    }
    std::printf("click tile=%d,%d on=%s height=%.3f\n", hit.tile.x, hit.tile.y,
                hit.kind == HitKind::wall ? "wall" : "ground", hit.point.z);
    if (event.button == OgreBites::BUTTON_LEFT) {
        drag_start_ = hit.tile;
    } else if (event.button == OgreBites::BUTTON_RIGHT) {
        army_.order(hit.tile);
    }
    changed_ = true;
    return true;
}

bool Game::mouseReleased(const OgreBites::MouseButtonEvent& event) {
    if (event.button != OgreBites::BUTTON_LEFT || !drag_start_) {
        return false;
    }
    must(map_.end_stroke());
    if (tool_) {
        std::printf("stroke checksum=%zx\n", checksum(map_.terrain()));
    } else if (const Hit hit = under_cursor()) {
        select(Rect::at(*drag_start_).joined(Rect::at(hit.tile)).grown(1));
    }
    drag_start_.reset();
    changed_ = true;
    return true;
}

bool Game::mouseWheelRolled(const OgreBites::MouseWheelEvent& event) {
    camera_.zoom(std::pow(0.88, event.y));
    changed_ = true;
    return true;
}

Hit Game::under_cursor() const {
    const Picked picked = pick(map_.surface(), map_.pick_index(), camera_.ray_through(cursor_));
    must(picked.status);
    return picked.hit;
}

void Game::select(Rect area) { std::printf("selected units=%d\n", army_.select(area)); }

void Game::sculpt_under_cursor(double seconds) {
    if (const Hit hit = under_cursor()) {
        // A speed counts in the unit of `smooth`, which on a heightmap is often metres.
        const double speed = brush_tiles_a_second / map_.surface().smooth_scale;
        const Brush brush{.tool = *tool_,
                          .centre = {hit.point.x, hit.point.y},
                          .radius = brush_radius,
                          .speed = speed,
                          .rate = 4,
                          .seconds = seconds};
        follow_edit("dab", map_.sculpt(brush, workspace_));
    }
}

void Game::follow_edit(const char* name, const Result<Rect>& edit) {
    must(edit);
    const std::size_t meshed = ground_view_.update(map_.take_changes());
    std::printf("%s meshed=%zu chunks=%zu checksum=%zx\n", name, meshed, ground_view_.chunk_count(),
                checksum(map_.terrain()));
    changed_ = true;
}

void Game::draw_cursor() {
    const Hit hit = under_cursor();
    if (!hit) {
        return;
    }
    if (tool_) {
        decals_.add_square(map_.surface(), "Brush", {hit.point.x, hit.point.y}, brush_radius);
    } else if (drag_start_) {
        const Point2 a = centre_of(*drag_start_);
        const Point2 b = centre_of(hit.tile);
        const Point2 outline[]{a, {b.x, a.y}, b, {a.x, b.y}, a};
        decals_.add_line(map_.surface(), outline);
    } else {
        decals_.add_square(map_.surface(), "Cursor", centre_of(hit.tile), 0.5);
    }
}

/// The pixel comes from OGRE's own matrices, so a click on it tests `Frame` and `pick` against the engine.
void Game::report_landmark(const char* name, Tile tile) const {
    const Pixel pixel = camera_.pixel_of(under(map_.surface(), centre_of(tile)));
    std::printf("%s tile=%d,%d level=%d x=%d y=%d\n", name, tile.x, tile.y, map_.tiers().level_at(tile), pixel.x,
                pixel.y);
}

void Game::report_army() const {
    const Tiers tiers = map_.tiers();
    int explored = 0;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            explored += map_.fog().visibility(0, {x, y}) != Visibility::hidden ? 1 : 0;
        }
    }
    const Unit& leader = army_.units().front();
    std::printf("leader tile=%d,%d level=%d ramp_tiles=%d explored=%d\n", leader.tile.x, leader.tile.y,
                tiers.level_at(leader.tile), leader.ramp_tiles, explored);
}

} // namespace example
