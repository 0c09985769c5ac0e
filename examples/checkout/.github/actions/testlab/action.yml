name: Install Testlab
description: Builds Testlab, installs its jars for Maven, and puts its command on the PATH.
inputs:
  repository:
    description: The GitHub repository that holds Testlab, as owner/name.
    required: true
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v4
      with: {distribution: temurin, java-version: 17, cache: maven}
    - uses: actions/checkout@v4
      with:
        repository: ${{ inputs.repository }}
        path: .testlab
    - shell: bash
      run: |
        mvn --batch-mode --quiet --file .testlab/pom.xml -DskipTests install
        echo "$PWD/.testlab" >>"$GITHUB_PATH"
