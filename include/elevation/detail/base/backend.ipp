#pragma once

#include <elevation/core/backend.hpp>

#if defined(ELEVATION_DISPATCH_X86)
#include <elevation/detail/base/cpu.hpp>
#endif

namespace elevation {

ELEVATION_API const char* name_of(Backend backend) {
    constexpr std::array<const char*, all_backends.size()> names{"scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    const auto index = static_cast<std::size_t>(backend);
    return index < names.size() ? names[index] : "unknown";
}

ELEVATION_API Backend best_backend() {
#if defined(ELEVATION_DISPATCH_X86)
    static const Backend widest = detail::widest_x86_backend(); // Asking costs microseconds in a virtual machine.
    return widest;
#elif defined(ELEVATION_NATIVE)
    return Backend::ELEVATION_NATIVE;
#else
    return Backend::scalar;
#endif
}

ELEVATION_API bool is_available(Backend backend) {
#if defined(ELEVATION_DISPATCH_X86)
    return backend <= best_backend();
#else
    return backend == Backend::scalar || backend == best_backend();
#endif
}

} // namespace elevation
