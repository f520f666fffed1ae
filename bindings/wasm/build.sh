#!/usr/bin/env bash
# Builds the npm package: its files in bindings/wasm/dist/, and its tarball in target/packages/.
set -euo pipefail
cd "$(dirname "$0")"
target="$(cd ../.. && pwd)/target"
triple=wasm32-unknown-unknown

wasm_path=$(../../.ci/rust-for $triple 1.96)
[[ -d node_modules ]] || npm ci --no-audit --no-fund
rm -rf dist
export CARGO_TARGET_DIR=$target
PATH=$wasm_path cargo build --locked -p whyfail-wasm --target $triple --profile wasm
cargo run --locked -p whyfail-wasm-glue -- "$target/$triple/wasm/whyfail_wasm.wasm" dist
npx json2ts --no-additionalProperties ../../grammars/report.schema.json dist/report.d.ts
npx tsc
cp ../../LICENSE-* dist/
mkdir -p "$target/packages"
npm pack --silent --pack-destination "$target/packages"
