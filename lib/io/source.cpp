#include "io/arrangement.hpp"
#include "io/page_reader.hpp"
#include "io/stack.hpp"

#include <climg/tiff.hpp>

#include <algorithm>

namespace climg {
namespace {

/// The file's spacing with the user's laid over it.
Spacing overridden(const ImageInfo& info, const PerAxis<Length>& given) {
    std::vector<std::optional<Length>> values;
    for (const Length& length : given.values()) {
        validate(Spacing{.x = length.value});
        if ((length.unit == Unit::pixel) != (given.values().back().unit == Unit::pixel)) {
            throw InvalidArgument("spacing has a unit on some axes only; expected all or none");
        }
        values.emplace_back(length);
    }
    Zyx<std::optional<Length>> lengths;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        lengths[i] = io::length_from(per_axis(info.spacing)[i], info.spacing.unit);
    }
    return io::spacing_from(
        spread(PerAxis<std::optional<Length>>(values), info.shape, lengths, "spacing"));
}

ImageInfo info_of(const io::Stack& stack, const io::Arrangement& arrangement) {
    const io::Page& page = stack.pages.front();
    ImageInfo info{.shape = arrangement.shape(),
                   .type = page.format.type(),
                   .spacing = stack.metadata.spacing};
    try {
        info.shape.validate();
    } catch (const InvalidArgument& error) {
        refuse(error.what());
    }
    info.rgb =
        page.rgb && arrangement.samples_are_channels() && info.shape.c == page.format.samples;
    if (std::ssize(stack.metadata.channel_names) == info.shape.c) {
        info.channel_names = stack.metadata.channel_names;
    }
    return info;
}

} // namespace

struct TiffSource::State {
    io::Stack stack;
    io::Arrangement arrangement;
    ImageInfo info;
    io::PageReader reader;

    State(io::Stack opened, const TiffReadOptions& options)
        : stack(std::move(opened)), arrangement(stack.metadata, stack.pages.front(), options.axes),
          info(info_of(stack, arrangement)), reader(stack.files, stack.pages, options.memory) {
        info.spacing = overridden(info, options.spacing);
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
    return state_->arrangement.z_is_assumed();
}

std::size_t TiffSource::working_memory() const {
    return state_->reader.working_memory();
}

void TiffSource::read(const Position& origin, const ImageView& pixels) {
    io::check_region(info(), origin, pixels);
    const Shape& shape = pixels.shape();
    const io::Arrangement& arrangement = state_->arrangement;
    for (Index t = 0; t < shape.t; ++t) {
        for (Index z = 0; z < shape.z; ++z) {
            for (Index c = 0, together = 1; c < shape.c; c += together) {
                const auto place = arrangement.locate({origin.t + t, origin.c + c, origin.z + z});
                const io::Page& page = state_->stack.pages[place.page];
                if (arrangement.samples_are_channels()) {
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
