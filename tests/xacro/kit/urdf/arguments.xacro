<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../lib/show.xacro"/>
  <xacro:arg name="count" default="3"/>
  <xacro:arg name="gap" default="0.5"/>
  <xacro:arg name="side" default="left"/>
  <xacro:arg name="fitted" default="TRUE"/>
  <xacro:arg name="small" default="1e-3"/>
  <xacro:arg name="derived" default="$(arg side)_${1 + 1}"/>
  <xacro:property name="count" value="10"/>
  <xacro:show values="$(eval count * 2) $(eval gap * count) $(eval side + '_arm') $(eval [fitted, small, derived])"/>
  <xacro:show values="$(eval fitted == true and not false) $(eval pi / count) $(eval ${count} + count)"/>
  <xacro:if value="$(eval side == 'left')"><xacro:show values="${[xacro.arg('count'), $(arg count)]}"/></xacro:if>
  <xacro:property name="copied" value="$(eval [1, 2])"/>
  <xacro:show values="${[copied]}"/>
  <gazebo><rate>$(arg count)</rate></gazebo>
</robot>
