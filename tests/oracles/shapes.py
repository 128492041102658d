"""The ways in which people write settings. Each shape gives a folder's files, and names its oracle."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from textwrap import indent

from settings import Settings

type Files = dict[str, str]


@dataclass
class Shape:
    name: str
    oracle: str
    write: Callable[[Random, Settings], Files]
    # False where every edit would be wrong, or none can be proved.
    is_editable: bool


SHAPES: list[Shape] = []
KUBELET = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
KUBEADM = "apiVersion: kubeadm.k8s.io/{}\nkind: {}\n"


def shape(oracle: str, is_editable: bool = True) -> Callable[[Callable[[Random, Settings], Files]], None]:
    return lambda write: SHAPES.append(Shape(write.__name__, oracle, write, is_editable))


def comment(random: Random) -> str:
    return random.choice(["", "", "", f" # note {random.randrange(1000)}"])


def plain(it: Settings, dashes: str = "--") -> list[str]:
    return [f"{dashes}{name}={value}" if value else dashes + name for name, value in it.flags]


def words(random: Random, it: Settings, may_break: bool = False) -> list[str]:
    """Each flag as a shell takes it, in one of its spellings."""
    def spelt(name: str, value: str) -> str:
        each_quoted = ",".join(f'"{entry}"' for entry in value.split(","))
        broken = value.replace(",", ",\\\n") if may_break else value
        return random.choice([f"--{name}={value}"] * 3 + [
            f"--{name} {value}", f'--{name}="{value}"', f"'--{name}={value}'", f'--{name} "{broken}"',
            f"--{name}={each_quoted}", f"--{name}={broken}",
        ])
    return [spelt(name, value) if value else f"--{name}" for name, value in it.flags]


def continued(random: Random, parts: list[str]) -> str:
    gaps = random.choice([[" "], [" \\\n  "], [" ", " \\\n    "]])
    return parts[0] + "".join(random.choice(gaps) + part for part in parts[1:])


def lines(random: Random, entries: list[str]) -> str:
    return "".join(random.choice(["", "", "", "", "\n", "# note above\n"]) + f"{it}{comment(random)}\n" for it in entries)


def flow(random: Random, entries: list[str], brackets: str) -> str:
    if random.random() < 0.5:
        return f" {brackets[0]}{', '.join(entries)}{brackets[1]}{comment(random)}\n"
    marked = [f"{it}," for it in entries[:-1]] + [entries[-1] + random.choice(["", ","])]
    return f" {brackets[0]}\n{indent(lines(random, marked), '    ')}  {brackets[1]}\n"


def yaml_list(random: Random, items: list[str]) -> str:
    """What follows a key's colon."""
    if random.random() < 0.25:
        return flow(random, [f'"{item}"' for item in items], "[]")
    def item(text: str) -> str:
        bare = f'"{text}"' if text.isdigit() else text
        return random.choice([lines(random, [f"- {it}"]) for it in [bare, bare, f'"{text}"', f"'{text}'"]] + [
            f"- >-\n  {text}\n", f"-\n  {bare}\n"])
    return "\n" + indent("".join(map(item, items)), random.choice(["", "  "]))


def yaml_map(random: Random, pairs: list[tuple[str, str]]) -> str:
    entries = [random.choice(["{}: {}", "{}: {}", '"{}": {}']).format(*pair) for pair in pairs]
    return flow(random, entries, "{}") if random.random() < 0.25 else "\n" + indent(lines(random, entries), "  ")


def gate_map(random: Random, it: Settings) -> str:
    return "featureGates:" + yaml_map(random, [(gate, "true") for gate in it.gates])


def valued(it: Settings) -> list[tuple[str, str]]:
    return [(name, f'"{value or "true"}"') for name, value in it.flags]


def pod(component: str, body: str) -> str:
    return (f"apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: {component}\n"
            f"    image: registry.k8s.io/{component}\n{indent(body, '    ')}")


def command(random: Random, it: Settings) -> tuple[str, str]:
    """A container's command, and the key that holds its flags."""
    is_apart = random.random() < 0.2
    flags = [word for flag in plain(it) for word in (flag.split("=", 1) if is_apart else [flag])]
    flags = [f"--v={word}" if word == "2" else word for word in flags if word != "--v"]
    if random.random() < 0.5:
        return "command:" + yaml_list(random, [it.component, *flags]), "command"
    return f"command: [{it.component}]\nargs:" + yaml_list(random, flags), "args"


def kubeadm(random: Random, it: Settings, version: str, arguments: str) -> Files:
    kind, key = ("InitConfiguration", "nodeRegistration:\n  kubeletExtraArgs:") if it.component == "kubelet" else (
        "ClusterConfiguration", "apiServer:\n  extraArgs:")
    first, *rest = arguments.splitlines(keepends=True)
    more = random.choice(["", "certificatesDir: /pki\n", "  other: {}\n"])
    return {"kubeadm.yaml": KUBEADM.format(version, kind) + key + first + indent("".join(rest), "  ") + more}


