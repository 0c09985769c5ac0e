name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/testlab
        with:
          token: ${{ secrets.TESTLAB_TOKEN || github.token }}
      - run: mvn --batch-mode compile
      # Only with exec does a cancelled job signal Testlab, which then writes its report.
      - run: exec testlab run --profile nightly
      - uses: actions/upload-artifact@v7
        if: always()
        with: {name: testlab-out, path: testlab-out}
