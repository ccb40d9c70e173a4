// Any Hadoop InputFormat, of either API, with no cluster. docs/engines.md gives the arguments.
//
// A format that inherits getSplits from FileInputFormat is given byte ranges. One that has its own,
// or any with --plan, is given a split size and plans for itself.

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.VersionInfo;

public class HadoopAdapter implements Protocol.Adapter {
  static final String USAGE =
      "usage: [CLASS] [--options NAME,...] [--codecs NAME,...] [--grammar NAME] [--plan]"
          + " [--several-files] [--keys compare|ignore] [-DKEY=VALUE]...";
  static final String LINES_PER_SPLIT = "mapreduce.input.lineinputformat.linespermap";

  /** Hadoop's setting for each of the protocol's options. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "delimiter", "textinputformat.record.delimiter",
          "separator", "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
          "max_line_length", "mapreduce.input.linerecordreader.line.maxlength",
          "record_length", "fixedlengthinputformat.record.length",
          "lines_per_split", LINES_PER_SPLIT,
          "buffer_size", "io.file.buffer.size");

  /** The options that Hadoop's own formats obey. Any other is asked only for its defaults. */
  static final Map<String, String> STOCK_OPTIONS =
      Map.of(
          "TextInputFormat", "delimiter,max_line_length,buffer_size",
          "CombineTextInputFormat", "delimiter,buffer_size",
          "KeyValueTextInputFormat", "separator,buffer_size",
          "FixedLengthInputFormat", "record_length,buffer_size",
          "NLineInputFormat", "lines_per_split,buffer_size");

  static final Map<String, Object> LINES =
      Map.of(
          "line_ends", List.of("lf", "crlf", "cr"),
          "terminator", "strip",
          "bom", "strip",
          "empty_lines", "keep",
          "bytes", "any");

  final JobConf defaults = AnyInputFormat.defaults();
  final Class<?> format;
  final String stockName;
  final boolean stock;
  ReusableConf conf;
  List<String> options;
  List<String> codecs;
  String grammar;
  String keys = "";
  boolean plans;
  boolean severalFiles;

  HadoopAdapter(String[] arguments) throws Exception {
    String name = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";
    for (var words = List.of(arguments).iterator(); words.hasNext(); ) {
      String word = words.next();
      if (word.equals("--options") && words.hasNext()) {
        options = names(words.next());
      } else if (word.equals("--codecs") && words.hasNext()) {
        codecs = names(words.next());
      } else if (word.equals("--grammar") && words.hasNext()) {
        grammar = words.next();
      } else if (word.equals("--keys") && words.hasNext()) {
        keys = words.next();
        if (!keys.matches("compare|ignore")) throw new IllegalArgumentException(USAGE);
      } else if (word.equals("--plan")) {
        plans = true;
      } else if (word.equals("--several-files")) {
        plans = severalFiles = true;
      } else if (word.matches("(?s)-D.+=.*")) {
        defaults.set(word.substring(2, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
      } else if (word.startsWith("-")) {
        throw new IllegalArgumentException(USAGE);
      } else {
        name = word;
      }
    }
    format = defaults.getClassByNameOrNull(name);
    if (format == null) throw new IllegalArgumentException(name + " is not on the CLASSPATH");
    if (!AnyInputFormat.isOne(format)) {
      throw new IllegalArgumentException(name + " is not an InputFormat");
    }
    stockName = name.startsWith("org.apache.hadoop.") ? format.getSimpleName() : "";
    stock = STOCK_OPTIONS.containsKey(stockName);
    if (options == null) options = names(STOCK_OPTIONS.getOrDefault(stockName, ""));
    if (codecs == null) codecs = names(stockName.endsWith("TextInputFormat") ? "gzip,bzip2" : "");
    if (!SETTINGS.keySet().containsAll(options)) {
      throw new IllegalArgumentException("--options takes some of " + SETTINGS.keySet());
    }
    codecs.forEach(this::requireCodec);
    conf = new ReusableConf(defaults);
    plans |= AnyInputFormat.hasOwnPlanner(format);
  }

  static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(","));
  }

