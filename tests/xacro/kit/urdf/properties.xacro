<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../lib/show.xacro"/>
  <xacro:property name="quoted" value="'3'"/>
  <xacro:property name="twice_quoted" value="''3''"/>
  <xacro:property name="eager" value="'3'" lazy_eval="false"/>
  <xacro:property name="formula" value="'${1 + 1}'"/>
  <xacro:property name="truth" value="'true'"/>
  <xacro:property name="spaced" value=" 4 "/>
  <xacro:property name="underscored" value="1_000"/>
  <xacro:property name="zeros" value="007"/>
  <xacro:property name="small" value="1e-5"/>
  <xacro:show values="${[quoted, twice_quoted, eager, formula, truth, spaced, underscored, zeros, small]}"/>
  <xacro:macro name="pass" params="a b:='5' c:='' eager:=^ d:=^|${quoted} f:='0 0 1'">
    <xacro:show values="${[a, b, c, eager, d, f]}"/>
  </xacro:macro>
  <xacro:pass a="'3'"/>
  <xacro:pass a="${'3'}" b="False" eager="${twice_quoted}"/>
  <xacro:property name="pi" default="3"/>
  <xacro:property name="quoted" value="${quoted + 1}" scope="global"/>
  <xacro:show values="${pi} ${quoted}"/>
  <xacro:property name="queue" value="${[1, 2, 3, 4]}"/>
  <xacro:macro name="pair" params="a b"><xacro:show values="${a} ${b}"/></xacro:macro>
  <xacro:pair b="${queue.pop(0)}" a="${queue.pop(0)}"/>
  <gazebo><plugin>${queue.pop()}</plugin></gazebo>
  <xacro:unless value="true">${xacro.fatal('not reached')}</xacro:unless>
  <xacro:show values="${queue}"/>
  <xacro:macro name="drain">
    ${'' if queue else xacro.fatal('text comes in turn with elements')}
    <xacro:show values="${queue.pop()}"/>
  </xacro:macro>
  <xacro:drain/>
  <!-- A brace would end the expression, so the patterns are properties. -->
  <xacro:property name="pattern" value="{}_{:03d}_{:.2f}_{side:*^7}_{{}}_{:+.3}_{:>6.1%}_{:.3}_{:#x}_{:4}|"/>
  <xacro:show values="${pattern.format('a', 7, pi, 2.0, 0.25, 123.0, 255, 1.5, side='left')}"/>
  <xacro:property name="pattern" value="{1}{0}{1}"/>
  <xacro:show values="${pattern.format(1e-5, True)}"/>
</robot>
