//! `gates check` against all five components and kubeadm, which `.ci/install-kubernetes` provides.
//! `GATES_MIXES` and `GATES_SEED` set how many mixes are tried, and which.

mod fields;
mod mix;
mod real;

use std::collections::BTreeMap;

use crate::checking::{check, folder};
use mix::{Dice, Known, Mix};
use real::{PROGRAMS, Release};

const MIXES: usize = 360;

fn number(variable: &str, otherwise: usize) -> usize {
    std::env::var(variable).map_or(otherwise, |text| text.parse().expect(variable))
}

/// The errors of `check`. An API that a gate needs is missed only later than a binary is let run.
fn errors(mix: &Mix, minor: u32) -> Vec<String> {
    let command = [vec![mix.program.to_owned()], mix.arguments()].concat();
    let pod = serde_json::json!({ "command": command }).to_string();
    let root =
        folder(&[("pod.yaml", &pod), ("config.yaml", mix.config.as_deref().unwrap_or("{}"))]);
    let digest = check(root.path(""), &format!(". --to 1.{minor} -o json")).digest();
    let counts = |line: &&str| line.starts_with("error") && !line.starts_with("error missing-api");
    digest.lines().filter(counts).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs real Kubernetes binaries, openssl and unshare"]
fn errors_are_reported_exactly_when_a_component_refuses_to_start() {
    let (releases, known) = (Release::all(), Known::load());
    assert_eq!(releases.len(), 3);
    let seed = number("GATES_SEED", 1);
    let mut tally: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let mut disagreements = Vec::new();
    for index in 0..number("GATES_MIXES", MIXES) {
        let program = PROGRAMS[index % PROGRAMS.len()];
        let release = &releases[index / PROGRAMS.len() % releases.len()];
        let mix = Mix::new(program, release, &known, &mut Dice::new(seed, index));
        let (refusal, errors) = (release.refusal(&mix), errors(&mix, release.minor));
        tally.entry(program).or_default()[usize::from(refusal.is_some())] += 1;
        if refusal.is_some() == errors.is_empty() {
            eprintln!(
                "#{index} 1.{} {mix:?}\n  real: {refusal:?}\n  ours: {errors:?}",
                release.minor
            );
            disagreements.push(index);
        }
    }
    println!("accepted and refused: {tally:?}");
    assert!(disagreements.is_empty(), "these mixes disagree: {disagreements:?}");
    for (program, [accepted, refused]) in tally {
        assert!(
            accepted.min(refused) * 10 > accepted + refused,
            "{program} is tried on one side only"
        );
    }
}

#[test]
#[ignore = "needs real Kubernetes binaries, openssl and unshare"]
fn fixed_settings_are_accepted_where_they_were_refused() {
    let release = Release::all().pop().unwrap();
    let kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n\
        featureGates:\n  CPUManager: true\n  NodeSwap: false\n  MemoryQoS: \"true\"\n";
    let server = "--feature-gates=AppArmor=true,sidecarcontainers=false --cloud-provider=external \
        --enable-admission-plugins=NodeRestriction,PodSecurityPolicy \
        --runtime-config=resource.k8s.io/v1alpha2=true";
    for (program, flags, config) in [
        ("kube-apiserver", server, None),
        (
            "kubelet",
            "--v=2 --feature-gates=PodHostIPs=true --container-runtime=remote",
            Some(kubelet),
        ),
    ] {
        let root = folder(&[("start.sh", &format!("{program} {flags}\n"))]);
        root.write("config.yaml", config.unwrap_or("{}"));
        let settings = || {
            let read = |name: &str| std::fs::read_to_string(root.path(name)).unwrap();
            let flags = read("start.sh").split_whitespace().skip(1).map(String::from).collect();
            Mix { program, flags, config: config.map(|_| read("config.yaml")) }
        };
        assert!(release.refusal(&settings()).is_some());
        check(root.path(""), &format!(". --to 1.{} --fix --unsafe-fixes", release.minor)).exits(0);
        assert_eq!(release.refusal(&settings()), None, "{:?}", settings());
    }
}
