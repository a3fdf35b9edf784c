<robot name="kit" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:include filename="../lib/show.xacro"/>
  <xacro:property name="forms" value="${xacro.load_yaml('$(find kit)/config/forms.yaml')}"/>
  <xacro:macro name="each" params="keys">
    <xacro:if value="${keys}">
      <xacro:show values="${keys[0]} ${forms[keys[0]]}"/>
      <xacro:each keys="${keys[1:]}"/>
    </xacro:if>
  </xacro:macro>
  <xacro:each keys="${list(forms)}"/>
  <xacro:show values="${len(forms.again)} ${python.sum(forms.merged.values())} ${float(forms.floats[7]) * 2}"/>
  <xacro:show values="${forms.floats[7]} ${forms.floats[7] + 'm'} ${'j' + forms.integers[4]}"/>
</robot>
