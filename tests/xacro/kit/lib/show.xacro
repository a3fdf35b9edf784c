<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <link name="base"/>
  <xacro:property name="shown" value="0"/>
  <!-- A link whose name tells a value, its type, and how many came before. -->
  <xacro:macro name="show" params="values">
    <xacro:property name="shown" value="${shown + 1}" scope="global"/>
    <link name="${shown}: ${values}"/>
    <joint name="${shown}" type="fixed"><parent link="base"/><child link="${shown}: ${values}"/></joint>
  </xacro:macro>
</robot>
