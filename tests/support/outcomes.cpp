#include "support/outcomes.hpp"

#include <cstdlib>

namespace elevation::test {

void fail_with(const Error& error) {
    FAIL(error.message());
    std::abort();
}

bool is_error(const Error* error, ErrorCode code, std::string_view words) {
    if (error == nullptr) {
        UNSCOPED_INFO("the call succeeded");
        return false;
    }
    const std::string_view message = error->message();
    UNSCOPED_INFO("code " << static_cast<int>(error->code()) << ": " << message);
    return error->code() == code && message.find(words) != std::string_view::npos;
}

std::vector<Workspace> every_backend() {
    std::vector<Workspace> workspaces;
    for (const Backend backend : all_backends) {
        if (is_available(backend)) {
            must(workspaces.emplace_back().set_backend(backend));
        }
    }
    return workspaces;
}

Allocator CountingAllocator::hook() {
    const auto allocate = [](void* context, std::size_t size, std::size_t alignment) -> void* {
        CountingAllocator& counter = *static_cast<CountingAllocator*>(context);
        if (counter.allocations >= counter.refuse_after) {
            return nullptr;
        }
        ++counter.allocations;
        counter.live_bytes += size;
        counter.peak_bytes = detail::larger(counter.peak_bytes, counter.live_bytes);
        return ::operator new (size, std::align_val_t{alignment});
    };
    const auto deallocate = [](void* context, void* memory, std::size_t size, std::size_t alignment) {
        static_cast<CountingAllocator*>(context)->live_bytes -= size;
        ::operator delete (memory, std::align_val_t{alignment});
    };
    return {this, allocate, deallocate};
}

} // namespace elevation::test

using elevation::Error;
using elevation::ErrorCode;

std::string Catch::StringMaker<elevation::Tile>::convert(elevation::Tile tile) {
    return Error{ErrorCode{}, tile}.message();
}

std::string Catch::StringMaker<elevation::Size>::convert(elevation::Size size) {
    return Error{ErrorCode{}, size}.message();
}

std::string Catch::StringMaker<elevation::Rect>::convert(elevation::Rect area) {
    return Error{ErrorCode{}, area}.message();
}
