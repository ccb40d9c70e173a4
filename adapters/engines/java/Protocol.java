import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;

/** The adapter's side of protocol 1, for the adapters in this folder. */
final class Protocol {
  static final HexFormat HEX = HexFormat.of();

  interface Adapter {
    /** The fields of the first line. */
    Map<String, Object> hello();

    /** The reply to one request. Any exception but Refused is the engine's error. */
    Map<String, Object> answer(Request request) throws Exception;
  }

  interface Factory {
    /** Throws IllegalArgumentException for a mistake in the arguments or the set-up. */
    Adapter create() throws Exception;
  }

  /** The request is past a documented limit of the engine. */
  static final class Refused extends Exception {
    Refused(String why) {
      super(why);
    }
  }

  record Request(JsonObject fields, Map<String, List<?>> declared) {
    boolean has(String name) {
      return fields.has(name) && !fields.get(name).isJsonNull();
    }

    JsonObject options() {
      return has("options") ? fields.getAsJsonObject("options") : new JsonObject();
    }

    /** The value of a setting or a tuning, as text: the first one declared, unless one is sent. */
    String setting(String name) {
      JsonElement sent = has("settings") ? fields.getAsJsonObject("settings").get(name) : null;
      if (sent == null) return Objects.toString(declared.get(name).get(0), null);
      return sent.isJsonNull() ? null : sent.getAsString();
    }

    /** An option of bytes, for an engine whose settings are strings. */
    String text(String option) throws Refused {
      byte[] bytes = HEX.parseHex(options().get(option).getAsString());
      String text = new String(bytes, StandardCharsets.UTF_8);
      if (text.contains("\uFFFD")) throw new Refused("a " + option + " that is not text");
      return text;
    }

    int number(String option) {
      return options().get(option).getAsInt();
    }

    List<String> paths() {
      if (!has("paths")) return List.of(fields.get("path").getAsString());
      return list(fields.get("paths")).stream().map(JsonElement::getAsString).toList();
    }

    /** Each is a start and a length. */
    List<long[]> ranges() {
      var ranges = new ArrayList<long[]>();
      for (JsonElement range : fields.getAsJsonArray("ranges")) {
        var pair = range.getAsJsonArray();
        ranges.add(new long[] {pair.get(0).getAsLong(), pair.get(1).getAsLong()});
      }
      return ranges;
    }

    List<byte[]> chunks() {
      return decoded(fields.get("chunks"));
    }

    /** The blocks of records of a request to write. */
    List<List<byte[]>> blocks() {
      return list(fields.get("write")).stream().map(Request::decoded).toList();
    }

    private static List<byte[]> decoded(JsonElement array) {
      return list(array).stream().map(hex -> HEX.parseHex(hex.getAsString())).toList();
    }

    private static List<JsonElement> list(JsonElement array) {
      var elements = new ArrayList<JsonElement>();
      array.getAsJsonArray().forEach(elements::add);
      return elements;
    }
  }

  /** A JSON array that is written as it grows, since a reply may hold millions of values. */
  static final class JsonList {
    private final StringBuilder text = new StringBuilder("[");

    /** Starts a value, which the caller appends. */
    StringBuilder next() {
      return text.length() == 1 ? text : text.append(',');
    }

    void addHex(byte[] bytes) {
      next().append('"').append(HEX.formatHex(bytes)).append('"');
    }

    @Override
    public String toString() {
      return text + "]";
    }
  }

  /** Gson puts a JsonList into a reply as it stands. */
  private static final class JsonListWriter extends TypeAdapter<JsonList> {
    @Override
    public void write(JsonWriter out, JsonList list) throws IOException {
      out.jsonValue(list.toString());
    }

    @Override
    public JsonList read(JsonReader in) {
      throw new UnsupportedOperationException();
    }
  }

