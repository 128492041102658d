//! A KEP's `kep.yaml`, which gives gates their KEP, SIG and components. Its milestones are plans,
//! so they are not read.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::value;
use crate::model::{
    Claim, Details, Document, Format, Kind, SourceId, Statement, Subject, sig_slug,
};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Kep {
    kep_number: Spanned<String>,
    title: Option<String>,
    owning_sig: Option<String>,
    status: Option<String>,
    feature_gates: Option<Vec<KepGate>>,
}

#[derive(Deserialize)]
struct KepGate {
    name: Option<Spanned<String>>,
    components: Option<Vec<Option<String>>>,
}

pub fn recognises(text: &str) -> bool {
    value::has_key(text, "kep-number") && !text.contains("```")
}

pub fn read(text: &str, path: &str) -> Result<Vec<Document>> {
    let kep: Kep = value::yaml(text)?;
    let number = value::located(&kep.kep_number, |text| {
        text.trim().parse::<u32>().with_context(|| format!("{text:?} is not a KEP number"))
    })?;
    let sig = kep.owning_sig.as_deref().map(sig_slug).filter(|sig| value::is_name(sig));
    // Two SIGs have used the same KEP number, so the SIG is part of the identity.
    let component =
        format!("{}{number}", sig.as_ref().map(|sig| format!("{sig}/")).unwrap_or_default());
    let mut document = Document::new(SourceId::new(Format::Kep, None, component), path);
    let title = kep.title.iter().flat_map(|title| title.split_whitespace()).collect::<Vec<_>>();
    document.source.title = (!title.is_empty()).then(|| title.join(" "));
    let abandoned = matches!(
        kep.status.as_deref(),
        Some("withdrawn" | "rejected" | "replaced" | "superseded" | "deferred")
    );
    for gate in kep.feature_gates.iter().flatten() {
        // Placeholders such as `n/a`, and kubectl's environment variables, are not gates.
        let Some(written) = gate.name.as_ref().filter(|name| {
            !name.value.is_empty() && name.value.chars().all(|c| c.is_ascii_alphanumeric())
        }) else {
            continue;
        };
        let listed = gate.components.iter().flatten().flatten().flat_map(|names| names.split(','));
        let components: Vec<String> = listed.filter_map(component_name).collect();
        let kind = if components.iter().any(|name| name == "kubeadm") {
            Kind::KubeadmGate
        } else {
            Kind::Gate
        };
        let name = written
            .value
            .strip_prefix("kubeadm")
            .filter(|name| kind == Kind::KubeadmGate && !name.is_empty())
            .unwrap_or(&written.value);
        let subject = Subject::new(kind, name[..1].to_ascii_uppercase() + &name[1..]);
        let details = Details {
            kep: Some(number),
            abandoned,
            namesake: kep.title.as_ref().is_some_and(|title| is_named_after(title, &subject.name)),
            sig: sig.clone(),
            components,
            ..Details::default()
        };
        document.claims.push(Claim {
            written: written.value.clone(),
            ..Claim::new(subject, None, value::line(written), Statement::Details(details))
        });
    }
    Ok(vec![document])
}

fn is_named_after(title: &str, gate: &str) -> bool {
    let letters: String = title.chars().filter(char::is_ascii_alphanumeric).collect();
    let initials: String = gate.chars().filter(char::is_ascii_uppercase).collect();
    letters.to_lowercase().starts_with(&gate.to_lowercase())
        || title.split([' ', ':']).next() == Some(&initials)
}

/// Authors write `scheduler` for `kube-scheduler`, add remarks, or write prose instead of a name.
fn component_name(text: &str) -> Option<String> {
    match text.split_whitespace().next()? {
        short @ ("apiserver" | "scheduler" | "controller-manager") => Some(format!("kube-{short}")),
        name => (value::is_name(name)
            && name == name.to_lowercase()
            && (name == text.trim() || name.contains('-')))
        .then(|| name.to_owned()),
    }
}
