# Sets $spark_jars to a folder of Spark's jars: those of SPARK_HOME, or else ones that Maven fetches once.

spark_fail() {
  echo "testlab: $1" >&2
  exit 2
}

if [ -n "${SPARK_HOME:-}" ]; then
  spark_jars=$SPARK_HOME/jars
  compgen -G "$spark_jars/spark-core_2.13-4.*.jar" >/dev/null ||
    spark_fail "SPARK_HOME is $SPARK_HOME, which is no Spark 4; correct it, or unset it to have Spark fetched"
else
  spark_version=$(sed -n 's:.*<spark.version>\(.*\)</spark.version>.*:\1:p' "$spark_files/pom.xml")
  spark_jars=${XDG_CACHE_HOME:-$HOME/.cache}/testlab/spark-$spark_version/jars
  if [ ! -d "$spark_jars" ]; then
    command -v mvn >/dev/null || spark_fail "fetching Spark needs mvn on the PATH; or set SPARK_HOME to a Spark 4"
    echo "testlab: fetching Spark $spark_version, about 220 MB, into $spark_jars" >&2
    draft=${spark_jars%/jars}/draft.$$
    mkdir -p "$draft" && cp "$spark_files/pom.xml" "$draft" || spark_fail "cannot write to $draft; set XDG_CACHE_HOME"
    log=$(cd "$draft" && mvn --batch-mode --quiet dependency:copy-dependencies -DoutputDirectory=jars 2>&1 </dev/null) || {
      rm -rf "$draft"
      spark_fail "fetching Spark failed:"$'\n'"$log"
    }
    # The folder appears whole or not at all. If it is there by now, another first use was faster.
    mv "$draft/jars" "${spark_jars%/jars}/" 2>/dev/null || true
    rm -rf "$draft"
  fi
fi
