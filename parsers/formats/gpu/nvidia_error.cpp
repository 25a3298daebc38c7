#include "parsers/formats/format.h"

#include <algorithm>

namespace oddnode::formats {

std::size_t readNvidiaError(const Input& input, Output& output) {
    static const Words errors{"NVIDIA-SMI has failed",
                              "NVIDIA-SMI couldn't find",
                              "Failed to initialize NVML",
                              "Failed to properly shut down NVML",
                              "Unable to determine the device handle",
                              "Unable to determine the number of GPUs",
                              "No devices were found",
                              "No devices found."};
    constexpr Text corruptInforom = "WARNING: infoROM is corrupted at gpu ";
    GpuReadings& gpus = output.gpus();
    if (input.first.starts_with(corruptInforom)) {
        const Text busId = firstWord(input.first.substr(corruptInforom.size()));
        if (pciAddress(busId).empty()) {
            return 0;
        }
        gpus.begin("error", input.line());
        gpus.select({.busId = busId}, input.line());
        gpus.set("inforom", "corrupted", input.line());
        return 1;
    }
    if (std::ranges::none_of(errors, [&input](Text error) { return input.first.starts_with(error); })) {
        return 0;
    }
    gpus.begin("error", input.line());
    gpus.setError(input.first, input.line());
    output.document().gaps.push_back({Atom("gpu"), "nvidia-smi", Gap::Cause::Failed, input.line()});
    return input.text(1).starts_with("NVML library version") ? 2 : 1;
}

} // namespace oddnode::formats
