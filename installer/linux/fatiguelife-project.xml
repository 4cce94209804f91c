<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fatiguelife-project">
    <comment>FatigueLife project</comment>
    <icon name="fatiguelife"/>
    <glob pattern="*.flife"/>
  </mime-type>
</mime-info>
