#pragma once

#include "engine/backend.hpp"
#include "engine/ports.hpp"

namespace climg::engine {

/// The caller's images that kernels are using in place.
class Loans {
public:
    explicit Loans(Backend& backend) : backend_(backend) {}
    Loans(const Loans&) = delete;
    Loans& operator=(const Loans&) = delete;

    /// After a failure: waits until no kernel can touch the caller's memory.
    ~Loans();

    /// Nothing if the view has to be copied instead.
    std::optional<Placed> borrow(const ConstImageView& view, PixelType stored, bool writable);

    /// Waits for the kernels, and gives everything back.
    void end();

private:
    Backend& backend_;
    std::vector<device::Loan> loans_;
    std::vector<ConstImageView> views_;
};

} // namespace climg::engine
