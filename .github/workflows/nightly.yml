name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Accept a slowdown, and make this run the benchmarks' baseline
        type: boolean
        default: false
permissions:
  contents: read
jobs:
  profile:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      # Only with exec does a cancelled job signal Testlab, which then writes its report.
      - run: exec ./testlab run --profile nightly
      - uses: actions/upload-artifact@v7
        if: always()
        with: {name: testlab-out, path: testlab-out}
  benchmarks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Of two runs at once, one would be lost from the history.
    concurrency: benchmarks-history
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0}
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      # A cache cannot be replaced, so each run saves its own and restores the newest.
      - uses: actions/cache/restore@v5
        id: history
        with:
          path: benchmarks/history.json
          key: benchmarks-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: benchmarks-
      - run: benchmarks/track ${{ inputs.accept && '--accept' || '' }}
      - uses: actions/cache/save@v5
        if: always() && hashFiles('benchmarks/history.json') != ''
        with:
          path: benchmarks/history.json
          key: ${{ steps.history.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: trend
          path: |
            benchmarks/target/trend.html
            benchmarks/history.json
  long-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: mvn --batch-mode --no-transfer-progress -Plong verify
