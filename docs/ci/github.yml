# Copy to .github/workflows/graphify.yml.
name: graphify

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: graphify-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  # Where your copy is, since the package is not on PyPI. Pin the commit that your team uses.
  PACKAGE: git+https://example.com/graphify-git.git

jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit was made without hooks, so its graph may be stale.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install graphify
        id: install
        working-directory: ${{ runner.temp }}
        run: pip install "$PACKAGE"

      - name: Check the tracked graph
        # Exit code 2 means that the project tracks none.
        run: graphify check || test $? -eq 2

      - name: Compare with the base
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: >-
          graphify diff "$BASE...HEAD" --format markdown --out "$RUNNER_TEMP/diff.md"
          --fail-on broken,cycles,forbidden

      - name: Write the job summary
        id: summary
        if: ${{ !cancelled() }}
        run: |
          if test -s "$RUNNER_TEMP/diff.md"; then
            cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
            echo "written=true" >> "$GITHUB_OUTPUT"
          fi

      - name: Keep one comment up to date
        # A fork's token is read-only, so its pull request gets the summary alone.
        if: >-
          !cancelled() && steps.summary.outputs.written == 'true'
          && github.event.pull_request.head.repo.full_name == github.repository
        # Tokens can be read-only for other reasons too, which must not fail the job.
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARKER: <!-- graphify diff -->
        run: |
          body="$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          { cat "$RUNNER_TEMP/diff.md"; printf '\n%s\n' "$MARKER"; } > "$body"
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq \
            '.[] | select(.user.login == "github-actions[bot]" and (.body | contains(env.MARKER))) | .id')
          if test -n "$ids"; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$body"
          fi
