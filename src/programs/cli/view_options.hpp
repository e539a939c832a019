#pragma once

#include "cli/command.hpp"
#include "picture/map_picture.hpp"

namespace elevation::cli {

/// The options that place the camera of a picture, and frame it.
inline void add_view_options(Command& command, picture::PictureOptions& view) {
    command.choice("--view", "Where to look from [above]", view.view,
                   {{"above", picture::View::above}, {"perspective", picture::View::perspective}});
    command.option("--width", "PIXELS",
                   "The most that the picture is wide, 16 to 8192; under 320 it is bare [1024, and the frame]",
                   [&view](const std::string& text) {
                       parse(text, view.width);
                       view.width_holds_frame = true;
                   });
    command.flag("--bare", "Only the map, with no coordinates and no key: for a texture or a minimap", view.bare);
    command.value("--area", "X,Y,WxH", "The tiles to show [all]", view.area);
    command.value("--bearing", "DEGREES", "The way the camera faces, clockwise from north [20]", view.bearing);
    command.value("--pitch", "DEGREES", "How far the camera looks down, 1 to 90 [40]", view.pitch);
    command.value("--relief", "FACTOR", "Multiplies smooth heights [1, or less for tall ones with no scale]",
                  view.relief);
    for (const char* const name : {"--bearing", "--pitch"}) {
        command.only_for(name, "--view perspective", [&view] { return view.view == picture::View::perspective; });
    }
}

} // namespace elevation::cli
