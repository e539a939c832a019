// A build without OpenEXR and meshoptimizer names the option that it lacks, and a way to go on.

#include <elevation/io/exr.hpp>
#include <elevation/io/simplify.hpp>

#include <cstdio>

namespace {

template <class T>
bool refuses(const elevation::Result<T>& result, std::string_view words) {
    std::puts(result.ok() ? "it did not fail" : result.error().message());
    return !result.ok() && result.error().code() == elevation::ErrorCode::unsupported &&
           std::string_view{result.error().message()}.find(words) != std::string_view::npos;
}

} // namespace

int main() {
    elevation::Workspace workspace;
    const bool all = refuses(elevation::decode_exr({}), "elevation import IN.exr -o OUT.elev") &&
                     refuses(elevation::encode_exr({}), "ELEVATION_EXR") &&
                     refuses(elevation::simplify_mesh({}, 1, workspace), "ELEVATION_SIMPLIFY");
    return all ? 0 : 1;
}
