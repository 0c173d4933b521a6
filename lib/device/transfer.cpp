#include "device/transfer.hpp"

#include "core/grid.hpp"
#include "core/parallel.hpp"
#include "core/views.hpp"
#include "device/memory.hpp"
#include "device/state.hpp"

#include <bit>

namespace climg::device {
namespace {

/// Eight threads with chunks of 4 MiB come near the pinned rate of an NVIDIA H100.
constexpr std::size_t largest_chunk = 4096 << 10;
constexpr int most_threads = 8;
/// Below this, starting a thread or a copy costs more than the bytes do.
constexpr std::size_t smallest_chunk = 512 << 10;

/// A tile cut into contiguous chunks, which threads take in turn.
template <class View> class Chunks {
public:
    Chunks(const HostPixels<View>& pixels, std::size_t budget) : pixels_(pixels) {
        const std::size_t bytes = pixels.tile.bytes();
        const std::size_t worth = pixels.concurrent ? bytes / (2 * smallest_chunk) : 1;
        threads = static_cast<int>(std::clamp<std::size_t>(worth, 1, most_threads));
        threads = threads > 1 ? std::min(threads, thread_count()) : 1;
        const auto slots = 2 * static_cast<std::size_t>(threads);
        const std::size_t pixel = size_of(pixels.tile.type);
        size = std::clamp(std::bit_floor(bytes / (2 * slots)), smallest_chunk, largest_chunk);
        size = std::max(pixel, std::min(size, std::bit_floor(budget / slots)));
        grid_ = contiguous_blocks(pixels.tile.shape, static_cast<Index>(size / pixel));
    }

    struct Chunk {
        Region region;
        std::size_t offset;
        std::size_t bytes;
    };

    std::optional<Chunk> next() {
        const Index number = next_++;
        if (number >= grid_.count()) {
            return std::nullopt;
        }
        const Region region = grid_[number];
        const Strides strides = dense_strides(grid_.whole, pixels_.tile.type);
        Index offset = 0;
        for (const Axis axis : all_axes) {
            offset += region.origin[axis] * strides[axis];
        }
        return Chunk{region, static_cast<std::size_t>(offset),
                     static_cast<std::size_t>(region.shape.pixels() * strides.x)};
    }

    void move(const Chunk& chunk, std::byte* memory) const {
        pixels_.move(chunk.region.origin,
                     View(memory, {.shape = chunk.region.shape, .type = pixels_.tile.type}));
    }

    int threads = 1;
    std::size_t size = 0;

private:
    const HostPixels<View>& pixels_;
    Grid grid_;
    std::atomic<Index> next_ = 0;
};

/// A chunk of pinned memory, and the copy that is using it.
class Slot {
public:
    Slot(Queue& queue, std::byte* memory) : queue_(queue), memory_(memory) {}
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() {
        if (copy_() != nullptr) {
            copy_.wait();
        }
    }

    /// The memory, once the device is done with it.
    std::byte* wait() {
        if (copy_() != nullptr) {
            queue_.wait_for("copy an image", std::exchange(copy_, {}));
        }
        return memory_;
    }

