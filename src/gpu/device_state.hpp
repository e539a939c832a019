#pragma once

#include <elevation/gpu/device.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace elevation::gpu::host {

/// Takes over the caller's reference.
template <class Object>
[[nodiscard]] std::shared_ptr<Object> adopt(Object* object, void (*release)(Object*)) {
    return object != nullptr ? std::shared_ptr<Object>{object, release} : nullptr;
}

[[nodiscard]] inline WGPUStringView text_for(std::string_view text) { return {text.data(), text.size()}; }

/// What a callback brings. WebGPU calls each exactly once, and may do so on any thread.
class Reply {
public:
    /// Fills in a `WGPU...CallbackInfo`, whose callback finds the reply with `at`.
    template <class Info, class Callback>
    [[nodiscard]] Info asked_by(Callback callback) {
        return {nullptr, WGPUCallbackMode_AllowProcessEvents, callback, this, nullptr};
    }
    [[nodiscard]] static Reply& at(void* userdata) { return *static_cast<Reply*>(userdata); }

    void give(bool succeeded, WGPUStringView message, void* made = nullptr);

    /// Returns whether it succeeded.
    [[nodiscard]] bool await(WGPUInstance instance) const;

    [[nodiscard]] const std::string& message() const { return message_; }
    [[nodiscard]] void* made() const { return made_; }

private:
    std::atomic<bool> given_ = false;
    bool succeeded_ = false;
    std::string message_;
    void* made_ = nullptr;
};

/// Whether a device is lost, and why.
class Loss {
public:
    void note(std::string_view reason);
    [[nodiscard]] Status status() const;

private:
    mutable std::mutex mutex_;
    std::optional<std::string> reason_;
};

/// The order matters: releasing a device may still call its lost callback.
struct DeviceState {
    Loss loss;
    Shared<WGPUInstance> instance;
    Shared<WGPUDevice> device;
    Shared<WGPUQueue> queue;
    WGPULimits limits{};
    std::string adapter_name;
    bool is_software = false;
    std::map<std::string_view, Shared<WGPUShaderModule>> modules;                                 ///< By file.
    std::map<std::pair<std::string_view, std::string_view>, Shared<WGPUComputePipeline>> kernels; ///< And entry point.
};

} // namespace elevation::gpu::host
