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

/// Whether the device has `min.u16x2`, as NVIDIA's do from compute capability 9 on.
bool has_pair_min(const Device& device) {
    constexpr cl_device_info compute_capability_major = 0x4000; // Of cl_nv_device_attribute_query.
    cl_uint major = 0;
    return device.info.platform == "NVIDIA CUDA" &&
           device.device.getInfo(compute_capability_major, &major) == CL_SUCCESS && major >= 9;
}

/// Any thread may call this.
cl::Program build(const Device& device, const std::string& file, const std::string& source,
                  const std::string& options) {
    const auto start = std::chrono::steady_clock::now();
    cl_int status = CL_SUCCESS;
    cl::Program built(device.context, source, false, &status);
    check(status, "compile " + file);
    status = built.build({device.device}, options.c_str());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    device.counters->add(&Statistics::compile_seconds, taken.count());
    renew_exit_handler();
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        const std::string log = built.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.device);
        check(status, text("compile ", file, " (", first_error(log), ')'));
    }
    check(status, "compile " + file);
    return built;
}

std::string key_of(const Program& program, bool wide_offsets) {
    return program.key() + (wide_offsets ? 'w' : 'n');
}

/// A program's entry in the cache, which is made if need be. Nothing is built yet.
Compiled& entry_for(Device& device, const Program& program, bool wide_offsets) {
    // Only a program that sweeps over very many footprints or formulas gets here.
    constexpr std::size_t most_programs = 1024;
    if (device.programs.size() > most_programs) {
        device.programs.clear();
    }
    Compiled& compiled = device.programs[key_of(program, wide_offsets)];
    if (compiled.program.valid()) {
        return compiled;
    }
    cl_device_fp_config floats = 0;
    device.device.getInfo(CL_DEVICE_SINGLE_FP_CONFIG, &floats);
    const std::string source =
        text("#define HAS_DOUBLE ", device.info.has_double, "\n#define HAS_FMA ",
             (floats & CL_FP_FMA) != 0, "\n#define HAS_PAIR_MIN ", has_pair_min(device),
             "\n#define ALWAYS_ATOMIC ", device.quirks.detects_races, "\n#define WIDE_OFFSETS ",
             wide_offsets, '\n', program.source());
    // Without -w, PoCL prints a count of warnings.
    const bool divides_exactly = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    const std::string options =
        text("-cl-std=CL1.2 -w", divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    compiled.program = std::async(std::launch::deferred, build, std::cref(device),
                                  std::string(program.file()), source, options);
    device.counters->add(&Statistics::compiles);
    return compiled;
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
    Compiled& compiled = entry_for(device, program, wide_offsets);
    if (const auto found = compiled.kernels.find(name); found != compiled.kernels.end()) {
        return found->second;
    }
    if (!compiled.failure.empty()) {
        throw DeviceError(compiled.failure);
    }
    try {
        const Kernel kernel{create(device, compiled.program.get(), name, program.group()),
                            text("run the kernel ", name), Pace(device.info, program.group())};
        return compiled.kernels[name] = std::make_shared<Kernel>(kernel);
    } catch (const DeviceError& error) {
        compiled.failure = error.what();
        throw;
    }
}

std::vector<Tuning> tunings_of(const Device& device) {
    std::vector<Tuning> tunings = tunings_for(device.info);
    for (Tuning& tuning : tunings) {
        // NVIDIA's other GPUs would have to take each pair apart, and put it together again.
        tuning.pairs = device.info.platform != "NVIDIA CUDA" || has_pair_min(device);
    }
    return tunings;
}

bool is_compiled(const Device& device, const Program& program) {
    const auto found = device.programs.find(key_of(program, false));
    return found != device.programs.end() && found->second.program.valid() &&
           found->second.program.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void compile_in_background(Device& device, const Program& program) {
    device.compiler.add([built = entry_for(device, program, false).program] { built.wait(); });
}

void wait_for_compiler(Device& device) {
    device.compiler.finish();
}

} // namespace climg::device
