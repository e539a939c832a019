#pragma once

#include "cli/values.hpp"
#include "common/must.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace elevation::cli {

using program::must;

enum class Occurs : std::uint8_t { optionally, once, repeatedly, once_or_more };

/// A command and its arguments. It stands in front of CLI11, so that only one file has to compile that.
class Command {
public:
    explicit Command(CLI::App& app) : app_(&app) {}

    [[nodiscard]] Command subcommand(const std::string& name, const std::string& help);

    /// The same command, which lists the options added to it under `heading` in `--help`.
    [[nodiscard]] Command group(const std::string& heading) const;

    /// `names` is like "-o,--output", or has no dash for a positional argument. `form` is like "WxH".
    void option(const std::string& names, const std::string& form, const std::string& help,
                std::function<void(const std::string&)> take, Occurs occurs = Occurs::optionally);

    /// For any type that `parse` knows. `target` must outlive the parsing.
    template <class T>
    void value(const std::string& names, const std::string& form, const std::string& help, T& target,
               Occurs occurs = Occurs::optionally) {
        option(
            names, form, help, [&target](const std::string& text) { parse(text, target); }, occurs);
    }

    /// `-o`, which is required, and names a file.
    void output(const std::string& form, const std::string& help, std::string& target);

    /// One of several words, each standing for a value.
    template <class T>
    void choice(const std::string& names, const std::string& help, T& target,
                const std::vector<std::pair<std::string, T>>& words) {
        std::string form;
        for (const std::pair<std::string, T>& word : words) {
            form += (form.empty() ? "" : "|") + word.first;
        }
        option(names, form, help, [&target, form, words](const std::string& text) {
            for (const std::pair<std::string, T>& word : words) {
                if (snake_case(word.first) == snake_case(text)) {
                    target = word.second;
                    return;
                }
            }
            throw std::runtime_error{"'" + text + "' is none of " + form};
        });
    }

    void flag(const std::string& names, const std::string& help, bool& target);

    /// Refuses the option called `name`, or any under that heading, unless `heeded()` once all are parsed.
    /// `purpose` completes "it is only for".
    void only_for(const std::string& name, const std::string& purpose, std::function<bool()> heeded);

    /// Text for the end of `--help`.
    void footer(const std::string& text);

    /// Makes the command's arguments, which last as long as the program, and has `run` called with them once parsed.
    template <class Arguments>
    [[nodiscard]] Arguments& runs(void (*run)(const Arguments&)) {
        const std::shared_ptr<Arguments> arguments = std::make_shared<Arguments>();
        when_parsed([run, arguments] { run(*arguments); });
        return *arguments;
    }

private:
    void when_parsed(std::function<void()> run);

    CLI::App* app_;
    std::string heading_ = "OPTIONS";
    std::shared_ptr<std::vector<std::function<void()>>> checks_ =
        std::make_shared<std::vector<std::function<void()>>>();
};

/// Lets `define` add the commands, and runs the one on the command line. A failure is one line on stderr and status 1.
[[nodiscard]] int run_program(int argc, char** argv, void (*define)(Command&));

} // namespace elevation::cli
