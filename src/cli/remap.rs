//! `name:=value` after the file, as ROS tools take it, stands for `--param name=value`.

use clap::Command;
use std::{ffi::OsString, path::Path};

/// The process's arguments, with each such word spelt out. A file's name and an option's value are left alone.
pub fn expand(cli: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let named = words.get(1).and_then(|name| cli.find_subcommand(name));
    let takes_value = |word: &str| {
        let mut options = named.unwrap_or(cli).get_arguments().filter(|option| option.get_action().takes_values());
        options.any(|option| {
            option.get_long().is_some_and(|long| word == format!("--{long}"))
                || option.get_short().is_some_and(|short| word == format!("-{short}"))
        })
    };
    let (mut has_file, mut is_value) = (false, false);
    for word in words.iter_mut().skip(1 + usize::from(named.is_some())).take_while(|word| *word != "--") {
        let text = word.to_string_lossy().into_owned();
        if is_value || text.starts_with('-') {
            is_value = takes_value(&text);
            continue;
        }
        let pair = text.split_once(":=").filter(|(name, _)| !name.is_empty() && !name.contains(['/', '\\', '=']));
        match pair {
            Some((name, value)) if has_file && !Path::new(word).exists() => {
                *word = format!("--param={name}={value}").into();
            }
            _ => has_file = true,
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn expanded(line: &str) -> String {
        let words = ["armini"].into_iter().chain(line.split(' ')).map(Into::into).collect();
        super::expand(&crate::cli::Cli::command(), words)[1..].join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn only_a_word_of_its_own_after_the_file_is_a_param() {
        assert_eq!(expanded("a.xacro side:=left n:="), "a.xacro --param=side=left --param=n=");
        assert_eq!(expanded("pose a.xacro --json to:=a/b:=c"), "pose a.xacro --json --param=to=a/b:=c");
        assert_eq!(expanded("convert a.xacro n:=1 b.urdf"), "convert a.xacro --param=n=1 b.urdf");
        for line in ["render a -o n:=1.png", "pose a --pose n:=1", "new n:=1.ini", "check a -- n:=1", "check a ./n:=1"]
        {
            assert_eq!(expanded(line), line);
        }
    }
}
