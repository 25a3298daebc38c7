oddnode_add_layer(io parsers/io USES domain LINKS PkgConfig::archive)
oddnode_add_layer(formats parsers/formats USES domain io)
oddnode_add_layer(logs parsers/logs USES domain io)

pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
oddnode_add_layer(elf parsers/elf USES domain io LINKS PkgConfig::elfutils PkgConfig::capstone)

oddnode_add_layer(loader parsers/loader USES domain io formats logs)
