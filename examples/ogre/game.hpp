#pragma once

#include "army_view.hpp"
#include "camera.hpp"
#include "ground_view.hpp"
#include "landmarks.hpp"
#include "window.hpp"

namespace example {

/// Turns input into orders and edits, and prints a line for each thing that happens.
class Game : public OgreBites::InputListener {
public:
    Game(Window& window, Map map);

    /// Moves everything on, and returns whether the picture has changed.
    bool update(double seconds);

    bool keyPressed(const OgreBites::KeyboardEvent& event) override;
    bool mouseMoved(const OgreBites::MouseMotionEvent& event) override;
    bool mousePressed(const OgreBites::MouseButtonEvent& event) override;
    bool mouseReleased(const OgreBites::MouseButtonEvent& event) override;
    bool mouseWheelRolled(const OgreBites::MouseWheelEvent& event) override;

private:
    [[nodiscard]] Hit under_cursor() const;
    void select(Rect area);
    void sculpt_under_cursor(double seconds);
    void follow_edit(const char* name, const Result<Rect>& edit);
    void draw_cursor();
    void report_landmark(const char* name, Tile tile) const;
    void report_army() const;

    Window& window_;
    Workspace workspace_;
    LiveMap map_;
    Landmarks landmarks_;
    Army army_;
    Camera camera_;
    GroundView ground_view_;
    ArmyView army_view_;
    Decals decals_;

    Pixel cursor_{};
    std::optional<BrushTool> tool_;  ///< Without one, the left button selects.
    std::optional<Tile> drag_start_; ///< While the left button is down.
    bool fog_shown_ = true;
    bool changed_ = true;
    bool screenshot_wanted_ = false;
    int screenshots_ = 0;
};

} // namespace example
