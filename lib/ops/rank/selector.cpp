#include "ops/rank/selector.hpp"

#include "core/border.hpp"
#include "core/pixel.hpp"
#include "ops/convolution/neighbourhood.hpp"
#include "reference/rank.hpp"

namespace climg::ops {

Selector::Selector(const Extremum& filter, double percent, PixelType stored)
    : bounds(bounds_of(filter)), cells(cells_of(filter)), type(stored), border(filter.border),
      fill(filter.fill) {
    const Index count = std::ssize(cells);
    for (Index nans = 0; nans <= (is_float(type) ? count : 0); ++nans) {
        ranks.push_back(static_cast<std::int32_t>(reference::rank_of(percent, count - nans)));
    }
}

device::Program Selector::program(const char* file, int group, int lanes) const {
    device::Program result(file, group, lanes);
    result.define("PIXEL", type).define("MAY_FILL", uses_fill(border));
    return result;
}

void Selector::launch(const device::Launcher& launcher, const device::Program& program,
                      const char* kernel, const device::Groups& groups, const device::Tile& input,
                      const device::Tile& output,
                      std::initializer_list<device::Argument> more) const {
    const Zyx<Index> size{bounds.size(0), bounds.size(1), bounds.size(2)};
    std::vector<device::Argument> arguments{input,
                                            output,
                                            border,
                                            {fill, type},
                                            launcher.ending(),
                                            device::as_xyz(bounds.first),
                                            device::as_xyz(size),
                                            device::Lookup(ranks)};
    arguments.insert(arguments.end(), more);
    launcher.launch(program, kernel, groups, arguments);
}

} // namespace climg::ops
