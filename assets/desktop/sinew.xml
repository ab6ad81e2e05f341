<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sinew">
    <comment>Sinew body, arena or brain</comment>
    <sub-class-of type="text/plain"/>
    <icon name="sinew"/>
    <glob pattern="*.creature.ron"/>
    <glob pattern="*.human.ron"/>
    <glob pattern="*.arena.ron"/>
    <glob pattern="*.brain"/>
    <glob pattern="*.therapist"/>
  </mime-type>
  <mime-type type="application/x-sinew-replay">
    <comment>Sinew replay</comment>
    <icon name="sinew"/>
    <magic><match type="string" offset="0" value="SINEWRPL"/></magic>
    <glob pattern="*.replay"/>
  </mime-type>
  <mime-type type="application/x-sinew-episode">
    <comment>Sinew episode</comment>
    <icon name="sinew"/>
    <magic><match type="string" offset="0" value="SINEWEPI"/></magic>
    <glob pattern="*.episode"/>
  </mime-type>
  <mime-type type="application/x-opensim-model">
    <comment>OpenSim model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.osim"/>
  </mime-type>
</mime-info>