@shape("bash")
def script(random: Random, it: Settings) -> Files:
    line = continued(random, [it.component, *words(random, it, may_break=True)])
    return {"start.sh": random.choice([
        "@", "@\necho done\n", "@ # note last\necho done\n", "@ && echo done\n", "if true; then\n  @\nfi\n",
        "@ \\\n  2>&1\n", "run() { @; }\nrun\n", "A=1 @\n\necho done\n",
    ]).replace("@", line)}


@shape("bash")
def variable(random: Random, it: Settings) -> Files:
    name, quote = it.component.upper().replace("-", "_") + "_ARGS", random.choice("\"'")
    value = random.choice([" ", "\n  "]).join(plain(it))
    use = random.choice([f"${name}", f"${name}", f"${{{name}:---v=9}}"])
    return {"start.sh": f"{random.choice(['', 'export '])}{name}={quote}{value}{quote}{comment(random)}\n{it.component} {use}\n"}


@shape("bash")
def array(random: Random, it: Settings) -> Files:
    name = it.component.replace("-", "_") + "_args"
    items = random.choice([" ".join(words(random, it)), "\n" + indent(lines(random, words(random, it)), "  ")])
    return {"start.sh": f'{name}=({items})\n{it.component} "${{{name}[@]}}"\n'}


@shape("bash")
def sliced_array(random: Random, it: Settings) -> Files:
    name, index = it.component.replace("-", "_") + "_args", random.randrange(len(it.flags))
    use = random.choice([f"[{index}]", f"[@]:{index}", "[-1]"])
    return {"start.sh": f'{name}=({" ".join(plain(it))})\n{it.component} --v=1 "${{{name}{use}}}"\n'}


@shape("bash")
def wrapped(random: Random, it: Settings) -> Files:
    carrier = random.choice([f"--{it.component}-arg=", f"--{it.component}-arg "])
    flags = [carrier + random.choice(["{}", '"{}"']).format(flag) for flag in plain(it, random.choice(["", "--"]))]
    return {"start.sh": continued(random, ["k3s server", *flags]) + "\n"}


@shape("bash")
def minikube(random: Random, it: Settings) -> Files:
    prefix = it.component.removeprefix("kube-") + "."
    flags = [random.choice(["--extra-config=", "--extra-config "]) + flag for flag in plain(it, prefix)]
    return {"start.sh": continued(random, ["minikube start", *flags]) + "\n"}


@shape("bash")
def here_document(random: Random, it: Settings) -> Files:
    return {"start.sh": f"cat <<EOF\n{KUBELET}{gate_map(random, it)}EOF\necho done\n"}


@shape("bash", is_editable=False)
def editor(random: Random, it: Settings) -> Files:
    return {"start.sh": random.choice([
        f"yq -i '.featureGates.{it.gates[0]} = true' kubelet.yaml\n",
        f"jq '.featureGates += {json.dumps(dict.fromkeys(it.gates, True))}' kubelet.json\n",
        f"sed -i 's|{it.component}|{it.component} {' '.join(plain(it))}|' {it.component}.service\n",
    ])}


@shape("yaml")
def static_pod(random: Random, it: Settings) -> Files:
    return {"pod.yaml": pod(it.component, command(random, it)[0] + random.choice(["", "tty: true\n"]))}


@shape("yaml")
def kubeadm_map(random: Random, it: Settings) -> Files:
    return kubeadm(random, it, "v1beta3", yaml_map(random, valued(it)))


@shape("yaml")
def kubeadm_list(random: Random, it: Settings) -> Files:
    forms = ["- name: {0}\n  value: {1}", "- value: {1}\n  name: {0}", "- {{name: {0}, value: {1}}}",
             "-\n  name: {0}\n  # note inside\n  value: {1}"]
    return kubeadm(random, it, "v1beta4", "\n" + lines(random, [random.choice(forms).format(*pair) for pair in valued(it)]))


@shape("yaml")
def kubelet_file(random: Random, it: Settings) -> Files:
    text = KUBELET + gate_map(random, it) + random.choice(["", "maxPods: 9\n"])
    embedded = random.choice(["|\n" + indent(text, "    "), json.dumps(text) + "\n"])
    return {"kubelet.yaml": random.choice([text, f"apiVersion: v1\nkind: ConfigMap\ndata:\n  kubelet: {embedded}"])}


@shape("yaml")
def merge_key(random: Random, it: Settings) -> Files:
    return {"kubelet.yaml": f"base: &base\n  featureGates: {{NodeSwap: true}}\n<<: *base\n{KUBELET}{gate_map(random, it)}"}


@shape("yaml")
def k3s_file(random: Random, it: Settings) -> Files:
    return {"config.yaml": f"{it.component}-arg:{yaml_list(random, plain(it, random.choice(['', '--'])))}debug: true\n"}


@shape("yaml")
def json_file(random: Random, it: Settings) -> Files:
    fields = [("apiVersion", "kubelet.config.k8s.io/v1beta1"), ("kind", "KubeletConfiguration"),
              ("featureGates", dict.fromkeys(it.gates, True))]
    random.shuffle(fields)
    return {"kubelet.json": json.dumps(dict(fields), indent=random.choice([None, 2, "\t"]))}


