# Answers failed install logs in this repository's issues. Save it as .github/workflows/whyfail.yml,
# and set these repository variables:
#
#   WHYFAIL_REPOSITORY   owner/name of the repository that publishes whyfail's releases
#   WHYFAIL_VERSION      the tag of the release to run, such as v0.1.0
#   WHYFAIL_POST         "true" to post; until then, replies are only shown in the job's log
name: whyfail

on:
  issues:
    types: [opened, edited]
  issue_comment:
    types: [created, edited]
  # Catches up on what an outage or the hourly cap has left.
  schedule:
    - cron: "17 */3 * * *"
  workflow_dispatch:

permissions:
  issues: write

jobs:
  answer:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # Each run reads all recent issues, so two at once could both post, and a dropped one is no loss.
    concurrency: whyfail
    steps:
      - name: Download whyfail
        env:
          REPOSITORY: ${{ vars.WHYFAIL_REPOSITORY }}
          VERSION: ${{ vars.WHYFAIL_VERSION }}
        run: |
          archive="whyfail-${VERSION:?set WHYFAIL_VERSION}-x86_64-unknown-linux-gnu.tar.gz"
          release="$GITHUB_SERVER_URL/${REPOSITORY:?set WHYFAIL_REPOSITORY}/releases/download/$VERSION"
          curl -fsSL --retry 3 -O "$release/$archive" -O "$release/SHA256SUMS"
          sha256sum --check --ignore-missing SHA256SUMS
          tar xzf "$archive" --strip-components 1

      # No text of an issue enters this script: whyfail reads the issues through the API.
      - name: Answer
        env:
          WHYFAIL_TOKEN: ${{ github.token }}
          POST: ${{ vars.WHYFAIL_POST == 'true' && 'yes' || '' }}
        run: |
          cat > bot.toml <<CONFIG
          forum = "github"
          url = "$GITHUB_API_URL"
          repository = "$GITHUB_REPOSITORY"
          account = "github-actions[bot]"
          CONFIG
          ./whyfail bot bot.toml --once ${POST:+--post}