    template <class Enqueue>
    void start(Enqueue enqueue, const Buffer& buffer, std::size_t offset, std::size_t bytes) {
        check(enqueue(queue_.handle(), handle(buffer), CL_FALSE, offset, bytes, memory_, 0, nullptr,
                      &copy_()),
              "copy an image");
        check(clFlush(queue_.handle()), "copy an image");
    }

private:
    Queue& queue_;
    std::byte* memory_;
    cl::Event copy_;
};

/// Gives each thread two slots, so that it works on one while the device copies the other.
template <class View, class Work>
void stage(Device& device, Lane lane, const HostPixels<View>& pixels, std::size_t budget,
           Work work) {
    Chunks<View> chunks(pixels, budget);
    const int threads = device.quirks.thread_safe ? chunks.threads : 1;
    const SharedBuffer pinned =
        allocate_mapped(device, 2 * chunks.size * static_cast<std::size_t>(threads));
    in_parallel(threads, [&](int thread) {
        std::byte* memory = pinned->host + 2 * chunks.size * static_cast<std::size_t>(thread);
        Slot first(device.queue(lane), memory);
        Slot second(device.queue(lane), memory + chunks.size);
        work(chunks, &first, &second);
    });
    device.counters->add(&Statistics::bytes_staged, pixels.tile.bytes());
}

/// Whether one plain copy by the driver is the quickest way.
template <class View> bool copies_well(Device& device, const HostPixels<View>& pixels) {
    const std::size_t bytes = pixels.tile.bytes();
    return pixels.dense != nullptr &&
           (bytes <= smallest_chunk / 2 ||
            (!device.info.shares_memory && is_mapped(device, {pixels.dense, bytes})));
}

template <class View>
void move_mapped(Device& device, Lane lane, const Buffer& buffer, cl_map_flags flags,
                 const HostPixels<View>& pixels) {
    Queue& queue = device.queue(lane);
    void* memory = nullptr;
    try {
        queue.perform("map an image", [&](cl_command_queue native, cl_event* event) {
            cl_int status = CL_SUCCESS;
            memory = clEnqueueMapBuffer(native, handle(buffer), CL_TRUE, flags, 0,
                                        pixels.tile.bytes(), 0, nullptr, event, &status);
            return status;
        });
        move_directly(pixels, static_cast<std::byte*>(memory));
    } catch (...) {
        // The mapping may be sound, and only earlier work have failed.
        cl::Event unmapped;
        if (memory != nullptr) {
            unmapping(buffer, memory)(queue.handle(), &unmapped());
        }
        outcome(unmapped);
        throw;
    }
    if (lane == Lane::compute) {
        queue.post("unmap an image", unmapping(buffer, memory));
    } else {
        cl::Event unmapped;
        check(unmapping(buffer, memory)(queue.handle(), &unmapped()), "unmap an image");
        queue.wait_for("unmap an image", unmapped);
    }
}

} // namespace

template <class View> void move_directly(const HostPixels<View>& pixels, std::byte* memory) {
    if (!pixels.concurrent) {
        pixels.move({}, View(memory, pixels.tile));
        return;
    }
    Chunks<View> chunks(pixels, pixels.tile.bytes() * 2 * most_threads);
    in_parallel(chunks.threads, [&](int) {
        while (const auto chunk = chunks.next()) {
            chunks.move(*chunk, memory + chunk->offset);
        }
    });
}

template void move_directly(const Producer&, std::byte*);
template void move_directly(const Consumer&, std::byte*);

void upload(Device& device, Lane lane, const Producer& from, const Buffer& to, std::size_t budget) {
    const std::size_t bytes = from.tile.bytes();
    if (copies_well(device, from)) {
        device.queue(lane).perform("upload an image", [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueWriteBuffer(queue, handle(to), CL_TRUE, 0, bytes, from.dense, 0,
                                        nullptr, event);
        });
    } else if (device.info.shares_memory || from.in_one_piece) {
        move_mapped(device, lane, to, CL_MAP_WRITE_INVALIDATE_REGION, from);
    } else {
        stage(device, lane, from, budget, [&](auto& chunks, Slot* slot, Slot* other) {
            while (const auto chunk = chunks.next()) {
                chunks.move(*chunk, slot->wait());
                slot->start(clEnqueueWriteBuffer, to, chunk->offset, chunk->bytes);
                std::swap(slot, other);
            }
            slot->wait();
            other->wait();
        });
    }
    device.counters->add(&Statistics::bytes_uploaded, bytes);
}

void download(Device& device, Lane lane, const Buffer& from, const Consumer& to,
              std::size_t budget) {
    const std::size_t bytes = to.tile.bytes();
    if (copies_well(device, to)) {
        device.queue(lane).perform(
            "download an image", [&](cl_command_queue queue, cl_event* event) {
                return clEnqueueReadBuffer(queue, handle(from), CL_TRUE, 0, bytes, to.dense, 0,
                                           nullptr, event);
            });
    } else if (device.info.shares_memory || to.in_one_piece) {
        move_mapped(device, lane, from, CL_MAP_READ, to);
    } else {
        stage(device, lane, to, budget, [&](auto& chunks, Slot* slot, Slot* other) {
            const auto fetch = [&](Slot* into) {
                const auto chunk = chunks.next();
                if (chunk) {
                    into->start(clEnqueueReadBuffer, from, chunk->offset, chunk->bytes);
                }
                return chunk;
            };
            for (auto chunk = fetch(slot); chunk; std::swap(slot, other)) {
                const auto following = fetch(other);
                chunks.move(*chunk, slot->wait());
                chunk = following;
            }
        });
    }
    device.counters->add(&Statistics::bytes_downloaded, bytes);
}

} // namespace climg::device
