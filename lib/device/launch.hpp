#pragma once

#include "device/ending.hpp"
#include "device/program.hpp"
#include "device/tile.hpp"

#include <climg/border.hpp>

#include <array>
#include <cstring>
#include <functional>
#include <span>
#include <type_traits>

namespace climg::device {

/// Numbers that a kernel reads through a `global const` pointer. They are uploaded once, and
/// recognised by their content after that.
struct Lookup {
    template <class T>
    explicit Lookup(const std::vector<T>& values) : bytes(std::as_bytes(std::span(values))) {}

    std::span<const std::byte> bytes;
};

/// What a kernel is called with. A Tile fills two parameters, the pointer and a `Tile`. Scalars
/// and std::arrays go by value; structs never do, because some drivers mishandle them.
class Argument {
public:
    Argument(const Buffer& buffer) : buffer_(&buffer) {}
    Argument(const Lookup& table) : table_(table.bytes) {}
    Argument(const Tile& tile);
    Argument(Border border) : Argument(static_cast<std::int32_t>(border)) {}
    template <Pixel T> Argument(T value) : Argument(std::array{value}) {}
    template <Pixel T, std::size_t N>
    Argument(const std::array<T, N>& vector) : size_(sizeof vector) {
        static_assert(sizeof vector <= sizeof value_ && N != 3);
        std::memcpy(value_.data(), vector.data(), size_);
    }
    /// A number as a pixel of a type that is only known at run time.
    Argument(const Scalar& value, PixelType type);

    /// Whether it is a tile with too many pixels in a volume for 32-bit offsets, or with gaps
    /// between frames.
    [[nodiscard]] bool is_wide() const { return wide_; }
    [[nodiscard]] const Buffer* buffer() const { return buffer_; }
    [[nodiscard]] std::span<const std::byte> table() const { return table_; }
    [[nodiscard]] std::span<const std::byte> value() const { return {value_.data(), size_}; }

private:
    const Buffer* buffer_ = nullptr;
    std::span<const std::byte> table_;
    std::array<std::byte, 128> value_{};
    std::size_t size_ = 0;
    bool wide_ = false;
};

/// As a kernel's `int4`.
inline std::array<std::int32_t, 4> as_xyz(const Zyx<Index>& values) {
    return {static_cast<std::int32_t>(values[2]), static_cast<std::int32_t>(values[1]),
            static_cast<std::int32_t>(values[0])};
}

/// The work-groups of a launch. Each is a row of Program::group() work-items.
struct Groups {
    Zyx<Index> count = {1, 1, 1};
    /// About how many simple operations one group does. Long launches are split by it.
    double work = 0;
    /// An upper bound on the loop iterations of one work-item, where that can be many thousands.
    Index iterations = 0;
};

/// One group for each block of a tile, with its volumes following each other along z.
inline Groups cover(const Tile& tile, const Zyx<Index>& block, double work_per_pixel) {
    return {.count = {tile.volumes() * divide_up(tile.shape().z, block[0]),
                      divide_up(tile.shape().y, block[1]), divide_up(tile.shape().x, block[2])},
            .work = work_per_pixel * static_cast<double>(block[0] * block[1] * block[2])};
}

/// Enqueues kernels, compiling them if need be. A kernel's first parameter is `int4 first_group`,
/// which the launcher supplies.
///
/// A long launch goes in parts that no watchdog minds, whose size comes from timing earlier ones.
/// Without `pause`, the launcher waits only to time the first few parts of each kernel.
class Launcher {
public:
    /// `pause` is called between parts with the fraction done, and each part is then waited for.
    explicit Launcher(Device& device, std::function<void(double)> pause = {},
                      const Buffer* scratch = nullptr)
        : device_(device), pause_(std::move(pause)), scratch_(scratch) {}

    /// The working memory that the step asked for. It holds whatever was left in it.
    [[nodiscard]] const Buffer& scratch() const { return *scratch_; }

    /// The same launcher, but it runs `ended` in place of the program that it is asked for. That is
    /// the same program with an ending, which has these numbers. The program must outlive it.
    [[nodiscard]] Launcher ending_with(const Program& ended, const Ending::Numbers& numbers) const {
        Launcher other = *this;
        other.ended_ = &ended;
        other.numbers_ = numbers;
        return other;
    }

    /// The argument `ending` of a kernel that takes one.
    [[nodiscard]] const Ending::Numbers& ending() const { return numbers_; }

    /// Waits for the kernels, and fills `to` with a buffer's bytes from `offset` on.
    void read(const Buffer& from, std::size_t offset, std::span<std::byte> to) const;
    /// The other way round.
    void write(std::span<const std::byte> from, const Buffer& to, std::size_t offset) const;

    void launch(const Program& program, const char* kernel, const Groups& groups,
                std::span<const Argument> arguments) const;

    void operator()(const Program& program, const char* kernel, const Groups& groups,
                    std::initializer_list<Argument> arguments) const {
        launch(program, kernel, groups, {arguments.begin(), arguments.size()});
    }

private:
    Device& device_;
    std::function<void(double)> pause_;
    const Buffer* scratch_;
    const Program* ended_ = nullptr;
    Ending::Numbers numbers_ = {};
};

} // namespace climg::device
