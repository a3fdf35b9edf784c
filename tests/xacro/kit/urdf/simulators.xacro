<robot name="simulated" version="1.0" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../lib/sensors.xacro"/>
  <xacro:property name="rate" value="50"/>
  <xacro:macro name="plugin" params="name **settings *last">
    <gazebo><plugin name="${name}" filename="lib${name}.so"><xacro:insert_block name="settings"/></plugin></gazebo>
    <xacro:insert_block name="last"/>
  </xacro:macro>
  <link name="base"><visual><geometry><mesh filename="package://kit/absent.stl"/></geometry></visual></link>
  <xacro:plugin name="control">
    <settings>before <parameters>$(find kit)/config/forms.yaml</parameters> between <rate>${rate * 2}</rate> after</settings>
    <ros2_control name="arm" type="system">
      <hardware><param name="test">a &lt; b &amp;&amp; "c"</param><param name="rate">${1 / rate}</param></hardware>
    </ros2_control>
  </xacro:plugin>
  <xacro:camera link="base"/>
  <gazebo><script><![CDATA[echo ${HOME} $(date) $${rate} <b>]]></script></gazebo>
</robot>
