# Both hooks are serial because a fix can land in a file other than the one that was passed, and verbose
# so that warnings show on a run that passes.
- id: cronvoy
  name: cronvoy
  description: Check the schedules in a commit. Builds cronvoy from source.
  entry: cronvoy lint
  language: rust
  types: [text]
  require_serial: true
  verbose: true

- id: cronvoy-system
  name: cronvoy
  description: Check the schedules in a commit, with the cronvoy that is on PATH.
  entry: cronvoy lint
  language: system
  types: [text]
  require_serial: true
  verbose: true
