// Shows each of Hadoop's findings through its own API. It asserts what Hadoop gives, which is wrong.

import java.io.File;
import java.io.FileOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

public class HadoopTest {
  static final String DELIMITER = "textinputformat.record.delimiter";
  static final String LIMIT = "mapreduce.input.linerecordreader.line.maxlength";

  static JobConf job(String suffix, long size, String... parts) throws Exception {
    File file = File.createTempFile("finding", suffix);
    file.deleteOnExit();
    try (var out = new FileOutputStream(file)) {
      for (String part : parts) {
        if (suffix.equals(".bz2")) {
          out.write("BZ".getBytes());
          var stream = new CBZip2OutputStream(out);
          stream.write(part.getBytes());
          stream.finish();
        } else {
          out.write(part.getBytes());
        }
      }
    }
    var conf = new JobConf();
    conf.set(FileInputFormat.INPUT_DIR, new Path(file.toURI()).toString());
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, size);
    return conf;
  }

  static JobConf with(JobConf conf, String setting, String value) {
    conf.set(setting, value);
    return conf;
  }

  /** Each record as key:value, and then the message of an exception, if there is one. */
  static List<String> read(FileInputFormat<LongWritable, Text> format, JobConf conf) {
    var context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    var records = new ArrayList<String>();
    try {
      for (var split : format.getSplits(context)) {
        try (var reader = format.createRecordReader(split, context)) {
          reader.initialize(split, context);
          while (reader.nextKeyValue()) {
            records.add(reader.getCurrentKey() + ":" + reader.getCurrentValue());
          }
        }
      }
    } catch (Exception error) {
      records.add(error.getMessage());
    }
    return records;
  }

  static List<String> readOldApi(JobConf conf, int splits) throws Exception {
    var format = new org.apache.hadoop.mapred.TextInputFormat();
    format.configure(conf);
    var records = new ArrayList<String>();
    var key = new LongWritable();
    var value = new Text();
    for (var split : format.getSplits(conf, splits)) {
      try (var reader = format.getRecordReader(split, conf, Reporter.NULL)) {
        while (reader.next(key, value)) records.add(key + ":" + value);
      }
    }
    return records;
  }

  static void expect(List<String> given, String... wrong) {
    if (!given.equals(List.of(wrong))) throw new AssertionError(given + " for " + List.of(wrong));
  }

  public static void main(String[] unused) throws Exception {
    var text = new TextInputFormat();
    String hidden = "x".repeat(4094) + "aaab";
    String marker = "BCGIOQSTWZ]^acfgiklo";
    expect(read(text, with(job(".txt", 1, "aaaa"), DELIMITER, "aa")), "0:", "2:", "3:a");
    expect(read(text, with(job(".txt", 2, "aaab"), DELIMITER, "aab")), "0:aaab");
    expect(read(text, with(job(".txt", 9999, hidden), DELIMITER, "aab")), "0:" + hidden);
    expect(read(text, with(job(".txt", 1, "xx"), LIMIT, "2")), "0:xx");
    expect(read(text, with(job(".txt", 9, "x\ny"), LIMIT, "2")), "0:y");
    expect(read(text, job(".bz2", 18, "", "x\ny")), "0:x", "2:y", "20:y");
    expect(read(text, job(".bz2", 9, marker + "\n")), "0:" + marker, "unexpected end of stream");
    expect(read(new NLineInputFormat(), job(".txt", 9, "\nx")), "0:", "0:", "1:x");
    var oldApi = with(job(".txt", 9, "xxx"), LIMIT, "2");
    expect(readOldApi(with(oldApi, FileInputFormat.SPLIT_MINSIZE, "2"), 2), "2:x");
  }
}
