// Writes files of a container format with its Java library, and reads ranges with its InputFormat.
//
//   ContainerAdapter avro|orc|parquet|sequence-file

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapreduce.AvroKeyInputFormat;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.util.VersionInfo;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.mapred.OrcStruct;
import org.apache.orc.mapreduce.OrcInputFormat;
import org.apache.parquet.Version;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleInputFormat;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;

public abstract class ContainerAdapter implements Protocol.Adapter {
  /** Stands for the random marker between blocks, so that equal records give an equal file. */
  static final byte[] MARKER = Protocol.HEX.parseHex("d1d1e2f3a4b5c6978869fa0b1c2d3e4f");

  final JobConf conf = new ReusableConf(AnyInputFormat.defaults());
  private final String name;
  private final String suffix;
  private final Class<?> format;
  private final List<String> layouts;

  /**
   * Each layout is a way to write the same records. The length of the first record picks one, so
   * that a failing case keeps its layout while the rest of it shrinks.
   */
  ContainerAdapter(String name, String suffix, Class<?> format, String... layouts) {
    this.name = name;
    this.suffix = suffix;
    this.format = format;
    this.layouts = List.of(layouts);
  }

  abstract void write(List<List<byte[]>> blocks, File file, String layout) throws Exception;

  abstract byte[] recordOf(Object key, Object value);

  @Override
  public Map<String, Object> hello() {
    return Map.of(
        "name", name,
        "drive", "ranges",
        "writes", true,
        "suffix", suffix,
        "digests", true,
        "dialect", Map.of("bytes", "any"));
  }

  @Override
  public Map<String, Object> answer(Protocol.Request request) throws Exception {
    var file = new File(request.paths().get(0));
    if (request.has("write")) {
      Files.deleteIfExists(file.toPath());
      List<List<byte[]>> blocks = request.blocks();
      int first = blocks.stream().flatMap(List::stream).findFirst().orElse(new byte[0]).length;
      write(blocks, file, layouts.get(first % layouts.size()));
      return Map.of("written", true);
    }
    var input = new AnyInputFormat(format, conf);
    var all = new ArrayList<Protocol.Records>();
    for (Object split : input.splitsOf(file, request.ranges())) {
      var records = new Protocol.Records(request);
      input.read(split, (key, value) -> records.add(recordOf(key, value)));
      all.add(records);
    }
    return Protocol.replyWith(all, request, false);
  }

  static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  /** These formats rely on a random marker never occurring in the data. */
  static void refuseMarkerIn(List<List<byte[]>> blocks) throws Protocol.Refused {
    if (blocks.stream().flatMap(List::stream).anyMatch(r -> latin1(r).contains(latin1(MARKER)))) {
      throw new Protocol.Refused("a record that holds the file's whole sync marker");
    }
  }

  static final class Avro extends ContainerAdapter {
    Avro() {
      super(
          "avro " + CodecFactory.class.getPackage().getImplementationVersion(),
          ".avro", AvroKeyInputFormat.class, "null", "deflate", "snappy");
    }

    @Override
    void write(List<List<byte[]>> blocks, File file, String codec) throws Exception {
      refuseMarkerIn(blocks);
      var schema = SchemaBuilder.builder().bytesType();
      try (var out = Files.newOutputStream(file.toPath());
          var writer = new DataFileWriter<ByteBuffer>(new GenericDatumWriter<>(schema))) {
        writer.setCodec(CodecFactory.fromString(codec)).create(schema, out, MARKER);
        for (List<byte[]> block : blocks) {
          for (byte[] record : block) writer.append(ByteBuffer.wrap(record));
          writer.sync();
          // The library never writes a block of no records, but the specification allows one.
          if (block.isEmpty() && codec.equals("null")) {
            writer.flush();
            out.write(ByteBuffer.allocate(2 + MARKER.length).put(2, MARKER).array());
          }
        }
      }
    }

    @Override
    byte[] recordOf(Object key, Object value) {
      var datum = (ByteBuffer) ((AvroKey<?>) key).datum();
      var record = new byte[datum.remaining()];
      datum.get(datum.position(), record);
      return record;
    }
  }

  static final class Orc extends ContainerAdapter {
    /** Each stripe is followed by a footer that lists all the stripes so far. */
    static final int MOST_STRIPES = 300;

    Orc() {
      super("orc " + OrcUtils.getOrcVersion(), ".orc", OrcInputFormat.class, "NONE", "ZLIB");
    }

