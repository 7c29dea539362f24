<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <!-- The id must be a reversed domain name. Limn has none, so it uses the reserved one. -->
  <id>invalid.limn.Limn</id>
  <!-- AppStream requires this. It covers only this file. -->
  <metadata_license>CC0-1.0</metadata_license>
  <name>Limn</name>
  <summary>Annotate the edges in images with a few strokes</summary>
  <developer_name>Limn developers</developer_name>
  <description>
    <p>
      Draw along one boundary, membrane, vessel, grain or crack, and Limn proposes the rest as curves to review, edit,
      measure and export. It learns from every stroke, needs no GPU, and also works from the command line.
    </p>
  </description>
  <launchable type="desktop-id">limn.desktop</launchable>
  <provides>
    <binary>limn</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
