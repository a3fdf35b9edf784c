<robot xmlns:xacro="http://www.ros.org/wiki/xacro" xmlns:sensor="urn:sensor">
  <xacro:macro name="camera" params="link">
    <gazebo reference="${link}"><sensor:camera name="eye"><size>640 480</size></sensor:camera></gazebo>
  </xacro:macro>
</robot>
