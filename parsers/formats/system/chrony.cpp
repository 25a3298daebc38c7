#include "parsers/formats/shapes/pairs.h"

namespace oddnode::formats {

std::size_t readChronyTracking(const Input& input, Output& output) {
    using enum Kind;
    static const Fields fields{{"Reference ID", Identity, "source", "time source"},
                               {"Stratum", Identity},
                               {"Ref time (UTC)"},
                               {"System time", Gauge, "offset"},
                               {"Last offset"},
                               {"RMS offset"},
                               {"Frequency"},
                               {"Residual freq"},
                               {"Skew"},
                               {"Root *"},
                               {"Update interval"},
                               {"Leap status", Lower, "status"}};
    return input.first.starts_with("Reference ID") ? readPairFormat(input, output, {"time/", "clock "}, fields, 3) : 0;
}

} // namespace oddnode::formats
