name: pull request
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/testlab
        with:
          repository: ${{ vars.TESTLAB_REPOSITORY }}
      - run: mvn --batch-mode test
      - run: testlab run --profile pull_request
      - uses: actions/upload-artifact@v4
        if: failure()
        with: {name: testlab-out, path: testlab-out}
