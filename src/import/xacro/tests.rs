use crate::import::testing::{Folder, damaged};
use proptest::prelude::*;

/// A robot whose one link is named by what `name` expands to, after `body`.
fn naming(body: &str, name: &str) -> String {
    format!("<robot xmlns:xacro=\"http://ros.org/wiki/xacro\">\n{body}\n<link name=\"{name}\"/></robot>")
}

#[track_caller]
fn expand(folder: &mut Folder, body: &str, name: &str) -> String {
    folder.write("a.xacro", naming(body, name));
    folder.model("a.xacro").model.objects.raw[0].name.clone()
}

const CHAIN: &str = r#"<robot xmlns:xacro="http://ros.org/wiki/xacro" name="$(arg name)">
<xacro:arg name="name" default="snake"/> <xacro:arg name="count" default="3"/>
<xacro:property name="gap" value="${2 * half}"/> <xacro:property name="half" value="0.5"/>
<xacro:property name="ball"><geometry><xacro:element xacro:name="${'sph' + 'ere'}" radius="${half}"/></geometry></xacro:property>
<xacro:macro name="chain" params="left gap:=^|9 axis:='0 0 1' *origin **more">
  <link name="l${left}"><visual><xacro:insert_block name="ball"/></visual></link>
  <xacro:unless value="${left in [0]}">
    <joint name="j${left}"><xacro:attribute name="type" value="continuous"/><axis xyz="${axis}"/>
      <xacro:insert_block name="origin"/><xacro:insert_block name="more"/><child link="l${left - 1}"/></joint>
    <xacro:call macro="chain" left="${left - 1}"><origin xyz="${gap} 0 0"/><_><parent link="l${left - 1}"/></_></xacro:call>
  </xacro:unless>
</xacro:macro>
<xacro:chain left="$(arg count)"><origin xyz="0 0 ${gap}"/><_><parent link="l$(arg count)"/></_></xacro:chain>
</robot>"#;

#[test]
fn expressions_give_what_python_prints() {
    let cases = [
        (
            "${-2**2} ${2**-1} ${2**3**2} ${7/2} ${-7//2} ${-7%3} ${4/2} ${1e-3*2} ${+.5}",
            "-4 0.5 512 3.5 -4 2 2.0 0.002 0.5",
        ),
        ("${degrees(pi/2)} ${math.floor(-0.5)} ${round(2.5)} ${round(1.26, 1)} ${max(1, 2.5)}", "90.0 -1 2 1.3 2.5"),
        (
            "${1 &lt; 2 &lt; 2} ${not 0 and 'x' or 'y'} ${1 if [] else 2} ${'b' not in 'abc'} ${1 == 1.0}",
            "False x 2 False True",
        ),
        ("${0 and 1/0} ${int('3') + float('1')} ${str(1) + 'a' * 2} ${'%s_%02d' % ('j', 3)}", "0 4.0 1aa j_03"),
        (
            "${[1, 2, 3][-1]} ${'abcd'[1:-1]} ${[1, 2, 3][::-1]} ${dict(a=1)['a']} ${len('a b'.split())}",
            "3 bc [3, 2, 1] 1 2",
        ),
        (
            "${' '.join([str(2 * x) for x in python.range(4) if x])} ${list(map(float, '1 2'.split()))}",
            "2 4 6 [1.0, 2.0]",
        ),
        ("$${a} $$(b) $ $(eval (1 + 2) * 2) $(optenv ARMINI_IS_NOT_SET a b)", "${a} $(b) $ 6 a b"),
    ];
    for (written, expected) in cases {
        assert_eq!(expand(&mut Folder::with(&[]), "", written), expected);
    }
}

#[test]
fn macros_recurse_with_blocks_and_arguments() {
    let mut folder = Folder::with(&[("a.urdf.xacro", CHAIN)]);
    let snake = folder.model("a.urdf.xacro");
    snake.assert_bounds([-0.5; 3], [2.5, 0.5, 1.5]);
    assert_eq!((snake.model.name.as_str(), Vec::from_iter(snake.joints())), ("snake", vec!["j3", "j2", "j1"]));
    folder.loader.options.params = vec![("count".into(), "500".into())];
    folder.model("a.urdf.xacro").assert_bounds([-0.5; 3], [499.5, 0.5, 1.5]);
    folder.loader.options.params = vec![("cuont".into(), "5".into())];
    folder.refuses("a.urdf.xacro", &["`cuont`", "did you mean `count`"]);
}

#[test]
fn properties_keep_to_their_scopes() {
    let body = r#"<xacro:property name="a" value="1"/><xacro:property name="a" default="9"/>
        <xacro:property name="list" value="${[5, 6]}"/>
        <xacro:macro name="inner"><xacro:property name="b" value="${a}" scope="global"/></xacro:macro>
        <xacro:macro name="outer" params="a">
          <xacro:inner/><xacro:property name="c" value="${list.pop(0)}" scope="parent"/>
        </xacro:macro>
        <xacro:outer a="2"/><xacro:property name="a" value="${a + 10}" lazy_eval="false"/>"#;
    assert_eq!(expand(&mut Folder::with(&[]), body, "${a} ${b} ${c} ${list}"), "11 2 5 [6]");
}

