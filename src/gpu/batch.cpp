#include "batch.hpp"

#include <elevation/core/validate.hpp>

#include <algorithm>
#include <cstring>

namespace elevation::gpu::host {
namespace {

constexpr WGPUBufferUsage for_reading = WGPUBufferUsage_MapRead;

std::uint32_t whole(std::int32_t count) { return static_cast<std::uint32_t>(count); }

WGPUTexelCopyBufferInfo padded_rows(const GpuBuffer& buffer, Size size) {
    return {{0, 4 * whole(padded_width(size.width)), whole(size.height)}, buffer.get()};
}

WGPUTexelCopyTextureInfo start_of(const Words& words, Rect samples) {
    return {words.texture.get(), 0, {whole(samples.x0), whole(samples.y0), 0}, WGPUTextureAspect_All};
}

WGPUExtent3D extent_of(Size size) { return {whole(size.width), whole(size.height), 1}; }

/// The columns and rows of the tiles of `area`, with the corners around them.
Rect samples_in(const Words& words, Rect area) {
    const std::int32_t rim = words.placement == Placement::corners ? 1 : 0;
    const Rect tiles = area.clipped({0, 0, std::max(words.size.width - rim, 1), std::max(words.size.height - rim, 1)});
    return tiles.empty() ? tiles
                         : Rect{tiles.x0, tiles.y0, tiles.x1 + rim, tiles.y1 + rim}.clipped(Rect::of(words.size));
}

/// Calls `copy(cell, index)` for each of `samples`, row after row.
template <class Byte, class Copy>
void for_cells(Cells<Byte> cells, Rect samples, const Copy& copy) {
    std::size_t index = 0;
    for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
        for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
            copy(cells.south_row + (y * cells.stride + x) * cells.bytes, index++);
        }
    }
}

/// Large textures go to and fro in bands of rows, so that no buffer is over a limit.
template <class Copy>
Status for_bands(Rect samples, const Copy& copy) {
    constexpr std::int32_t rows = 256;
    std::vector<std::uint32_t> band;
    for (std::int32_t y = samples.y0; y < samples.y1; y += rows) {
        const Rect part = Rect{samples.x0, y, samples.x1, y + rows}.clipped(samples);
        band.resize(part.size().area());
        ELEVATION_TRY(copy(part, std::span{band}));
    }
    return {};
}

} // namespace

Binding::Binding(std::uint32_t number, const GpuBuffer& buffer) {
    entry.binding = number;
    entry.buffer = buffer.get();
    entry.size = WGPU_WHOLE_SIZE;
}

Binding::Binding(std::uint32_t number, const Words& words) {
    entry.binding = number;
    entry.textureView = words.view.get();
}

Batch::Batch(const Device& device) : owner_(device), state_(device.state_.get()) {
    if (state_ == nullptr) {
        status_ = Error{ErrorCode::invalid_argument, "there is no device: make one with Device::wrap or Device::open"};
        return;
    }
    push_scopes();
}

Batch::~Batch() {
    if (state_ != nullptr) {
        end_pass();
        pop_scopes();
    }
}

