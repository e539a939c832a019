#pragma once

#include "cli/command.hpp"

namespace elevation::cli {

void add_contours(Command& program);
void add_erode(Command& program);
void add_export(Command& program);
void add_generate(Command& program);
void add_import(Command& program);
void add_info(Command& program);
void add_layer(Command& program);
void add_mesh(Command& program);
void add_path(Command& program);
void add_pick(Command& program);
void add_render(Command& program);
void add_roads(Command& program);
void add_water(Command& program);
void add_world(Command& program);
void add_world_create(Command& world);

} // namespace elevation::cli
