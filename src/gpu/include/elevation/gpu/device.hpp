#pragma once

#include <elevation/core/result.hpp>

#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

#include <memory>

namespace elevation::gpu {
namespace host {

class Batch;
struct DeviceState;

/// A reference to an object of WebGPU's.
template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

} // namespace host

struct DeviceOptions {
    WGPUBackendType backend = WGPUBackendType_Undefined; ///< Vulkan, Metal or the like. Undefined: any.
};

/// A WebGPU device, and the pipelines that have been compiled for it. Copies share both, and all that is made on a
/// device keeps it alive. Use it from one thread at a time.
///
/// Calls submit their work to the device's queue in order, and wait for it only if they return something from the
/// GPU. What WebGPU refuses becomes an error. Once the device is lost, each call fails with `ErrorCode::io`.
class Device {
public:
    Device() = default;

    /// The engine's own device, to which it adds a reference. It needs no optional feature, and the default limits.
    /// Calls that wait process the events of `instance`.
    [[nodiscard]] static Result<Device> wrap(WGPUInstance instance, WGPUDevice device);

    /// A device of its own on the fastest adapter, with all of that adapter's limits, for tools and servers.
    /// With no adapter, the error is `ErrorCode::unsupported`.
    [[nodiscard]] static Result<Device> open(const DeviceOptions& options = {});

    /// Call this from a wrapped device's lost callback, on any thread. Only its creator can be told of the loss, and
    /// some implementations end the process when work is submitted afterwards.
    void note_lost(std::string_view reason) const;

    /// Returns when all the work that was submitted is done.
    [[nodiscard]] Status wait() const;

    [[nodiscard]] WGPUInstance instance() const;
    [[nodiscard]] WGPUDevice handle() const;

    /// Of a device from `open`. A wrapped one has no name, and does not count as software.
    [[nodiscard]] const char* adapter_name() const;
    [[nodiscard]] bool is_software() const;

private:
    friend class host::Batch;

    std::shared_ptr<host::DeviceState> state_;
};

} // namespace elevation::gpu