void Batch::push_scopes() const {
    wgpuDevicePushErrorScope(device(), WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(device(), WGPUErrorFilter_OutOfMemory);
}

void Batch::pop_scopes() {
    for (const ErrorCode code : {ErrorCode::out_of_memory, ErrorCode::invalid_argument}) {
        Reply reply;
        wgpuDevicePopErrorScope(device(),
                                reply.asked_by<WGPUPopErrorScopeCallbackInfo>(
                                    [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* to,
                                       void*) { Reply::at(to).give(type == WGPUErrorType_NoError, message); }));
        if (const bool accepted = reply.await(state_->instance.get()); is_well() && !accepted) {
            status_ = Error{code, code == ErrorCode::out_of_memory ? "the GPU is out of memory: " : "WebGPU refuses: ",
                            reply.message()};
        }
    }
}

bool Batch::is_well() {
    if (status_) {
        status_ = state_->loss.status();
    }
    return status_.ok();
}

Status Batch::status() {
    if (is_well()) {
        pop_scopes();
        push_scopes();
    }
    return status_;
}

void Batch::end_pass() {
    if (pass_) {
        wgpuComputePassEncoderEnd(pass_.get());
        pass_.reset();
    }
}

WGPUCommandEncoder Batch::encoder() {
    end_pass();
    if (!encoder_) {
        encoder_ = adopt(wgpuDeviceCreateCommandEncoder(device(), nullptr), wgpuCommandEncoderRelease);
    }
    return encoder_.get();
}

GpuBuffer Batch::make_buffer(std::uint64_t bytes, WGPUBufferUsage usage) {
    WGPUBufferDescriptor wanted{};
    wanted.usage = usage | WGPUBufferUsage_CopyDst;
    wanted.size = bytes;
    return is_well() ? adopt(wgpuDeviceCreateBuffer(device(), &wanted), wgpuBufferRelease) : nullptr;
}

GpuBuffer Batch::buffer(std::string_view what, std::uint64_t bytes, WGPUBufferUsage more_uses) {
    if (!is_well()) {
        return nullptr;
    }
    if (const std::uint64_t most = std::min(state_->limits.maxStorageBufferBindingSize, state_->limits.maxBufferSize);
        bytes > most) {
        status_ = Error{
            ErrorCode::too_large, "a buffer for ", what, " takes ", bytes, " bytes, over the device's limit of ", most};
    }
    return make_buffer(bytes, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | more_uses);
}

GpuBuffer Batch::grid(Size samples) {
    return buffer(Error{ErrorCode::too_large, samples, " samples"}.message(), std::uint64_t{4} * samples.area());
}

void Batch::write(const GpuBuffer& buffer, std::span<const std::byte> bytes) {
    if (is_well()) {
        wgpuQueueWriteBuffer(queue(), buffer.get(), 0, bytes.data(), bytes.size());
    }
}

Words Batch::texture(Size size, WGPUTextureFormat format, WGPUTextureUsage usage, std::uint32_t samples) {
    if (is_well() && size.empty()) {
        status_ = Error{ErrorCode::invalid_argument, "a texture of ", size, " has no samples"};
    }
    if (is_well() && whole(std::max(size.width, size.height)) > state_->limits.maxTextureDimension2D) {
        status_ = Error{ErrorCode::too_large,
                        "a texture of ",
                        size,
                        " is over the device's limit of ",
                        state_->limits.maxTextureDimension2D,
                        " a side"};
    }
    if (!is_well()) {
        return {};
    }
    const WGPUTextureDescriptor wanted{nullptr, {}, usage,  WGPUTextureDimension_2D, extent_of(size), format, 1,
                                       samples, 0,  nullptr};
    const Shared<WGPUTexture> made = adopt(wgpuDeviceCreateTexture(device(), &wanted), wgpuTextureRelease);
    if (!status()) {
        return {};
    }
    return {owner_, made, adopt(wgpuTextureCreateView(made.get(), nullptr), wgpuTextureViewRelease), size};
}

WGPUShaderModule Batch::module(const Shader& shader) {
    if (is_well() && !state_->modules.contains(shader.name)) {
        WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, text_for(shader.source)};
        const WGPUShaderModuleDescriptor wanted{&source.chain, text_for(shader.name)};
        const Shared<WGPUShaderModule> made =
            adopt(wgpuDeviceCreateShaderModule(device(), &wanted), wgpuShaderModuleRelease);
        if (status()) {
            state_->modules[shader.name] = made;
        }
    }
    return status_ ? state_->modules[shader.name].get() : nullptr;
}

