#include "device/launch.hpp"

#include "core/grid.hpp"
#include "core/pixel.hpp"
#include "device/compiler.hpp"

namespace climg::device {
namespace {

cl_mem find_table(Device& device, std::span<const std::byte> bytes) {
    std::string content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (const auto found = device.tables.find(content); found != device.tables.end()) {
        return found->second();
    }
    cl_int status = CL_SUCCESS;
    cl::Buffer table(device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, content.size(),
                     content.data(), &status);
    check(status, "upload a table");
    device.table_bytes += content.size();
    return device.tables.emplace(std::move(content), std::move(table)).first->second();
}

/// Enqueued kernels keep their own tables alive.
void forget_old_tables(Device& device) {
    constexpr std::size_t most_tables = 256;
    constexpr std::size_t most_bytes = std::size_t{16} << 20;
    if (device.tables.size() > most_tables || device.table_bytes > most_bytes) {
        device.tables.clear();
        device.table_bytes = 0;
    }
}

void bind(Device& device, cl_kernel kernel, std::span<const Argument> arguments) {
    cl_uint index = 1;
    const auto set = [&](std::size_t size, const void* value) {
        check(clSetKernelArg(kernel, index++, size, value), "set a kernel's argument");
    };
    for (const Argument& argument : arguments) {
        if (argument.buffer() != nullptr || !argument.table().empty()) {
            cl_mem memory = argument.buffer() != nullptr ? handle(*argument.buffer())
                                                         : find_table(device, argument.table());
            set(sizeof(cl_mem), &memory);
        }
        if (!argument.value().empty()) {
            set(argument.value().size(), argument.value().data());
        }
    }
}

/// Cuts a launch into parts that no watchdog minds, and that every driver's grid can hold.
Grid split_launch(const Device& device, const Groups& groups) {
    // About 0.2 s, if a GPU's compute unit sustains 2.5e10 operations a second (a sixth of an
    // Apple M1's published peak), and a CPU core 1e10.
    const double per_unit = device.info.kind == DeviceKind::cpu ? 2e9 : 5e9;
    const double units = std::max(device.info.compute_units, 1);
    const double affordable =
        std::clamp(per_unit * units / std::max(groups.work, 1.0), units, 1e15);
    const Shape whole{.z = groups.count[0], .y = groups.count[1], .x = groups.count[2]};
    Grid grid = contiguous_blocks(whole, static_cast<Index>(affordable));
    constexpr Index longest_side = 65535;
    for (const Axis axis : spatial_axes) {
        grid.block[axis] = std::min(grid.block[axis], longest_side);
    }
    return grid;
}

} // namespace

Argument::Argument(const Tile& tile)
    : Argument(std::array<std::int64_t, 16>{
          tile.offset, tile.strides.c, tile.strides.z, tile.strides.y,      //
          tile.window.origin.x, tile.window.origin.y, tile.window.origin.z, //
          tile.shape().x, tile.shape().y, tile.shape().z,                   //
          tile.whole.x, tile.whole.y, tile.whole.z}) {
    buffer_ = tile.buffer;
    // Half of the range is left for groups that overhang the tile.
    constexpr Index narrow = Index{1} << 30;
    wide_ = std::max(tile.shape().z * tile.strides.z, tile.shape().y * tile.strides.y) > narrow;
}

Argument::Argument(const Scalar& value, PixelType type)
    : Argument(dispatch(type, [&]<class T>(T) { return Argument(saturate<T>(value)); })) {}

void Launcher::launch(const Program& program, const char* name, const Groups& groups,
                      std::span<const Argument> arguments) const {
    if (const int limit = device_.quirks.loop_limit; limit > 0 && groups.iterations > limit) {
        throw DeviceError(text("the kernel ", name, " needs loops of ", groups.iterations,
                               " iterations; this driver stops them after ", limit));
    }
    const bool wide =
        std::any_of(arguments.begin(), arguments.end(), std::mem_fn(&Argument::is_wide));
    const Grid parts = split_launch(device_, groups);
    const auto items = static_cast<std::size_t>(program.group());
    for (Index number = 0; number < parts.count(); ++number) {
        if (number > 0) {
            // Drivers batch what is enqueued together, and watchdogs time the batch.
            check(device_.queue(Lane::compute).flush(), "start the work");
            if (pause_) {
                pause_(static_cast<double>(number) / static_cast<double>(parts.count()));
            }
        }
        // Looked up for each part, since `pause` runs the caller's code, which may launch too.
        cl_kernel kernel = find_kernel(device_, program, name, wide)();
        forget_old_tables(device_);
        bind(device_, kernel, arguments);
        const auto [origin, count] = parts[number];
        const std::array first{static_cast<cl_int>(origin.x), static_cast<cl_int>(origin.y),
                               static_cast<cl_int>(origin.z), 0};
        check(clSetKernelArg(kernel, 0, sizeof first, first.data()), "set a kernel's argument");
        const std::array<std::size_t, 3> local{items, 1, 1};
        const std::array global{static_cast<std::size_t>(count.x) * items,
                                static_cast<std::size_t>(count.y),
                                static_cast<std::size_t>(count.z)};
        const cl_int status =
            clEnqueueNDRangeKernel(device_.queue(Lane::compute)(), kernel, 3, nullptr,
                                   global.data(), local.data(), 0, nullptr, nullptr);
        if (status != CL_SUCCESS) {
            check(status, text("launch the kernel ", name));
        }
        device_.counters->add(&Statistics::launches);
    }
}

} // namespace climg::device
