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
      - uses: actions/checkout@v4
      - uses: ./.github/actions/testlab
        with:
          repository: ${{ vars.TESTLAB_REPOSITORY }}
      - run: mvn --batch-mode compile
      - run: testlab run --profile nightly
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: testlab-out, path: testlab-out}