Shared<WGPUBindGroup> Batch::group(WGPUBindGroupLayout layout, std::initializer_list<Binding> bindings) {
    std::vector<WGPUBindGroupEntry> entries;
    for (const Binding& binding : bindings) {
        entries.push_back(binding.entry);
    }
    const WGPUBindGroupDescriptor wanted{nullptr, {}, layout, entries.size(), entries.data()};
    return is_well() ? adopt(wgpuDeviceCreateBindGroup(device(), &wanted), wgpuBindGroupRelease) : nullptr;
}

Kernel Batch::bind(const Shader& shader, std::string_view entry, std::initializer_list<Binding> bindings) {
    WGPUComputePipelineDescriptor wanted{};
    wanted.label = text_for(entry);
    wanted.compute.module = module(shader);
    wanted.compute.entryPoint = text_for(entry);
    if (!is_well()) {
        return {};
    }
    Shared<WGPUComputePipeline>& pipeline = state_->kernels[{shader.name, entry}];
    if (!pipeline) {
        pipeline = adopt(wgpuDeviceCreateComputePipeline(device(), &wanted), wgpuComputePipelineRelease);
        if (!status()) {
            pipeline.reset();
            return {};
        }
    }
    const Shared<WGPUBindGroupLayout> layout =
        adopt(wgpuComputePipelineGetBindGroupLayout(pipeline.get(), 0), wgpuBindGroupLayoutRelease);
    return {pipeline.get(), group(layout.get(), bindings)};
}

void Batch::run(const Kernel& kernel, Size invocations) {
    if (!is_well()) {
        return;
    }
    if (!pass_) {
        pass_ = adopt(wgpuCommandEncoderBeginComputePass(encoder(), nullptr), wgpuComputePassEncoderRelease);
    }
    wgpuComputePassEncoderSetPipeline(pass_.get(), kernel.pipeline);
    wgpuComputePassEncoderSetBindGroup(pass_.get(), 0, kernel.bindings.get(), 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass_.get(), whole(invocations.width + 7) / 8,
                                             whole(invocations.height + 7) / 8, 1);
}

void Batch::copy(const GpuBuffer& buffer, const Words& to, Rect samples) {
    if (is_well()) {
        const WGPUTexelCopyBufferInfo rows = padded_rows(buffer, samples.size());
        const WGPUTexelCopyTextureInfo start = start_of(to, samples);
        const WGPUExtent3D extent = extent_of(samples.size());
        wgpuCommandEncoderCopyBufferToTexture(encoder(), &rows, &start, &extent);
    }
}

Status Batch::submit() {
    ELEVATION_TRY(status());
    const Shared<WGPUCommandBuffer> commands =
        adopt(wgpuCommandEncoderFinish(encoder(), nullptr), wgpuCommandBufferRelease);
    encoder_.reset();
    ELEVATION_TRY(status());
    WGPUCommandBuffer list[1]{commands.get()};
    wgpuQueueSubmit(queue(), 1, list);
    return status();
}

Result<const std::byte*> Batch::map(const GpuBuffer& staging, std::size_t bytes) {
    ELEVATION_TRY(submit());
    Reply reply;
    wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, bytes,
                       reply.asked_by<WGPUBufferMapCallbackInfo>(
                           [](WGPUMapAsyncStatus status, WGPUStringView message, void* to, void*) {
                               Reply::at(to).give(status == WGPUMapAsyncStatus_Success, message);
                           }));
    const bool is_mapped = reply.await(state_->instance.get());
    ELEVATION_TRY(status());
    if (!is_mapped) {
        return Error{ErrorCode::io, "nothing comes back from the GPU, whose device may be lost: ", reply.message()};
    }
    return static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging.get(), 0, bytes));
}

Status Batch::wait() {
    std::uint32_t word[1]{};
    return read(buffer("a word", sizeof word), word);
}

Status Batch::read_bytes(const GpuBuffer& buffer, std::span<std::byte> out) {
    if (out.empty()) {
        return submit();
    }
    const GpuBuffer staging = make_buffer(out.size(), for_reading);
    ELEVATION_TRY(status());
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), buffer.get(), 0, staging.get(), 0, out.size());
    const Result<const std::byte*> bytes = map(staging, out.size());
    ELEVATION_TRY(bytes);
    std::copy_n(*bytes, out.size(), out.data());
    return {};
}

