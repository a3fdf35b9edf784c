<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:if value="${turns}">
    <xacro:show values="${turns}"/>
    <xacro:property name="turns" value="${turns - 1}" lazy_eval="false"/>
    <xacro:include filename="../lib/ring.xacro"/>
  </xacro:if>
</robot>
