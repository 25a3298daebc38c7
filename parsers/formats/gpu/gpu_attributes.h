#pragma once

#include "parsers/formats/shapes/entry.h"

namespace oddnode::formats {

/// One thing known about a GPU, with its names in each form of nvidia-smi's output.
struct GpuAttribute {
    Text key;
    Text label;
    Kind kind = Kind::Plain;
    /// Space-separated slugs of "name" or "parent/name", in -q and in its XML.
    Text treeNames;
    /// Space-separated --query-gpu properties.
    Text columns;
    /// Set on the readings that are charted when they repeat.
    Text seriesUnit;
};

const std::vector<GpuAttribute>& gpuAttributes();
/// These return null when there is none.
const GpuAttribute* gpuAttribute(Text key);
const GpuAttribute* gpuAttributeInTree(Text parentSlug, Text nameSlug);
const GpuAttribute* gpuAttributeInColumn(Text property);

} // namespace oddnode::formats
