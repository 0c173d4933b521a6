#pragma once

#include "engine/backend.hpp"
#include "engine/ports.hpp"

namespace climg::engine {

/// A whole image that is written in one stage, and read in later ones. Copies share it.
struct Kept {
    Input input = {};
    Output output = {};
    std::shared_ptr<void> owner = {};
};

std::vector<Input> inputs_of(std::span<const Kept> images);

/// The memory that a run may use.
struct Allowance {
    /// For tiles and kept images together.
    std::size_t budget = 0;
    /// How much of that kept images may take.
    std::size_t to_keep = 0;
    /// Host memory for them beyond the budget, where that is only a share of the device's memory.
    std::size_t beyond = 0;
};

/// Finds room for the images that a run keeps. It must outlive them.
class Storeroom {
public:
    Storeroom(Backend& backend, const Target& target, const Allowance& allowance)
        : backend_(backend), target_(target), left_(allowance) {}
    Storeroom(const Storeroom&) = delete;
    Storeroom& operator=(const Storeroom&) = delete;

    /// Nothing if it does not fit.
    std::optional<Kept> on_device(const ImageInfo& info);
    /// In host memory if it fits, and else in a temporary file. Throws FileError.
    Kept on_host(const ImageInfo& info);
    /// In the quickest place where it fits.
    Kept anywhere(const ImageInfo& info);

    /// What is left for tiles now.
    [[nodiscard]] std::size_t budget() const { return left_.budget; }
    /// Whether any of the budget has ever gone to a kept image.
    [[nodiscard]] bool has_taken_memory() const { return has_taken_memory_; }

private:
    /// Counts these bytes as taken until the result goes, which keeps `memory` alive until then.
    std::shared_ptr<void> charge(const Allowance& taken, std::shared_ptr<const void> memory);

    Backend& backend_;
    Target target_;
    Allowance left_;
    bool has_taken_memory_ = false;
};

} // namespace climg::engine
