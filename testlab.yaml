# yaml-language-server: $schema=profiles/src/main/resources/dev/testlab/internal/config/testlab.schema.json
version: 1

regressions: models/src/test/resources/regressions

profiles:
  pull_request:
    models:
      - {model: checkout, parameters: {clients: 1..2}}
      - {model: checkout-failover, parameters: {sticky: true}}
      - {model: paxos, parameters: {proposers: 2..3}}
      - paxos-register
      - {model: raft-election, parameters: {terms: 1..3}}
      - {model: two-phase-commit, parameters: {managers: [3, 7]}}
    budgets:
      time: 4m
    incomplete: fail

  nightly:
    strategy: pct
    swarm: true
    models:
      - {model: checkout, strategy: auto, parameters: {clients: 3}}
      - {model: paxos, strategy: auto, parameters: {proposers: 5}}
      - {model: checkout, parameters: {clients: 6, replicas: [5, 7], retries: 4, restarts: 4}}
      - {model: paxos, parameters: {proposers: 6, acceptors: 7}}
      - {model: raft-election, parameters: {nodes: 7, terms: 8, restarts: 4}}
    budgets:
      time: 1h
      steps: 1000
    incomplete: pass

  regression:
    replay: true
    budgets:
      time: 1m
