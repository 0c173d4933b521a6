#include "io/reading/stack.hpp"

#include "io/tiff/limits.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace climg::io {
namespace {

/// The indices along one dimension that stay. A channel without planes can go from anywhere, but a
/// slice or a frame only from the ends, since the others would no longer be evenly spaced.
std::vector<Index> indices_to_keep(const std::vector<Placed>& placed, Dimension dimension,
                                   Index stride) {
    std::set<Index> present;
    for (const auto& [plane, page] : placed) {
        present.insert(plane / stride % dimension.size);
    }
    std::vector<Index> kept(present.begin(), present.end());
    if (dimension.letter != 'C') {
        kept.resize(static_cast<std::size_t>(*present.rbegin() - *present.begin() + 1));
        std::iota(kept.begin(), kept.end(), *present.begin());
    }
    return kept;
}

template <class T>
void keep_entries(std::vector<T>& list, Index size, const std::vector<Index>& kept) {
    const std::vector<T> all = std::exchange(list, {});
    for (std::size_t i = 0; std::ssize(all) == size && i < kept.size(); ++i) {
        list.push_back(all[static_cast<std::size_t>(kept[i])]);
    }
}

void shrink_to_fit(Metadata& metadata, std::vector<Placed>& placed) {
    Index stride = 1;
    for (std::size_t i = metadata.dimensions.size(); i-- > 0;) {
        Dimension& dimension = metadata.dimensions[i];
        const std::vector<Index> kept = indices_to_keep(placed, dimension, stride);
        for (auto& [plane, page] : placed) {
            const Index index =
                std::lower_bound(kept.begin(), kept.end(), plane / stride % dimension.size) -
                kept.begin();
            plane = (plane / stride / dimension.size * std::ssize(kept) + index) * stride +
                    plane % stride;
        }
        if (dimension.letter == 'C' && std::ssize(kept) < dimension.size) {
            keep_entries(metadata.channel_names, dimension.size, kept);
            keep_entries(metadata.channels, dimension.size, kept);
        }
        dimension.size = std::ssize(kept);
        stride *= dimension.size;
    }
}

void check_pages(const Stack& stack) {
    const std::vector<Page>& pages = stack.pages;
    const Page& first = pages.front();
    for (std::size_t i = 0; i < pages.size(); ++i) {
        if (pages[i].format != first.format) {
            refuse("its planes differ in shape or type: plane 1 is ", first.format, ", but plane ",
                   i + 1, " is ", pages[i].format);
        }
    }
    std::uint64_t bytes = 0;
    for (const KnownFile& file : stack.files) {
        bytes += file.stamp.size;
    }
    const auto is_raw = [](const Page& page) { return page.raw_offset != 0 && !page.missing; };
    const std::uint64_t ratio =
        std::all_of(pages.begin(), pages.end(), is_raw) ? 16 : max_compression_ratio;
    if (first.raw_bytes() > (plausible_bytes + ratio * bytes) / pages.size()) {
        refuse("it promises ", pages.size(), " x ", format_bytes(first.raw_bytes()),
               " of pixels, which its ", format_bytes(bytes), " cannot hold");
    }
}

} // namespace

std::string fill_stack(Stack& stack, std::vector<Placed> placed) {
    const Index promised = count_planes(stack.metadata.dimensions);
    const Index present = std::ssize(placed);
    if (present == 0) {
        refuse("it holds none of the ", promised, " planes that its metadata promises");
    }
    if (present < promised) {
        shrink_to_fit(stack.metadata, placed);
    }
    const Index planes = count_planes(stack.metadata.dimensions);
    if (planes > present * max_planes_a_page) {
        refuse("its ", present, " pages are spread over ", planes, " planes; expected at most ",
               max_planes_a_page, " for each");
    }
    Page blank = placed.front().second;
    blank.missing = true;
    stack.pages.assign(static_cast<std::size_t>(planes), blank);
    for (const auto& [plane, page] : placed) {
        if (!std::exchange(stack.pages[static_cast<std::size_t>(plane)], page).missing) {
            refuse("its metadata places plane ", plane + 1, " twice");
        }
    }
    check_pages(stack);
    return present == promised
               ? ""
               : text(present, " of ", promised, " planes are there",
                      present < planes
                          ? text(", and 0 stands in for ", planes - present, " of the others")
                          : ", and only those are read");
}

} // namespace climg::io
