#include "clbench/commands/commands.hpp"
#include "clbench/results/results.hpp"
#include "clbench/terminal/device_facts.hpp"
#include "common/console.hpp"
#include "core/text.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

namespace climg::bench {
namespace {

/// Whether Linux knows of a graphics card with this PCI vendor number.
bool has_card(std::string_view vendor) {
    std::error_code ignored;
    for (const auto& card : std::filesystem::directory_iterator("/sys/class/drm", ignored)) {
        std::string number;
        if (std::ifstream(card.path() / "device/vendor") >> number && number == vendor) {
            return true;
        }
    }
    return false;
}

std::string advice(std::size_t width) {
    if (begin_results({}).machine.system == "Darwin") {
        return format_paragraph(
            "macOS includes OpenCL, but offers no device in most virtual machines. To run the "
            "kernels on the processor: brew install pocl opencl-icd-loader, and build against that "
            "loader as docs/devices.md describes.",
            width);
    }
    const auto maker = [](const char* name, std::string_view vendor) {
        return text(name, has_card(vendor) ? " (found here)" : "");
    };
    const Facts drivers{
        {maker("NVIDIA GPU", "0x10de"), "NVIDIA's driver; on Debian, also nvidia-opencl-icd"},
        {maker("AMD GPU", "0x1002"),
         "mesa-opencl-icd, with RUSTICL_ENABLE=radeonsi; or AMD's ROCm"},
        {maker("Intel GPU", "0x8086"), "intel-opencl-icd"},
        {"Any processor", "pocl-opencl-icd"}};
    return format_paragraph(std::filesystem::exists("/etc/debian_version")
                                ? "Install a driver with 'sudo apt install PACKAGE':"
                                : "Install a driver. These are Debian's names for the packages:",
                            width) +
           format_facts(drivers, width);
}

} // namespace

void list_devices(const ContextOptions& options) {
    const std::size_t width = apps::output_width();
    const std::vector<DeviceInfo> found = devices();
    if (found.empty()) {
        std::cout << format_paragraph("There is no OpenCL device, so the CPU path does the work.",
                                      width)
                  << advice(width);
        return;
    }
    for (const DeviceInfo& device : found) {
        std::cout << device.index << ": " << device.name << '\n'
                  << format_facts(device_facts(device), width) << '\n';
    }
    // After the list, which is of most use when the selector turns out to be wrong.
    const Context context(options);
    const DeviceInfo& chosen = context.device();
    std::cout << format_paragraph(
        text("Chosen: ",
             chosen.index >= 0 ? text(chosen.index, " (", chosen.name, ')') : "the CPU path",
             ", with the kernel variants ", join(context.variants(), ", "),
             ". To choose another, give --device or CLIMG_DEVICE a number, gpu, cpu, part of a "
             "name, "
             "or reference for the CPU path."),
        width);
}

} // namespace climg::bench
