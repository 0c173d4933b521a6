#include "core/pixel.hpp"
#include "engine/regions.hpp"
#include "python/binding.hpp"

#include <climg/context.hpp>

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <mutex>

// Contexts and runs. Whatever may wait, for the device or for another thread, releases the GIL.

namespace climg::python {
namespace {

using namespace nb::literals;
using Released = nb::call_guard<nb::gil_scoped_release>;
using Array = nb::ndarray<nb::numpy>;

/// Notices arrive without the GIL, and wait here for the package to turn them into warnings.
class Notices {
public:
    void add(std::string_view notice) {
        const std::scoped_lock lock(mutex_);
        waiting_.emplace_back(notice);
    }

    std::vector<std::string> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(waiting_, {});
    }

private:
    std::mutex mutex_;
    std::vector<std::string> waiting_;
};

struct PythonContext {
    PythonContext(const std::string& device, Precision precision, std::size_t memory)
        : context({.device = device,
                   .precision = precision,
                   .memory = memory,
                   .log = [sink = notices](std::string_view notice) { sink->add(notice); }}) {}

    std::shared_ptr<Notices> notices = std::make_shared<Notices>();
    Context context;
};

/// Calls `run(options)` without the GIL, and lets Python's signal handlers stop it.
template <class Run> auto interruptibly(const Run& run) {
    using Clock = std::chrono::steady_clock;
    // Taking the GIL can cost a whole switch interval, so short runs never do.
    static constexpr std::chrono::milliseconds interval{50};
    const RunOptions options{.progress = [next = Clock::now() + interval](double) mutable {
        if (Clock::now() < next) {
            return true;
        }
        const nb::gil_scoped_acquire gil;
        next = Clock::now() + interval;
        return PyErr_CheckSignals() == 0;
    }};
    try {
        const nb::gil_scoped_release released;
        return run(options);
    } catch (const Cancelled&) {
        throw nb::python_error();
    }
}

/// A NumPy array that owns the image, with no copy.
Array to_array(Image image) {
    auto owned = std::make_unique<Image>(std::move(image));
    const Shape shape = owned->shape();
    const auto size = [](Index length) { return static_cast<std::size_t>(length); };
    const auto type = dispatch(owned->type(), []<class T>(T) { return nb::dtype<T>(); });
    void* data = owned->bytes().data();
    const nb::capsule owner(owned.release(),
                            [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
    return {data,
            {size(shape.t), size(shape.c), size(shape.z), size(shape.y), size(shape.x)},
            owner,
            {},
            type};
}

std::vector<ConstImageView> views_of(const std::vector<Pixels>& inputs) {
    std::vector<ConstImageView> views;
    views.reserve(inputs.size());
    for (const Pixels& input : inputs) {
        views.emplace_back(input.view());
    }
    return views;
}

void run_into(const PythonContext& self, const Operation& operation,
              const std::vector<Pixels>& inputs, const Pixels& output) {
    if (std::none_of(inputs.begin(), inputs.end(), std::mem_fn(&Pixels::swapped))) {
        return interruptibly([&](const RunOptions& options) {
            self.context.run(operation, views_of(inputs), output.view(), options);
        });
    }
    std::vector<Pieces> whole;
    whole.reserve(inputs.size());
    for (const Pixels& input : inputs) {
        whole.push_back({input.view().info(), {{Position{}, input}}});
    }
    interruptibly([&](const RunOptions& options) {
        run_in_pieces(self.context, operation, whole, output.view(), options);
    });
}

/// One region of a result, from blocks that hold what engine::input_window() asks for.
void run_region(const PythonContext& self, const Operation& operation, const ImageInfo& info,
                const std::vector<Pixels>& blocks, const std::vector<Five>& origins,
                const Five& origin, const Pixels& output) {
    std::vector inputs{Pieces{info, {}}};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        inputs.front().blocks.emplace_back(from_five<Position>(origins.at(i)), blocks[i]);
    }
    const Operation part =
        operation | engine::crop({from_five<Position>(origin), output.view().shape()});
    interruptibly([&](const RunOptions& options) {
        run_in_pieces(self.context, part, inputs, output.view(), options);
    });
}

void bind_devices(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "Device",
                           "An OpenCL device, or the CPU path. Sizes are in bytes.")
        .def_ro("index", &DeviceInfo::index, "Its place in `devices()`, or -1.")
        .def_prop_ro("kind", [](const DeviceInfo& device) { return to_string(device.kind); })
        .def_ro("name", &DeviceInfo::name)
        .def_ro("platform", &DeviceInfo::platform)
        .def_ro("vendor", &DeviceInfo::vendor)
        .def_ro("version", &DeviceInfo::version)
        .def_ro("driver", &DeviceInfo::driver)
        .def_ro("compute_units", &DeviceInfo::compute_units)
        .def_ro("memory", &DeviceInfo::memory)
        .def_ro("largest_buffer", &DeviceInfo::largest_buffer, "The limit on a `DeviceArray`.")
        .def_ro("has_double", &DeviceInfo::has_double)
        .def_ro("shares_memory", &DeviceInfo::shares_memory)
        .def("__repr__", [](const DeviceInfo& device) {
            return text("<climg.Device ", device.index, ": ", device.name, " (", device.kind, ")>");
        });
    module.def("devices", &devices, Released(), "List the usable OpenCL devices, best first.");

    nb::class_<Statistics>(module, "Statistics", "What has been done on a device.")
        .def_ro("bytes_uploaded", &Statistics::bytes_uploaded)
        .def_ro("bytes_downloaded", &Statistics::bytes_downloaded)
        .def_ro("bytes_staged", &Statistics::bytes_staged)
        .def_ro("bytes_wrapped", &Statistics::bytes_wrapped)
        .def_ro("allocations", &Statistics::allocations)
        .def_ro("bytes_held", &Statistics::bytes_held)
        .def_ro("peak_bytes_held", &Statistics::peak_bytes_held)
        .def_ro("compiles", &Statistics::compiles)
        .def_ro("compile_seconds", &Statistics::compile_seconds)
        .def_ro("launches", &Statistics::launches)
        .def_ro("tiles", &Statistics::tiles)
        .def_ro("retries", &Statistics::retries);
}

void bind_images(nb::module_& module) {
    nb::class_<Pixels>(module, "Pixels")
        .def(
            "__init__",
            [](Pixels* self, nb::handle array, int type, bool writable, bool swapped,
               nb::handle spacing) {
                new (self) Pixels(array, type, writable, swapped, to_spacing(spacing));
            },
            "array"_a, "type"_a, "writable"_a, "swapped"_a, "spacing"_a.none());

    nb::class_<DeviceImage>(module, "Image")
        .def_prop_ro("info", &DeviceImage::info)
        .def("relabel", &engine::relabelled)
        .def("download",
             [](const DeviceImage& self) {
                 return to_array([&] {
                     const nb::gil_scoped_release released;
                     return self.download();
                 }());
             })
        .def(
            "download_into",
            [](const DeviceImage& self, const Pixels& output) { self.download(output.view()); },
            Released());
}

} // namespace

