version: 1
classpath: [target/classes, lib/*]
regressions: traces
known_failures: known.yaml
owners:
  - {model: Checkout, invariant: "at_*_one*", owner: payments}
  - {model: "*out", owner: checkout}
profiles:
  nightly:
    strategy: pct
    swarm: true
    seed: 91827
    models:
      - checkout
      - {model: paxos, strategy: exhaustive, parameters: {proposers: 2..3, acceptors: [3, 5]}}
      - model: models/Shop.java
        strategy: random
        swarm: false
        budgets: {seeds: 50}
    budgets:
      time: 4m
      steps: 500
      states: 2000000
      seeds: 10000
      shrink_time: 30s
      shrink_attempts: 999
      artifact_size: 5MB
      retained_artifacts: 7
    incomplete: pass
    block: [product, harness]
  regression:
    replay: true
