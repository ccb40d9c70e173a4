# shellcheck shell=bash disable=SC2034
# Which release of each engine is installed, and where. Sourced by the scripts beside it.

cache_folder=${XDG_CACHE_HOME:-$HOME/.cache}/splitcheck
engines_folder=${SPLITCHECK_ENGINES:-$cache_folder/engines}

# The packages of each environment: conda-forge's as NAME=VERSION, and npm's as NAME@VERSION. dmlc
# is Debian's, and its environment holds the compiled adapter.
declare -A pins=(
  [actionlint]="actionlint=1.7.12"
  [beam]="apache-beam=2.60.0 python=3.11"
  [dask]="dask-core=2026.8.0 pandas=3.0.6 pyarrow=25.0.0 fastavro=1.12.1 python=3.13"
  [datafusion]="datafusion=44.0.0 python=3.12"
  [dmlc]="libdmlc-dev=0.5"
  [duckdb]="python-duckdb=1.5.1 python=3.13"
  [http]="requests=2.34.2 httpx=0.28.1 werkzeug=3.1.9 python=3.13"
  [node]="nodejs=24.16.0 busboy@1.6.0 csv-parse@7.0.3 csv-parser@3.2.1 eventsource-parser@4.1.5
          fast-csv@5.0.8 papaparse@5.7.2 split2@4.2.0"
  [parallel]="parallel=20260922 python=3.13"
  [polars]="polars=1.44.2 python=3.13"
  [pyarrow]="pyarrow-core=25.0.0 python=3.13"
  [ruff]="ruff=0.16.9"
  [spark]="pyspark=4.1.2 python=3.13"
)

# Every engine, and the environment that holds it. Hadoop's and Netty's jars come with Spark.
declare -A environments=(
  [beam]=beam [dask]=dask [datafusion]=datafusion [dmlc]=dmlc [duckdb]=duckdb [hadoop]=spark
  [httpx]=http [netty]=spark [node]=node [parallel]=parallel [polars]=polars [pyarrow]=pyarrow
  [requests]=http [spark]=spark [werkzeug]=http
)

# What an environment is made from.
mark_of() {
  echo "${pins[$1]}"
  [[ $1 != dmlc ]] || cat "$(dirname "${BASH_SOURCE[0]}")"/dmlc/{*.cc,*.h,*.txt} | cksum
}

# The mark is written last, so an interrupted installation does not count.
is_installed() {
  local mark=$engines_folder/$1/splitcheck-pins
  [[ -f $mark && $(<"$mark") == "$(mark_of "$1")" ]]
}
