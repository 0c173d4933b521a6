#pragma once

#include "python/binding.hpp"

namespace climg::python {

/// A Job of _job.py, which must outlive this.
struct Job {
    explicit Job(const nb::tuple& job)
        : operation(to_operation(nb::borrow<Steps>(job[0]))), placement(nb::handle(job[1])),
          places(places_of(placement)), spacing(nb::handle(job[2])),
          boolean(nb::cast<bool>(job[3])), metadata(nb::borrow<nb::tuple>(job[4])),
          progress(nb::handle(job[5])) {}

    /// For the input with this number, unless that is resident and so knows its own.
    [[nodiscard]] ImageInfo metadata_of(std::size_t input) const {
        return to_metadata(input < metadata.size() ? nb::handle(metadata[input]) : nb::none(),
                           spacing);
    }

    Operation operation;
    nb::handle placement;
    Places places;
    nb::handle spacing;
    bool boolean;
    nb::tuple metadata;
    nb::handle progress;
};

} // namespace climg::python
