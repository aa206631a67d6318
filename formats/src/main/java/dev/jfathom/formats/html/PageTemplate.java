package dev.jfathom.formats.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The viewer's sources joined into one page, split at the point where the JSON is inserted. */
record PageTemplate(String beforeData, String afterData) {
  private static final Pattern STYLE_IMPORT = Pattern.compile("(?m)^@import \"([^\"]+)\";\n");
  private static final Pattern SCRIPT_IMPORT = Pattern.compile("(?m)^import [^;]*\"([^\"]+)\";\n");
  private static final Pattern EXPORT = Pattern.compile("(?m)^export ");

  static PageTemplate assemble() throws IOException {
    String style = withImports("main.css", STYLE_IMPORT, new HashSet<>());
    // Joined, the modules share one scope, so no two may use the same name at their top level.
    String script =
        EXPORT.matcher(withImports("main.js", SCRIPT_IMPORT, new HashSet<>())).replaceAll("");
    String policy =
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src '%s'; script-src '%s'"
            .formatted(hash(style), hash(script));
    String[] aroundData =
        source("page.html")
            .replace("{policy}", policy)
            .replace("<!-- style -->", "<style>" + style + "</style>")
            .replace("<!-- script -->", "<script type=\"module\">" + script + "</script>")
            .split("<!-- data -->", 2);
    return new PageTemplate(
        aroundData[0] + "<script id=\"data\" type=\"application/json\">",
        "</script>" + aroundData[1]);
  }

  /**
   * A file's text, preceded by that of its imports. Files already in {@code joined} are skipped.
   */
  private static String withImports(String name, Pattern imports, Set<String> joined)
      throws IOException {
    if (!joined.add(name)) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    Matcher found = imports.matcher(source(name));
    while (found.find()) {
      text.append(withImports(URI.create(name).resolve(found.group(1)).getPath(), imports, joined));
    }
    return text.append('\n').append(found.replaceAll("")).toString();
  }

  /**
   * Reads a resource with LF line endings. Browsers convert CRLF to LF before they check the
   * policy's hashes, so a checkout with CRLF would otherwise break the page.
   */
  private static String source(String name) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(PageTemplate.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }

  private static String hash(String source) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
      return "sha256-" + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
