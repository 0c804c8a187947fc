- id: graphify
  name: graphify
  description: Stage the graph of the tree being committed, in a project set up by `graphify init`.
  entry: graphify hook run pre-commit
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
  always_run: true
  pass_filenames: false
  require_serial: true