@shape("yaml")
def toml_file(random: Random, it: Settings) -> Files:
    entries = [f"{gate} = true" for gate in it.gates]
    return {"node.toml": random.choice([f"[kubelet.feature-gates]\n{lines(random, entries)}[other]\na = 1\n",
                                        f"[kubelet]\nfeature-gates = {{ {', '.join(entries)} }}\n"])}


@shape("systemd")
def unit_command(random: Random, it: Settings) -> Files:
    flags = [random.choice(["{}", "{}", '"{}"']).format(flag) for flag in plain(it)]
    line = continued(random, [f"ExecStart=/usr/bin/{it.component}", *flags])
    line = line.replace("\\\n", "\\\n# note between\n", random.choice([0, 0, 1]))
    return {"unit.service": f"[Service]\n{line}{random.choice(['', '\n', '\nRestart=always\n', '\n\nRestart=always\n'])}"}


@shape("systemd")
def unit_environment(random: Random, it: Settings) -> Files:
    name = it.component.upper().replace("-", "_") + "_ARGS"
    use = random.choice([f"${name}", f"${name}", f"${{{name}}}"])
    assignment = continued(random, [f"{name}={plain(it)[0]}", *plain(it)[1:]])
    return {"unit.service": f'[Service]\nEnvironment="{assignment}" B=1\nExecStart=/usr/bin/{it.component} {use}\n'}


def chart(component: str, body: str, values: str, override: str) -> Files:
    return {"Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "templates/pod.yaml": pod(component, body),
            "values.yaml": values, "values-prod.yaml": override}


@shape("helm")
def helm_values(random: Random, it: Settings) -> Files:
    key = "apiServer" if it.component == "kube-apiserver" else "kubelet"
    if random.random() < 0.5:
        loop, own = "range .Values.@.extraArgs }}\n- {{ . | quote }}", yaml_list(random, plain(it))
        default = " [--anonymous-auth=true]\n"
    else:
        loop, own = 'range $k, $v := .Values.@.extraArgs }}\n- "--{{ $k }}={{ $v }}"', yaml_map(random, valued(it))
        default = " {anonymous-auth: 'true', feature-gates: NodeSwap=true}\n"
    body = f"command:\n- {it.component}\n{{{{- {loop.replace('@', key)}\n{{{{- end }}}}\n"
    return chart(it.component, body, *(f"{key}:\n" + indent(f"extraArgs:{args}", "  ") for args in (default, own)))


@shape("helm")
def helm_lookup(random: Random, it: Settings) -> Files:
    gate = random.choice(it.gates)
    test = random.choice([f".Values.kubelet.featureGates.{gate}", f'hasKey .Values.kubelet.featureGates "{gate}"'])
    body = f"command: [kubelet]\ntty: {{{{ if {test} }}}}true{{{{ else }}}}false{{{{ end }}}}\n"
    return chart("kubelet", body, "kubelet:\n" + indent(gate_map(random, it), "  "), "{}\n")


@shape("helm")
def helm_template(random: Random, it: Settings) -> Files:
    items = [f"- {flag}\n" for flag in plain(it)]
    items.insert(random.randint(0, len(items)), random.choice([
        "{{- if .Values.debug }}\n- --v=9\n{{- end }}\n", "{{- range .Values.more }}\n- {{ . }}\n{{- end }}\n",
        "- --cert-dir={{ .Values.debug }}\n", '{{- list "--v=9" | toYaml | nindent 4 }}\n']))
    body = f"command: [{it.component}]\nargs:\n{''.join(items)}"
    return chart(it.component, body, "debug: false\nmore: []\n", "debug: true\nmore: [--v=8]\n")


@shape("kustomize")
def json_patch(random: Random, it: Settings) -> Files:
    body, key = command(random, it)
    index = random.choice(["-", 0, random.randrange(len(it.flags))])
    operation = {"op": "add" if index == "-" else random.choice(["add", "replace"]),
                 "path": f"/spec/containers/0/{key}/{index}", "value": "--cert-dir=/a"}
    patch = f"patches:\n- target: {{kind: Pod}}\n  patch: '{json.dumps([operation])}'\n"
    return {"base/pod.yaml": pod(it.component, body), "base/kustomization.yaml": "resources: [pod.yaml]\n",
            "prod/kustomization.yaml": f"resources: [../base]\n{patch}"}


@shape("kustomize")
def merge_patch(random: Random, it: Settings) -> Files:
    base = pod(it.component, f"command: [{it.component}]\nargs: [--anonymous-auth=true]\n")
    return {"base/pod.yaml": base, "base/kustomization.yaml": "resources: [pod.yaml]\n",
            "prod/more.yaml": pod(it.component, "args:" + yaml_list(random, plain(it))),
            "prod/kustomization.yaml": "resources: [../base]\npatches:\n- path: more.yaml\n"}
