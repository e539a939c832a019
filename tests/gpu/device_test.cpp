#include "gpu/devices.hpp"

#include <cstdio>

namespace elevation::test {

EngineDevice::EngineDevice() {
    WGPUInstance instance = wgpuCreateInstance(nullptr);
    const auto answer = [instance](const auto& ask) {
        std::optional<void*> given;
        ask(&given);
        while (!given) {
            wgpuInstanceProcessEvents(instance);
        }
        REQUIRE(*given != nullptr);
        return *given;
    };
    const auto keep = [](auto, auto made, WGPUStringView, void* to, void*) {
        *static_cast<std::optional<void*>*>(to) = made;
    };
    INFO("these tests need a WebGPU adapter, such as lavapipe");
    WGPUAdapter adapter = static_cast<WGPUAdapter>(answer([&](void* to) {
        wgpuInstanceRequestAdapter(instance, nullptr,
                                   {nullptr, WGPUCallbackMode_AllowProcessEvents, keep, to, nullptr});
    }));
    WGPUDeviceDescriptor wanted{};
    wanted.deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowProcessEvents,
                                     [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView, void* wrapped, void*) {
                                         static_cast<gpu::Device*>(wrapped)->note_lost("the engine says so");
                                     },
                                     &device, nullptr};
    WGPUDevice handle = static_cast<WGPUDevice>(answer([&](void* to) {
        wgpuAdapterRequestDevice(adapter, &wanted, {nullptr, WGPUCallbackMode_AllowProcessEvents, keep, to, nullptr});
    }));
    device = must(gpu::Device::wrap(instance, handle));
    wgpuDeviceRelease(handle);
    wgpuAdapterRelease(adapter);
    wgpuInstanceRelease(instance);
}

const gpu::Device& shared_device() {
    // Never released: a driver may be gone by the time that statics are destroyed.
    static const EngineDevice* const engine = new EngineDevice;
    return engine->device;
}

TEST_CASE("With no adapter or no device, the error says so") {
#if !defined(__APPLE__)
    CHECK(
        fails(gpu::Device::open({.backend = WGPUBackendType_Metal}), ErrorCode::unsupported, "WebGPU has no adapter"));
#endif
    CHECK(fails(gpu::Device::wrap(shared_device().instance(), nullptr), ErrorCode::invalid_argument, "device is null"));
    CHECK(fails(gpu::Texture<float>::create({}, {4, 4}), ErrorCode::invalid_argument, "there is no device"));
    CHECK(fails(gpu::Water{}.step(), ErrorCode::invalid_argument, "Water::create"));
    CHECK(fails(gpu::Ground{}.prepare({}), ErrorCode::invalid_argument, "Ground::create"));
    CHECK(fails(gpu::measure_slope({}, 1, {}), ErrorCode::size_mismatch, "heights is absent"));
}

TEST_CASE("Once a device is lost, every call says so and changes nothing") {
    const EngineDevice engine;
    const gpu::Device own = must(gpu::Device::open());
    std::printf("The adapter is %s.\n", own.adapter_name());
    for (const gpu::Device& device : {own, engine.device}) {
        Map map = hills_with_gaps(1, {20, 20}, 0);
        const CornerLayer<float> before = must(CornerLayer<float>::copy_of(map.smooth));
        const gpu::Texture<float> heights = must(gpu::Texture<float>::copy_of(device, map.smooth));
        const gpu::Texture<float> out = must(gpu::Texture<float>::create(device, heights.size()));
        WaterSimulation simulation = must(WaterSimulation::create(map));
        gpu::Water water = must(gpu::Water::create(device, simulation));
        gpu::Ground ground = must(gpu::Ground::create(heights, must(LodTree::create(map.surface()))));
        must(water.step(3));
        must(ground.prepare({}));
        must(device.wait());
        CHECK(fails(gpu::measure_slope(heights, 1, on_gpu(map.smooth)), ErrorCode::invalid_argument, "another device"));

        wgpuDeviceDestroy(device.handle());
        const auto is_lost = [](const auto& outcome) { return fails(outcome, ErrorCode::io, "device is lost"); };
        CHECK(is_lost(water.step()));
        CHECK(is_lost(water.read(simulation)));
        CHECK(is_lost(device.wait()));
        CHECK(is_lost(heights.write(map.smooth)));
        CHECK((is_lost(heights.write(map.smooth, {})) && is_lost(heights.read(map.smooth, {}))));
        CHECK(is_lost(gpu::sculpt(heights, {.heights = map.smooth}, {.centre = {900, 9}})));
        CHECK(is_lost(ground.prepare({})));
        CHECK(is_lost(ground.render({8, 8})));
        CHECK(is_lost(gpu::sculpt(heights, {.heights = map.smooth}, {.centre = {9, 9}})));
        CHECK(is_lost(gpu::measure_slope(heights, 1, out)));
        CHECK(is_lost(gpu::ContourSegments::create(heights)));
        CHECK(is_lost(gpu::Texture<float>::create(device, {4, 4})));
        CHECK(simulation.steps_taken() == 0);
        CHECK(worst_error(map.smooth.cells(), before.cells()) == 0);
    }
}

TEST_CASE("A map over the device's limits is refused with both numbers") {
    CHECK(fails(gpu::Texture<float>::create(shared_device(), {8193, 2}), ErrorCode::too_large,
                "8193 x 2 is over the device's limit of 8192"));
    CHECK(fails(gpu::Texture<float>::create(shared_device(), {0, 2}), ErrorCode::invalid_argument, "no samples"));
    const Size size{8192, 4097};
    CHECK(fails(gpu::find_flow_directions(blank_texture(size), blank_texture<std::uint8_t>(size)), ErrorCode::too_large,
                "8192 x 4097 samples takes 134250496 bytes, over the device's limit of 134217728"));
    must(shared_device().wait());
}

TEST_CASE("A texture takes and gives any rectangle of any grid") {
    const Size size{70, 300};
    Layer<std::uint8_t> bytes = must(Layer<std::uint8_t>::create(size));
    detail::Random random{5};
    std::ranges::generate(bytes.cells(), [&] { return static_cast<std::uint8_t>(random.between(1, 255)); });
    for (const Placement placement : {Placement::corners, Placement::tile_centres}) {
        const auto texture = must(gpu::Texture<std::uint8_t>::create(shared_device(), size, placement));
        must(texture.write(bytes.grid().flipped(), {3, 10, 99, 280}));
        Layer<std::uint8_t> back = must(Layer<std::uint8_t>::create(size));
        must(texture.read(back.grid().flipped(), {-5, 0, 68, 999}));
        const Rect both = placement == Placement::corners ? Rect{3, 10, 69, 281} : Rect{3, 10, 68, 280};
        std::int32_t wrong = 0;
        for (std::int32_t i = 0; i < size.width * size.height; ++i) {
            const Tile at{i % size.width, i / size.width};
            wrong += back.grid().flipped()[at] != (both.contains(at) ? bytes.grid().flipped()[at] : 0) ? 1 : 0;
        }
        CHECK(wrong == 0);
        CHECK(fails(texture.write(bytes.grid().window({0, 0, 5, 5})), ErrorCode::size_mismatch, "samples"));
    }
}

} // namespace elevation::test
