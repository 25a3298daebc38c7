#include "tests/support/small_fleet.h"

#include "tests/support/paths.h"

namespace oddnode::test {

void writeSmallFleet(const QString& folder, int nodes) {
    for (int number = 1; number <= nodes; ++number) {
        const QString node = folder + QString("/gpu%1/").arg(number, 2, 10, QChar('0'));
        writeFile(node + "packages.txt", QByteArray("bash-5.1.8-9.el9.x86_64\nglibc-2.34-100.el9.x86_64\n"
                                                    "hwloc-2.4.1-5.el9.x86_64\nmunge-0.5.13-13.el9.x86_64\n") +
                                             (number == 7 ? "pmix-3.1.2" : "pmix-4.2.9") +
                                             "-1.el9.x86_64\nzlib-1.2.11-40.el9.x86_64\n");
        writeFile(node + "env.txt", "HOME=/root\nPATH=/usr/sbin:/usr/bin\nSHELL=/bin/bash\nUCX_TLS=rc,sm\n");
    }
}

} // namespace oddnode::test
