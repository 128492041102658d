- id: gates
  name: gates
  description: Finds the feature gates and metrics in changed files that a Kubernetes version refuses or stops serving.
  entry: gates check --changed
  language: rust
  types: [text]
  require_serial: true

- id: gates-clusters
  name: gates (every cluster)
  description: Checks the clusters of gates.toml, each with all of its files.
  entry: gates check
  language: rust
  pass_filenames: false
