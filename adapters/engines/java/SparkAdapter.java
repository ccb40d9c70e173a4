// The function that a Spark SQL task reads one split with, called directly. A job takes a thousand
// times as long as its tasks' reading.
//
//   SparkAdapter text|csv|json [CODEC...]
//
// Codecs are left out by default: they are Hadoop's, whose own adapter checks them sooner.

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.execution.datasources.text.TextFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

public class SparkAdapter implements Protocol.Adapter {
  static final int MOST_READERS = 256;

  /** Spark's own options. Null leaves one out. */
  static final Map<String, Map<String, List<?>>> SETTINGS =
      Map.of(
          "text", Map.of(),
          "csv",
              Map.of(
                  "comment", Arrays.asList(null, "#"),
                  "encoding", Arrays.asList(null, "ISO-8859-1"),
                  "escape", Arrays.asList(null, "\\"),
                  "lineSep", Arrays.asList(null, "\n", "|"),
                  "mode", Arrays.asList(null, "DROPMALFORMED")),
          "json", Map.of("lineSep", Arrays.asList(null, "\n", "\r\n")));

  /** What decides how a split is read. With no columns required, rows are only counted. */
  record Scan(Map<String, String> options, List<String> columns, boolean onlyCounts) {}

  final String kind;
  final List<String> codecs;
  final FileFormat format;
  final SparkSession spark;
  final Configuration conf = new ReusableConf(AnyInputFormat.defaults());
  final Map<Scan, Function1<PartitionedFile, Iterator<InternalRow>>> readers = new HashMap<>();

  SparkAdapter(List<String> arguments) {
    kind = arguments.isEmpty() ? "" : arguments.get(0);
    format =
        switch (kind) {
          case "text" -> new TextFileFormat();
          case "csv" -> new CSVFileFormat();
          case "json" -> new JsonFileFormat();
          default -> throw new IllegalArgumentException("usage: text|csv|json [CODEC...]");
        };
    codecs = arguments.subList(1, arguments.size());
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "OFF")
            .getOrCreate();
  }

  @Override
  public Map<String, Object> hello() {
    var hello = new HashMap<String, Object>();
    hello.put("name", "spark-" + kind + " " + spark.version());
    hello.put("drive", "ranges");
    hello.put("codecs", codecs);
    hello.put("digests", true);
    hello.put("settings", SETTINGS.get(kind));
    hello.put("tuning", Map.of("also_count", List.of(false, true)));
    var dialect = new HashMap<String, Object>(HadoopAdapter.LINES);
    switch (kind) {
      case "text" -> hello.putAll(Map.of("options", List.of("delimiter"), "dialect", dialect));
      case "csv" -> {
        dialect.putAll(Map.of("empty_lines", "drop_blank", "bytes", "text", "rows", true));
        hello.putAll(Map.of("options", List.of("quote", "skip_header"), "dialect", dialect));
      }
      default -> hello.put("grammar", "jsonl-string");
    }
    return hello;
  }

  Map<String, String> optionsOf(Protocol.Request request, File file) throws Exception {
    var options = new HashMap<String, String>();
    if (request.options().has("delimiter")) options.put("lineSep", request.text("delimiter"));
    if (kind.equals("csv")) {
      boolean quoted = request.options().has("quote");
      String quote = quoted ? request.text("quote") : "\"";
      int header = request.options().has("skip_header") ? request.number("skip_header") : 0;
      if (header > 1) throw new Protocol.Refused("a header of more than one row");
      if (quoted && hasQuotedLineEnd(file, quote.charAt(0))) {
        throw new Protocol.Refused(
            "a quoted line end: only multiLine parses a record \"which may span multiple lines\"");
      }
      // Spark's default escape is a backslash, which cannot read the doubled quotes of RFC 4180.
      options.putAll(Map.of("quote", quote, "escape", quote, "header", "" + (header == 1)));
    }
    for (String name : SETTINGS.get(kind).keySet()) {
      if (request.setting(name) != null) options.put(name, request.setting(name));
    }
    return options;
  }

  static boolean hasQuotedLineEnd(File file, char quote) throws IOException {
    try (var bytes = new BufferedInputStream(new FileInputStream(file))) {
      boolean inside = false;
      for (int next; (next = bytes.read()) >= 0; inside ^= next == quote) {
        if (inside && (next == '\n' || next == '\r')) return true;
      }
      return false;
    }
  }

  static <V> scala.collection.immutable.Map<String, V> immutable(Map<String, V> map) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(map));
  }

  Function1<PartitionedFile, Iterator<InternalRow>> buildReader(Scan scan) {
    var none = new StructType();
    var schema = none;
    for (String name : scan.columns()) schema = schema.add(name, DataTypes.StringType);
    return format.buildReader(
        spark, schema, none, scan.onlyCounts() ? none : schema,
        scala.collection.immutable.List$.MODULE$.empty(), immutable(scan.options()), conf);
  }

  @Override
  public Map<String, Object> answer(Protocol.Request request) throws Exception {
    var file = new File(request.paths().get(0));
    var path = new Path(file.toURI());
    Map<String, String> options = optionsOf(request, file);
    var columns = new ArrayList<>(List.of(kind.equals("text") ? "value" : "a"));
    int width = request.has("columns") ? request.fields().get("columns").getAsInt() : 1;
    while (columns.size() < width) columns.add("c" + columns.size());
    if (readers.size() > MOST_READERS) readers.clear();
    var reader = readers.computeIfAbsent(new Scan(options, columns, false), this::buildReader);
    var counter =
        Boolean.parseBoolean(request.setting("also_count"))
            ? readers.computeIfAbsent(new Scan(options, columns, true), this::buildReader)
            : null;

    boolean splittable = codecs.isEmpty() || format.isSplitable(spark, immutable(options), path);
    long size = file.length();
    long counted = 0;
    var all = new ArrayList<Protocol.Records>();
    for (long[] range : request.ranges()) {
      var records = new Protocol.Records(request);
      all.add(records);
      if (!splittable && range[0] > 0) continue;
      var split =
          new PartitionedFile(
              InternalRow.empty(), SparkPath.fromPath(path), range[0], splittable ? range[1] : size,
              new String[0], 0, size, immutable(Map.of()));
      for (var rows = reader.apply(split); rows.hasNext(); ) add(rows.next(), records);
      if (counter != null) counted += counter.apply(split).size();
    }
    Map<String, Object> reply = Protocol.replyWith(all, request, false);
    if (counter != null) reply.put("counted", counted);
    return reply;
  }

  void add(InternalRow row, Protocol.Records records) {
    var fields = new byte[row.numFields()][];
    Arrays.setAll(fields, i -> row.isNullAt(i) ? null : row.getUTF8String(i).getBytes());
    if (kind.equals("text")) {
      records.add(fields[0]);
    } else {
      records.addRow(fields);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Protocol.serve(() -> new SparkAdapter(List.of(arguments)));
    System.exit(0);
  }
}
