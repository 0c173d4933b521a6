#include "engine/loans.hpp"

#include "core/views.hpp"
#include "device/process.hpp"

#include <exception>

namespace climg::engine {

Loans::~Loans() {
    try {
        if (device::driver_is_usable()) {
            end();
        }
    } catch (...) { // NOLINT(bugprone-empty-catch): the first error is already on its way
    }
}

std::optional<Placed> Loans::borrow(const ConstImageView& view, PixelType stored, bool writable) {
    for (std::size_t i = 0; i < views_.size(); ++i) {
        if (!writable && view.data() == views_[i].data() && view.strides() == views_[i].strides() &&
            view.shape() == views_[i].shape() && view.type() == views_[i].type()) {
            return Placed{loans_[i].buffer};
        }
    }
    // OpenCL leaves buffers over overlapping memory undefined.
    const bool overlaps = std::any_of(views_.begin(), views_.end(),
                                      [&](const auto& other) { return may_overlap(view, other); });
    if (overlaps || view.type() != stored || !is_dense(view) ||
        reinterpret_cast<std::uintptr_t>(view.data()) % size_of(stored) != 0) {
        return std::nullopt;
    }
    auto loan = backend_.borrow(address_range(view), writable);
    if (!loan) {
        return std::nullopt;
    }
    loans_.push_back(*loan);
    views_.push_back(view);
    return Placed{loan->buffer};
}

void Loans::end() {
    if (loans_.empty()) {
        return;
    }
    const std::vector<device::Loan> loans = std::exchange(loans_, {});
    std::exception_ptr failure;
    const auto attempt = [&](const auto& action) {
        try {
            action();
            return true;
        } catch (const Error&) {
            failure = failure ? failure : std::current_exception();
            return false;
        }
    };
    for (const device::Loan& loan : loans) {
        attempt(loan.end);
    }
    // A wait that fails may not have waited.
    const auto wait = [this] { backend_.finish(); };
    if (!attempt(wait)) {
        attempt(wait);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace climg::engine
