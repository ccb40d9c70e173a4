// Shows the findings in Avro's reader and in Spark's XmlInputFormat through their own API. It
// asserts what they give, which is wrong.

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.execution.datasources.xml.XmlInputFormat;

public class OtherFormatsTest {
  /** Reads a block of "a", that many blocks of no records, and a block of "b". */
  static List<String> avro(int emptyBlocks) throws Exception {
    var file = new ByteArrayOutputStream();
    byte[] marker = "0123456789abcdef".getBytes();
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(Schema.create(Schema.Type.STRING), file, marker).append("a");
      writer.flush();
      for (int i = 0; i < emptyBlocks; ++i) {
        file.write(new byte[] {0, 0}); // The number of records, and their size.
        file.write(marker);
      }
      writer.append("b");
    }
    var input = new SeekableByteArrayInput(file.toByteArray());
    var records = new ArrayList<String>();
    for (Object record : new DataFileReader<>(input, new GenericDatumReader<>())) {
      records.add(record.toString());
    }
    return records;
  }

  static List<String> xml(String text) throws Exception {
    File file = File.createTempFile("finding", ".xml");
    file.deleteOnExit();
    Files.writeString(file.toPath(), text);
    var conf = new Configuration();
    conf.set("xmlinput.start", "<row>");
    conf.set("xmlinput.end", "</row>");
    conf.set("xmlinput.encoding", "UTF-8");
    var context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    var split = new FileSplit(new Path(file.toURI()), 0, file.length(), null);
    var records = new ArrayList<String>();
    try (var reader = new XmlInputFormat().createRecordReader(split, context)) {
      reader.initialize(split, context);
      while (reader.nextKeyValue()) records.add(reader.getCurrentValue().toString());
    }
    return records;
  }

  static void gives(List<String> given, String... expected) {
    if (!given.equals(List.of(expected))) throw new AssertionError(given);
  }

  public static void main(String[] arguments) throws Exception {
    gives(avro(0), "a", "b");
    gives(avro(1), "a");

    gives(xml("<rows><row /></rows>"), "<row />");
    gives(xml("<rows><row/></rows>"));
    gives(xml("<rows><row></row ><row></row></rows>"), "<row></row ><row></row></rows>");
    gives(xml("<rows><row a='b'/><row /></rows>"), "<row a='b'/>", "<row />");
    gives(xml("<rows><row a='>'/><row /></rows>"), "<row a='>'/><row /></rows>");
  }
}
