<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:property name="late" value="${xacro.load_yaml('side.yaml').side}"/>
  <xacro:property name="early" value="${xacro.load_yaml('side.yaml').side}" lazy_eval="false"/>
  <xacro:macro name="read" params="file">
    <xacro:show values="${xacro.load_yaml(file).side} ${xacro.load_yaml(xacro.abs_filename(file)).side}"/>
    <xacro:show values="${xacro.abs_filename('absent.stl').split('/')[-2:]}"/>
    <xacro:include filename="side.xml"/>
    <xacro:include filename="s?de.xml"/>
  </xacro:macro>
  <xacro:read file="side.yaml"/>
</robot>