    @Override
    void write(List<List<byte[]>> blocks, File file, String codec) throws Exception {
      if (blocks.size() > MOST_STRIPES) {
        throw new Protocol.Refused("over " + MOST_STRIPES + " stripes, too slow for this writer");
      }
      var schema = TypeDescription.fromString("struct<value:binary>");
      var options = OrcFile.writerOptions(conf).setSchema(schema).bufferSize(4096);
      options.compress(CompressionKind.valueOf(codec));
      try (var writer = OrcFile.createWriter(new Path(file.toURI()), options)) {
        for (List<byte[]> block : blocks) {
          var batch = schema.createRowBatch(Math.max(block.size(), 1));
          var column = (BytesColumnVector) batch.cols[0];
          for (byte[] record : block) column.setRef(batch.size++, record, 0, record.length);
          writer.addRowBatch(batch);
          // Ends the stripe, as a streaming writer does.
          writer.writeIntermediateFooter();
        }
      }
    }

    @Override
    byte[] recordOf(Object key, Object value) {
      return ((BytesWritable) ((OrcStruct) value).getFieldValue(0)).copyBytes();
    }
  }

  static final class Parquet extends ContainerAdapter {
    Parquet() {
      super(
          "parquet-java " + Version.VERSION_NUMBER,
          ".parquet", ExampleInputFormat.class, "page-a-group", "page-a-record");
    }

    @Override
    void write(List<List<byte[]>> blocks, File file, String layout) throws IOException {
      var schema = MessageTypeParser.parseMessageType("message m { required binary value; }");
      var out = new LocalOutputFile(file.toPath());
      var writer =
          new ParquetFileWriter(out, schema, ParquetFileWriter.Mode.CREATE, 0, 0, 64, 64, true);
      writer.start();
      for (List<byte[]> block : blocks) {
        // This library writes no empty row group. Spark's adapter gives its reader those.
        if (block.isEmpty()) continue;
        writer.startBlock(block.size());
        writer.startColumn(
            schema.getColumns().get(0), block.size(), CompressionCodecName.UNCOMPRESSED);
        int rows = layout.equals("page-a-record") ? 1 : block.size();
        for (int first = 0; first < block.size(); first += rows) {
          byte[] page = plain(block.subList(first, first + rows));
          var unknown =
              Statistics.getBuilderForReading(schema.getType(0).asPrimitiveType()).build();
          writer.writeDataPage(
              rows, page.length, BytesInput.from(page), unknown, rows,
              Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
        }
        writer.endColumn();
        writer.endBlock();
      }
      writer.end(Map.of());
    }

    static byte[] plain(List<byte[]> records) {
      int size = records.stream().mapToInt(record -> 4 + record.length).sum();
      var page = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
      for (byte[] record : records) page.putInt(record.length).put(record);
      return page.array();
    }

    @Override
    byte[] recordOf(Object key, Object value) {
      return ((Group) value).getBinary(0, 0).getBytes();
    }
  }

  static final class Sequence extends ContainerAdapter {
    Sequence() {
      super(
          "hadoop " + VersionInfo.getVersion() + " SequenceFile",
          ".seq", SequenceFileInputFormat.class, "NONE", "RECORD", "BLOCK");
    }

    @Override
    void write(List<List<byte[]>> blocks, File file, String compression) throws Exception {
      var field = SequenceFile.Writer.class.getDeclaredField("sync");
      field.setAccessible(true);
      String randomMarker;
      try (var writer =
          SequenceFile.createWriter(
              conf,
              SequenceFile.Writer.file(new Path(file.toURI())),
              SequenceFile.Writer.keyClass(NullWritable.class),
              SequenceFile.Writer.valueClass(BytesWritable.class),
              SequenceFile.Writer.compression(SequenceFile.CompressionType.valueOf(compression)))) {
        randomMarker = latin1((byte[]) field.get(writer));
        for (List<byte[]> block : blocks) {
          writer.sync();
          for (byte[] record : block) writer.append(NullWritable.get(), new BytesWritable(record));
        }
      }
      // A record's length and its first bytes can spell the marker together.
      byte[] written = Files.readAllBytes(file.toPath());
      refuseMarkerIn(List.of(List.of(written)));
      String content = latin1(written).replace(randomMarker, latin1(MARKER));
      Files.writeString(file.toPath(), content, StandardCharsets.ISO_8859_1);
    }

    @Override
    byte[] recordOf(Object key, Object value) {
      return ((BytesWritable) value).copyBytes();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Protocol.serve(
        () ->
            switch (String.join(" ", arguments)) {
              case "avro" -> new Avro();
              case "orc" -> new Orc();
              case "parquet" -> new Parquet();
              case "sequence-file" -> new Sequence();
              default ->
                  throw new IllegalArgumentException("usage: avro|orc|parquet|sequence-file");
            });
  }
}
