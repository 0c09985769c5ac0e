# 'testlab init' writes the schema that the next line names.
# yaml-language-server: $schema=testlab.schema.json
version: 1

classpath: [target/classes]

owners:
  - {invariant: "at_most_one_*", owner: checkout-idempotency}
  - {owner: checkout}

profiles:
  pull_request:
    strategy: exhaustive
    models:
      - model: com.example.checkout.CheckoutModel
        parameters: {shoppers: 1..2}
    budgets:
      time: 4m
    incomplete: fail

  nightly:
    strategy: pct
    swarm: true
    models:
      - model: com.example.checkout.CheckoutModel
        parameters: {shoppers: [4, 8], restarts: 3}
    budgets:
      time: 2h
      seeds: 5000
      steps: 1000
    incomplete: pass

  regression:
    replay: true
    budgets:
      time: 1m
