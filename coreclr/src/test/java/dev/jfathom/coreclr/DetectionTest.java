package dev.jfathom.coreclr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.LibrarySymbols;
import dev.jfathom.core.runtime.ProcessFileView;
import dev.jfathom.core.runtime.Program;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runtimes that cannot be read are refused by name. The library here is only its stamp and JSON.
 */
class DetectionTest {
  private static final int STAMP = 0x1ff8;
  private static final int GLOBALS = 0x4000;
  private static final int DESCRIPTOR = 0x5000;
  private static final int JSON = 0x6000;

  private final ByteBuffer library = ByteBuffer.allocate(0x8000).order(ByteOrder.LITTLE_ENDIAN);
  private OptionalLong descriptor = OptionalLong.empty();

  @Test
  void anOldRelease() {
    stamp("7.0.2024.26716");

    assertThat(refusal(X86_64.INSTANCE))
        .isEqualTo(".NET 7.0.20 is not supported: use .NET 8 or later");
  }

  @Test
  void anotherCpu() {
    stamp("8.0.1525.16413");

    assertThat(refusal(Aarch64.INSTANCE)).isEqualTo(".NET 8.0.15 is supported only on x86-64");
  }

  @Test
  void aLaterReleaseWhoseDescriptorLacksSomething() {
    stamp("12.0.27.1");
    describe("{\"globals\": {\"StringMethodTable\": [\"0x5000\", \"pointer\"]}}");

    assertThat(refusal(X86_64.INSTANCE)).contains(".NET 12.0.0", "it does not describe Module.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"types\": [", "{\"types\" 1}", "{"})
  void aDamagedDescriptor(String json) {
    stamp("10.0.25.1");
    describe(json);

    assertThat(refusal(X86_64.INSTANCE))
        .startsWith("this build of .NET 10.0.0 is not supported, since");
  }

  @Test
  void aBuildThatDoesNotFitItsTable() {
    stamp("8.0.9925.1");
    assertThat(detect(X86_64.INSTANCE)).isEqualTo(new Detection.Starting());

    for (int global = 0; global < 100; global++) {
      library.putLong(GLOBALS + global * Long.BYTES, GLOBALS);
    }
    assertThat(refusal(X86_64.INSTANCE)).contains(".NET 8.0.99", "its types cannot be read");
  }

  @ParameterizedTest
  @CsvSource({
    "dotnet app/Shop.dll --port 80,                Shop.dll",
    "dotnet exec --depsfile Other.dll Shop.dll,    Shop.dll",
    "dotnet build Shop.dll,                        ''",
    "dotnet --info,                                ''"
  })
  void theLauncherRunsItsFirstOperand(String command, String program) {
    Optional<Program> found =
        new DotnetLauncher().programOf(List.of(command.split(" ", -1)), (_, _) -> Optional.empty());

    assertThat(found.map(Program::name).orElse("")).isEqualTo(program);
  }

  private void stamp(String version) {
    library.put(STAMP, ("@(#)Version " + version).getBytes(UTF_8));
  }

  private void describe(String json) {
    descriptor = OptionalLong.of(DESCRIPTOR);
    library.put(DESCRIPTOR, "DNCCDAC".getBytes(UTF_8)).putInt(DESCRIPTOR + 12, json.length());
    library.putLong(DESCRIPTOR + 16, JSON).put(JSON, json.getBytes(UTF_8));
  }

  private String refusal(Architecture cpu) {
    return ((Detection.Unsupported) detect(cpu)).reason();
  }

  private Detection detect(Architecture cpu) {
    ProcessFileView noFiles =
        new ProcessFileView() {
          @Override
          public String withCodeAt(long address) {
            return "";
          }

          @Override
          public Optional<Memory> beside(long address, String fileName) {
            return Optional.empty();
          }
        };
    LibrarySymbols symbols =
        name -> name.equals("g_dacTable") ? OptionalLong.of(GLOBALS) : descriptor;
    Memory memory = Memory.of(MemorySegment.ofBuffer(library));
    return new CoreClr().detect(new AddressSpace(cpu, memory, symbols, noFiles, () -> 0));
  }
}
