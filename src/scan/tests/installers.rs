use crate::input::text::Decoded;
use crate::scan::Scanner;
use crate::scan::installer::{Installers, TABLE};

/// Each flag and gate as `owner name`, with `?` where the owner is not sure.
fn found(scanner: &Scanner, text: &str) -> Vec<String> {
    let scan = scanner.text("a.yaml", Decoded::new(text.into()).unwrap()).unwrap();
    let mut found = Vec::new();
    for invocation in scan.files.iter().flat_map(|file| &file.usages.invocations) {
        let gates = invocation.gates.iter().flat_map(|list| &list.settings).map(|it| &it.name);
        for name in invocation.flags.iter().map(|flag| &flag.name).chain(gates) {
            let mark = if invocation.owner.sure { "" } else { "?" };
            found.push(format!("{}{mark} {name}", invocation.owner.program));
        }
    }
    found
}

#[test]
fn an_installer_is_added_by_data_alone() {
    let rows = r#"
        [[installer]]
        name = "Orchard"
        groups = "orchard.example"
        hints = "knobs toggles"
        keys = [
          { path = "Grove/trunk/knobs", feeds = "kube-apiserver", holds = "arguments" },
          { path = "leaves/toggles", feeds = "kubelet", holds = "--feature-gates" },
        ]"#;
    let file = "apiVersion: orchard.example/v1\nkind: Grove\n\
        trunk:\n  knobs: {cloud-provider: external}\nleaves:\n  - toggles: {OldThing: true}\n";
    let mut scanner = Scanner::new(&[]);
    assert!(found(&scanner, file).is_empty());

    scanner.installers = Box::leak(Installers::parse(&[TABLE, rows].concat()).unwrap().into());
    assert_eq!(found(&scanner, file), ["kube-apiserver --cloud-provider", "kubelet OldThing"]);
    assert!(found(&scanner, &file.replace("orchard.", "meadow.")).is_empty());
}

#[test]
fn every_row_of_the_table_is_found_in_a_file_that_has_nothing_else() {
    let (scanner, table) = (Scanner::new(&[]), TABLE.parse::<toml::Table>().unwrap());
    for installer in table["installer"].as_array().unwrap() {
        let group = installer.get("groups").and_then(|it| it.as_str()?.split(' ').next());
        for row in installer.get("keys").iter().flat_map(|keys| keys.as_array().unwrap()) {
            let [path, feeds, holds] =
                ["path", "feeds", "holds"].map(|it| row[it].as_str().unwrap());
            let (value, name) = match holds {
                "arguments" => ("[--some-flag=1]", "--some-flag"),
                "--feature-gates" => ("{OldThing: true}", "OldThing"),
                "--runtime-config" => ("{a/v1: true}", "--runtime-config"),
                "fields" => ("{featureGates: {OldThing: true}}", "OldThing"),
                _ => continue,
            };
            let nested =
                path.rsplit('/').fold(value.to_owned(), |inner, key| format!("{{{key}: {inner}}}"));
            let heading = group.map(|it| format!("apiVersion: {it}/v1\n")).unwrap_or_default();
            let text = format!("{heading}top: {nested}\n");
            assert_eq!(found(&scanner, &text), [format!("{feeds} {name}")], "{text}");
        }
    }
}

#[test]
fn a_bad_row_is_refused() {
    let row =
        |fields: &str| format!("{TABLE}\n[[installer]]\nkeys = [{{ path = \"a\", {fields} }}]");
    assert!(Installers::parse(&row(r#"feeds = "kubelet", holds = "arguments""#)).is_ok());
    for fields in
        [r#"feeds = "kubelt", holds = "arguments""#, r#"feeds = "kubelet", holds = "args""#]
    {
        assert!(Installers::parse(&row(fields)).is_err(), "{fields}");
    }
}