  /** A codec whose library is missing is a fault of the set-up, and not of the format. */
  void requireCodec(String name) {
    var codec =
        new CompressionCodecFactory(defaults).getCodecByName(name.replace("zstd", "zstandard"));
    if (codec == null) throw new IllegalArgumentException("Hadoop has no codec named " + name);
    try {
      codec.createDecompressor();
      // Snappy's is the one codec that loads its library only when it has data.
      if (name.equals("snappy")) Class.forName("org.xerial.snappy.Snappy");
    } catch (Exception | LinkageError missing) {
      throw new IllegalArgumentException(
          "This Hadoop lacks a library for " + name + ". Leave it out of --codecs, or set"
              + " SPLITCHECK_HADOOP_CLASSPATH to a Hadoop that has one. " + missing);
    }
  }

  @Override
  public Map<String, Object> hello() {
    var hello = new HashMap<String, Object>();
    hello.put("name", "hadoop " + VersionInfo.getVersion() + " " + format.getName());
    hello.put("drive", plans ? "size" : "ranges");
    hello.put("options", options);
    hello.put("codecs", codecs);
    hello.put("digests", true);
    if (grammar != null) hello.put("grammar", grammar);
    // A planner of several files takes them in an order of its own.
    if (severalFiles) hello.putAll(Map.of("several_files", true, "ordered", false));
    if (stock) {
      hello.put("huge_files", true);
      hello.put("offsets", keysAreOffsets());
      hello.put("dialect", LINES);
    }
    return hello;
  }

  boolean keysAreOffsets() {
    return stock && !options.contains("separator") && !severalFiles;
  }

  JobConf configure(Protocol.Request request) throws Protocol.Refused {
    var given = request.options();
    if (stockName.equals("FixedLengthInputFormat") && !given.has("record_length")) {
      throw new Protocol.Refused("no record length");
    }
    if (stockName.equals("KeyValueTextInputFormat") && !given.has("separator")) {
      throw new Protocol.Refused("no separator");
    }
    conf = conf.reset();
    for (String option : options) {
      if (!given.has(option)) continue;
      var value = given.getAsJsonPrimitive(option);
      conf.set(SETTINGS.get(option), value.isString() ? request.text(option) : value.getAsString());
    }
    if (plans && !request.has("size")) conf.setInt(LINES_PER_SPLIT, Integer.MAX_VALUE);
    return conf;
  }

  /** A record is the key and the value, less one that is null or a key that is an offset. */
  void add(Object key, Object value, Protocol.Records records) {
    if (key instanceof LongWritable offset && !keys.equals("compare")) {
      records.add(bytesOf(value));
      records.addOffset(offset.get());
    } else if (key == null || key instanceof NullWritable || keys.equals("ignore")) {
      records.add(bytesOf(value));
    } else if (value == null || value instanceof NullWritable) {
      records.add(bytesOf(key));
    } else {
      records.addRow(bytesOf(key), bytesOf(value));
    }
  }

  static byte[] bytesOf(Object value) {
    return value instanceof BinaryComparable bytes
        ? Arrays.copyOf(bytes.getBytes(), bytes.getLength())
        : String.valueOf(value).getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public Map<String, Object> answer(Protocol.Request request) throws Exception {
    var input = new AnyInputFormat(format, configure(request));
    List<File> files = request.paths().stream().map(File::new).toList();
    List<?> splits;
    if (!plans) {
      splits = input.splitsOf(files.get(0), request.ranges());
    } else if (request.has("size")) {
      splits = input.plan(files, request.fields().get("size").getAsLong());
    } else {
      splits = input.plan(files, Math.max(files.stream().mapToLong(File::length).sum(), 1));
    }
    var all = new ArrayList<Protocol.Records>();
    for (Object split : splits) {
      var records = new Protocol.Records(request);
      input.read(split, (key, value) -> add(key, value, records));
      all.add(records);
    }
    // In bzip2, a key is no offset: it depends on the split.
    boolean offsets = keysAreOffsets() && !files.get(0).getName().endsWith(".bz2");
    Map<String, Object> reply = Protocol.replyWith(all, request, offsets);
    // The harness ignores this. It is for comparing plans.
    if (plans) reply.put("plan", splits.stream().map(String::valueOf).toList());
    return reply;
  }

  public static void main(String[] arguments) throws Exception {
    Protocol.serve(() -> new HadoopAdapter(arguments));
  }
}
