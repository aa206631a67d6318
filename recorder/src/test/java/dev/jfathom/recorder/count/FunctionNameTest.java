package dev.jfathom.recorder.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.elf.symbols.EntryPoint;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionNameTest {
  @Test
  void takesEachExportedFunctionOfThatNameOnce() {
    EntryPoint libc = new EntryPoint("malloc", 1, false, false);
    EntryPoint preloaded = new EntryPoint("malloc", 2, false, false);
    List<EntryPoint> candidates =
        List.of(libc, preloaded, libc, local("malloc", 3), local("malloc_trim", 4));
    assertThat(FunctionName.parse("malloc").choose(candidates)).containsExactly(libc, preloaded);
  }

  @Test
  void takesOverloadsButNotTheirPieces() {
    FunctionName name = FunctionName.parse("libjvm:os::malloc");
    EntryPoint one = local("_ZN2os6mallocEm6MemTag", 1);
    EntryPoint other = local("_ZN2os6mallocEm6MemTagRK15NativeCallStack", 2);

    assertThat(name.symbolPrefix()).isEqualTo("_ZN2os6mallocE");
    assertThat(name.choose(List.of(one, other, local(one.name() + ".cold", 3))))
        .containsExactly(one, other);
    assertThat(List.of("libjvm.so", "libjvmti.so"))
        .filteredOn(name::mayBeIn)
        .containsOnly("libjvm.so");
  }

  @Test
  void refusesWhatWouldRecordNothingOrOnlyAPart() {
    FunctionName name = FunctionName.parse("f");
    assertThatThrownBy(() -> name.choose(List.of(new EntryPoint("f", 1, false, true))))
        .hasMessageContaining("several implementations");
    assertThatThrownBy(
            () -> name.choose(LongStream.range(0, 5).mapToObj(a -> local("f", a)).toList()))
        .hasMessageContaining("5 functions have that name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cache-mises", "java.lang.String.length", "a::", ":f", "f\n"})
  void refusesWhatIsNoName(String text) {
    assertThatThrownBy(() -> FunctionName.parse(text)).hasMessageContaining("jfathom list");
  }

  private static EntryPoint local(String name, long address) {
    return new EntryPoint(name, address, true, false);
  }
}
