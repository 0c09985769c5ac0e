name: pull request
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: 17, cache: maven}
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        if: failure() || cancelled()
        with: {name: testlab-out, path: testlab-out}
