import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Makes each of these reads with the class below, and prints the records of every split. */
public class Reproduce {
  static final String REQUESTS = String.join("", "REQUESTS");

  static String shown(JsonElement records) {
    if (records.isJsonNull()) return "null";
    if (records.isJsonPrimitive()) {
      byte[] bytes = HexFormat.of().parseHex(records.getAsString());
      return new JsonPrimitive(new String(bytes, StandardCharsets.ISO_8859_1)).toString();
    }
    var parts = new ArrayList<String>();
    records.getAsJsonArray().forEach(part -> parts.add(shown(part)));
    return parts.toString();
  }

  static void print(String answers, PrintStream screen) {
    List<String> replies = answers.lines().skip(1).toList();
    for (int i = 0; i < replies.size(); i++) {
      screen.println(REQUESTS.lines().toList().get(i));
      for (var field : JsonParser.parseString(replies.get(i)).getAsJsonObject().entrySet()) {
        boolean inHex = field.getKey().matches("splits|records");
        Object value = inHex ? shown(field.getValue()) : field.getValue();
        screen.println("  " + field.getKey() + " " + value);
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    String folder = new JsonPrimitive(System.getProperty("user.dir") + "/input").toString();
    String requests = REQUESTS.replace("\"input", folder.substring(0, folder.length() - 1));
    System.setIn(new ByteArrayInputStream(requests.getBytes(StandardCharsets.UTF_8)));
    PrintStream screen = System.out;
    var answers = new ByteArrayOutputStream();
    System.setOut(new PrintStream(answers));
    // The reading may end with System.exit.
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> print(answers.toString(StandardCharsets.UTF_8), screen)));
    ADAPTER.main(arguments);
  }
}