#[test]
fn includes_and_yaml_are_found_and_watched() {
    let part = r#"<robot><xacro:property name="limits" value="${xacro.load_yaml('../config/limits.yaml')}"/>
        <xacro:macro name="set"><xacro:property name="got" value="${limits.elbow.max}" scope="parent"/></xacro:macro></robot>"#;
    let yaml = "usual: &usual {max: !degrees 90 * 2, on_top: yes}\nelbow:\n  <<: *usual\n  name: '7'";
    let mut folder = Folder::with(&[("kit/urdf/part.xacro", part), ("kit/config/limits.yaml", yaml)]);
    let body = r#"<xacro:include filename="$(find kit)/urdf/part.xacro" ns="kit"/><xacro:kit.set/>
        <xacro:include filename="absent.xacro" optional="true"/><gazebo><plugin file="$(find absent)/a.so"/></gazebo>"#;
    let name = "${got / pi} ${kit.limits['elbow']['on_top']} ${kit.limits.elbow.name * 2}";
    assert_eq!(expand(&mut folder, body, name), "1.0 True 77");
    assert!(folder.load("a.xacro").files.keys().any(|path| path.ends_with("limits.yaml")));
}

#[test]
fn a_path_in_a_macro_starts_from_its_caller_or_else_from_its_own_file() {
    let part = r#"<robot><xacro:macro name="read">
        <xacro:property name="got" value="${load_yaml('both.yaml')} ${load_yaml('own.yaml')}" scope="parent"/>
        <xacro:include filename="more*.xml"/></xacro:macro></robot>"#;
    let more = r#"<robot><xacro:property name="more" value="4" scope="global"/></robot>"#;
    let yaml = [("both.yaml", "1"), ("lib/both.yaml", "2"), ("lib/own.yaml", "3")];
    let mut folder = Folder::with(&[&yaml[..], &[("lib/part.xacro", part), ("lib/more.xml", more)]].concat());
    let body = r#"<xacro:include filename="lib/part.xacro"/><xacro:read/>"#;
    assert_eq!(expand(&mut folder, body, "${got} ${more}"), "1 3 4");
}

