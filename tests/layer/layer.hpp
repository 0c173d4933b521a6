#pragma once

#include <climg/export.hpp>

#include <cstddef>
#include <string>
#include <vector>

// A library that stands between libclimg and the OpenCL loader. It makes PoCL pose as other
// devices, fails calls on request, and keeps account of what is alive.
//
// A test links it and calls the functions below. Any other program gets it through LD_PRELOAD, with
//
//   CLIMG_TEST_PROFILE   m1, discrete, amd, copying, groups-of-1, miscompiling or m1-groups; a
//                        violation then ends the process
//   CLIMG_TEST_PLATFORM  part of the name of the platform that poses, if not PoCL: "NVIDIA"
//   CLIMG_TEST_SOURCES   a folder that receives the source of every program

namespace layer {

/// What a device reports, and is held to.
struct Profile {
    std::string name;
    std::string vendor = "Simulated";
    bool gpu = true;
    bool shares_memory = true;
    bool has_double = true;
    std::size_t largest_group = 256;
    std::size_t local_memory = std::size_t{32} << 10;
    std::size_t local_memory_taken = 0; ///< Of that, what the driver needs for itself.
    std::size_t largest_buffer = std::size_t{64} << 20;
    std::size_t memory = std::size_t{512} << 20;
    bool runs_kernels = true; ///< False accepts every launch, and silently does nothing.
    /// True keeps every buffer apart from the host, as OpenCL allows. Each mapping is then a copy,
    /// at a new address unless the host gave the memory.
    bool maps_by_copying = false;
    /// Above 0, the device is busy for this long with each work-item.
    double seconds_an_item = 0;

    /// Whether it has the habits of Apple's driver. Its compiler defines vector types as macros,
    /// and cl_khr_fp64 whatever the truth. It explains its errors through the context's callback.
    [[nodiscard]] bool is_apple() const { return vendor == "Apple"; }
};

/// An Apple M1, except that its buffers are smaller so that tests can outgrow them.
CLIMG_API Profile m1();
CLIMG_API Profile discrete();
/// A discrete GPU by AMD that runs nothing. It serves to collect the programs made for one.
CLIMG_API Profile amd();
/// A GPU that shares the host's memory by its own account, but maps by copying.
CLIMG_API Profile copying();
/// The CPU device of Intel Macs, once a kernel has a barrier.
CLIMG_API Profile groups_of_one();
/// A driver whose kernels give wrong pixels without a word, as one release of macOS did.
CLIMG_API Profile miscompiling();
/// For timing on a real discrete GPU: an M1's groups, local memory, largest buffer and lack of
/// doubles. Memory stays apart, since sharing it over a bus would be nothing like an M1.
CLIMG_API Profile m1_groups();

struct Machine {
    /// PoCL's devices pose as these, in order, and every other device is hidden. There can be as
    /// many as the variable POCL_DEVICES names.
    std::vector<Profile> devices = {};
    /// Lists a platform first whose device query returns -30, as on GitHub's arm64 macOS runners.
    bool broken_platform = false;
};

/// Also forgets the fault, the violations and the traffic.
CLIMG_API void pose_as(const Machine& machine);

enum class Fault {
    allocation, ///< Creating a buffer runs out of memory.
    enqueue,    ///< A launch, copy or mapping runs out of memory at once.
    finish,     ///< A launch is accepted and never runs; the next wait reports no memory.
    command,    ///< A launch, copy or mapping is accepted and fails. Only its event says so.
    build,      ///< The compiler refuses a program.
    kernel,     ///< A program builds, but its kernel cannot be created.
    lost,       ///< Any of those calls, or a wait, fails, and so do all after it.
};

/// Fails the call of that kind which follows `spared` good ones, and if `lasting`, all later ones.
CLIMG_API void inject(Fault fault, int spared, bool lasting = false);

/// Ends the fault, and tells whether it struck.
CLIMG_API bool heal();

/// The calls that went beyond a device's limits, or against OpenCL's rules. Each was refused.
CLIMG_API std::vector<std::string> violations();

/// One word for each context, queue, program, kernel, buffer, event and mapping not yet released.
CLIMG_API std::vector<std::string> alive();

/// What the driver has been asked to do: a second opinion on climg::Statistics.
struct Traffic {
    std::size_t bytes_written = 0;
    std::size_t bytes_read = 0;
    std::size_t allocations = 0; ///< Buffers with memory of their own.
    std::size_t peak_bytes = 0;  ///< In those.
    /// Buffers over the host's memory that the driver would have to copy, for their address or
    /// size.
    std::size_t wraps_copied = 0;
    std::size_t builds = 0;
    std::size_t launches = 0;
    std::size_t largest_launch = 0; ///< Work-items.
    std::size_t waits = 0;
};

/// Since the last call.
CLIMG_API Traffic take_traffic();

} // namespace layer
