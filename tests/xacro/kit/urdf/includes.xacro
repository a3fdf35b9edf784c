<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../lib/show.xacro"/>
  <xacro:include filename="../lib/paths.xacro"/>
  <xacro:read file="side.yaml"/>
  <xacro:show values="${early} ${late}"/>
  <xacro:include filename="$(find kit)/parts/*.xacro"/>
  <xacro:include filename="$(find kit)/parts/*/*.xacro"/>
  <xacro:include filename="../parts/[b-z].xacro"/>
  <xacro:include filename="../parts/**.xacro"/>
  <xacro:include filename="$(find kit)/absent/*.xacro"/>
  <xacro:include filename="absent.xacro" optional="true"/>
  <xacro:property name="turns" value="3"/>
  <xacro:include filename="../lib/ring.xacro"/>
</robot>
