- id: gates
  name: gates
  description: Finds the feature gates and metrics in changed files that a Kubernetes version refuses or stops serving.
  # `check` fails when it reads nothing, and a commit may hold only empty files.
  entry: gates check .pre-commit-config.yaml
  language: rust
  types: [text]
  require_serial: true

- id: gates-clusters
  name: gates (every cluster)
  description: Checks the clusters of gates.toml, each with all of its files.
  entry: gates check
  language: rust
  pass_filenames: false
