package dev.jfathom.coreclr.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratedNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          <Run>d__3;                       Run
          <Run>b__3_1;                     Run.lambda#1
          <Run>b__2;                       Run.lambda#2
          <Run>g__Check|3_0;               Run.Check
          <<Run>b__3_1>d;                  Run.lambda#1
          <<Main>$>d__0;                   Main
          <<Main>$>g__Check|0_0;           Main.Check
          <System-IDisposable-Dispose>d__1; System.IDisposable.Dispose
          <>c;                             <>c
          <Name>k__BackingField;           <Name>k__BackingField
          <Module>;                        <Module>
          Run;                             Run
          """)
  void namesLeadBackToWhatWasWritten(String generated, String written) {
    assertThat(GeneratedNames.asWritten(generated)).isEqualTo(written);
  }
}
