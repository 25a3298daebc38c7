#include "parsers/formats/shapes/pairs.h"

namespace oddnode::formats {

std::size_t readTimedatectl(const Input& input, Output& output) {
    static const Fields fields{{"Local time"},
                               {"Universal time"},
                               {"RTC time"},
                               // The offset that follows the zone's name changes with the season.
                               {"Time zone", Kind::Plain, "zone", "time zone", firstWord},
                               {"System clock synchronized", Kind::Switch, "synchronised", "synchronisation"},
                               {"NTP synchronized", Kind::Switch, "synchronised", "synchronisation"},
                               {"NTP service", Kind::Lower, "service", "NTP service"},
                               {"RTC in local TZ"}};
    if (!input.first.starts_with("Local time:")) {
        return 0;
    }
    return readPairFormat(input, output, {"time/", "clock "}, fields, 3);
}

} // namespace oddnode::formats
