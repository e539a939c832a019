// Two OpenCVs define the same symbols, so each is linked into a module of its own, and loaded privately.

#include "peers/opencv.hpp"

#include "harness/contest.hpp"

#if ELEVATION_BENCH_OPENCV
#include <dlfcn.h>
#endif

namespace elevation::bench {

std::vector<OpenCv> installed_opencvs([[maybe_unused]] const Settings& settings) {
    std::vector<OpenCv> found;
#if ELEVATION_BENCH_OPENCV
    if (!settings.with_peers) {
        return found;
    }
    for (const char* path : {ELEVATION_OPENCV_MODULES}) {
        void* const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        void* const entry = module == nullptr ? nullptr : dlsym(module, "describe_opencv");
        if (entry == nullptr) {
            throw std::runtime_error{dlerror()};
        }
        reinterpret_cast<void (*)(OpenCv*)>(entry)(&found.emplace_back());
    }
#endif
    return found;
}

} // namespace elevation::bench
