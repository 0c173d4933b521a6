#include "engine/blocks.hpp"

#include "engine/reach.hpp"
#include "engine/windows.hpp"

namespace climg::engine {
namespace {

Index pixels_in_both(const Region& a, const Region& b) {
    Index pixels = 1;
    for (const Axis axis : all_axes) {
        const Index end = std::min(a.origin[axis] + a.shape[axis], b.origin[axis] + b.shape[axis]);
        pixels *= std::max<Index>(end - std::max(a.origin[axis], b.origin[axis]), 0);
    }
    return pixels;
}

/// What the whole result needs of an input.
std::optional<Region> whole_window(const Planner& plan, std::size_t input) {
    return windows_for(plan, {.shape = plan.nodes().back().info.shape})[input];
}

} // namespace

Index Blocks::count_under(const Region& window) const {
    Index count = 0;
    for (const Region& piece : pieces(window, grid.whole)) {
        count += grid.under(piece).shape.pixels();
    }
    return count;
}

std::optional<Blocks> blocks_of(const Input& port, std::size_t input) {
    if (!std::holds_alternative<Source*>(port)) {
        return std::nullopt;
    }
    const Source& source = *std::get<Source*>(port);
    const ImageInfo& info = source.info();
    const Shape block = checked_block(source.block(), info.shape);
    if (block.pixels() == 1) {
        return std::nullopt;
    }
    const std::size_t bytes = ImageInfo{.shape = block, .type = info.type}.bytes();
    return Blocks{.input = input,
                  .grid = {info.shape, block},
                  .cached = static_cast<Index>(source.cached_bytes() / bytes)};
}

bool has_blocks(std::span<const Input> ports) {
    return std::any_of(ports.begin(), ports.end(),
                       [](const Input& port) { return blocks_of(port, 0).has_value(); });
}

Index count_decoded(const Planner& plan, const Grid& tiles, const Blocks& blocks) {
    if (const Index needed = count_needed(plan, blocks); needed <= blocks.cached) {
        return needed;
    }
    Index count = 0;
    std::optional<Region> remembered;
    for (Index number = 0; number < tiles.count(); ++number) {
        const std::optional<Region> window = windows_for(plan, tiles[number])[blocks.input];
        if (!window) {
            continue;
        }
        for (const Region& piece : pieces(*window, blocks.grid.whole)) {
            const Region read = blocks.grid.under(piece);
            const bool fits = read.shape.pixels() <= blocks.cached;
            count +=
                read.shape.pixels() - (fits && remembered ? pixels_in_both(read, *remembered) : 0);
            remembered = fits ? std::optional(read) : std::nullopt;
        }
    }
    return count;
}

Index count_needed(const Planner& plan, const Blocks& blocks) {
    const std::optional<Region> window = whole_window(plan, blocks.input);
    return window ? blocks.count_under(*window) : 0;
}

void spool(const Planner& plan, const Blocks& blocks, Source& source, const Output& copy,
           std::size_t bytes, const Progress& progress) {
    const std::optional<Region> window = whole_window(plan, blocks.input);
    if (!window) {
        return;
    }
    const ImageInfo& info = source.info();
    const Index block = blocks.grid.block.pixels();
    // More would be no quicker, and a run would take longer to notice that it is cancelled.
    constexpr Index plenty = Index{1} << 22;
    const Index room = std::clamp<Index>(static_cast<Index>(bytes / size_of(info.type)), 1,
                                         std::max(block, plenty));
    Image buffer = Image::uninitialized(
        {.shape = contiguous_blocks(info.shape, room).block, .type = info.type});
    const auto total = static_cast<double>(blocks.count_under(*window) * block);
    double done = 0;
    const auto pass_on = [&](const Region& part) {
        const ImageView pixels(buffer.bytes().data(), {.shape = part.shape, .type = info.type});
        source.read(part.origin, pixels);
        write(copy, info, part.origin, pixels);
        done += static_cast<double>(part.shape.pixels());
        progress(done / total);
    };
    const Index held = buffer.shape().pixels();
    for (const Region& piece : pieces(*window, info.shape)) {
        for_each_batch(blocks.grid, piece, held,
                       [&](const Region& batch) { for_each_contiguous(batch, held, pass_on); });
    }
}

} // namespace climg::engine
