#include "batch.hpp"

#include <chrono>
#include <thread>

namespace elevation::gpu {
namespace host {
namespace {

/// WebGPU's messages run over several indented lines.
std::string one_line(WGPUStringView text) {
    if (text.data == nullptr) {
        return {};
    }
    std::string line;
    for (const char letter : text.length == WGPU_STRLEN ? text.data : std::string_view{text.data, text.length}) {
        if (letter != ' ' && letter != '\n') {
            line += letter;
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';
        }
    }
    return line.substr(0, line.find_last_not_of(' ') + 1);
}

Result<Shared<WGPUAdapter>> find_adapter(WGPUInstance instance, const DeviceOptions& options) {
    WGPURequestAdapterOptions wanted{};
    wanted.featureLevel = WGPUFeatureLevel_Core;
    wanted.powerPreference = WGPUPowerPreference_HighPerformance;
    wanted.backendType = options.backend;
    Reply reply;
    wgpuInstanceRequestAdapter(
        instance, &wanted,
        reply.asked_by<WGPURequestAdapterCallbackInfo>(
            [](WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message, void* to, void*) {
                Reply::at(to).give(status == WGPURequestAdapterStatus_Success, message, adapter);
            }));
    if (!reply.await(instance)) {
        return Error{ErrorCode::unsupported,
                     "WebGPU has no adapter, so a graphics driver may be missing: ", reply.message()};
    }
    return adopt(static_cast<WGPUAdapter>(reply.made()), wgpuAdapterRelease);
}

Status request_device(DeviceState& state, WGPUAdapter adapter) {
    WGPULimits limits{};
    wgpuAdapterGetLimits(adapter, &limits);
    WGPUDeviceDescriptor wanted{};
    wanted.requiredLimits = &limits;
    wanted.deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowSpontaneous,
                                     [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* loss,
                                        void*) { (*static_cast<Loss*>(loss)).note(one_line(message)); },
                                     &state.loss, nullptr};
    Reply reply;
    wgpuAdapterRequestDevice(
        adapter, &wanted,
        reply.asked_by<WGPURequestDeviceCallbackInfo>(
            [](WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message, void* to, void*) {
                Reply::at(to).give(status == WGPURequestDeviceStatus_Success, message, device);
            }));
    if (!reply.await(state.instance.get())) {
        return Error{ErrorCode::unsupported, "the adapter ", state.adapter_name, " gives no device: ", reply.message()};
    }
    // Destroying it calls the lost callback now, while `state` lasts, whoever else has a reference.
    state.device = adopt<WGPUDeviceImpl>(static_cast<WGPUDevice>(reply.made()), [](WGPUDevice device) {
        wgpuDeviceDestroy(device);
        wgpuDeviceRelease(device);
    });
    return {};
}

void meet_device(DeviceState& state) {
    state.queue = adopt(wgpuDeviceGetQueue(state.device.get()), wgpuQueueRelease);
    wgpuDeviceGetLimits(state.device.get(), &state.limits);
}

} // namespace

void Reply::give(bool succeeded, WGPUStringView message, void* made) {
    succeeded_ = succeeded;
    message_ = one_line(message);
    made_ = made;
    given_ = true;
}

// Not wgpuInstanceWaitAny, which wgpu-native lacks.
bool Reply::await(WGPUInstance instance) const {
    for (bool is_first = true; !given_; is_first = false) {
        if (!is_first) {
            std::this_thread::sleep_for(std::chrono::microseconds{20});
        }
        wgpuInstanceProcessEvents(instance);
    }
    return succeeded_;
}

void Loss::note(std::string_view reason) {
    const std::scoped_lock lock{mutex_};
    reason_ = reason_.value_or(std::string{reason.empty() ? "no reason was given" : reason});
}

Status Loss::status() const {
    const std::scoped_lock lock{mutex_};
    return reason_ ? Error{ErrorCode::io, "the GPU device is lost, with all that was on it: ", *reason_} : Status{};
}

} // namespace host

Result<Device> Device::wrap(WGPUInstance instance, WGPUDevice device) {
    if (instance == nullptr || device == nullptr) {
        return Error{ErrorCode::invalid_argument, instance == nullptr ? "instance" : "device", " is null"};
    }
    wgpuInstanceAddRef(instance);
    wgpuDeviceAddRef(device);
    Device made;
    made.state_ = std::make_shared<host::DeviceState>();
    made.state_->instance = host::adopt(instance, wgpuInstanceRelease);
    made.state_->device = host::adopt(device, wgpuDeviceRelease);
    host::meet_device(*made.state_);
    return made;
}

Result<Device> Device::open(const DeviceOptions& options) {
    Device made;
    made.state_ = std::make_shared<host::DeviceState>();
    host::DeviceState& state = *made.state_;
    state.instance = host::adopt(wgpuCreateInstance(nullptr), wgpuInstanceRelease);
    if (!state.instance) {
        return Error{ErrorCode::unsupported, "WebGPU does not start on this machine"};
    }
    const Result<host::Shared<WGPUAdapter>> adapter = host::find_adapter(state.instance.get(), options);
    ELEVATION_TRY(adapter);
    WGPUAdapterInfo about{};
    wgpuAdapterGetInfo(adapter->get(), &about);
    state.adapter_name = host::one_line(about.device);
    state.is_software = about.adapterType == WGPUAdapterType_CPU;
    wgpuAdapterInfoFreeMembers(about);
    ELEVATION_TRY(host::request_device(state, adapter->get()));
    host::meet_device(state);
    return made;
}

void Device::note_lost(std::string_view reason) const {
    if (state_) {
        state_->loss.note(reason);
    }
}

Status Device::wait() const { return host::Batch{*this}.wait(); }

WGPUInstance Device::instance() const { return state_ ? state_->instance.get() : nullptr; }
WGPUDevice Device::handle() const { return state_ ? state_->device.get() : nullptr; }
const char* Device::adapter_name() const { return state_ ? state_->adapter_name.c_str() : ""; }
bool Device::is_software() const { return state_ && state_->is_software; }

} // namespace elevation::gpu
