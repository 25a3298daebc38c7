<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.oddnode.oddnode</id>
  <name>oddnode</name>
  <summary>Find the odd node of a cluster and see why</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      A workbench for cluster admins. It collects or loads the cores, logs, GPU state and process trees of several
      nodes, compares them, and names the node that stands out. Every finding leads to its evidence, and can be
      exported with your notes as a report.
    </p>
  </description>
  <launchable type="desktop-id">oddnode.desktop</launchable>
  <provides>
    <binary>oddnode</binary>
    <mediatype>application/x-oddnode-case</mediatype>
    <mediatype>application/x-oddnode-packed-case</mediatype>
    <mediatype>application/x-core</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
