use super::*;

#[test]
fn documents() {
    assert_all(
        "a.yaml",
        &[
            (
                "kind: KubeletConfiguration\nfeatureGates: {Aa: yes, Bb: \"true\"}",
                "kubelet Aa=true; kubelet Bb=bad(\"true\")",
            ),
            (
                "kubeAPIServer:\n  featureGates:\n    Aa: \"true\"\n    Bb: null",
                "kube-apiserver Aa=true",
            ),
            (
                "base: &b {Aa: true}\nkubelet:\n  featureGates:\n    <<: *b\n    Bb: false",
                "kubelet Aa=true; kubelet Bb=false",
            ),
            ("controllerManager:\n  featureGates: [{name: Aa, enabled: true}]", "unknown Aa=true"),
            (
                "apiServer: {}\nscheduler:\n  extraArgs: [--feature-gates=Aa=true]",
                "kube-scheduler Aa=true",
            ),
            (
                "cluster:\n  scheduler:\n    extraArgs: {feature-gates: Aa=true}",
                "kube-scheduler Aa=true",
            ),
            (
                "services:\n  kube-api:\n    extra_args:\n      feature-gates: 'Aa=true'",
                "kube-apiserver Aa=true",
            ),
            ("services:\n  api:\n    environment: {FEATURE_GATES: Aa=true}", "unknown Aa=true"),
            ("text: start it with kubelet --feature-gates=Aa=true", ""),
            ("extraKubeletArgs:\n  --feature-gates: Aa=true", "kubelet Aa=true"),
            ("kubelet-arg:\n- feature-gates=Aa=true, Bb=true", "kubelet Aa=true; kubelet Bb=true"),
            ("command: [kubelet, --feature-gates, 'Aa = true']", "kubelet Aa=true"),
            ("kubelet-arg: \"feature-gates=Aa=true\"", "kubelet Aa=true"),
            (
                "- op: add\n  path: /spec/clusterConfiguration/featureGates\n  value: {Aa: true}",
                "kubeadm Aa=true",
            ),
            (
                "- op: add\n  path: /clusterConfiguration/apiServer/extraArgs/-\n  value: {name: feature-gates, value: Aa=true}",
                "kube-apiserver Aa=true",
            ),
            ("- op: test\n  path: /apiServer/extraArgs/feature-gates\n  value: Aa=true", ""),
            (
                "image: k8s.io/kube-proxy:1\nargs:\n- --feature-gates=\"Aa=t,Bb=t\"",
                "kube-proxy Aa=true; kube-proxy Bb=bad(t\")",
            ),
            (
                "- name: kubelet-helper\n  image: example.com/helper:1\n  args: [--feature-gates=Aa=true]",
                "",
            ),
            (
                "- name: s\n  image: example.com/s:1\n  command: [sh, -c, \"exec kube-scheduler \\\"--feature-gates=Aa=true\\\"\"]",
                "kube-scheduler Aa=true",
            ),
            (
                "- lineinfile:\n    path: /etc/sysconfig/kubelet\n    regexp: --feature-gates=Aa=true\n    line: ARGS=--feature-gates=Bb=true",
                "kubelet Bb=true",
            ),
            (
                "data:\n  kubelet: \"# é\\nkind: KubeletConfiguration\\nfeatureGates:\\n  \\\n    \\ Aa: true\\n\"",
                "kubelet Aa=true",
            ),
            (
                "data:\n  kubelet: | # note\n    featureGates:\n\n      Aa: true\n",
                "kubelet Aa=true",
            ),
            (
                "kubelet:\n\tfeatureGates:\n\t\tAa: true # why\n\t\tBb: false",
                "kubelet Aa=true; kubelet Bb=false",
            ),
            ("a: [\n---\nkubelet: {featureGates: {Aa: true}}", "kubelet Aa=true"),
        ],
    );
}

#[test]
fn templates() {
    assert_all(
        "a.yaml.j2",
        &[
            (
                "kubelet:\n  featureGates:\n{% if old %}\n    Aa: true\n{% endif %}\n    Bb: {{ on | lower }}",
                "kubelet Aa=true?; kubelet Bb=$",
            ),
            (
                "kubelet-arg: feature-gates=Aa=false{{ if .x }},Bb=true{{ end }},Cc=t",
                "kubelet Aa=false; kubelet Bb=true?; kubelet Cc=true",
            ),
            (
                "kubelet-arg: feature-gates=Aa={{ if .x }}true{{ else }}false{{ end }}",
                "kubelet Aa=$",
            ),
            (
                "kubelet:\n  featureGates:\n    Aa: {{ if .x }}true{{ else }}false{{ end }}\n",
                "kubelet Aa=$",
            ),
            (
                "kubelet:\n  featureGates:\n    {{- toYaml .Values.x | nindent 4 }}\n    {{ $k }}: {{ $v }}\n    Aa: true",
                "kubelet Aa=true",
            ),
            (
                "{{/*\nkubelet-arg: feature-gates=Aa=true {{ .x }}\n*/}}\n{# kubelet-arg: feature-gates=Bb=true #}",
                "",
            ),
            (
                "kubelet:\n{{ if .a }}\n  - x\n{{ else }}\n  featureGates:\n    Aa: true\n{{ end }}",
                "kubelet Aa=true?",
            ),
        ],
    );
}

#[test]
fn braces() {
    let commented = "// by hand\n{\"kubelet\": {\"featureGates\": {\"Aa\": true}}}";
    assert_eq!(gates("a.json", commented), "kubelet Aa=true");
    assert_all(
        "main.tf",
        &[
            (
                "module \"m\" {\n  kubelet_extra_args = \"--a=${f(\"x\")} --feature-gates=Aa=true\"\n}",
                "kubelet Aa=true",
            ),
            (
                "kubelet {\n  feature_gates = {\n    Aa = true // why\n    \"Bb\" = var.on\n  }\n}",
                "kubelet Aa=true; kubelet Bb=$",
            ),
            ("x = yamlencode({ kubelet = { featureGates = { Aa = false } } })", "kubelet Aa=false"),
            ("/* kubelet_args = \"--feature-gates=Aa=true\" */", ""),
            ("kubelet_args = var.old ? \"--feature-gates=Aa=true\" : \"\"", "kubelet Aa=true?"),
            (
                "user_data = <<-EOT\n  #!/bin/sh\n  kubelet --feature-gates=Aa=true\n  EOT\n",
                "kubelet Aa=true",
            ),
            (
                "resource \"helm_release\" \"cert_manager\" {\n set {\n name = \"featureGates\"\n value = \"Aa=true\"\n }\n}",
                "",
            ),
            (
                "variable \"kubelet_feature_gates\" {\n type = list(string)\n default = [\"Aa=true\"]\n}",
                "kubelet Aa=true",
            ),
            ("kubelet_feature_gates = var.Gates", ""),
        ],
    );
}
