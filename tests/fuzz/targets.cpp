#include "fuzz/targets.hpp"

#include "common/arguments.hpp"
#include "common/matrix_file.hpp"
#include "common/saved_text.hpp"
#include "io/dialects/imagej.hpp"
#include "io/dialects/metamorph.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/shaped.hpp"
#include "io/reading/page_order.hpp"
#include "ops/registry.hpp"
#include "ops/table_text.hpp"
#include "support/scratch.hpp"

#include <climg/context.hpp>
#include <climg/expression.hpp>
#include <climg/labels.hpp>
#include <climg/tiff.hpp>

#include <algorithm>

using namespace climg;

namespace {

io::Clues clues(std::uint16_t samples) {
    return {.page = {.format = {.width = 6, .height = 5, .samples = samples, .bits = 8}},
            .pages = 6,
            .pixel_height = 0.001,
            .pixel_width = 0.5,
            .resolution_unit = Unit::cm,
            .file_name = "a.tif",
            .series = 0};
}

/// Whatever a parser accepts must have a sound voxel size, and a page for its last plane.
void check(const io::Metadata& metadata, const io::Page& page) {
    const Index planes = io::count_planes(metadata.dimensions);
    const io::PageOrder order(metadata, page, "");
    const Shape& shape = order.shape();
    const auto last = order.locate({shape.t - 1, shape.c - 1, shape.z - 1});
    const auto sizes = per_axis(metadata.spacing);
    if (last.page + 1 != static_cast<std::size_t>(planes) ||
        !std::all_of(sizes.begin(), sizes.end(), [](auto size) { return size.value_or(1) > 0; })) {
        throw std::logic_error("the metadata is inconsistent");
    }
}

template <auto Parse> void description(std::string_view input) {
    for (const io::Clues& each : {clues(1), clues(3)}) {
        if (const auto metadata = Parse(input, each)) {
            check(*metadata, each.page);
        }
    }
}

io::Bytes bytes_of(std::string_view input) {
    return {.fetch = [input](std::uint64_t offset, std::uint64_t size) {
        require_within(input.size(), offset, size, "metadata");
        return std::string(input.substr(offset, size));
    }};
}

/// The input starts with the count and the offset of two tags, in a byte each.
io::Tag tag(const io::Bytes& bytes, std::uint64_t index) {
    return {.count = bytes.number(2 * index, 1), .offset = bytes.number(2 * index + 1, 1)};
}

void imagej_labels(std::string_view input) {
    const io::Bytes bytes = bytes_of(input);
    io::parse_imagej_labels(bytes, tag(bytes, 0), tag(bytes, 1), {{'Z', 2}, {'C', 2}});
}

void stk(std::string_view input) {
    const io::Bytes bytes = bytes_of(input);
    check(io::parse_stk(bytes, tag(bytes, 0), tag(bytes, 1), clues(1)), clues(1).page);
}

/// A whole file, of which the two far corners are read.
void tiff(std::string_view input) {
    static const ScratchFolder folder;
    write_file(folder / "a.tif", std::string(input));
    TiffSource source(folder / "a.tif");
    if (source.working_memory() > (std::size_t{64} << 20)) {
        return; // A run would refuse it under such a budget.
    }
    Shape corner;
    Position far;
    for (const Axis axis : all_axes) {
        corner[axis] = std::min<Index>(source.info().shape[axis], axis < Axis::y ? 2 : 19);
        far[axis] = source.info().shape[axis] - corner[axis];
    }
    Image pixels(corner, source.info().type);
    source.read({}, pixels);
    source.read(far, pixels);
}

void matrix(std::string_view input) {
    apps::parse_saved_matrix(input);
}

void table(std::string_view input) {
    const Paint paint{ops::parse_table(apps::decode_saved_text(input, "the table")), "area"};
    const std::array<std::uint32_t, 3> labels{0, 1, 2};
    static_cast<void>(
        Context("reference").run(paint, ConstImageView(labels.data(), Shape{.x = 3})));
}

/// Whatever parses must give the same pixels fused and unfused.
void expression(std::string_view words) {
    const Variables variables{{"a", input(0)}, {"b", input(1)}, {"c", input(2)}, {"gain", 1.5}};
    const Expression parsed = parse_expression(words, variables);
    const std::array<std::uint16_t, 3> a{0, 7, 65535};
    const std::array<std::int64_t, 2> b{-3, std::numeric_limits<std::int64_t>::max()};
    const float c = 0.5F;
    const std::vector<ConstImageView> images{
        {a.data(), Shape{.x = 3}}, {b.data(), Shape{.y = 2}}, {&c, Shape{}}};
    const Context context("reference");
    const auto pixels = [&](bool fused) {
        const Image result = context.run(Calc{.expression = parsed, .fused = fused}, images);
        return std::vector(result.bytes().begin(), result.bytes().end());
    };
    if (pixels(true) != pixels(false)) {
        throw std::logic_error("fusing changed the result");
    }
}

/// An operation's name, then a line `option=value` for each option.
void options(std::string_view input) {
    const auto lines = split(trim(input), '\n');
    ImageInfo image{.shape = {.z = 5, .y = 6, .x = 7}, .spacing = {0.3, 0.1, 0.1, Unit::um}};
    ops::Example typed;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::string name(line.substr(0, line.find('=')));
        const std::string_view value = line.substr(std::min(name.size() + 1, line.size()));
        if (name == "memory") {
            apps::parse_bytes(value, name);
        } else if (name == "axes") {
            io::check_axes(value);
            const io::Metadata pages{.dimensions = {{'T', 1}, {'Q', 2}, {'Z', 3}}};
            const io::PageOrder order(pages, clues(3).page, value);
            image.shape = order.shape();
        } else {
            typed[name] = value;
        }
    }
    const ops::Entry& entry = ops::find_entry(lines.front());
    static_cast<void>(entry.make(entry.parse(typed)).output(image));
}

} // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
    static const std::map<std::string, FuzzTarget> targets{
        {"expression", expression},
        {"imagej", description<io::parse_imagej>},
        {"imagej-labels", imagej_labels},
        {"matrix", matrix},
        {"metaseries", description<io::parse_metaseries>},
        {"ome", description<io::parse_ome>},
        {"options", options},
        {"shaped", description<io::parse_shaped>},
        {"stk", stk},
        {"table", table},
        {"tiff", tiff},
    };
    return targets;
}
