#include "reference/label.hpp"

#include "reference/disjoint_sets.hpp"
#include "reference/voxels.hpp"

namespace climg::reference {
namespace {

bool is_on_border(const Position& at, const Shape& image) {
    const auto is_outermost = [&](Axis axis) {
        return image[axis] > 1 && (at[axis] == 0 || at[axis] == image[axis] - 1);
    };
    return std::any_of(spatial_axes.begin(), spatial_axes.end(), is_outermost) ||
           image.z * image.y * image.x == 1;
}

} // namespace

Links links_of(int connectivity, const Shape& image) {
    Links links = 0;
    for (const Neighbour& neighbour : neighbours(connectivity, image)) {
        links |= neighbour.number < itself ? 1U << neighbour.number : 0;
    }
    return links;
}

bool Labelling::joins_along(Axis axis) const {
    const int before = itself - (axis == Axis::x ? 1 : axis == Axis::y ? 3 : 9);
    return connectivity > 0 || (links >> before & 1) != 0;
}

std::vector<std::uint32_t> label(const Labelling& labelling, const InputWindow& part) {
    const Shape& shape = part.pixels.shape();
    const Ranks ranks(part.pixels.type());
    const Links links =
        labelling.connectivity > 0 ? links_of(labelling.connectivity, shape) : labelling.links;
    std::vector<Neighbour> earlier = neighbours(3, shape);
    std::erase_if(earlier, [links](const Neighbour& n) { return (links >> n.number & 1) == 0; });

    constexpr std::uint32_t outside = 1;
    DisjointSets<std::uint32_t> sets(labelling.of_holes ? 2 : 1);
    std::vector<std::uint32_t> numbers(static_cast<std::size_t>(shape.pixels()));
    const auto number_at = [&](const Position& at) -> std::uint32_t& {
        return numbers[static_cast<std::size_t>(index_of(shape, at))];
    };
    for_each_voxel(shape, [&](const Position& at) {
        const Key value = ranks.read(part.pixels.data(at));
        if ((value == ranks.zero) != labelling.of_holes) {
            return;
        }
        std::uint32_t own =
            labelling.of_holes && is_on_border(part.origin + at, part.whole) ? outside : 0;
        for (const Neighbour& neighbour : earlier) {
            const Position other = at + neighbour.step;
            if (holds(shape, other) && number_at(other) != 0 && number_at(other) != own &&
                ranks.read(part.pixels.data(other)) == value) {
                own = own == 0 ? number_at(other) : sets.unite(own, number_at(other));
            }
        }
        number_at(at) = own != 0 ? own : sets.add();
    });

    std::vector<std::uint32_t> finals(sets.size());
    for (std::uint32_t id = 1, count = 0; id < finals.size(); ++id) {
        finals[id] = sets.find(id) == id ? ++count : finals[sets.find(id)];
    }
    for (std::uint32_t& number : numbers) {
        number = finals[number];
    }
    return numbers;
}

} // namespace climg::reference
