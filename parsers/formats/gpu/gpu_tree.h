#pragma once

#include "parsers/formats/format.h"

namespace oddnode::formats {

/// What `nvidia-smi -q` and its XML share: a tree of named values for each GPU. All names are slugs.
class GpuTree {
public:
    GpuTree(const Input& input, Output& output);

    void startGpu(Text busId, LineNumber line);
    void enter(Text branch, LineNumber line);
    /// Values from the first MIG device up to here describe a slice and not the GPU.
    void leaveMigDevices() { m_inMigDevice = false; }
    void read(Text parent, Text name, Text value, LineNumber line);
    /// The GPUs are a complete listing if the tree is `intact` and has as many as it says are attached.
    void finish(bool intact);

private:
    struct Total {
        double count = 0;
        LineNumber line;
    };

    bool readEcc(Text parent, Text name, Text value, LineNumber line);
    bool readProcess(Text name, Text value, LineNumber line);
    void finishGpu();

    const Input& m_input;
    Output& m_output;
    GpuReadings& m_gpus;
    std::vector<std::pair<std::string, LineNumber>> m_busIds;
    std::optional<std::int64_t> m_attached;
    /// By attribute key.
    std::map<std::string, Total> m_totals;
    bool m_isAggregate = false;
    bool m_inMigDevice = false;
    std::string m_pid;
    std::string m_processName;
    LineNumber m_processLine;
};

} // namespace oddnode::formats
