#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace elevation::cli {
namespace {

int fail(std::string message) {
    std::replace_if(
        message.begin(), message.end(), [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, '?');
    static_cast<void>(std::fprintf(stderr, "elevation: %s\n", message.c_str()));
    return 1;
}

/// Says what is wrong with the command line, and where to read about it.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
    std::string path = "elevation";
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) {
        command = command->get_subcommands().front();
        path += " " + command->get_name();
    }
    const std::vector<std::string> unknown = command->remaining();
    return (unknown.empty() ? error.what() : "'" + unknown.front() + "' is not expected here") + "; see " + path +
           " --help";
}

} // namespace

Command Command::subcommand(const std::string& name, const std::string& help) {
    CLI::App* const command = app_->add_subcommand(name, help);
    app_->require_subcommand(1);
    command->require_subcommand(0, 0);
    return Command{*command};
}

Command Command::group(const std::string& heading) const {
    Command grouped = *this;
    grouped.heading_ = heading;
    return grouped;
}

void Command::option(const std::string& names, const std::string& form, const std::string& help,
                     std::function<void(const std::string&)> take, Occurs occurs) {
    const std::string name = names.substr(names.rfind(',') + 1);
    CLI::Option* const added = app_->add_option(
        names,
        [name, take = std::move(take)](const std::vector<std::string>& texts) {
            try {
                std::for_each(texts.begin(), texts.end(), take);
            } catch (const std::runtime_error& error) {
                throw std::runtime_error{name + ": " + error.what()};
            }
            return true;
        },
        help);
    added->group(heading_)->type_name(form)->required(occurs == Occurs::once || occurs == Occurs::once_or_more);
    if (occurs == Occurs::repeatedly || occurs == Occurs::once_or_more) {
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->allow_extra_args(added->get_positional());
    }
}

void Command::output(const std::string& form, const std::string& help, std::string& target) {
    const auto take = [&target](const std::string& text) {
        if (text == "-") {
            throw std::runtime_error{"'-' is not a file: give a path, or /dev/stdout where any name will do"};
        }
        target = text;
    };
    option("-o,--output", form, help, take, Occurs::once);
}

void Command::flag(const std::string& names, const std::string& help, bool& target) {
    app_->add_flag(names, target, help)->group(heading_);
}

void Command::only_for(const std::string& name, const std::string& purpose, std::function<bool()> heeded) {
    checks_->push_back([app = app_, name, purpose, heeded = std::move(heeded)] {
        for (const CLI::Option* const option : app->get_options()) {
            if (option->count() != 0 && (option->get_name() == name || option->get_group() == name) && !heeded()) {
                throw std::runtime_error{option->get_name() + " is only for " + purpose};
            }
        }
    });
}

void Command::footer(const std::string& text) { app_->footer(text); }

void Command::when_parsed(std::function<void()> run) {
    app_->final_callback([checks = checks_, run = std::move(run)] {
        for (const std::function<void()>& require : *checks) {
            require();
        }
        run();
    });
}

int run_program(int argc, char** argv, void (*define)(Command&)) {
    CLI::App app{"Height for tile games: makes, converts, queries and draws maps.", "elevation"};
    app.set_version_flag("--version", "elevation " ELEVATION_VERSION);
    app.get_formatter()->enable_footer_formatting(false);
    try {
        Command program{app};
        define(program);
        app.parse(argc, app.ensure_utf8(argv));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(explain(app, error));
    } catch (const std::bad_alloc&) {
        return fail("out of memory");
    } catch (const std::exception& error) {
        return fail(error.what());
    }
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : fail("cannot write to standard output");
}

} // namespace elevation::cli
