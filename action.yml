name: graphify
description: Says what merging a pull request would break, and which tests reach the change.

inputs:
  root:
    description: The graph's root, from the top of the repository.
    default: .
  fail-on:
    description: Fail the job on any of broken, cycles and forbidden. Empty for none.
    default: broken,cycles,forbidden
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  check:
    description: Whether to fail a pull request whose tracked graph is stale.
    default: "true"
  heal:
    description: Whether a push to the default branch commits its tracked graph, if that is stale.
    default: "false"
  token:
    description: Checks out, comments and pushes.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the report in Markdown.
    value: ${{ steps.diff.outputs.report }}

runs:
  using: composite
  steps:
    # A folder of its own leaves the job's checkout, if it has one, as it is.
    - uses: actions/checkout@v6
      with:
        path: .graphify-checkout
        # The forge's own merge commit may be of an older base, and was made without hooks.
        ref: ${{ github.event.pull_request.head.sha }}
        fetch-depth: 0
        token: ${{ inputs.token }}
        persist-credentials: ${{ inputs.heal == 'true' && github.event_name == 'push' }}

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install graphify
      shell: bash
      # Python would import modules from the current folder, so that must not be a checkout.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv graphify
        graphify/bin/pip install --quiet "$GITHUB_ACTION_PATH"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: .graphify-checkout/.git/graphify/facts.db*
        key: graphify-${{ runner.os }}-${{ inputs.root }}-${{ github.sha }}
        restore-keys: graphify-${{ runner.os }}-${{ inputs.root }}-

    - name: Judge the merge
      id: diff
      if: github.event.pull_request || github.event.merge_group
      shell: bash
      working-directory: .graphify-checkout/${{ inputs.root }}
      env:
        BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.event.pull_request.base.ref) }}
        FAIL_ON: ${{ inputs.fail-on }}
        CHECK: ${{ inputs.check == 'true' && github.event_name != 'merge_group' }}
      run: |
        graphify="$RUNNER_TEMP/graphify/bin/graphify"
        report="$RUNNER_TEMP/graphify.md" errors="$RUNNER_TEMP/graphify.err" failed=false
        if "$graphify" diff --merge "$BASE" --format markdown --out "$report" 2> "$errors"; then
          "$graphify" diff --merge "$BASE" --format github --fail-on "$FAIL_ON" || failed=true
        else
          { printf '❌ **No verdict.**\n\n'; sed 's/^/    /' "$errors"; } | tee "$report"
          failed=true
        fi
        if test "$CHECK" = true; then
          # Exit code 2 means that the project tracks no graph.
          "$graphify" check || test $? -eq 2 || failed=true
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        printf 'report=%s\nfailed=%s\n' "$report" "$failed" >> "$GITHUB_OUTPUT"

    - name: Keep one comment up to date
      # A fork's token is read-only, so its pull request gets the summary and the annotations.
      if: inputs.comment == 'true' && github.event.pull_request.head.repo.full_name == github.repository
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.diff.outputs.report }}
        MARKER: <!-- graphify diff ${{ inputs.root }} -->
      run: |
        body="$RUNNER_TEMP/graphify-comment.md" issues="repos/$GITHUB_REPOSITORY/issues"
        { printf '%s\n\n' "$MARKER"; cat "$REPORT"; } > "$body"
        post() {
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq \
            '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARKER))) | .id') || return
          if test -n "$ids"; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$body"
          fi
        }
        post || echo "::warning::Could not comment. The job needs 'pull-requests: write'."

    # A pull request can read the cache of its base branch, and not that of another pull request.
    - name: Parse the branch
      if: github.event_name == 'push'
      shell: bash
      working-directory: .graphify-checkout/${{ inputs.root }}
      run: |
        "$RUNNER_TEMP/graphify/bin/graphify" diff HEAD HEAD > /dev/null

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: .graphify-checkout/.git/graphify/facts.db*
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Heal the tracked graph
      if: >-
        inputs.heal == 'true' && github.event_name == 'push'
        && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      shell: bash
      working-directory: .graphify-checkout/${{ inputs.root }}
      run: |
        graphify="$RUNNER_TEMP/graphify/bin/graphify"
        if "$graphify" check || test $? -eq 2; then exit 0; fi
        "$graphify" resolve
        git -c user.name='github-actions[bot]' \
          -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
          commit --quiet --message 'Update the graph'
        if ! git push origin "HEAD:$GITHUB_REF"; then
          # If the branch has moved on, the run for that push heals it.
          tip=$(git ls-remote origin "$GITHUB_REF" | cut -f 1)
          test "$tip" != "$(git rev-parse HEAD~)"
        fi

    - name: Fail the job
      if: steps.diff.outputs.failed == 'true'
      shell: bash
      run: |
        echo "See the step 'Judge the merge', or the job's summary."
        exit 1
