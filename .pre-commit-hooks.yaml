- id: fsm-lint
  name: fsm lint
  description: Find flicker, dead transitions and other faults in state machines
  entry: fsm lint --allow-empty --force-exclude
  language: rust
  files: (?i)\.(fsm\.(ya?ml|json)|controller|overrideController|cs|gd|tscn|tres|(scene|component)\.xml)$
  require_serial: true