#[test]
fn a_pattern_is_matched_in_a_package_however_that_is_found() {
    let part = |n| format!(r#"<robot><xacro:property name="n" value="{n}"/></robot>"#);
    let mut folder = Folder::with(&[
        ("bare/p.xml", &part(1)),
        ("odd [name]/package.xml", "<package><name>named</name></package>"),
        ("odd [name]/p.xml", &part(2)),
        ("far/away/p.xml", &part(3)),
    ]);
    folder.loader.options.packages = vec![("given".into(), folder.path("far/away"))];
    for (package, expected) in [("bare", "1"), ("named", "2"), ("given", "3")] {
        let body = format!(r#"<xacro:include filename="$(find {package})/?.xml"/>"#);
        assert_eq!(expand(&mut folder, &body, "${n}"), expected);
    }
}

#[test]
fn what_leaves_the_robot_whole_is_only_a_warning() {
    let body = r#"<xacro:include filename="absent/*.xacro"/><xacro:property name="a" value="${b}"/>
        <gazebo>${a}</gazebo><xacro:property name="b" value="1"/>"#;
    let mut folder = Folder::with(&[]);
    assert_eq!(expand(&mut folder, body, "${a}"), "1");
    let said = folder.load("a.xacro").report.to_string();
    assert!(said.contains("no file matches `absent/*.xacro`") && said.contains("no property `b`"), "{said}");
}

#[test]
fn a_fault_that_was_only_a_warning_in_text_is_an_error_in_an_attribute() {
    let robot =
        r#"<robot name="r"><xacro:property name="a" value="${b}"/><gazebo>${a}</gazebo><link name="${a}"/></robot>"#;
    let said = Folder::with(&[("a.xacro", robot)]).load("a.xacro").report.to_string();
    assert!(said.starts_with("error:") && said.contains("no property `b`") && !said.contains("warning"), "{said}");
}

#[test]
fn a_missing_path_names_the_default_that_it_is_built_from() {
    let head = r#"<xacro:arg name="kind" default="unset"/><xacro:arg name="other" default="unset"/>
        <xacro:property name="folder" value="$(arg kind)"/><gazebo a="$(arg other)"/>"#;
    for user in [
        r#"<xacro:include filename="${path}.xacro"/>"#,
        r#"<gazebo a="${xacro.load_yaml(path + '.yaml')}"/>"#,
        r#"<link name="b"><visual><geometry><mesh filename="${path}.stl"/></geometry></visual></link>"#,
    ] {
        let body =
            format!(r#"{head}<xacro:macro name="m" params="path">{user}</xacro:macro><xacro:m path="${{folder}}/a"/>"#);
        let mut folder = Folder::with(&[("a.xacro", &naming(&body, "a"))]);
        let said = folder.load("a.xacro").report.to_string();
        assert!(said.contains("--param kind=VALUE") && !said.contains("--param other"), "{said}");
        folder.loader.options.params = vec![("kind".into(), "long".into())];
        let said = folder.load("a.xacro").report.to_string();
        assert!(said.contains("cannot find `long/a.") && !said.contains("--param"), "{said}");
    }
}

#[test]
fn yaml_that_python_takes_for_text_still_serves_as_a_number() {
    let mut folder = Folder::with(&[("a.yaml", "[1e-3, -.5]")]);
    let body = r#"<xacro:property name="a" value="${xacro.load_yaml('a.yaml')}"/>"#;
    assert_eq!(expand(&mut folder, body, "${a[0]} ${a[0] * 2} ${a[1] + 1}"), "1e-3 0.002 0.5");
}

#[test]
fn eval_calls_the_commands_as_functions() {
    let body = r#"<xacro:arg name="n" default="2"/>"#;
    assert_eq!(
        expand(&mut Folder::with(&[]), body, "$(eval arg('n') * 2) $(eval optenv('ARMINI_IS_NOT_SET', 'a'))"),
        "4 a"
    );
}

#[test]
fn older_files_may_leave_the_prefix_out() {
    let body = r#"<property name="a" value="1"/><macro name="set" params="b"><xacro:property name="c" value="${a + b}" scope="parent"/></macro>
        <set b="2"/><xacro:macro name="mujoco"><mujoco/></xacro:macro><xacro:mujoco/>"#;
    assert_eq!(expand(&mut Folder::with(&[]), body, "${c}"), "3");
}

#[test]
fn an_ini_include_passes_numbers_and_text() {
    let robot = naming(r#"<xacro:arg name="side" default=""/>"#, "$(arg side)_$(arg n)");
    let ini = "[PARAMS]\nk = 2\n[OBJECT arm]\nInclude = a.xacro | side = red | n = k * 2";
    assert_eq!(
        Folder::with(&[("a.xacro", &robot), ("a.ini", ini)]).model("a.ini").model.objects.raw[1].name,
        "arm.red_4"
    );
}

#[test]
fn what_cannot_be_expanded_is_quoted_at_its_line() {
    let deep = format!("${{{}1{}}}", "(".repeat(100), ")".repeat(100));
    let cases: [(&str, &str, &[&str]); 11] = [
        (r#"<xacro:property name="reach" value="1"/>"#, "${raech/2}", &["`${raech/2}`", "`reach`", "a.xacro:3"]),
        (r#"<xacro:property name="a" value="${1/0}"/>"#, "${a}", &["zero", "a.xacro:2"]),
        (r#"<xacro:property name="a" value="${a}"/>"#, "${a}", &["by way of itself"]),
        (r#"<xacro:macro name="m" params="x"/><xacro:m/>"#, "a", &["needs `x`"]),
        (r#"<xacro:macro name="m"><xacro:m/><xacro:m/></xacro:macro><xacro:m/>"#, "a", &["without end"]),
        (r#"<xacro:include filename="a.xacro"/>"#, "a", &["includes itself"]),
        (r#"<xacro:if value="maybe"/>"#, "a", &["true or false"]),
        ("", "$(arg side)", &["--param side=VALUE"]),
        ("", "${'a' * 10**12}", &["too large"]),
        ("", "${1 +", &["never closed"]),
        ("", &deep, &["limit of 64"]),
    ];
    for (body, name, words) in cases {
        Folder::with(&[("a.xacro", &naming(body, name))]).refuses("a.xacro", words);
    }
}

#[test]
fn text_that_doubles_is_stopped() {
    let body = r#"<xacro:macro name="m" params="s"><xacro:m s="${s}${s}"/></xacro:macro><xacro:m s="ab"/>"#;
    Folder::with(&[("a.xacro", &naming(body, "a"))]).refuses("a.xacro", &["512 MiB"]);
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_damage_gives_a_robot_or_a_reason(bytes in damaged(CHAIN.into())) {
        Folder::with(&[]).survives("a.xacro", &bytes);
    }

    #[test]
    fn any_format_gives_text_or_a_reason(pattern in r"([%{}:.*#<^+()]|[0-9]{1,3}|[dfgesxcé]){1,8}", value in "-?(0|7|1e300|1e-9|inf)") {
        let body = format!(r#"<xacro:property name="p" value="_{}"/>"#, pattern.replace('<', "&lt;"));
        for name in [format!("${{p % ({value}, 2)}}"), format!("${{p.format({value})}}")] {
            Folder::with(&[]).survives("a.xacro", naming(&body, &name).as_bytes());
        }
    }

    #[test]
    fn any_expression_gives_a_value_or_a_reason(text in r"([0-9]{1,20}|[-+*/%,.:()\[\]=']|\*\*|//| (if|else|for|in|not|x) |range|round|é){1,12}") {
        Folder::with(&[]).survives("a.xacro", naming("", &format!("${{{text}}}")).as_bytes());
    }
}