Status Batch::read(const Words& words, Rect samples, std::span<std::byte> out) {
    const Size size = samples.size();
    const std::size_t row_bytes = std::size_t{4} * whole(size.width);
    const std::size_t stride = std::size_t{4} * whole(padded_width(size.width));
    const GpuBuffer staging = make_buffer(stride * whole(size.height), for_reading);
    ELEVATION_TRY(status());
    const WGPUTexelCopyTextureInfo start = start_of(words, samples);
    const WGPUTexelCopyBufferInfo rows = padded_rows(staging, size);
    const WGPUExtent3D extent = extent_of(size);
    wgpuCommandEncoderCopyTextureToBuffer(encoder(), &start, &rows, &extent);
    const Result<const std::byte*> bytes = map(staging, stride * whole(size.height));
    ELEVATION_TRY(bytes);
    for (std::size_t y = 0; y < whole(size.height); ++y) {
        std::copy_n(*bytes + y * stride, row_bytes, &out[y * row_bytes]);
    }
    return {};
}

Status require_texture(const char* name, const Words& texture, const Words& like) {
    if (!texture.texture) {
        return Error{ErrorCode::size_mismatch, name, " is absent"};
    }
    if (texture.size != like.size) {
        return Error{ErrorCode::size_mismatch, name, " is ", texture.size, ", and must be ", like.size};
    }
    if (texture.device.handle() != like.device.handle()) {
        return Error{ErrorCode::invalid_argument, name, " is on another device"};
    }
    return {};
}

Result<Words> make_words(const Device& device, Size size, Placement placement, bool holds_floats) {
    Batch batch{device};
    Words words = batch.texture(size, holds_floats ? WGPUTextureFormat_R32Float : WGPUTextureFormat_R32Uint,
                                WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                                    WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst);
    words.placement = placement;
    ELEVATION_TRY(batch.status());
    return words;
}

Status write_words(const Words& words, Cells<const std::byte> cells, Rect area) {
    ELEVATION_TRY(require_texture("the texture", words, words));
    ELEVATION_TRY(detail::require_shape("samples", cells.size, cells.stride, words.size));
    Batch batch{words.device};
    ELEVATION_TRY(batch.status());
    return for_bands(samples_in(words, area), [&](Rect part, std::span<std::uint32_t> band) -> Status {
        for_cells(cells, part, [&](const std::byte* cell, std::size_t index) {
            band[index] = static_cast<std::uint32_t>(*cell);
            if (cells.bytes == 4) {
                std::memcpy(&band[index], cell, 4);
            }
        });
        const WGPUTexelCopyTextureInfo start = start_of(words, part);
        const WGPUExtent3D extent = extent_of(part.size());
        const WGPUTexelCopyBufferLayout rows{0, 4 * extent.width, extent.height};
        ELEVATION_TRY(batch.status());
        wgpuQueueWriteTexture(batch.queue(), &start, band.data(), band.size_bytes(), &rows, &extent);
        return batch.submit();
    });
}

Status read_words(const Words& words, Cells<std::byte> out, Rect area) {
    ELEVATION_TRY(require_texture("the texture", words, words));
    ELEVATION_TRY(detail::require_shape("out", out.size, out.stride, words.size));
    Batch batch{words.device};
    ELEVATION_TRY(batch.status());
    return for_bands(samples_in(words, area), [&](Rect part, std::span<std::uint32_t> band) -> Status {
        ELEVATION_TRY(batch.read(words, part, std::as_writable_bytes(band)));
        for_cells(out, part, [&](std::byte* cell, std::size_t index) {
            *cell = static_cast<std::byte>(band[index]);
            if (out.bytes == 4) {
                std::memcpy(cell, &band[index], 4);
            }
        });
        return {};
    });
}

} // namespace elevation::gpu::host
