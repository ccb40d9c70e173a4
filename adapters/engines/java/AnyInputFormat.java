import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** An InputFormat of either of Hadoop's APIs, set up for one job with no cluster. */
final class AnyInputFormat {
  private static final Class<?> OLD_BASE = org.apache.hadoop.mapred.FileInputFormat.class;

  private final JobConf conf;
  private final TaskAttemptContext context;
  private final Object input;

  AnyInputFormat(Class<?> format, JobConf conf) {
    this.conf = conf;
    context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    input = ReflectionUtils.newInstance(format, conf);
  }

  /** Hadoop's default settings, on local files with no checksum files beside them. */
  static JobConf defaults() {
    var conf = new JobConf();
    conf.set("fs.defaultFS", "file:///");
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    return conf;
  }

  static boolean isOne(Class<?> format) {
    return InputFormat.class.isAssignableFrom(format)
        || org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format);
  }

  static boolean hasOwnPlanner(Class<?> format) throws NoSuchMethodException {
    return InputFormat.class.isAssignableFrom(format)
        ? format.getMethod("getSplits", JobContext.class).getDeclaringClass()
            != FileInputFormat.class
        : format.getMethod("getSplits", JobConf.class, int.class).getDeclaringClass() != OLD_BASE;
  }

  /** A split for each range. Of a file that cannot be split, the first range stands for it all. */
  List<Object> splitsOf(File file, List<long[]> ranges) throws Exception {
    Path path = CachedPath.of(file);
    boolean splittable = isSplittable(path);
    var splits = new ArrayList<Object>();
    for (long[] range : ranges) {
      long length = splittable ? range[1] : file.length();
      if (!splittable && range[0] > 0) {
        splits.add(null);
      } else if (input instanceof InputFormat) {
        splits.add(new FileSplit(path, range[0], length, new String[0]));
      } else {
        splits.add(new org.apache.hadoop.mapred.FileSplit(path, range[0], length, new String[0]));
      }
    }
    return splits;
  }

  /** The format's own splits of about this size. It changes the job's settings. */
  List<?> plan(List<File> files, long size) throws Exception {
    conf.setLong(FileInputFormat.SPLIT_MINSIZE, size);
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, size);
    // Hadoop takes an input path for a pattern.
    var patterns =
        files.stream().map(file -> file.getPath().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
    org.apache.hadoop.mapred.FileInputFormat.setInputPaths(
        conf, patterns.map(pattern -> new Path("file", null, pattern)).toArray(Path[]::new));
    if (input instanceof InputFormat<?, ?> newInput) return newInput.getSplits(context);
    long total = files.stream().mapToLong(File::length).sum();
    int count = (int) Math.min((total + size - 1) / size, Integer.MAX_VALUE);
    return List.of(((org.apache.hadoop.mapred.InputFormat<?, ?>) input).getSplits(conf, count));
  }

  /** Passes on each key and value of a split. A null split has none. */
  @SuppressWarnings("unchecked")
  void read(Object split, BiConsumer<Object, Object> take) throws Exception {
    if (split == null) return;
    if (input instanceof InputFormat<?, ?> newInput) {
      try (var reader = newInput.createRecordReader((InputSplit) split, context)) {
        reader.initialize((InputSplit) split, context);
        while (reader.nextKeyValue()) take.accept(reader.getCurrentKey(), reader.getCurrentValue());
      }
      return;
    }
    var oldInput = (org.apache.hadoop.mapred.InputFormat<Object, Object>) input;
    var oldSplit = (org.apache.hadoop.mapred.InputSplit) split;
    try (var reader = oldInput.getRecordReader(oldSplit, conf, Reporter.NULL)) {
      Object key = reader.createKey();
      Object value = reader.createValue();
      while (reader.next(key, value)) take.accept(key, value);
    }
  }

  private boolean isSplittable(Path path) throws Exception {
    boolean oldApi = !(input instanceof InputFormat);
    Method method =
        oldApi
            ? OLD_BASE.getDeclaredMethod("isSplitable", FileSystem.class, Path.class)
            : FileInputFormat.class.getDeclaredMethod("isSplitable", JobContext.class, Path.class);
    method.setAccessible(true);
    return (Boolean) method.invoke(input, oldApi ? path.getFileSystem(conf) : context, path);
  }
}
