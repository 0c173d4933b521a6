#pragma once

#include "core/grid.hpp"

#include <functional>
#include <limits>

namespace climg::engine {

/// How much of a volume a step may work on at once. Labelling a whole volume, say, is quicker than
/// labelling blocks and joining them, but takes more memory. So an operation asks what there is
/// room for, and plans accordingly. If no tiles then fit, it is planned again with less room.
/// Its result must be the same in any room.
class Room {
public:
    /// The working memory for a part of a volume.
    using Cost = std::function<std::size_t(const Shape& part)>;

    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    Room() = default;
    explicit Room(std::size_t bytes) : bytes_(bytes) {}
    /// For images that are stored in chunks, which no part is to outgrow.
    Room(std::size_t bytes, const Shape& chunk) : bytes_(bytes), chunk_(chunk) {}

    /// Whether a part of this size along z, y and x may take these bytes.
    bool grants(const Shape& part, std::size_t bytes);

    /// Cuts a volume into blocks. That is one block if there is room, and otherwise they are small
    /// enough for a tile to hold several.
    Grid blocks(const Shape& image, const Cost& cost);

    /// Whether the plan might have been another in another room.
    [[nodiscard]] bool was_asked() const { return asked_; }

    /// A room in which the plan would take less, unless it has been granted nothing.
    [[nodiscard]] std::optional<Room> smaller() const;

private:
    std::size_t bytes_ = unlimited;
    Shape chunk_{.z = Shape::max_extent, .y = Shape::max_extent, .x = Shape::max_extent};
    std::size_t granted_ = 0;
    bool asked_ = false;
};

} // namespace climg::engine
