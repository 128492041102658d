"""Random settings that hold a dead name, and what any data looks like without those names."""

import re
from dataclasses import dataclass
from random import Random

# On the way from 1.32 to 1.33, each of these is safe to delete.
DEAD_GATES = ["CPUManager", "AppArmor", "PodHostIPs"]
DEAD_FLAGS = {"kubelet": ("network-plugin", "cni"), "kube-apiserver": ("insecure-port", "0")}
DEAD_PLUGIN = "PodSecurityPolicy"
DEAD_API = "resource.k8s.io/v1alpha2"
DEAD = {*DEAD_GATES, *(name for name, _ in DEAD_FLAGS.values()), DEAD_PLUGIN, DEAD_API}

LIVE_GATES = ["MemoryQoS", "RotateKubeletServerCertificate", "GracefulNodeShutdown"]
LISTS = {
    "gate": ("feature-gates", [f"{it}=true" for it in DEAD_GATES], [f"{it}=true" for it in LIVE_GATES]),
    "plugin": ("disable-admission-plugins", [DEAD_PLUGIN], ["DefaultStorageClass", "LimitRanger"]),
    "api": ("runtime-config", [f"{DEAD_API}=true"], ["batch/v1=true", "apps/v1=true"]),
}
OTHER_FLAGS = {
    "kubelet": [("v", "2"), ("protect-kernel-defaults", None), ("node-labels", "a=b,c=d"), ("max-pods", "50")],
    "kube-apiserver": [("v", "2"), ("allow-privileged", None), ("authorization-mode", "Node,RBAC")],
}
LIST_FLAG = re.compile(rf"(.*?(?:{'|'.join(name for name, _, _ in LISTS.values())})=)?(.*)", re.DOTALL)

type Flag = tuple[str, str | None]
type Data = dict[str, Data] | list[Data] | str | int | bool | None


@dataclass
class Settings:
    component: str
    flags: list[Flag]
    gates: list[str]


def mixed[T](random: Random, dead: list[T], live: list[T]) -> list[T]:
    """At least one dead item, first, last, alone or between live ones."""
    items = random.sample(dead, random.randint(1, len(dead))) + random.sample(live, random.randint(0, len(live)))
    random.shuffle(items)
    return items


def settings(random: Random) -> Settings:
    kind = random.choice(["gate", "gate", "flag", "plugin", "api"])
    component = random.choice(list(DEAD_FLAGS)) if kind in ("gate", "flag") else "kube-apiserver"
    flag: Flag = DEAD_FLAGS[component]
    if kind != "flag":
        name, dead, live = LISTS[kind]
        flag = (name, ",".join(mixed(random, dead, live)))
    return Settings(component, mixed(random, [flag], OTHER_FLAGS[component]), mixed(random, DEAD_GATES, LIVE_GATES))


class Gone:
    """What held nothing but dead names. It differs from anything that is merely empty."""


def without_dead(data: Data) -> Data | type[Gone]:
    match data:
        case {"name": str(name), "value": str(value)} if without_dead(f"{name}={value}") is Gone:
            return Gone
        case dict():
            pairs = ((key, without_dead(value)) for key, value in data.items() if key not in DEAD)
            entries = {key: value for key, value in pairs if not isinstance(value, type)}
            return entries if entries or not data else Gone
        case list():
            items = [item for item in map(without_dead, with_values(data)) if not isinstance(item, type)]
            return items if items or not data else Gone
        case str():
            return text_without_dead(data)
    return data


def text_without_dead(text: str) -> str | type[Gone]:
    if any(re.fullmatch(rf"(--[\w-]+=)?(\w[\w-]*\.|--)?{name}=\w+", text) for name, _ in DEAD_FLAGS.values()):
        return Gone
    parts = LIST_FLAG.fullmatch(text)
    assert parts
    kept = [entry.strip() for entry in parts[2].split(",") if entry.strip().split("=")[0] not in DEAD]
    return (parts[1] or "") + ",".join(kept) if kept else Gone


def with_values(words: list[Data]) -> list[Data]:
    """`--flag value` as one word."""
    joined: list[Data] = []
    for word in words:
        flag = joined[-1] if joined else None
        if isinstance(flag, str) and isinstance(word, str) and re.fullmatch(r"--[\w-]+", flag):
            if flag.endswith("-arg") or not word.startswith("-"):
                joined[-1] = f"{flag}={word}"
                continue
        joined.append(word)
    return joined
