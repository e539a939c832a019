#pragma once

#include "support/files.hpp"

namespace elevation::test {

struct Printed {
    int status = 0;
    std::string out{};
    std::string err{};

    /// Status 1, and one line on stderr that holds `words`. If not, the test's log shows what happened.
    [[nodiscard]] bool is_failure(std::string_view words) const;
};

/// Runs the `elevation` program in a folder of its own.
class Program {
public:
    /// `arguments` is as a shell would take them.
    [[nodiscard]] Printed run(const std::string& arguments, std::string_view input = {}) const;

    /// The output of a run that must succeed in silence on stderr.
    std::string output_of(const std::string& arguments, std::string_view input = {}) const;

    [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }

private:
    TemporaryFolder folder_;
    TemporaryFolder streams_;
};

} // namespace elevation::test
