<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:show values="a"/>
</robot>
