#include "cli/program.hpp"

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include <cstdlib>

#if !defined(_WIN32)
#include <sys/wait.h>
#endif

namespace elevation::test {

bool Printed::is_failure(std::string_view words) const {
    UNSCOPED_INFO("status " << status << ": " << err);
    return status == 1 && err.find('\n') == err.size() - 1 && err.find(words) != std::string::npos;
}

Printed Program::run(const std::string& arguments, std::string_view input) const {
    put_file(streams_ / "in", input);
    const std::string command = fmt::format(R"(cd "{0}" && "{1}" {2} <"{3}/in" >"{3}/out" 2>"{3}/err")", folder_.path(),
                                            ELEVATION_PROGRAM, arguments, streams_.path());
    int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor): as a user would run it.
#if !defined(_WIN32)
    status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
#endif
    return {status, file_text(streams_ / "out"), file_text(streams_ / "err")};
}

std::string Program::output_of(const std::string& arguments, std::string_view input) const {
    const Printed printed = run(arguments, input);
    CAPTURE(arguments);
    REQUIRE(printed.err == ""); // NOLINT(readability-container-size-empty): a failure shows the text.
    REQUIRE(printed.status == 0);
    return printed.out;
}

} // namespace elevation::test
