# shellcheck shell=bash disable=SC2034
# Which release of each engine is installed, and where. Sourced by the scripts beside it.

engines_folder=${SPLITCHECK_ENGINES:-${XDG_CACHE_HOME:-$HOME/.cache}/splitcheck/engines}

# The conda-forge packages of each environment.
declare -A pins=(
  [beam]="apache-beam=2.60.0 python=3.11"
  [dask]="dask-core=2026.8.0 pandas=3.0.6 pyarrow=25.0.0 python=3.13"
  [datafusion]="datafusion=44.0.0 python=3.12"
  [duckdb]="python-duckdb=1.5.1 python=3.13"
  [pyarrow]="pyarrow-core=25.0.0 python=3.13"
  [ruff]="ruff=0.16.9"
  [spark]="pyspark=4.1.2 python=3.13"
)

# Hadoop's client jars come with Spark.
environment_of() {
  if [[ $1 == hadoop ]]; then echo spark; else echo "$1"; fi
}

# The mark is written last, so an interrupted installation does not count.
is_installed() {
  local mark=$engines_folder/$1/splitcheck-pins
  [[ -f $mark && $(<"$mark") == "${pins[$1]}" ]]
}
