#include "engine/executor.hpp"

#include "core/views.hpp"
#include "engine/reach.hpp"
#include "engine/turns.hpp"
#include "engine/windows.hpp"

namespace climg::engine {
namespace {

using device::Lane;

/// The bytes of a tile's window.
std::uint64_t bytes_in(const device::Tile& tile) {
    return static_cast<std::uint64_t>(tile.shape().pixels()) * size_of(tile.type);
}

/// What a step reads and writes. An image that is two of its inputs is read from the cache the
/// second time.
std::uint64_t bytes_moved(const Step& step, Tiles inputs, const device::Tile& output) {
    const auto passes = static_cast<std::uint64_t>(step.passes);
    std::uint64_t bytes = (2 * passes - 1) * bytes_in(output);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (i == 0 || step.inputs[i] != step.inputs.front()) {
            bytes += (i == 0 ? passes : 1) * bytes_in(inputs[i]);
        }
    }
    return bytes + (step.scratch && !inputs.empty()
                        ? 2 * step.scratch(inputs.front().shape(), output.shape())
                        : 0);
}

class Executor {
public:
    Executor(Backend& backend, const Execution& execution)
        : backend_(backend), run_(execution), plan_(execution.plan),
          buffers_(backend.allocate(execution.tiling.buffer_sizes, execution.budget)) {}

    std::uint64_t run() {
        const bool loads =
            std::any_of(run_.inputs.begin(), run_.inputs.end(),
                        [](const Input& input) { return !std::holds_alternative<Placed>(input); });
        const bool stores = !std::holds_alternative<Placed>(run_.output);
        const Index count = run_.tile_count();
        if (count > 1 && (loads || stores)) {
            // The pool's buffers may still be in use by kernels, which only the compute lane sees.
            backend_.finish();
        }
        if (loads) {
            load(0, Lane::compute);
        }
        const std::launch policy = device::quirks_of(backend_.info()).thread_safe
                                       ? std::launch::async
                                       : std::launch::deferred;
        for (Index tile = 0; tile < count; ++tile) {
            Crew crew(policy);
            if (loads && tile + 1 < count) {
                crew.start([=, this] { load(tile + 1, Lane::upload); });
            }
            if (stores && tile > 0) {
                crew.start([=, this] { store(tile - 1, Lane::download); });
            }
            compute(tile);
            if (tile + 1 < count && (loads || stores || run_.report)) {
                backend_.finish();
                report(tile, 1);
            }
            crew.join();
        }
        if (stores) {
            store(count - 1, Lane::compute);
        }
        return bytes_planned_;
    }

private:
    [[nodiscard]] const Placed* in_place(const Node& node) const {
        if (node.id < plan_.input_count()) {
            return std::get_if<Placed>(&run_.inputs[node.id]);
        }
        return &node == &plan_.nodes().back() ? std::get_if<Placed>(&run_.output) : nullptr;
    }

    [[nodiscard]] const device::Buffer& buffer(const Node& node, Index tile) const {
        const auto choices = run_.tiling.buffers[node.id].value_or(std::array<std::size_t, 2>{});
        return *buffers_[choices[static_cast<std::size_t>(tile % 2)]];
    }

    /// Where a node's window is while a tile is computed.
    [[nodiscard]] device::Tile locate(const Node& node, const Region& window, Index tile) const {
        const PixelType type = plan_.stored(node.info.type);
        const Placed* placed = in_place(node);
        const Region held = placed != nullptr ? Region{.shape = node.info.shape} : window;
        return {.buffer = placed != nullptr ? placed->buffer.get() : &buffer(node, tile),
                .type = type,
                .strides = dense_strides(held.shape, PixelType::uint8),
                .window = held,
                .whole = node.info.shape};
    }

    void load(Index tile, Lane lane) const {
        const Windows windows = windows_for(plan_, run_.tile(tile));
        for (std::size_t id = 0; id < plan_.input_count(); ++id) {
            const Node& node = plan_.nodes()[id];
            if (const std::optional<Region>& window = windows[id];
                window && in_place(node) == nullptr) {
                backend_.upload(
                    lane,
                    producer(run_.inputs[id], node.info, plan_.stored(node.info.type), *window),
                    buffer(node, tile), run_.budget / 2);
            }
        }
    }

    void store(Index tile, Lane lane) const {
        const Node& node = plan_.nodes().back();
        backend_.download(
            lane, buffer(node, tile),
            consumer(run_.output, node.info, plan_.stored(node.info.type), run_.tile(tile)),
            run_.budget / 2);
    }

    void compute(Index tile) {
        const Windows windows = windows_for(plan_, run_.tile(tile));
        std::vector<device::Tile> located(windows.size());
        for (const Node& node : plan_.nodes()) {
            if (const std::optional<Region>& window = windows[node.id]) {
                located[node.id] = locate(node, *window, tile);
            }
        }
        const std::optional<std::size_t>& number_of_scratch = run_.tiling.scratch;
        const device::Buffer* scratch =
            number_of_scratch ? buffers_[*number_of_scratch].get() : nullptr;
        std::vector<device::Tile> inputs;
        for (std::size_t number = 0; number < plan_.steps().size(); ++number) {
            const Step& step = plan_.steps()[number];
            const std::size_t id = plan_.input_count() + number;
            const std::optional<Region>& window = windows[id];
            if (!window) {
                continue;
            }
            const std::vector<Region> parts = pieces(*window, step.output.shape);
            for (std::size_t part = 0; part < parts.size(); ++part) {
                inputs.clear();
                for (std::size_t i = 0; i < step.inputs.size(); ++i) {
                    inputs.push_back(
                        located[step.inputs[i]->id].crop(needed(step, i, parts[part])));
                }
                const auto pause = [&](double done) {
                    done = (static_cast<double>(part) + done) / static_cast<double>(parts.size());
                    report(tile, (static_cast<double>(number) + done) /
                                     static_cast<double>(plan_.steps().size()));
                };
                const device::Tile output = located[id].crop(parts[part]);
                bytes_planned_ += bytes_moved(step, inputs, output);
                backend_.run(step, inputs, output, scratch,
                             run_.report ? std::function<void(double)>(pause) : nullptr);
            }
        }
    }

    void report(Index tile, double done) const {
        if (run_.report) {
            run_.report((static_cast<double>(tile) + done) /
                        static_cast<double>(run_.tile_count()));
        }
    }

    Backend& backend_;
    const Execution& run_;
    const Planner& plan_;
    std::vector<device::SharedBuffer> buffers_;
    std::uint64_t bytes_planned_ = 0;
};

} // namespace

std::uint64_t execute(Backend& backend, const Execution& execution) {
    return execution.tile_count() > 0 ? Executor(backend, execution).run() : 0;
}

} // namespace climg::engine
