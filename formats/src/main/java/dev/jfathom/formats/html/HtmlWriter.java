package dev.jfathom.formats.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;

/**
 * The viewer and its data in one page. Text from the target appears only in the page's JSON, and
 * its Content Security Policy lets nothing run or load but the viewer.
 */
public final class HtmlWriter implements ProfileWriter {
  @Override
  public void write(Profile profile, ViewOptions options, OutputStream out) throws IOException {
    writePage(out, json -> new ProfileData(profile, options, json).write());
  }

  /**
   * Writes the page that compares two profiles. Flushes the stream and leaves it open.
   *
   * @param options those that the comparison was made with
   */
  public static void writeDiff(Diff diff, ViewOptions options, OutputStream out)
      throws IOException {
    writePage(out, json -> new DiffData(diff, options, json).write());
  }

  private static void writePage(OutputStream out, PageJson.Content content) throws IOException {
    PageTemplate template = PageTemplate.assemble();
    out.write(template.beforeData().getBytes(UTF_8));
    PageJson.write(out, content);
    out.write(template.afterData().getBytes(UTF_8));
    out.flush();
  }
}
