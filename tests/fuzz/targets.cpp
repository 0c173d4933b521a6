#include "fuzz/targets.hpp"

#include "common/arguments.hpp"
#include "common/matrix_file.hpp"
#include "common/saved_text.hpp"
#include "core/channels.hpp"
#include "io/dialects/imagej.hpp"
#include "io/dialects/imagej_blocks.hpp"
#include "io/dialects/lsm.hpp"
#include "io/dialects/metamorph.hpp"
#include "io/dialects/micromanager.hpp"
#include "io/dialects/ome.hpp"
#include "io/dialects/scanimage.hpp"
#include "io/dialects/shaped.hpp"
#include "io/dialects/svs.hpp"
#include "io/reading/names.hpp"
#include "io/reading/page_order.hpp"
#include "ops/registry.hpp"
#include "ops/table_text.hpp"
#include "support/scratch.hpp"

#include <climg/context.hpp>
#include <climg/expression.hpp>
#include <climg/labels.hpp>
#include <climg/tiff.hpp>

#include <algorithm>
#include <set>

using namespace climg;

namespace {

/// Of a file of six pages. A companion's XML is what stands in place of its UUID.
io::Clues clues(std::uint16_t samples, std::string_view software = "") {
    const auto pages_of = [](std::uint16_t count) {
        return std::vector<io::Page>(
            6, {.format = {
                    .width = 6, .height = 5, .samples = count, .bits = 16, .sample_format = 1}});
    };
    static const std::array pages{pages_of(1), pages_of(3)};
    static const std::array<Index, 6> run{0, 1, 2, 3, 4, 5};
    return {.all = pages[samples > 1 ? 1 : 0],
            .run = run,
            .pixel_height = 0.001,
            .pixel_width = 0.5,
            .resolution_unit = Unit::cm,
            .software = std::string(software),
            .file_name = "a.tif",
            .xml_of = [](const io::Reference& file) { return file.uuid; }};
}

/// Whatever a parser accepts must be fit to write again, and place its planes within the image.
void check(const io::Images& images, const io::Clues& given) {
    for (const io::Metadata& image : images) {
        const Index planes = io::count_planes(image.dimensions);
        const io::PageOrder order(image, given.page(), io::Axes(""));
        const Shape& shape = order.shape();
        const auto last = order.locate({shape.t - 1, shape.c - 1, shape.z - 1});
        bool is_sound = last.page + 1 == static_cast<std::size_t>(planes);
        for (const io::Placement& placement : image.placements) {
            for (const io::Dimension& dimension : image.dimensions) {
                const Index index = placement.first[io::axis_of(dimension)];
                is_sound = is_sound && index >= 0 && index < dimension.size && placement.page >= 0;
            }
        }
        try {
            validate(image.spacing);
            validate_metadata({.frame_interval = image.frame_interval, .channels = image.channels});
        } catch (const InvalidArgument&) {
            is_sound = false;
        }
        if (!is_sound) {
            throw std::logic_error("the metadata is inconsistent");
        }
    }
}

template <auto Parse> void description(std::string_view input) {
    for (const io::Clues& each : {clues(1), clues(3)}) {
        check(Parse(input, each), each);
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

void imagej_blocks(std::string_view input) {
    const io::Bytes bytes = bytes_of(input);
    io::Metadata image{.dimensions = {{'Z', 2}, {'C', 2}}, .channels = {{}, {}}};
    const io::Tag blocks{.count = input.size(), .offset = tag(bytes, 1).offset};
    io::parse_imagej_blocks(bytes, tag(bytes, 0), blocks, clues(1), image);
    check({image}, clues(1));
}

void stk(std::string_view input) {
    const io::Bytes bytes = bytes_of(input);
    check({io::parse_stk(bytes, tag(bytes, 0), tag(bytes, 1), clues(1))}, clues(1));
}

void lsm(std::string_view input) {
    check(io::parse_lsm(bytes_of(input), 0, clues(3)), clues(3));
}

void scanimage(std::string_view input) {
    check(io::parse_scanimage(input, clues(1, input)), clues(1));
}

/// The file's start, with the summary, and then a line for each page.
void micromanager(std::string_view input) {
    const auto lines = split(input, '\n');
    const auto notes_on = [&](Index page) {
        return std::string(lines[std::min(static_cast<std::size_t>(page) + 1, lines.size() - 1)]);
    };
    check(io::parse_micromanager(bytes_of(input), notes_on, clues(1)), clues(1));
}

/// A line for each file of a folder, which must each get a place of their own.
void names(std::string_view input) {
    const auto lines = split(input, '\n');
    io::Paths files(lines.begin(), lines.end());
    io::sort_naturally(files);
    static_cast<void>(io::first_irregular(files));
    if (const auto counted = io::count_by_names(files)) {
        const std::set places(counted->places.begin(), counted->places.end());
        if (places.size() != files.size() ||
            *places.rbegin() >= io::count_planes(counted->dimensions)) {
            throw std::logic_error("the names are miscounted");
        }
    }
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

void weights(std::string_view input) {
    apps::parse_saved_weights(input);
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
            const io::Metadata pages{.dimensions = {{'T', 1}, {'Q', 2}, {'Z', 3}}};
            const io::PageOrder order(pages, clues(3).page(), io::Axes(value));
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
        {"imagej-blocks", imagej_blocks},
        {"lsm", lsm},
        {"matrix", matrix},
        {"metaseries", description<io::parse_metaseries>},
        {"micromanager", micromanager},
        {"names", names},
        {"ome", description<io::parse_ome>},
        {"options", options},
        {"scanimage", scanimage},
        {"shaped", description<io::parse_shaped>},
        {"stk", stk},
        {"svs", description<io::parse_svs>},
        {"table", table},
        {"tiff", tiff},
        {"weights", weights},
    };
    return targets;
}
