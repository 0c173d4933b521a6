#include "device/launch.hpp"

#include "core/pixel.hpp"
#include "device/compiler.hpp"

#include <chrono>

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

/// The longest run of at most `most` groups, from number `first` on, that is a block which every
/// driver's grid can hold.
Region part_from(const Shape& grid, Index first, Index most) {
    constexpr Index longest_side = 65535;
    Region part{{.z = first / grid.x / grid.y, .y = first / grid.x % grid.y, .x = first % grid.x}};
    for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
        part.shape[axis] = std::min({most, grid[axis] - part.origin[axis], longest_side});
        if (part.shape[axis] < grid[axis]) {
            break;
        }
        most /= grid[axis];
    }
    return part;
}

/// Work on resident images does not wait, except briefly while a kernel's pace is unknown.
bool may_wait_to_learn(Device& device, const Pace& pace) {
    return !pace.is_known() && !device.queue_is_shared && !device.queue(Lane::compute).is_busy();
}

auto launching(cl_kernel kernel, const Region& part, int group) {
    const std::array first{static_cast<cl_int>(part.origin.x), static_cast<cl_int>(part.origin.y),
                           static_cast<cl_int>(part.origin.z), 0};
    check(clSetKernelArg(kernel, 0, sizeof first, first.data()), "set a kernel's argument");
    const std::array<std::size_t, 3> local{static_cast<std::size_t>(group), 1, 1};
    const std::array global{static_cast<std::size_t>(part.shape.x) * local[0],
                            static_cast<std::size_t>(part.shape.y),
                            static_cast<std::size_t>(part.shape.z)};
    return [=](cl_command_queue queue, cl_event* event) {
        return clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global.data(), local.data(), 0,
                                      nullptr, event);
    };
}

/// The pixels that a tile skips after each frame, where it holds only some of a buffer's channels.
Index gap_between_frames(const Tile& tile) {
    return tile.shape().t > 1 ? tile.strides.t - tile.shape().c * tile.strides.c : 0;
}

} // namespace

Argument::Argument(const Tile& tile)
    : Argument(std::array<std::int64_t, 16>{
          tile.offset, tile.strides.c, tile.strides.z, tile.strides.y,      //
          tile.window.origin.x, tile.window.origin.y, tile.window.origin.z, //
          tile.shape().x, tile.shape().y, tile.shape().z,                   //
          tile.whole.x, tile.whole.y, tile.whole.z,                         //
          tile.shape().c, gap_between_frames(tile)}) {
    buffer_ = tile.buffer;
    // Half of the range is left for groups that overhang the tile.
    constexpr Index narrow = Index{1} << 30;
    wide_ = std::max(tile.shape().z * tile.strides.z, tile.shape().y * tile.strides.y) > narrow ||
            gap_between_frames(tile) != 0;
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
    const std::shared_ptr<Kernel> kernel =
        find_kernel(device_, ended_ != nullptr ? *ended_ : program, name, wide);
    Pace& pace = kernel->pace;
    Queue& queue = device_.queue(Lane::compute);

    const Shape grid{.z = groups.count[0], .y = groups.count[1], .x = groups.count[2]};
    const Index total = grid.pixels();
    const double work = std::max(groups.work, 1.0);
    const auto affordable = [&] {
        const double fewest = std::max(device_.info.compute_units, 1);
        return static_cast<Index>(std::clamp(pace.affordable() / work, fewest, 1e15));
    };
    // Parts begin in the middle, since a transform's edges may be mere fill and say little of its
    // pace. They go on to the end, and then from the start.
    const Index start = total > affordable() ? (grid.z / 2 * grid.y + grid.y / 2) * grid.x : 0;

    for (Index done = 0; done < total;) {
        const Index first = (start + done) % total;
        const Region part = part_from(grid, first, std::min(affordable(), total - done));
        const double part_work = work * static_cast<double>(part.shape.pixels());
        if (pause_) {
            // Little is ever queued, so that a run which is cancelled has little to wait for.
            for (bool due = done > 0; due || queue.wait_a_moment(); due = false) {
                pause_(static_cast<double>(done) / static_cast<double>(total));
            }
        }
        const bool timed = total - done > affordable() &&
                           (pause_ || may_wait_to_learn(device_, pace)) && queue.drain();

        // Bound for each part, since `pause_` runs the caller's code, which may launch too.
        forget_old_tables(device_);
        bind(device_, kernel->handle(), arguments);
        const auto began = std::chrono::steady_clock::now();
        queue.post(kernel->action, launching(kernel->handle(), part, program.group()),
                   pace.seconds_for(part_work));
        device_.counters->add(&Statistics::launches);
        if (timed && queue.drain() && kernel->has_run) {
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
            pace.record(part_work, taken.count());
        }
        kernel->has_run = true;
        done += part.shape.pixels();
    }
}

void Launcher::read(const Buffer& from, std::size_t offset, std::span<std::byte> to) const {
    Queue& queue = device_.queue(Lane::compute);
    while (pause_ && queue.wait_a_moment()) {
        pause_(1);
    }
    queue.perform("read a result", [&](cl_command_queue native, cl_event* event) {
        return clEnqueueReadBuffer(native, handle(from), CL_TRUE, offset, to.size(), to.data(), 0,
                                   nullptr, event);
    });
    device_.counters->add(&Statistics::bytes_downloaded, to.size());
}

void Launcher::write(std::span<const std::byte> from, const Buffer& to, std::size_t offset) const {
    Queue& queue = device_.queue(Lane::compute);
    queue.perform("write a result", [&](cl_command_queue native, cl_event* event) {
        return clEnqueueWriteBuffer(native, handle(to), CL_TRUE, offset, from.size(), from.data(),
                                    0, nullptr, event);
    });
    device_.counters->add(&Statistics::bytes_uploaded, from.size());
}

} // namespace climg::device
