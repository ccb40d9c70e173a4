// Any Hadoop InputFormat, of either API, with no cluster. It is one file so that `java` runs it
// without a build.
//
//   HadoopAdapter.java [CLASS] [--options NAME,...] [--codecs NAME,...] [--plan] [-DKEY=VALUE]...
//
// A format that inherits getSplits from FileInputFormat is given byte ranges. One that has its own,
// or any with --plan, is given a split size and plans for itself.

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.VersionInfo;

public class HadoopAdapter {
  static final HexFormat HEX = HexFormat.of();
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

  /** The options that Hadoop's own formats obey. Any other format is asked only for its defaults. */
  static final Map<String, String> STOCK_OPTIONS =
      Map.of(
          "TextInputFormat", "delimiter,max_line_length,buffer_size",
          "KeyValueTextInputFormat", "separator,buffer_size",
          "FixedLengthInputFormat", "record_length,buffer_size",
          "NLineInputFormat", "lines_per_split,buffer_size");

  static class Refused extends Exception {
    Refused(String why) {
      super(why);
    }
  }

  /** What one split gave: its records and their keys, or only a digest. */
  static class Records {
    final List<Object> values = new ArrayList<>();
    final List<Long> offsets = new ArrayList<>();
    final long[] digest = {0, 0};
    final CRC32 crc = new CRC32();
    final boolean digestOnly;
    final boolean pairs;

    Records(boolean digestOnly, boolean pairs) {
      this.digestOnly = digestOnly;
      this.pairs = pairs;
    }

    void add(Object key, Object value) {
      if (digestOnly) {
        crc.reset();
        crc.update(pairs ? rowOf(key, value) : bytesOf(value));
        digest[0]++;
        digest[1] += crc.getValue();
        return;
      }
      String hex = HEX.formatHex(bytesOf(value));
      values.add(pairs ? List.of(HEX.formatHex(bytesOf(key)), hex) : hex);
      if (key instanceof LongWritable offset) offsets.add(offset.get());
    }

    static byte[] bytesOf(Object value) {
      return value instanceof BinaryComparable bytes
          ? Arrays.copyOf(bytes.getBytes(), bytes.getLength())
          : value.toString().getBytes(StandardCharsets.UTF_8);
    }

    static byte[] rowOf(Object key, Object value) {
      return (quoted(key) + ',' + quoted(value)).getBytes(StandardCharsets.ISO_8859_1);
    }

    static String quoted(Object field) {
      String latin1 = new String(bytesOf(field), StandardCharsets.ISO_8859_1);
      return '"' + latin1.replace("\"", "\"\"") + '"';
    }
  }

  final JobConf defaults = new JobConf();
  final Class<?> format;
  final String stockName;
  final boolean oldApi;
  List<String> options;
  List<String> codecs;
  boolean plans;

