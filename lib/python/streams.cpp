#include "core/axes.hpp"
#include "core/views.hpp"
#include "engine/ports.hpp"
#include "python/binding.hpp"

#include <algorithm>
#include <deque>

namespace climg::python {
namespace {

void swap_bytes(const ImageView& pixels) {
    const Shape& shape = pixels.shape();
    const std::size_t size = size_of(pixels.type());
    for (Index row = 0; row < shape.pixels() / shape.x; ++row) {
        for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
            std::reverse(pixels.data(at), pixels.data(at) + size);
        }
    }
}

class PiecesSource final : public Source {
public:
    explicit PiecesSource(const Pieces& pieces) : pieces_(pieces) {}

    [[nodiscard]] const ImageInfo& info() const override { return pieces_.info; }

    void read(const Position& origin, const ImageView& pixels) override {
        // Under a wrapping border, a tile's window can span a gap that no result depends on.
        if (copy_blocks(origin, pixels) < pixels.shape().pixels()) {
            const std::uint64_t zero = 0;
            copy_serially(ConstImageView(&zero, pixels.info(), Strides{}), pixels);
            copy_blocks(origin, pixels);
        }
    }

private:
    /// Returns how many pixels were found.
    Index copy_blocks(const Position& origin, const ImageView& pixels) const {
        Index found = 0;
        for (const auto& [start, block] : pieces_.blocks) {
            const ImageView view = block.view();
            Region from;
            Region to;
            for (const Axis axis : all_axes) {
                const Index first = std::max(start[axis], origin[axis]);
                const Index end =
                    std::min(start[axis] + view.shape()[axis], origin[axis] + pixels.shape()[axis]);
                from.origin[axis] = first - start[axis];
                to.origin[axis] = first - origin[axis];
                from.shape[axis] = to.shape[axis] = std::max<Index>(end - first, 0);
            }
            if (to.shape.pixels() > 0) {
                copy(view.crop(from), pixels.crop(to));
                if (block.swapped()) {
                    swap_bytes(pixels.crop(to));
                }
                found += to.shape.pixels();
            }
        }
        return found;
    }

    const Pieces& pieces_;
};

class ViewSink final : public Sink {
public:
    explicit ViewSink(ImageView view) : view_(std::move(view)) {}

    void open(const ImageInfo& info) override { engine::check_output(view_, info); }

    void write(const Position& origin, const ConstImageView& pixels) override {
        copy(pixels, view_.crop({origin, pixels.shape()}));
    }

    void commit() override {}

private:
    ImageView view_;
};

} // namespace

std::unique_ptr<Source> to_source(const Pieces& pieces) {
    return std::make_unique<PiecesSource>(pieces);
}

void run_in_pieces(const Context& context, const Operation& operation,
                   const std::vector<Pieces>& inputs, const ImageView& output,
                   const RunOptions& options) {
    std::deque<PiecesSource> sources(inputs.begin(), inputs.end());
    ViewSink sink(output);
    context.run(operation,
                std::vector<std::reference_wrapper<Source>>(sources.begin(), sources.end()), sink,
                options);
}

} // namespace climg::python
