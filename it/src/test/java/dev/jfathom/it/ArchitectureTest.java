package dev.jfathom.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.jfathom.it.harness.Jars;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of docs/internals/architecture.md, checked on the jar that users run. */
class ArchitectureTest {
  private static final String ELF = "dev.jfathom.elf..";
  private static final String LINUX = "dev.jfathom.linux..";

  private static final List<String> MODULES =
      List.of("core", "elf", "pe", "linux", "formats", "process", "recorder", "cli");

  /** Every other module is a runtime, so a new one needs no change here. */
  private static final DescribedPredicate<JavaClass> RUNTIMES =
      describe(
          "a runtime's",
          type ->
              type.getPackageName().startsWith("dev.jfathom.")
                  && !MODULES.contains(type.getPackageName().split("\\.", -1)[2]));

  private static final DescribedPredicate<JavaClass> UNWINDING =
      resideInAnyPackage(
              "dev.jfathom.core.walk..",
              "dev.jfathom.core.memory..",
              "dev.jfathom.core.arch..",
              "dev.jfathom.pe..",
              ELF)
          .or(RUNTIMES);

  private static final Set<JavaModifier> VISIBLE =
      Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED);

  private static JavaClasses product;

  @BeforeAll
  static void importProduct() throws IOException {
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      product =
          new ClassFileImporter()
              .withImportOption(location -> location.contains("!/dev/jfathom/"))
              .importJar(jar);
    }
  }

  @Test
  void modulesUseOnlyTheModulesBelowThem() {
    var modules =
        layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .ensureAllClassesAreContainedInArchitecture()
            .layer("api")
            .definedBy("dev.jfathom");
    for (String name : MODULES) {
      modules = modules.layer(name).definedBy("dev.jfathom." + name + "..");
    }
    modules = modules.layer("runtimes").definedBy(RUNTIMES);
    modules = modules.whereLayer("core").mayNotAccessAnyLayer();
    for (String name : List.of("elf", "pe", "linux", "formats")) {
      modules = modules.whereLayer(name).mayOnlyAccessLayers("core");
    }
    modules = modules.whereLayer("runtimes").mayOnlyAccessLayers("core", "pe");
    modules = modules.whereLayer("process").mayOnlyAccessLayers("core", "elf", "linux");
    modules = modules.whereLayer("recorder").mayOnlyAccessLayers("core", "elf", "linux", "process");
    modules =
        modules.whereLayer("api").mayOnlyAccessLayers("core", "process", "recorder", "formats");
    modules =
        modules
            .whereLayer("cli")
            .mayOnlyAccessLayers("core", "process", "recorder", "formats", "api");
    modules.check(product);
  }

  /**
   * A CPU's subpackage implements what its parent package lists, so the two count as one package.
   */
  @Test
  void noPackagesDependOnEachOther() {
    SliceAssignment packages =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return SliceIdentifier.of(
                type.getPackageName().replaceFirst("(?<=\\.(arch|unwind|abi))\\.\\w+$", ""));
          }

          @Override
          public String getDescription() {
            return "packages";
          }
        };
    slices().assignedFrom(packages).should().beFreeOfCycles().check(product);
  }

  @Test
  void theLibraryShowsNoInternalType() {
    Set<String> shown = new TreeSet<>();
    for (JavaClass type : product.that(resideInAnyPackage("dev.jfathom"))) {
      if (type.getModifiers().contains(JavaModifier.PUBLIC)) {
        Stream.concat(
                Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                    .flatMap(parent -> parent.getAllInvolvedRawTypes().stream()),
                type.getMembers().stream()
                    .filter(member -> !Collections.disjoint(member.getModifiers(), VISIBLE))
                    .flatMap(member -> member.getAllInvolvedRawTypes().stream()))
            .forEach(used -> shown.add(used.getName()));
      }
    }
    assertThat(shown)
        .contains("dev.jfathom.Frame")
        .allMatch(name -> name.matches("java\\..*|dev\\.jfathom\\.[^.]+|[a-z]+"));
  }

  /** ServiceLoader finds a runtime, so no class names one. */
  @Test
  void nothingElseKnowsARuntime() {
    noClasses()
        .that(DescribedPredicate.not(RUNTIMES))
        .should()
        .dependOnClassesThat(RUNTIMES)
        .check(product);
  }

  /** Memory segments are allowed everywhere, since they are also how a file is mapped. */
  @Test
  void onlyLinuxCallsNativeCode() {
    noClasses()
        .that()
        .resideOutsideOfPackage(LINUX)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Linker.class, SymbolLookup.class)
        .check(product);
  }

  /**
   * /proc/self/fd is allowed, since a user may name it as an output, which is not reading /proc.
   */
  @Test
  void onlyLinuxReadsProc() throws IOException {
    Set<String> readers = new TreeSet<>();
    Jars.stringsOfProduct()
        .forEach((name, strings) -> {
          if (strings.stream().anyMatch(text -> text.matches("/proc(?!/self/fd)(/\\S*)?"))) {
            readers.add(name);
          }
        });
    assertThat(readers).isNotEmpty().allMatch(name -> name.startsWith("dev/jfathom/linux/"));
  }

  @Test
  void unwindersUseNoClockOrThread() {
    noClasses()
        .that(UNWINDING)
        .should()
        .dependOnClassesThat(
            assignableTo(Thread.class)
                .or(assignableTo(ThreadLocal.class))
                .or(assignableTo(InstantSource.class))
                .or(resideInAnyPackage("java.util.concurrent..")))
        .orShould()
        .accessTargetWhere(describe("a clock is read", ArchitectureTest::readsClock))
        .check(product);
  }

  @Test
  void unwindersHaveNoStaticVariables() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat(UNWINDING)
        .should()
        .beFinal()
        .check(product);
  }

  @Test
  void amongUnwindersOnlyElfTouchesFiles() {
    noClasses()
        .that(UNWINDING)
        .and()
        .resideOutsideOfPackage(ELF)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..")
        .check(product);
  }

  private static boolean readsClock(JavaAccess<?> access) {
    return access
        .getTarget()
        .getFullName()
        .matches("java\\.lang\\.System\\.(nanoTime|currentTimeMillis).*|java\\.time\\..*\\.now.*");
  }
}
