name: wastecc
description: Build and test CUDA code on a runner with no GPU, and annotate the lines that are at fault

inputs:
  package:
    description: A wheel or a .deb from `./dev package`. Without one, the toolkit is built from source
    default: ""
  run:
    description: Commands for bash. The findings of their programs become annotations
    default: ""
  options:
    description: Options of `waste` for those programs, such as --check=all
    default: ""
  working-directory:
    description: Where the commands run
    default: "."

outputs:
  toolkit:
    description: The toolkit's folder
    value: ${{ steps.install.outputs.toolkit }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/install.sh"'
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
    - if: inputs.run != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/run_and_annotate.py"'
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_OPTIONS: ${{ inputs.options }}