  /** What one split gave: its records, or only their digest if the request asks for that. */
  static final class Records {
    final JsonList values = new JsonList();
    final JsonList offsets = new JsonList();
    private final boolean digestOnly;
    private final CRC32 ofOne = new CRC32();
    private final CRC32 ofAll = new CRC32();
    private long count;
    private long crcSum;
    private long length;

    Records(Request request) {
      digestOnly = request.has("digests");
    }

    void add(byte[] record) {
      if (!digestOnly) {
        values.addHex(record);
        return;
      }
      ofOne.reset();
      ofOne.update(record);
      ofAll.update(record);
      ofAll.update('\n');
      count++;
      crcSum += ofOne.getValue();
      length += record.length + 1;
    }

    /** A field may be null. */
    void addRow(byte[]... fields) {
      if (digestOnly) {
        String row = String.join(",", Arrays.stream(fields).map(Records::quoted).toList());
        add(row.getBytes(StandardCharsets.ISO_8859_1));
      } else {
        var row = new JsonList();
        for (byte[] field : fields) {
          if (field == null) {
            row.next().append("null");
          } else {
            row.addHex(field);
          }
        }
        values.next().append(row);
      }
    }

    void addOffset(long offset) {
      if (!digestOnly) offsets.next().append(offset);
    }

    private long[] digest() {
      return new long[] {count, crcSum, ofAll.getValue(), length};
    }

    private static String quoted(byte[] field) {
      if (field == null) return "NULL";
      return '"' + new String(field, StandardCharsets.ISO_8859_1).replace("\"", "\"\"") + '"';
    }
  }

  /** The reply that gives these splits, and their offsets if those are asked for. */
  static Map<String, Object> replyWith(List<Records> splits, Request request, boolean offsets) {
    var reply = new HashMap<String, Object>();
    if (request.has("digests")) {
      reply.put("digests", splits.stream().map(Records::digest).toList());
      return reply;
    }
    var values = new JsonList();
    var allOffsets = new JsonList();
    for (Records split : splits) {
      values.next().append(split.values);
      allOffsets.next().append(split.offsets);
    }
    reply.put("splits", values);
    if (offsets) reply.put("offsets", allOffsets);
    return reply;
  }

  /** Answers requests until the input closes. What the engine prints goes to standard error. */
  @SuppressWarnings("unchecked")
  static void serve(Factory factory) throws Exception {
    var output = System.out;
    System.setOut(System.err);
    Adapter adapter;
    try {
      adapter = factory.create();
    } catch (IllegalArgumentException mistake) {
      System.err.println(mistake.getMessage());
      System.exit(2);
      return;
    }
    var hello = new HashMap<String, Object>(Map.of("protocol", 1, "batch", 256));
    hello.putAll(adapter.hello());
    var declared = new HashMap<String, List<?>>();
    for (String kind : List.of("settings", "tuning")) {
      declared.putAll((Map<String, List<?>>) hello.getOrDefault(kind, Map.of()));
    }

    var gson = new GsonBuilder().registerTypeAdapter(JsonList.class, new JsonListWriter()).create();
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (Object message = hello; ; ) {
      var text = new StringBuilder();
      gson.toJson(message, text);
      output.write(text.append('\n').toString().getBytes(StandardCharsets.UTF_8));
      output.flush();
      String line = input.readLine();
      if (line == null) return;
      message = answer(adapter, JsonParser.parseString(line).getAsJsonObject(), declared);
    }
  }

  private static Object answer(Adapter adapter, JsonObject asked, Map<String, List<?>> declared) {
    if (asked.has("batch")) {
      var replies = new ArrayList<Object>();
      for (JsonElement one : asked.getAsJsonArray("batch")) {
        replies.add(answer(adapter, one.getAsJsonObject(), declared));
      }
      return Map.of("batch", replies);
    }
    try {
      return adapter.answer(new Request(asked, declared));
    } catch (Refused refusal) {
      return Map.of("refused", refusal.getMessage());
    } catch (Exception error) {
      return Map.of("error", error.toString());
    }
  }
}
