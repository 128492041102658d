"""What other people's programs make of each folder. A folder that one refuses gives its error."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

import yaml

from settings import Data

# Stand-ins that print their arguments, so that nothing is started.
STUBS = "".join(f"""{name}() {{ printf '%s\\x1f' {name} "$@"; printf '\\x1e'; }}\n"""
                for name in "kubelet kube-apiserver k3s minikube echo yq jq sed".split())
STUBS += "cat() { command cat; printf '\\x1e'; }\n"


def run(*command: str | Path, errors: int = subprocess.STDOUT, **environment: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors,
                          text=True, env=os.environ | environment)
    return done.stdout


def loaded(text: str) -> Data:
    """With the documents that its strings embed."""
    def unfolded(data: Data) -> Data:
        match data:
            case dict():
                return {key: unfolded(value) for key, value in data.items()}
            case list():
                return [unfolded(item) for item in data]
            case str() if data.startswith("apiVersion:"):
                return loaded(data)
        return data
    return unfolded(yaml.safe_load(text))


def bash(folders: list[Path]) -> list[Data]:
    script = STUBS + """for folder; do (source "$folder/start.sh"); printf '\\x1d'; done"""
    def call(text: str) -> Data:
        return list(text.split("\x1f")[:-1]) if text.endswith("\x1f") else loaded(text)
    outputs = run("bash", "-c", script, "bash", *folders).split("\x1d")[:-1]
    return [[call(text) for text in output.split("\x1e")] for output in outputs]


def documents(folders: list[Path]) -> list[Data]:
    readers: dict[str, Callable[[str], Data]] = {".json": json.loads, ".toml": tomllib.loads, ".yaml": loaded}
    def read(file: Path) -> Data:
        try:
            return readers[file.suffix](file.read_text(encoding="utf-8-sig"))
        except (ValueError, yaml.YAMLError) as error:
            return f"error: {error}"
    return [read(next(folder.iterdir())) for folder in folders]


def systemd(folders: list[Path]) -> list[Data]:
    with tempfile.TemporaryDirectory() as scratch:
        units = [Path(scratch, f"case{number}.service") for number in range(len(folders))]
        for unit, folder in zip(units, folders):
            unit.write_bytes((folder / "unit.service").read_bytes())
        log = run("systemd-analyze", "verify", "--man=no", *units, errors=subprocess.DEVNULL, SYSTEMD_LOG_LEVEL="debug")
    dumps = dict(re.findall(r"-> Unit case(\d+)\.service:(.*?)(?=-> Unit |\Z)", log, re.DOTALL))
    def started(dump: str) -> Data:
        variables = dict(re.findall(r"\tEnvironment: (\w+)=(.*)", dump))
        def expanded(word: str) -> list[str]:
            name = word.strip("\\${}")
            if "$" not in word:
                return [word]
            # With braces the value is one argument, even when it is empty.
            return variables[name].split() or ([""] if "{" in word else [])
        words = shlex.split(re.findall(r"Command Line: (.*)", dump)[0])
        return [[part for word in words for part in expanded(word)], *variables, *re.findall(r"\tRestart: .*", dump)]
    return [started(dumps[str(number)]) for number in range(len(folders))]


def rendered(text: str) -> Data:
    return f"error: {text}" if text.startswith("Error") else loaded(text)


def helm(folders: list[Path]) -> list[Data]:
    return [[rendered(run("helm", "template", folder, "--values", folder / values))
             for values in ("values.yaml", "values-prod.yaml")] for folder in folders]


def kustomize(folders: list[Path]) -> list[Data]:
    return [rendered(run("kustomize", "build", folder / "prod")) for folder in folders]


ORACLES: dict[str, Callable[[list[Path]], list[Data]]] = {
    "bash": bash, "yaml": documents, "systemd": systemd, "helm": helm, "kustomize": kustomize,
}
