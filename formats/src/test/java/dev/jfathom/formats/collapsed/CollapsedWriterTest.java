package dev.jfathom.formats.collapsed;

import static dev.jfathom.core.frame.FrameKind.BASELINE;
import static dev.jfathom.core.frame.FrameKind.CLASS;
import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static dev.jfathom.core.frame.FrameKind.CPP;
import static dev.jfathom.core.frame.FrameKind.INLINED;
import static dev.jfathom.core.frame.FrameKind.INTERPRETED;
import static dev.jfathom.core.frame.FrameKind.KERNEL;
import static dev.jfathom.core.frame.FrameKind.NATIVE;
import static dev.jfathom.formats.TestProfile.inLibrary;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.ofClass;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import one.convert.Arguments;
import one.convert.FlameGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CollapsedWriterTest {
  private static final TestProfile MIXED =
      new TestProfile()
          .add(
              3,
              java(INTERPRETED, "a", 5),
              java(INLINED, "b", 0),
              inLibrary(CPP, "libjvm.so", "os::read"),
              inLibrary(NATIVE, "libc.so", ""),
              inLibrary(KERNEL, "", "vfs"));

  @Test
  void aSimpleNameOfAnAllocatedClassHasNoPackage() throws IOException {
    TestProfile profile = new TestProfile().add(1, ofClass(CLASS, "java.lang.String[]"));
    assertThat(lines(profile, options().simpleNames(true))).containsExactly("String[]_[i] 1");
  }

  record Spelling(ViewOptions.Builder options, String line) {}

  static Stream<Spelling> spellings() {
    String natives = "os::read;libc.so;vfs_[k]";
    return Stream.of(
        new Spelling(options(), "app/App.a;app/App.b;" + natives + " 3"),
        new Spelling(options().simpleNames(true), "App.a;App.b;" + natives + " 3"),
        new Spelling(options().dotted(true), "app.App.a;app.App.b;" + natives + " 3"),
        new Spelling(options().physical(true), "app/App.a;" + natives + " 3"),
        new Spelling(options().total(true), "app/App.a;app/App.b;" + natives + " 30000000"),
        new Spelling(options().libraries(true), "app/App.a;app/App.b;libjvm.so`" + natives + " 3"),
        new Spelling(
            options().lines(true).annotate(true),
            "app/App.a:5_[0];app/App.b_[i];" + natives + " 3"),
        new Spelling(
            options().signatures(true).physical(true),
            "app/App.a(Ljava/lang/String|)V;os::read(int);libc.so;vfs_[k] 3"),
        new Spelling(options().maxDepth(5), "app/App.a;app/App.b;" + natives + " 3"),
        new Spelling(options().maxDepth(3), "[cut to depth 3];" + natives + " 3"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void spellsAStackAsAsked(Spelling spelling) throws IOException {
    assertThat(lines(MIXED, spelling.options())).containsExactly(spelling.line());
  }

  @Test
  void mergesWhatPrintsTheSame() throws IOException {
    TestProfile profile =
        new TestProfile()
            .add(1, java(BASELINE, "a", 1))
            .add(2, java(COMPILED, "a", 1))
            .thread("other")
            .add(4, java(COMPILED, "a", 2));
    assertThat(lines(profile, options())).containsExactly("app/App.a 7");
    assertThat(lines(profile, options().annotate(true)))
        .containsExactly("app/App.a_[1] 1", "app/App.a_[j] 6");
    assertThat(lines(profile, options().lines(true)))
        .containsExactly("app/App.a:1 3", "app/App.a:2 4");
    assertThat(lines(profile, options().threads(true)))
        .containsExactly("[main tid=1];app/App.a 3", "[other tid=2];app/App.a 4");
  }

  @Test
  void processesAreSplitOnRequestAndThreadsNameThemOnceThereAreSeveralJvms() throws IOException {
    TestProfile profile =
        new TestProfile()
            .process(10, "sh")
            .add(1, inLibrary(NATIVE, "libc.so", "fork"))
            .process(20, "a;b.jar")
            .add(2, java(COMPILED, "a", 1));
    assertThat(lines(profile, options().threads(true)))
        .containsExactly("[main tid=10];fork 1", "[main tid=20];app/App.a 2");

    profile.process(30, "").add(4, java(COMPILED, "a", 1));
    assertThat(lines(profile, options())).containsExactly("app/App.a 6", "fork 1");
    assertThat(lines(profile, options().processes(true)))
        .containsExactly(
            "[a|b.jar pid=20];app/App.a 2", "[pid=30];app/App.a 4", "[sh pid=10];fork 1");
    assertThat(lines(profile, options().threads(true)))
        .contains("[a|b.jar pid=20: main tid=20];app/App.a 2");
  }

  @Test
  void sortsByNameAndNotByArrival() throws IOException {
    TestProfile profile =
        new TestProfile()
            .add(1, java("b"), java("z"))
            .add(2, java("a"), java("y"), java("x"))
            .add(3, java("b"), java("a"))
            .add(4, java("b"))
            .add(5, java("a"), java("c"));
    assertThat(lines(profile, options().simpleNames(true)))
        .containsExactly(
            "App.a;App.c 5", "App.a;App.y;App.x 2", "App.b 4", "App.b;App.a 3", "App.b;App.z 1");
  }

  @Test
  void markersStayAtTheRootWhenCutAndReversed() throws IOException {
    TestProfile profile =
        new TestProfile()
            .add(1, Markers.GUESSED, java("a"), java("c"), java("d"))
            .add(2, Markers.GUESSED, java("b"), java("c"), java("d"));
    assertThat(lines(profile, options().simpleNames(true).threads(true).maxDepth(2).reverse(true)))
        .containsExactly("[main tid=1];[guessed];[cut to depth 2];App.d;App.c 3");
  }

  @Test
  void aSampleWithNothingLeftToShowStillCounts() throws IOException {
    TestProfile profile = new TestProfile().add(1).add(2, java(INLINED, "a", 0));
    assertThat(lines(profile, options().physical(true))).containsExactly("[no frames] 3");
  }

  @Test
  void filtersSeeWholeStacks() throws IOException {
    TestProfile profile =
        new TestProfile()
            .add(1, java("main"), java("parse"), java("leaf"))
            .add(2, java("main"), java(INLINED, "parseAll", 0), java("leaf"))
            .thread("worker")
            .add(4, java("work"), java("leaf"));
    assertThat(kept(profile, options().include(List.of("app/App.parse")))).isEqualTo(1);
    assertThat(kept(profile, options().include(List.of("app.App.parse*")))).isEqualTo(3);
    assertThat(kept(profile, options().include(List.of("*parse", "*work")))).isEqualTo(5);
    assertThat(kept(profile, options().include(List.of("parse")))).isZero();
    assertThat(kept(profile, options().include(List.of("*")))).isEqualTo(7);
    assertThat(kept(profile, options().simpleNames(true).include(List.of("App.work"))))
        .isEqualTo(4);
    assertThat(kept(profile, options().threads(true).include(List.of("[worker*")))).isEqualTo(4);
    assertThat(kept(profile, options().threads(true).exclude(List.of("[worker*")))).isEqualTo(3);
    ViewOptions.Builder both = options().include(List.of("*main")).exclude(List.of("*seAl*"));
    assertThat(kept(profile, both.physical(true).maxDepth(1))).isEqualTo(1);
  }

  @Test
  void hostileNamesStayInTheirFrame() throws IOException {
    String name = TestProfile.HOSTILE_AS_TEXT.replace(';', '|');
    assertThat(lines(TestProfile.hostile(), options().threads(true)))
        .containsExactly("[" + name + " tid=1];" + name + " 100");
  }

  @Test
  void writesTheDeepestStack() throws IOException {
    String line = TestProfile.deepest().write("collapsed", options().reverse(true));
    assertThat(line.split(";", -1)).hasSize(65_536).startsWith("app/App.leaf");
  }

  @Test
  void asyncProfilersConverterReadsItBack(@TempDir Path folder) throws IOException {
    TestProfile profile =
        new TestProfile()
            .thread(TestProfile.HOSTILE)
            .add(1, java(TestProfile.HOSTILE))
            .add(2, Markers.GUESSED, java(INTERPRETED, "a", 0), java(BASELINE, "b", 0))
            .add(3, java("a"), java(INLINED, "b", 0), inLibrary(KERNEL, "", "vfs"));
    String ours = profile.write("collapsed", options().threads(true).annotate(true));
    Path input = Files.writeString(folder.resolve("in.collapsed"), ours);
    Path output = folder.resolve("out.collapsed");
    FlameGraph.convert(input.toString(), output.toString(), new Arguments("-o", "collapsed"));
    assertThat(Files.readAllLines(output))
        .hasSize(3)
        .containsExactlyInAnyOrderElementsOf(ours.lines().toList());
  }

  private static List<String> lines(TestProfile profile, ViewOptions.Builder options)
      throws IOException {
    return profile.write("collapsed", options).lines().toList();
  }

  private static int kept(TestProfile profile, ViewOptions.Builder options) throws IOException {
    return lines(profile, options).stream()
        .mapToInt(line -> Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
