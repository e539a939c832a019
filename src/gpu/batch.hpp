#pragma once

#include <elevation/gpu/texture.hpp>

#include "device_state.hpp"

#include <vector>

namespace elevation::gpu::host {

using GpuBuffer = Shared<WGPUBuffer>;

/// A file of shaders/, as the build embeds it.
struct Shader {
    std::string_view name;
    std::string_view source;
};

/// What one `@binding` of group 0 is given.
struct Binding {
    Binding(std::uint32_t number, const GpuBuffer& buffer);
    Binding(std::uint32_t number, const Words& words);

    template <class T>
    Binding(std::uint32_t number, const Texture<T>& texture) : Binding(number, texture.internal()) {}

    WGPUBindGroupEntry entry{};
};

/// An entry point with its bindings, which can run many times.
struct Kernel {
    WGPUComputePipeline pipeline = nullptr;
    Shared<WGPUBindGroup> bindings{};
};

/// The size to run a kernel of one workgroup with.
inline constexpr Size one_workgroup{1, 1};

/// Floats from one row of a buffer to the next, for a copy to or from a texture.
[[nodiscard]] inline std::int32_t padded_width(std::int32_t width) { return (width + 63) / 64 * 64; }

/// The work of one call. It keeps the first error, after which it does nothing, so only `submit`, `read` and `wait`
/// need a test. Nothing is submitted before WebGPU has accepted it, since wgpu-native would end the process.
class Batch {
public:
    explicit Batch(const Device& device);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// Whether all is well so far. Handles may be used only while it is.
    [[nodiscard]] Status status();
    [[nodiscard]] WGPUDevice device() const { return state_->device.get(); }
    [[nodiscard]] WGPUQueue queue() const { return state_->queue.get(); }
    [[nodiscard]] WGPUCommandEncoder encoder();

    /// Zeros, for storage and copies. `what` names it if it is over the device's limits.
    [[nodiscard]] GpuBuffer buffer(std::string_view what, std::uint64_t bytes, WGPUBufferUsage more_uses = 0);

    /// A word for each sample.
    [[nodiscard]] GpuBuffer grid(Size samples);

    template <class Values>
    [[nodiscard]] GpuBuffer copy_of(std::string_view what, const Values& values, WGPUBufferUsage more_uses = 0) {
        GpuBuffer made = buffer(what, std::span{values}.size_bytes(), more_uses);
        write(made, std::as_bytes(std::span{values}));
        return made;
    }

    template <class Settings>
    [[nodiscard]] GpuBuffer uniform(const Settings& settings) {
        GpuBuffer made = make_buffer((sizeof settings + 15) / 16 * 16, WGPUBufferUsage_Uniform);
        write(made, std::as_bytes(std::span{&settings, 1}));
        return made;
    }

    /// It takes effect before all that has yet to be submitted.
    void write(const GpuBuffer& buffer, std::span<const std::byte> bytes);

    [[nodiscard]] Words texture(Size size, WGPUTextureFormat format, WGPUTextureUsage usage, std::uint32_t samples = 1);

    /// The texture, or 1 × 1 zeros if it is absent.
    template <class T>
    [[nodiscard]] Words or_zeros(const Texture<T>& given) {
        const WGPUTextureFormat format = sizeof(T) == 1 ? WGPUTextureFormat_R32Uint : WGPUTextureFormat_R32Float;
        return given.empty() ? texture({1, 1}, format, WGPUTextureUsage_TextureBinding) : given.internal();
    }

    [[nodiscard]] WGPUShaderModule module(const Shader& shader);
    [[nodiscard]] Shared<WGPUBindGroup> group(WGPUBindGroupLayout layout, std::initializer_list<Binding> bindings);

    /// `bindings` are exactly those that the entry point uses.
    [[nodiscard]] Kernel bind(const Shader& shader, std::string_view entry, std::initializer_list<Binding> bindings);

    /// In workgroups of 8 × 8.
    void run(const Kernel& kernel, Size invocations);
    void run(const Shader& shader, std::string_view entry, Size invocations, std::initializer_list<Binding> bindings) {
        run(bind(shader, entry, bindings), invocations);
    }

    /// `buffer` has padded rows.
    void copy(const GpuBuffer& buffer, const Words& to, Rect samples);

    [[nodiscard]] Status submit();

    /// These submit first. `read` fills `out` from the start of a buffer, or with samples row after row.
    [[nodiscard]] Status wait();
    [[nodiscard]] Status read(const Words& words, Rect samples, std::span<std::byte> out);

    template <class Values>
    [[nodiscard]] Status read(const GpuBuffer& buffer, Values& out) {
        return read_bytes(buffer, std::as_writable_bytes(std::span{out}));
    }

private:
    [[nodiscard]] bool is_well();
    void push_scopes() const;
    void pop_scopes();
    void end_pass();
    [[nodiscard]] GpuBuffer make_buffer(std::uint64_t bytes, WGPUBufferUsage usage);
    [[nodiscard]] Status read_bytes(const GpuBuffer& buffer, std::span<std::byte> out);

    /// Submits, and gives the bytes of a buffer that was made to be read. They last as long as it does.
    [[nodiscard]] Result<const std::byte*> map(const GpuBuffer& staging, std::size_t bytes);

    Device owner_;
    DeviceState* state_;
    Status status_;
    Shared<WGPUCommandEncoder> encoder_;
    Shared<WGPUComputePassEncoder> pass_;
};

/// `texture` is there, and has the size and the device of `like`.
[[nodiscard]] Status require_texture(const char* name, const Words& texture, const Words& like);

} // namespace elevation::gpu::host
