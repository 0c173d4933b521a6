#include "io/reading/page_order.hpp"
#include "io/reading/page_reader.hpp"
#include "io/reading/stack.hpp"

#include <climg/tiff.hpp>

#include <algorithm>

namespace climg {
namespace {

ImageInfo info_of(const io::Stack& stack, const io::PageOrder& order) {
    const io::Page& page = stack.pages.front();
    ImageInfo info{
        .shape = order.shape(), .type = page.format.type(), .spacing = stack.metadata.spacing};
    try {
        info.shape.validate();
    } catch (const InvalidArgument& error) {
        refuse(error.what());
    }
    info.rgb = page.rgb && order.samples_are_channels() && info.shape.c == page.format.samples;
    if (std::ssize(stack.metadata.channel_names) == info.shape.c) {
        info.channel_names = stack.metadata.channel_names;
    }
    return info;
}

} // namespace

struct TiffSource::State {
    io::Stack stack;
    io::PageOrder order;
    ImageInfo info;
    io::PageReader reader;

    State(io::Stack opened, const TiffReadOptions& options)
        : stack(std::move(opened)), order(stack.metadata, stack.pages.front(), options.axes),
          info(info_of(stack, order)), reader(stack.files, stack.pages, options.memory) {
        const auto& given = options.spacing.values();
        info.spacing =
            override_spacing(info, std::vector<std::optional<Length>>(given.begin(), given.end()));
    }
};

TiffSource::TiffSource(const std::filesystem::path& path, const TiffReadOptions& options) {
    io::check_axes(options.axes);
    std::error_code left_to_open_file;
    io::Stack stack = is_directory(path, left_to_open_file) ? io::open_folder(path, options)
                                                            : io::open_file(path, options);
    state_ = naming_file("read", path,
                         [&] { return std::make_unique<State>(std::move(stack), options); });
}

TiffSource::TiffSource(TiffSource&&) noexcept = default;
TiffSource& TiffSource::operator=(TiffSource&&) noexcept = default;
TiffSource::~TiffSource() = default;

const ImageInfo& TiffSource::info() const {
    return state_->info;
}

bool TiffSource::z_is_assumed() const {
    return state_->order.z_is_assumed();
}

std::size_t TiffSource::working_memory() const {
    return state_->reader.working_memory();
}

// Pages may each be cut their own way. The largest cut decides, since it costs most to repeat.
Shape TiffSource::block() const {
    const Axis samples = state_->order.axis_of_samples();
    Shape block;
    for (const io::Page& page : state_->stack.pages) {
        block[samples] = std::max(block[samples], page.chunk.c);
        block.y = std::clamp(page.chunk.y, block.y, page.format.height);
        block.x = std::clamp(page.chunk.x, block.x, page.format.width);
    }
    return block;
}

void TiffSource::read(const Position& origin, const ImageView& pixels) {
    io::check_region(info(), origin, pixels);
    const Shape& shape = pixels.shape();
    const io::PageOrder& order = state_->order;
    for (Index t = 0; t < shape.t; ++t) {
        for (Index z = 0; z < shape.z; ++z) {
            for (Index c = 0, together = 1; c < shape.c; c += together) {
                const auto place = order.locate({origin.t + t, origin.c + c, origin.z + z});
                const io::Page& page = state_->stack.pages[place.page];
                if (order.samples_are_channels()) {
                    together = std::min(shape.c - c, page.format.samples - place.sample);
                }
                state_->reader.read(
                    page, {.c = place.sample, .y = origin.y, .x = origin.x},
                    pixels.crop({{t, c, z}, {.c = together, .y = shape.y, .x = shape.x}}));
            }
        }
    }
}

Image read_tiff(const std::filesystem::path& path, const TiffReadOptions& options,
                Allocator allocator) {
    TiffSource source(path, options);
    Image image = Image::uninitialized(source.info(), std::move(allocator));
    source.read({}, image);
    return image;
}

} // namespace climg
