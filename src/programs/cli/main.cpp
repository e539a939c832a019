#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
    using namespace elevation::cli;
    return run_program(argc, argv, [](Command& program) {
        add_generate(program);
        add_import(program);
        add_export(program);
        add_info(program);
        add_layer(program);
        add_path(program);
        add_pick(program);
        add_render(program);
        add_contours(program);
        add_erode(program);
        add_water(program);
        add_roads(program);
        add_world(program);
        add_mesh(program);
    });
}
