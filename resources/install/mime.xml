<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-oddnode-case">
    <comment>oddnode case</comment>
    <sub-class-of type="application/json"/>
    <icon name="oddnode"/>
    <glob pattern="*.oddnode"/>
  </mime-type>
  <mime-type type="application/x-oddnode-packed-case">
    <comment>oddnode case with its evidence</comment>
    <sub-class-of type="application/x-compressed-tar"/>
    <icon name="oddnode"/>
    <glob pattern="*.oddnode.tar.gz"/>
  </mime-type>
  <!-- shared-mime-info knows a core by its content and by the name "core". -->
  <mime-type type="application/x-core">
    <glob pattern="core.[0-9]*"/>
    <glob pattern="*.core"/>
  </mime-type>
</mime-info>
