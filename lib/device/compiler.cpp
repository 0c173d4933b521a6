#include "device/compiler.hpp"

#include "device/process.hpp"

#include <climg/error.hpp>

#include <chrono>

namespace climg::device {
namespace {

/// The line of a build log that says what went wrong.
std::string first_error(const std::string& log) {
    for (const std::string_view line : split(log, '\n')) {
        if (lowercase(line).find("error") != std::string::npos) {
            return quote(line);
        }
    }
    return quote(trim(log));
}

cl::Program build(Device& device, const Program& program, bool wide_offsets) {
    cl_device_fp_config floats = 0;
    device.device.getInfo(CL_DEVICE_SINGLE_FP_CONFIG, &floats);
    const std::string source =
        text("#define HAS_DOUBLE ", device.info.has_double, "\n#define HAS_FMA ",
             (floats & CL_FP_FMA) != 0, "\n#define ALWAYS_ATOMIC ", device.quirks.detects_races,
             "\n#define WIDE_OFFSETS ", wide_offsets, '\n', program.source());

    const auto start = std::chrono::steady_clock::now();
    cl_int status = CL_SUCCESS;
    cl::Program built(device.context, source, false, &status);
    check(status, "compile " + program.file());
    // Without -w, PoCL prints a count of warnings.
    const bool divides_exactly = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    const std::string options =
        text("-cl-std=CL1.2 -w", divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    status = built.build({device.device}, options.c_str());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    device.counters->add(&Statistics::compiles);
    device.counters->add(&Statistics::compile_seconds, taken.count());
    renew_exit_handler();
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        const std::string log = built.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device);
        check(status, text("compile ", program.file(), " (", first_error(log), ')'));
    }
    check(status, "compile " + program.file());
    return built;
}

cl::Kernel create(const Device& device, const cl::Program& built, const char* name, int group) {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(built, name, &status);
    check(status, text("create the kernel ", name));
    // A kernel that needs many registers may allow less than the device does.
    const auto largest = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.device, &status);
    if (status == CL_SUCCESS && std::cmp_less(largest, group)) {
        throw DeviceError(
            text("the kernel ", name, " needs groups of ", group, "; the device allows ", largest));
    }
    return kernel;
}

} // namespace

std::shared_ptr<Kernel> find_kernel(Device& device, const Program& program, const char* name,
                                    bool wide_offsets) {
    // Only a program that sweeps over very many footprints or formulas gets here.
    constexpr std::size_t most_programs = 1024;
    if (device.programs.size() > most_programs) {
        device.programs.clear();
    }
    Compiled& compiled = device.programs[program.key() + (wide_offsets ? 'w' : 'n')];
    if (const auto found = compiled.kernels.find(name); found != compiled.kernels.end()) {
        return found->second;
    }
    if (!compiled.failure.empty()) {
        throw DeviceError(compiled.failure);
    }
    try {
        if (compiled.program() == nullptr) {
            compiled.program = build(device, program, wide_offsets);
        }
        const Kernel kernel{create(device, compiled.program, name, program.group()),
                            text("run the kernel ", name), Pace(device.info, program.group())};
        return compiled.kernels[name] = std::make_shared<Kernel>(kernel);
    } catch (const DeviceError& error) {
        compiled.failure = error.what();
        throw;
    }
}

} // namespace climg::device