  HadoopAdapter(String[] arguments) throws Exception {
    defaults.set("fs.defaultFS", "file:///");
    defaults.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    String name = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";
    for (int i = 0; i < arguments.length; i++) {
      String word = arguments[i];
      if (word.equals("--options") && i + 1 < arguments.length) {
        options = names(arguments[++i]);
      } else if (word.equals("--codecs") && i + 1 < arguments.length) {
        codecs = names(arguments[++i]);
      } else if (word.equals("--plan")) {
        plans = true;
      } else if (word.matches("(?s)-D.+=.*")) {
        defaults.set(word.substring(2, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
      } else if (word.startsWith("-")) {
        throw new IllegalArgumentException(
            "usage: [CLASS] [--options NAME,...] [--codecs NAME,...] [--plan] [-DKEY=VALUE]...");
      } else {
        name = word;
      }
    }
    format = defaults.getClassByNameOrNull(name);
    if (format == null) throw new IllegalArgumentException(name + " is not on the CLASSPATH");
    oldApi = !InputFormat.class.isAssignableFrom(format);
    if (oldApi && !org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format)) {
      throw new IllegalArgumentException(name + " is not an InputFormat");
    }
    stockName = name.startsWith("org.apache.hadoop.") ? format.getSimpleName() : "";
    if (options == null) options = names(STOCK_OPTIONS.getOrDefault(stockName, ""));
    if (codecs == null) codecs = names(stockName.endsWith("TextInputFormat") ? "gzip,bzip2" : "");
    if (!SETTINGS.keySet().containsAll(options)) {
      throw new IllegalArgumentException("--options takes some of " + SETTINGS.keySet());
    }
    plans |=
        oldApi
            ? format.getMethod("getSplits", JobConf.class, int.class).getDeclaringClass()
                != org.apache.hadoop.mapred.FileInputFormat.class
            : format.getMethod("getSplits", JobContext.class).getDeclaringClass()
                != FileInputFormat.class;
  }

  static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(","));
  }

  Map<String, Object> hello() {
    var hello = new HashMap<String, Object>();
    hello.put("protocol", 1);
    hello.put("name", "hadoop " + VersionInfo.getVersion() + " " + format.getName());
    hello.put("drive", plans ? "size" : "ranges");
    hello.put("options", options);
    hello.put("codecs", codecs);
    hello.put("digests", true);
    hello.put("batch", 64);
    if (STOCK_OPTIONS.containsKey(stockName)) {
      hello.put("huge_files", true);
      hello.put("offsets", !options.contains("separator"));
      hello.put(
          "dialect",
          Map.of(
              "line_ends", List.of("lf", "crlf", "cr"),
              "terminator", "strip",
              "bom", "strip",
              "empty_lines", "keep",
              "bytes", "any"));
    }
    return hello;
  }

  JobConf configure(JsonObject given) throws Refused {
    if (stockName.equals("FixedLengthInputFormat") && !given.has("record_length")) {
      throw new Refused("no record length");
    }
    if (stockName.equals("KeyValueTextInputFormat") && !given.has("separator")) {
      throw new Refused("no separator");
    }
    var conf = new JobConf(defaults);
    for (String option : options) {
      if (!given.has(option)) continue;
      String value = given.get(option).getAsString();
      if (given.getAsJsonPrimitive(option).isString()) {
        value = new String(HEX.parseHex(value), StandardCharsets.UTF_8);
        if (value.contains("\uFFFD")) throw new Refused("a " + option + " that is not text");
      }
      conf.set(SETTINGS.get(option), value);
    }
    return conf;
  }

  boolean isSplittable(Object input, JobConf conf, Path path) throws Exception {
    Class<?> base = oldApi ? org.apache.hadoop.mapred.FileInputFormat.class : FileInputFormat.class;
    Class<?> first = oldApi ? FileSystem.class : JobContext.class;
    Method method = base.getDeclaredMethod("isSplitable", first, Path.class);
    method.setAccessible(true);
    return (Boolean) method.invoke(input, oldApi ? path.getFileSystem(conf) : context(conf), path);
  }

  /** A split for each range. Of a file that cannot be split, the first range stands for it all. */
  List<Object> splitsOf(Object input, JobConf conf, File file, JsonArray ranges) throws Exception {
    var path = new Path(file.toURI());
    boolean splittable = isSplittable(input, conf, path);
    var splits = new ArrayList<Object>();
    for (JsonElement range : ranges) {
      long start = range.getAsJsonArray().get(0).getAsLong();
      long length = splittable ? range.getAsJsonArray().get(1).getAsLong() : file.length();
      if (!splittable && start > 0) {
        splits.add(null);
      } else if (oldApi) {
        splits.add(new org.apache.hadoop.mapred.FileSplit(path, start, length, new String[0]));
      } else {
        splits.add(new FileSplit(path, start, length, new String[0]));
      }
    }
    return splits;
  }

  List<?> plan(Object input, JobConf conf, File file, JsonElement asked) throws Exception {
    long size = asked.isJsonNull() ? Math.max(file.length(), 1) : asked.getAsLong();
    if (asked.isJsonNull()) conf.setInt(LINES_PER_SPLIT, Integer.MAX_VALUE);
    conf.setLong(FileInputFormat.SPLIT_MINSIZE, size);
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, size);
    org.apache.hadoop.mapred.FileInputFormat.setInputPaths(conf, new Path(file.toURI()));
    if (input instanceof InputFormat<?, ?> newInput) return newInput.getSplits(context(conf));
    int count = (int) Math.min((file.length() + size - 1) / size, Integer.MAX_VALUE);
    return List.of(((org.apache.hadoop.mapred.InputFormat<?, ?>) input).getSplits(conf, count));
  }

  static TaskAttemptContextImpl context(JobConf conf) {
    return new TaskAttemptContextImpl(conf, new TaskAttemptID());
  }

  @SuppressWarnings("unchecked")
  static void read(Object input, JobConf conf, Object split, Records records) throws Exception {
    if (input instanceof InputFormat<?, ?> newInput) {
      var context = context(conf);
      try (var reader = newInput.createRecordReader((InputSplit) split, context)) {
        reader.initialize((InputSplit) split, context);
        while (reader.nextKeyValue()) records.add(reader.getCurrentKey(), reader.getCurrentValue());
      }
      return;
    }
    var oldInput = (org.apache.hadoop.mapred.InputFormat<Object, Object>) input;
    var oldSplit = (org.apache.hadoop.mapred.InputSplit) split;
    try (var reader = oldInput.getRecordReader(oldSplit, conf, Reporter.NULL)) {
      Object key = reader.createKey();
      Object value = reader.createValue();
      while (reader.next(key, value)) records.add(key, value);
    }
  }

  Map<String, Object> read(JsonObject request) throws Exception {
    JsonObject given = request.getAsJsonObject("options");
    JobConf conf = configure(given);
    Object input = ReflectionUtils.newInstance(format, conf);
    var file = new File(request.get("path").getAsString());
    List<?> splits =
        plans
            ? plan(input, conf, file, request.get("size"))
            : splitsOf(input, conf, file, request.getAsJsonArray("ranges"));
    boolean digests = request.has("digests");
    var all = new ArrayList<Records>();
    for (Object split : splits) {
      var records = new Records(digests, given.has("separator"));
      if (split != null) read(input, conf, split, records);
      all.add(records);
    }
    if (digests) return Map.of("digests", all.stream().map(one -> one.digest).toList());
    var reply = new HashMap<String, Object>();
    reply.put("splits", all.stream().map(one -> one.values).toList());
    // In bzip2, a key is no offset: it depends on the split. Another format's may be anything.
    boolean keysAreOffsets = STOCK_OPTIONS.containsKey(stockName) && !given.has("separator");
    if (keysAreOffsets && !file.getName().endsWith(".bz2")) {
      reply.put("offsets", all.stream().map(one -> one.offsets).toList());
    }
    // The harness ignores this. It is for comparing plans.
    if (plans) reply.put("plan", splits.stream().map(String::valueOf).toList());
    return reply;
  }

  Map<String, Object> answer(JsonElement asked) {
    JsonObject request = asked.getAsJsonObject();
    if (request.has("batch")) {
      var replies = new ArrayList<Object>();
      for (JsonElement one : request.getAsJsonArray("batch")) replies.add(answer(one));
      return Map.of("batch", replies);
    }
    try {
      return read(request);
    } catch (Refused refusal) {
      return Map.of("refused", refusal.getMessage());
    } catch (Exception error) {
      return Map.of("error", error.toString());
    }
  }

  public static void main(String[] arguments) throws Exception {
    PrintStream output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    HadoopAdapter adapter;
    try {
      adapter = new HadoopAdapter(arguments);
    } catch (IllegalArgumentException mistake) {
      System.err.println(mistake.getMessage());
      System.exit(2);
      return;
    }
    var gson = new Gson();
    output.println(gson.toJson(adapter.hello()));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      output.println(gson.toJson(adapter.answer(JsonParser.parseString(line))));
    }
  }
}
