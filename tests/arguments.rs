//! How the command line is read.

use crate::common::{Sandbox, assert_has};

#[test]
fn only_the_command_history_takes_a_components_flag_as_a_name() {
    let sandbox = Sandbox::new();
    sandbox.write("my.toml", "[[cluster]]\nname = 'history'\nversion = '1.33'\npaths = ['a.sh']\n");
    sandbox.write("a.sh", "kubelet --feature-gates=MemoryQoS=true\n");
    assert_has(&sandbox.ok(&["check", "--only", "history", "--config", "my.toml"]), &["0 errors"]);
    assert_has(&sandbox.fails(&["search", "history", "--config"]), &["unexpected argument"]);
    assert_has(
        &sandbox.ok(&["-o", "table", "history", "--config"]),
        &["--config (flag of kubelet)"],
    );
    assert_has(&sandbox.fails(&["history", "--evidenc"]), &["unexpected argument"]);
}
