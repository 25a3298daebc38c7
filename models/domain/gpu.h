#pragma once

#include "models/domain/fact.h"

#include <optional>
#include <vector>

namespace oddnode {

/// The keys in GpuDevice::attributes that views and the ranking know by name.
namespace gpu_key {
constexpr std::string_view name = "name";
constexpr std::string_view computeMode = "compute_mode"; // default, exclusive_process, exclusive_thread, prohibited
constexpr std::string_view memoryTotal = "memory_total"; // MiB
constexpr std::string_view memoryUsed = "memory_used";   // MiB
constexpr std::string_view temperature = "temperature";  // Celsius
constexpr std::string_view powerDraw = "power_draw";     // W
constexpr std::string_view powerLimit = "power_limit";   // W
constexpr std::string_view utilisation = "utilisation";  // per cent
} // namespace gpu_key

struct GpuProcess {
    std::int64_t pid = 0;
    Atom name;
    std::optional<double> memoryMib;
    LineNumber line;
};

struct GpuDevice {
    std::optional<int> index;
    /// Lower case, with a four-digit domain: "0000:3e:00.0".
    Atom busId;
    Atom uuid;
    /// Keys and labels do not name the GPU ("compute_mode", "compute mode"): lining up the fleet adds that.
    /// A value that the tool gives as N/A is left out.
    std::vector<Fact> attributes;
    std::vector<GpuProcess> processes;
    LineNumber line;

    [[nodiscard]] const Fact* attribute(std::string_view key) const {
        for (const Fact& fact : attributes) {
            if (fact.key == key) {
                return &fact;
            }
        }
        return nullptr;
    }
};

/// The GPUs of one document. Several forms or samples of the same GPU are merged, and the first reading is kept.
/// The versions and the error are also among the document's facts: gpu/driver_version, gpu/cuda_version, gpu/error.
struct GpuState {
    Atom driverVersion;
    Atom cudaVersion;
    Atom error;
    std::vector<GpuDevice> devices;
    LineNumber line;
};

} // namespace oddnode
