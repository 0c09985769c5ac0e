name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  profile:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: ./testlab run --profile nightly
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: testlab-out, path: testlab-out}
  benchmarks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - uses: actions/cache@v4
        with:
          path: benchmarks/history.json
          key: benchmarks-${{ github.run_id }}
          restore-keys: benchmarks-
      - run: benchmarks/track
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: trend, path: benchmarks/target/trend.html}
  long-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: mvn --batch-mode --no-transfer-progress -Plong verify
