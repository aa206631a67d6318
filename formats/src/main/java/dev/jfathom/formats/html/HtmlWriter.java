package dev.jfathom.formats.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The flame graph: the viewer's sources and the profile in one page. Text from the target appears
 * only in the page's JSON, and the page's policy lets nothing run or load but those sources.
 */
public final class HtmlWriter implements ProfileWriter {
  private static final List<String> STYLES = List.of("theme.css", "page.css", "graph.css");

  /** Each comes after those that it imports. Joined, they share one scope. */
  private static final List<String> SCRIPTS =
      List.of(
          "dom.js",
          "figures.js",
          "names.js",
          "kinds.js",
          "profile.js",
          "call-tree.js",
          "search.js",
          "layout.js",
          "painter.js",
          "tooltip.js",
          "navigation.js",
          "flame-graph.js",
          "breadcrumbs.js",
          "header.js",
          "main.js");

  private static final Pattern MODULE_SYNTAX = Pattern.compile("(?m)^import [^;]*;\n|^export ");
  private static final String PROFILE = "<!-- profile -->";

  @Override
  public void write(Profile profile, ViewOptions options, OutputStream out) throws IOException {
    String style = join(STYLES);
    String script = MODULE_SYNTAX.matcher(join(SCRIPTS)).replaceAll("");
    String policy =
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src '%s'; script-src '%s'"
            .formatted(hash(style), hash(script));
    String[] aroundProfile =
        source("page.html")
            .replace("{policy}", policy)
            .replace("<!-- style -->", "<style>" + style + "</style>")
            .replace("<!-- script -->", "<script type=\"module\">" + script + "</script>")
            .split(PROFILE, 2);
    out.write(
        (aroundProfile[0] + "<script id=\"profile\" type=\"application/json\">").getBytes(UTF_8));
    PageData.write(profile, options, out);
    out.write(("</script>" + aroundProfile[1]).getBytes(UTF_8));
    out.flush();
  }

  private static String join(List<String> names) throws IOException {
    StringBuilder joined = new StringBuilder();
    for (String name : names) {
      joined.append('\n').append(source(name));
    }
    return joined.toString();
  }

  /** Browsers turn CRLF into LF before they hash, so a checkout with CRLF must not show. */
  private static String source(String name) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(HtmlWriter.class.getResourceAsStream(name), name)) {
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