void bind_contexts(nb::module_& module) {
    bind_devices(module);
    bind_images(module);

    nb::enum_<Precision>(module, "Precision")
        .value("AUTO", Precision::automatic)
        .value("FLOAT", Precision::float32)
        .value("DOUBLE", Precision::float64);

    using Self = const PythonContext&;
    nb::class_<PythonContext>(module, "Context")
        .def(nb::init<const std::string&, Precision, std::size_t>(), Released())
        .def_prop_ro("device", [](Self self) { return self.context.device(); })
        .def("notices", [](Self self) { return self.notices->take(); })
        .def("run",
             [](Self self, const Operation& operation, const std::vector<Pixels>& inputs) {
                 return to_array(interruptibly([&](const RunOptions& options) {
                     return self.context.run(operation, views_of(inputs), options);
                 }));
             })
        .def("run_into", run_into)
        .def("run_region", run_region)
        .def("run_resident",
             [](Self self, const Operation& operation, const std::vector<DeviceImage>& inputs) {
                 return interruptibly([&](const RunOptions& options) {
                     return self.context.run(operation, inputs, options);
                 });
             })
        .def(
            "upload",
            [](Self self, const Pixels& input) { return self.context.upload(input.view()); },
            Released())
        .def(
            "synchronize", [](Self self) { self.context.synchronize(); }, Released())
        .def(
            "trim", [](Self self) { self.context.trim(); }, Released())
        .def(
            "statistics", [](Self self) { return self.context.statistics(); }, Released());
}

} // namespace climg::python
