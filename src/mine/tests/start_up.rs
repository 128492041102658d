use crate::mine::StartUpMiner;
use crate::model::upstream::API_SERVER;
use crate::model::{Claim, Kind, Note, Subject};

fn mined(text: &str) -> String {
    let known = [
        Subject::flag("kubelet", "old-way"),
        Subject::flag("kubelet", "new-way"),
        Subject::flag("kubelet", "shared"),
        Subject::flag("kube-proxy", "shared"),
        Subject::of_component(Kind::AdmissionPlugin, API_SERVER, "DenyAll"),
        Subject::of_component(Kind::Api, "kube-scheduler", "sched.k8s.io/v1beta1"),
        Subject::of_component(Kind::Api, "kubeadm", "kubeadm.k8s.io/v1beta7"),
        Subject::of_component(Kind::Api, API_SERVER, "widgetmove.k8s.io/v1alpha1"),
    ];
    let note = Note { text: text.to_owned(), ..Note::default() };
    let claims = StartUpMiner::of(&known).claims("1.40".parse().unwrap(), &note);
    let told = |it: &Claim| {
        format!("{} {} {}", it.event().unwrap().event, it.subject.component, it.subject.name)
    };
    claims.iter().map(told).collect::<Vec<_>>().join("; ")
}

#[test]
fn the_name_that_the_verb_is_about_gets_the_event() {
    let gone = "removed kubelet --old-way";
    for (text, expected) in [
        ("Dropped the deprecated `--old-way` flag. Pass `--new-way` now.", gone),
        ("The `old-way` flag, unused for years, has now been removed.", gone),
        ("These kubelet flags were removed:\n  - `--for-windows`\n  - `--old-way`", gone),
        ("`--old-way` has done nothing since v1.20 and is removed in v1.40.", gone),
        ("kube-proxy: remove `--shared`", "removed kube-proxy --shared"),
        ("`--old-way` is deprecated and will be removed in v1.43.", "deprecated kubelet --old-way"),
        ("Removed the `DenyAll` admission plugin.", "removed kube-apiserver DenyAll"),
        (
            "`sched.k8s.io/v1beta1` is removed in v1.40.",
            "removed kube-scheduler sched.k8s.io/v1beta1",
        ),
    ] {
        assert_eq!(mined(text), expected, "{text}");
    }
}

#[test]
fn a_version_needs_no_group_and_a_removal_no_sentence_of_its_own() {
    let served = "removed kube-apiserver widgetmove.k8s.io/v1alpha1";
    let plugin = "removed kube-apiserver DenyAll";
    for (text, expected) in [
        (
            "`kubeadm`: Dropped the `v1beta7` API, long unused.",
            "removed kubeadm kubeadm.k8s.io/v1beta7",
        ),
        (
            "kubeadm: new format.\n\nv1beta7 is now deprecated.",
            "deprecated kubeadm kubeadm.k8s.io/v1beta7",
        ),
        (
            "kube-scheduler: config version v1beta1 is removed.",
            "removed kube-scheduler sched.k8s.io/v1beta1",
        ),
        ("Added `WidgetBulkMove` `v1beta2` and removed the `v1alpha1` API.", served),
        ("Reworked `widgetmove.k8s.io` and dropped `v1alpha1` entirely.", served),
        ("Removed the `widgetmove.k8s.io/v1alpha1` Mover API.", served),
        ("Removed the `Strict` feature gate and the `DenyAll` admission plugin.", plugin),
        ("Removed the `DenyAll` admission plugin and its tests.", plugin),
        ("kubeadm: removed the `v1beta7` API for structured output.", ""),
        ("kube-scheduler: removed the `v1beta1` API for extenders.", ""),
        ("Removed the `v1alpha1` API.", ""),
        ("Dropped `widgetmove/v1alpha1` from kubectl.", ""),
        ("Removed the warnings on the `Strict` gate and the `DenyAll` admission plugin.", ""),
    ] {
        assert_eq!(mined(text), expected, "{text}");
    }
}

#[test]
fn promises_history_advice_and_other_programs_are_no_events() {
    for text in [
        "The `--old-way` flag will be removed soon.",
        "The `--old-way` flag was removed in v1.31.",
        "Startup is faster. Remove `--old-way` from your units to benefit.",
        "Removed a warning about `--old-way`.",
        "Removed the `--old-way` flag default.",
        "kubeadm: removed the `--old-way` flag for the kubelet.",
        "Removed the `--shared` flag.",
        "`--old-way` is still there and the warning is removed.",
        "`--old-way=fast` is deprecated.",
        "`--old-way` is no longer deprecated.",
        "Removed the `DenyAll` feature gate flag.",
    ] {
        assert_eq!(mined(text), "", "{text}");
    }
}
