#include "ops/segmentation/seams.hpp"

#include "core/views.hpp"
#include "ops/statistics/pieces.hpp"
#include "reference/disjoint_sets.hpp"
#include "reference/voxels.hpp"

namespace climg::segmentation {
namespace {

using engine::Tally;
using Words = std::span<const std::uint64_t>;

/// A report is the block's number, and then these lists, each after its length.
struct Report {
    Words firsts; ///< For each of its objects, the first pixel's index in the whole volume.
    Zyx<std::array<Words, 2>> faces; ///< The numbers in its first and last plane along each axis.
};

/// Adds a list, whose words `fill` pushes back.
template <class Fill> void add_list(Tally& tally, Fill fill) {
    const std::size_t start = tally.size();
    tally.push_back(0);
    fill();
    tally[start] = tally.size() - start - 1;
}

Words take_list(Words& words) {
    const Words list = words.subspan(1, words.front());
    words = words.subspan(1 + list.size());
    return list;
}

void add_face(Tally& tally, const reference::Labelling& labelling,
              std::span<const std::uint32_t> numbers, const Shape& shape, Axis axis, Index plane) {
    const Strides strides = dense_strides(shape, PixelType::uint8);
    const Axis down = axis == Axis::z ? Axis::y : Axis::z;
    const Axis across = axis == Axis::x ? Axis::y : Axis::x;
    const bool joins_down = labelling.joins_along(down);
    const bool joins_across = labelling.joins_along(across);
    for (Index row = 0; row < shape[down]; ++row) {
        const std::uint32_t* own = numbers.data() + plane * strides[axis] + row * strides[down];
        for (Index column = 0; column < shape[across]; ++column, own += strides[across]) {
            if (*own != 0 && (column == 0 || !joins_across || own[-strides[across]] != *own) &&
                (row == 0 || !joins_down || own[-strides[down]] != *own)) {
                tally.push_back(*own);
            }
        }
    }
}

} // namespace

Tally Seams::report(const Region& window, std::span<const std::uint32_t> numbers) const {
    const Position place = place_of(window);
    const Shape& shape = window.shape;
    Tally tally{number_of(place)};
    add_list(tally, [&] {
        std::uint32_t known = labelling_.of_holes ? 1 : 0;
        tally.resize(tally.size() + known);
        for (Index row = 0; row < shape.z * shape.y; ++row) {
            const std::uint32_t* first = numbers.data() + row * shape.x;
            for (Index x = 0; x < shape.x; ++x) {
                if (first[x] > known) {
                    statistics::expect_possible(first[x] == ++known);
                    const Position at = window.origin + row_position(shape, row);
                    tally.push_back(
                        static_cast<std::uint64_t>(reference::index_of(blocks_.whole, at) + x));
                }
            }
        }
    });
    for (const Axis axis : spatial_axes) {
        for (const bool last : {false, true}) {
            add_list(tally, [&] {
                if (place[axis] != (last ? blocks_.count(axis) - 1 : 0)) {
                    add_face(tally, labelling_, numbers, shape, axis, last ? shape[axis] - 1 : 0);
                }
            });
        }
    }
    return tally;
}

// The result starts with where each block's table starts, and where the last one ends.
Tally Seams::join(const Tally& reports) const {
    const auto count = static_cast<std::size_t>(blocks_.count());
    std::vector<Report> blocks(count);
    for (Words rest = reports; !rest.empty();) {
        Report& report = blocks[rest.front()];
        rest = rest.subspan(1);
        report.firsts = take_list(rest);
        for (auto& faces : report.faces) {
            faces = {take_list(rest), take_list(rest)};
        }
    }
    Tally tables{count + 1};
    for (const Report& report : blocks) {
        tables.push_back(tables.back() + report.firsts.size());
    }
    tables.resize(tables.back());

    // An object of a block is known by the place of its entry in the result.
    const auto entry = [&](std::size_t block, std::uint64_t number) {
        return tables[block] + number - 1;
    };
    reference::DisjointSets<std::uint64_t> objects(tables.size());
    for (std::size_t block = 0; block < count; ++block) {
        if (labelling_.of_holes) {
            objects.unite(entry(block, 1), entry(0, 1));
        }
        for (std::size_t i = 0; i < 3; ++i) {
            Position before = place_of(blocks_[static_cast<Index>(block)]);
            if (--before[spatial_axes[i]] >= 0) {
                const Words own = blocks[block].faces[i][0];
                const Words other = blocks[number_of(before)].faces[i][1];
                statistics::expect_possible(own.size() == other.size());
                for (std::size_t k = 0; k < own.size(); ++k) {
                    objects.unite(entry(block, own[k]), entry(number_of(before), other[k]));
                }
            }
        }
    }

    if (labelling_.of_holes) {
        for (std::uint64_t object = count + 1; object < tables.size(); ++object) {
            tables[object] = objects.find(object) != entry(0, 1) ? 1 : 0;
        }
        return tables;
    }
    std::vector<std::pair<std::uint64_t, std::uint64_t>> by_first_pixel;
    for (const Report& report : blocks) {
        for (const std::uint64_t first : report.firsts) {
            by_first_pixel.emplace_back(first, count + 1 + by_first_pixel.size());
        }
    }
    std::sort(by_first_pixel.begin(), by_first_pixel.end());
    std::uint64_t labels = 0;
    for (const auto& [first, object] : by_first_pixel) {
        std::uint64_t& label = tables[objects.find(object)];
        tables[object] = label = label != 0 ? label : ++labels;
    }
    if (labels > UINT32_MAX) {
        throw InvalidArgument(text("there are ", labels, " objects; labels end at ", UINT32_MAX));
    }
    return tables;
}

std::vector<std::uint32_t> Seams::table(const Tally& joined, const Region& window) const {
    const std::size_t block = number_of(place_of(window));
    std::vector<std::uint32_t> table{labelling_.of_holes ? 1U : 0U};
    table.insert(table.end(), joined.data() + joined[block], joined.data() + joined[block + 1]);
    return table;
}

Position Seams::place_of(const Region& window) const {
    Position place;
    for (const Axis axis : spatial_axes) {
        place[axis] = (window.origin[axis] + window.shape[axis] - 1) / blocks_.block[axis];
    }
    return place;
}

std::size_t Seams::number_of(const Position& place) const {
    return static_cast<std::size_t>(
        reference::index_of(blocks_.under({.shape = blocks_.whole}).shape, place));
}

} // namespace climg::segmentation
